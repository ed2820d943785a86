import numpy as np
import pytest

from inducta.learn.neural.descent import descent_of, find_pulls
from inducta.model.neural import passes


@pytest.mark.parametrize("activation", passes.ACTIVATIONS)
@pytest.mark.parametrize(
    ("output", "n_outputs"),
    [("softmax", 1), ("softmax", 3), ("sigmoid", 1), ("sigmoid", 3), ("linear", 1)],
)
def test_gradients_agree_with_finite_differences(activation, output, n_outputs):
    random, units = np.random.default_rng(0), (4, 3, n_outputs)
    weights = random.normal(size=passes.layer_starts(5, units)[-1])
    net = passes.net_of(weights, 5, units, activation, output, 6)
    numbers, levels = random.normal(size=(6, 2)), random.choice([-1, 3, 4, 5], (6, 1))
    targets, shares = 1.0 * (np.arange(6) % max(n_outputs, 2)), random.uniform(0.5, 2, 6)

    def loss(change):
        moved = net._replace(weights=weights + change)
        passes.first_sums(moved, numbers, levels)
        passes.forward(moved, 6)
        passes.respond(moved, 6)
        return passes.output_deltas(moved, targets, shares)

    slopes = [(loss(step) - loss(-step)) / 2e-5 for step in 1e-5 * np.eye(len(weights))]
    descent = descent_of(net, False, True, 1)
    loss(0)
    passes.backward(net, 6)
    find_pulls(net, descent, numbers, levels)
    assert -descent.pulls == pytest.approx(slopes, abs=1e-5)


def test_exp():
    powers = np.linspace(-40, 40, 801)
    assert [passes.exp(x) for x in powers] == pytest.approx(np.exp(powers), rel=2e-13, abs=0)
