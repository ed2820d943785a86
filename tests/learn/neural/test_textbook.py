from fractions import Fraction

import numpy as np
import polars as pl
import pytest

from inducta import InputError, learn_network, learn_perceptron
from tests.support.outside import TEXTBOOK

EXAMPLE = {"hidden": 2, "bias": False, "epochs": 1, "start": [0.1, 0.4, -0.2, 0.3, 0.5, -0.6]}


def classic_perceptron(table, **options):
    return learn_perceptron(table, algorithm="classic", **options)


def classic_network(table, **options):
    return learn_network(table, algorithm="classic", **options)


def small_table(seed, classes):
    random = np.random.default_rng(seed)
    x = random.integers(-3, 4, (12, 3))
    return x, np.arange(12) % classes, pl.DataFrame(x).with_columns(y=np.arange(12) % classes)


def test_and_by_epoch():
    model = classic_perceptron(TEXTBOOK / "and.csv", rate=0.5, steps=True)
    ends = [(own.loss, *own.weights[0]) for own in model.steps if hasattr(own, "loss")]
    assert ends == [
        *[(1, 1, 1, 1), (3, 0, 2, 1), (3, -1, 2, 1)],
        *[(2, -1, 2, 2), (1, -2, 2, 1), (0, -2, 2, 1)],
    ]
    assert model.converged
    assert model.predict(TEXTBOOK / "and.csv").tolist() == [0, 0, 0, 1]


def test_xor_cycles():
    model = classic_perceptron(TEXTBOOK / "xor.csv")
    first, again = model.training.cycle
    weights = [classic_perceptron(TEXTBOOK / "xor.csv", epochs=n).weights for n in (first, again)]
    assert np.array_equal(*weights)
    assert not model.converged
    assert "the weights cycle" in str(model)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("epochs", [3, 400], ids=["plain", "compiled"])
def test_the_rule_is_that_of_exact_arithmetic(classes, epochs):
    """A rate of 0.1 makes sums that are zero by hand, and not in floating point."""
    for seed in range(3):
        x, y, table = small_table(seed, classes)
        units = [1] if classes == 2 else range(classes)
        weights = np.full((len(units), 4), Fraction(0))
        for row, label in (
            list(zip(np.c_[np.ones(12, int), x].astype(object), y, strict=True)) * epochs
        ):
            for own, unit in zip(weights, units, strict=True):
                error = (1 if label == unit else -1) - (1 if own @ row > 0 else -1)
                own += Fraction(1, 10) * error * row
        model = classic_perceptron(table, rate=0.1, epochs=epochs)
        assert model.weights == pytest.approx(weights.astype(float), abs=1e-9)


def test_the_worked_backpropagation():
    model = classic_network(TEXTBOOK / "one-row.csv", rate=0.5, steps=True, **EXAMPLE)
    assert model.weights[0].round(6).tolist() == [[0.107823, 0.4], [-0.209317, 0.3]]
    assert model.weights[1].round(6).tolist() == [[0.532936, -0.571758]]
    for figure in ("0.524979", "0.450166", "0.498098", "0.125474", "0.015645", "−0.018634"):
        assert f"= {figure}\n" in str(model.steps)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("epochs", [1, 60], ids=["plain", "compiled"])
def test_backpropagation_with_biases_and_momentum(classes, epochs):
    x, y, table = small_table(1, classes)
    random, outputs = np.random.default_rng(0), 1 if classes == 2 else classes
    layers = [random.uniform(-1, 1, shape) for shape in ((4, 4), (2, 5), (outputs, 3))]
    options = {"hidden": (4, 2), "rate": 0.3, "momentum": 0.5, "epochs": epochs, "start": layers}
    model, shown = (classic_network(table, steps=steps, **options) for steps in (False, True))
    changes = [0, 0, 0]
    for row, label in list(zip(x, y, strict=True)) * epochs:
        values = [row]
        for layer in layers:
            values.append(1 / (1 + np.exp(-layer @ np.append(1, values[-1]))))
        blame = (label if classes == 2 else np.eye(classes)[label]) - values[-1]
        for at in (2, 1, 0):
            delta = values[at + 1] * (1 - values[at + 1]) * blame
            blame = delta @ layers[at][:, 1:]
            changes[at] = 0.3 * np.outer(delta, np.append(1, values[at])) + 0.5 * changes[at]
            layers[at] = layers[at] + changes[at]
    for ours, with_steps, naive in zip(model.weights, shown.weights, layers, strict=True):
        assert ours == pytest.approx(naive, abs=1e-9)
        assert np.array_equal(ours, with_steps)


def test_categories_keep_their_place_among_the_weights():
    table = pl.DataFrame({"on": [False, True], "x": [0, 2], "y": ["-", "+"]})
    model = classic_perceptron(table, start=[-5, 3, 2])
    assert model.inputs == ["[on = true]", "x"]
    assert model.weights.tolist() == [[-5, 3, 2]]
    assert model.predict(table).tolist() == ["-", "+"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": [1, 2]}, "needs 17 weights, not 2"),
        ({"start": "a,b"}, "only numbers"),
        ({"batch_size": 3}, "goes with the algorithm auto"),
        ({"hidden": "4,x"}, "units in each layer"),
        ({"hidden": (4, 0)}, "at least 1"),
        ({"rate": 0}, "above 0"),
        ({"rate": 1e300}, "overflowed"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        classic_network(TEXTBOOK / "and.csv", **options)


def test_the_commands(cli):
    out = cli("perceptron", TEXTBOOK / "and.csv", "--algorithm", "classic", "--steps").out
    assert "(−2, 2, 1)" in out
    options = ["--algorithm=classic", "--hidden=2", "--no-bias", "--epochs=1", "--steps"]
    start = ["--start", "-0.2,0.3,0.1,0.4,-0.6,0.5"]
    assert "0.532936" in cli("network", TEXTBOOK / "one-row.csv", *options, *start).out
