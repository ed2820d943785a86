"""The kernel of backpropagation: for each batch, both passes and then a step down the loss."""

from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import Kernel, helper, multiply
from inducta.learn.neural.table import Rows, gather
from inducta.model.neural.passes import (
    Net,
    backward,
    first_sums,
    forward,
    output_deltas,
    respond,
)

# Adam's usual rates of forgetting (Kingma and Ba, 2015).
_FIRST, _SECOND = 0.9, 0.999


class Descent(NamedTuple):
    """How the weights move, and what that remembers from one batch to the next."""

    adam: bool
    biased: bool
    rate: float
    momentum: float
    decay: float
    # For each weight: minus the loss's slope; its running mean or the last change; its square's.
    pulls: Array
    speeds: Array
    squares: Array
    # The batches so far, and the last in which each row of the first layer's weights moved.
    clock: Array
    moved: Array


def descent_of(
    net: Net, adam: bool, biased: bool, rate: float, momentum: float = 0, decay: float = 0
) -> Descent:
    """A descent that has not begun."""
    pulls, speeds, squares = np.zeros((3, len(net.weights)), net.weights.dtype)
    clock, moved = np.zeros(1, np.int64), np.zeros(net.starts[1] // net.units[0], np.int64)
    figures = map(float, (rate, momentum, decay))
    return Descent(adam, bool(biased), *figures, pulls, speeds, squares, clock, moved)  # type: ignore[call-arg,arg-type]


def _descend(
    net: Net, descent: Descent, rows: Rows, order: Array, batch: Rows, learn: bool
) -> float:
    """Go through some rows, a batch at a time, and give their total loss."""
    loss, size = 0.0, len(batch.targets)
    for start in range(0, len(order), size):
        count = min(size, len(order) - start)
        gather(rows, order[start : start + count], batch)
        numbers, levels = batch.numbers[:count], batch.levels[:count]
        first_sums(net, numbers, levels)
        forward(net, count)
        respond(net, count)
        loss += output_deltas(net, batch.targets[:count], batch.weights)
        if learn:
            backward(net, count)
            find_pulls(net, descent, numbers, levels)
            move(net, descent, numbers.shape[1], levels)
    return loss


@helper
def find_pulls(net: Net, descent: Descent, numbers: Array, levels: Array) -> None:
    """For each weight, its input times its unit's δ, summed over the batch."""
    rows = len(numbers)
    for layer in range(len(net.units)):
        units, fan_in = net.units[layer], net.units[layer - 1] if layer else numbers.shape[1]
        deltas = net.deltas[net.places[layer] :][: rows * units].reshape(rows, units)
        pulls = descent.pulls[net.starts[layer] : net.starts[layer + 1]].reshape(-1, units)
        inputs = numbers
        if layer:
            inputs = net.values[net.places[layer - 1] :][: rows * fan_in].reshape(rows, fan_in)
        multiply(inputs.T, deltas, pulls[1 : 1 + fan_in])
        for row in range(rows if descent.biased else 0):
            for unit in range(units):
                pulls[0, unit] += deltas[row, unit]
        for row in range(0 if layer else rows):
            for column in range(levels.shape[1]):
                level = levels[row, column]
                if level >= 0:
                    for unit in range(units):
                        pulls[level, unit] += deltas[row, unit]


@helper
def move(net: Net, descent: Descent, n_numbers: int, levels: Array) -> None:
    """Step along the pulls. Adam leaves the categories that the batch lacks, however many."""
    descent.clock[0] += 1
    weights, units, clock = net.weights, net.units[0], descent.clock[0]
    if not descent.adam:
        for i in range(len(weights)):
            change = descent.rate * descent.pulls[i] + descent.momentum * descent.speeds[i]
            weights[i] += change
            descent.speeds[i], descent.pulls[i] = change, 0
        return
    rate = descent.rate * np.sqrt(1 - _SECOND**clock) / (1 - _FIRST**clock)
    share = 1 / len(levels)
    adam(weights, descent, 0, (1 + n_numbers) * units, rate, share)
    adam(weights, descent, net.starts[1], len(weights), rate, share)
    for row in range(len(levels)):
        for column in range(levels.shape[1]):
            level = levels[row, column]
            if level >= 0 and descent.moved[level] != clock:
                descent.moved[level] = clock
                adam(weights, descent, level * units, (level + 1) * units, rate, share)


@helper
def adam(
    weights: Array, descent: Descent, start: int, stop: int, rate: float, share: float
) -> None:
    """Adam's step for a span of weights, with the decay kept apart (Loshchilov and Hutter)."""
    weights, pulls = weights[start:stop], descent.pulls[start:stop]
    speeds, squares = descent.speeds[start:stop], descent.squares[start:stop]
    single = np.float32
    step, scale, kept = single(rate), single(share), single(1 / (1 + descent.rate * descent.decay))
    for i in range(len(weights)):
        # The tiny push keeps a dead unit's figures from fading into slow, subnormal numbers.
        pull = pulls[i] * scale + single(1e-16)
        speed = single(_FIRST) * speeds[i] + single(1 - _FIRST) * pull
        square = single(_SECOND) * squares[i] + single(1 - _SECOND) * pull * pull
        weights[i] = kept * weights[i] + step * speed / (np.sqrt(square) + single(1e-8))
        speeds[i], squares[i], pulls[i] = speed, square, 0


DESCEND = {"auto": Kernel(_descend, regroup=True), "classic": Kernel(_descend)}
