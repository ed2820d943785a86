"""The forward and backward passes, on a batch of rows. Every mode and every use shares them.

As in the textbook, a unit's δ is minus the slope of the loss at its sum, so weights move along it.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, inlined, multiply

ACTIVATIONS = ("relu", "tanh", "sigmoid")
RELU, TANH, LOGISTIC = range(3)
# Softmax goes with cross-entropy, and with one unit is the logistic function. The next two go
# with squared error. A threshold unit gives its sum, whose sign is the answer.
OUTPUTS = ("softmax", "sigmoid", "linear", "threshold")
SOFTMAX, SIGMOID = range(2)


class Net(NamedTuple):
    """Weights, and room for a batch to pass through them.

    A layer's weights have a row for the bias and one for each input, and a column for each unit.
    The first layer's last rows belong to categories, which are looked up and never multiplied.
    """

    units: Array
    # Where each layer starts in `weights`, and in `values` and `deltas`.
    starts: Array
    places: Array
    weights: Array
    values: Array
    deltas: Array
    activation: int
    output: int


def layer_starts(n_inputs: int, units: Sequence[int]) -> list[int]:
    """Where each layer's weights start, and where the last one's end."""
    sizes = ((fan_in + 1) * own for fan_in, own in zip((n_inputs, *units), units, strict=False))
    return list(accumulate(sizes, initial=0))


def net_of(
    weights: Array, n_inputs: int, units: Sequence[int], activation: str, output: str, batch: int
) -> Net:
    """A net for batches of at most so many rows, which works in the type of its weights."""
    places = np.array(list(accumulate(units, initial=0)), np.int64) * batch
    return Net(
        np.array(units, np.int64),
        np.array(layer_starts(n_inputs, units), np.int64),
        places,
        weights,
        np.empty(places[-1], weights.dtype),
        np.empty(places[-1], weights.dtype),
        ACTIVATIONS.index(activation),
        OUTPUTS.index(output),
    )


@helper
def first_sums(net: Net, numbers: Array, levels: Array) -> None:
    """The first layer's sums. `levels` has each category's row of weights, or -1 if it has none."""
    rows, units = len(numbers), net.units[0]
    weights = net.weights[: net.starts[1]].reshape(-1, units)
    sums = net.values[: rows * units].reshape(rows, units)
    multiply(numbers, weights[1 : 1 + numbers.shape[1]], sums)
    add_biases(sums, weights)
    for row in range(rows):
        for column in range(levels.shape[1]):
            level = levels[row, column]
            if level >= 0:
                for unit in range(units):
                    sums[row, unit] += weights[level, unit]


@helper
def forward(net: Net, rows: int) -> None:
    """From the first layer's sums, each hidden unit's output and each output unit's sum."""
    for layer in range(1, len(net.units)):
        fan_in, units = net.units[layer - 1], net.units[layer]
        below = net.values[net.places[layer - 1] :][: rows * fan_in]
        sums = net.values[net.places[layer] :][: rows * units].reshape(rows, units)
        weights = net.weights[net.starts[layer] : net.starts[layer + 1]].reshape(-1, units)
        activate(below, net.activation)
        multiply(below.reshape(rows, fan_in), weights[1:], sums)
        add_biases(sums, weights)


@helper
def respond(net: Net, rows: int) -> None:
    """Turn the output units' sums into their outputs."""
    units = net.units[-1]
    values = net.values[net.places[-2] :][: rows * units]
    if net.output == SIGMOID or (net.output == SOFTMAX and units == 1):
        activate(values, LOGISTIC)
    elif net.output == SOFTMAX:
        softmax(values, rows, units)


@helper
def output_deltas(net: Net, targets: Array, shares: Array) -> float:
    """The output units' δ, each row's times its share, and the loss weighted likewise.

    A single unit's target is its wanted output. With several, it is the one that should be on.
    """
    rows, units, loss = len(targets), net.units[-1], 0.0
    outputs = net.values[net.places[-2] :][: rows * units].reshape(rows, units)
    deltas = net.deltas[net.places[-2] :][: rows * units].reshape(rows, units)
    for row in range(rows):
        squares = 0.0
        for unit in range(units):
            output = outputs[row, unit]
            error = (targets[row] if units == 1 else 1.0 * (targets[row] == unit)) - output
            slope = output * (1 - output) if net.output == SIGMOID else 1.0
            deltas[row, unit] = shares[row] * slope * error
            squares += error * error
        if net.output != SOFTMAX:
            loss += shares[row] * squares / 2
        else:
            chance = outputs[row, int(targets[row])] if units > 1 else 1 - np.sqrt(squares)
            loss -= shares[row] * np.log(chance + 1e-15)
    return loss


@helper
def backward(net: Net, rows: int) -> None:
    """From the output units' δ, each hidden unit's."""
    for layer in range(len(net.units) - 1, 0, -1):
        fan_in, units = net.units[layer - 1], net.units[layer]
        above = net.deltas[net.places[layer] :][: rows * units].reshape(rows, units)
        deltas = net.deltas[net.places[layer - 1] :][: rows * fan_in]
        weights = net.weights[net.starts[layer] : net.starts[layer + 1]].reshape(-1, units)
        multiply(above, weights[1:].T, deltas.reshape(rows, fan_in))
        times_slope(deltas, net.values[net.places[layer - 1] :], net.activation)


@helper
def add_biases(sums: Array, weights: Array) -> None:
    """Add a layer's first row of weights to every row of sums."""
    for row in range(sums.shape[0]):
        for unit in range(sums.shape[1]):
            sums[row, unit] += weights[0, unit]


@helper
def activate(values: Array, activation: int) -> None:
    """Turn sums into outputs."""
    if activation == RELU:
        for i in range(len(values)):
            values[i] = np.float32(0) if values[i] < 0 else values[i]
    elif activation == TANH:
        for i in range(len(values)):
            values[i] = 1 - 2 / (1 + exp(2.0 * values[i]))
    else:
        for i in range(len(values)):
            values[i] = 1 / (1 + exp(-values[i]))


@helper
def times_slope(deltas: Array, outputs: Array, activation: int) -> None:
    """Multiply by the activation's slope, which each unit's output tells."""
    one = np.float32(1)
    if activation == RELU:
        for i in range(len(deltas)):
            deltas[i] = deltas[i] if outputs[i] > 0 else np.float32(0)
    elif activation == TANH:
        for i in range(len(deltas)):
            deltas[i] *= one - outputs[i] * outputs[i]
    else:
        for i in range(len(deltas)):
            deltas[i] *= outputs[i] * (one - outputs[i])


@helper
def softmax(values: Array, rows: int, units: int) -> None:
    """Turn each row of sums into shares."""
    table = values.reshape(rows, units)
    for row in range(rows):
        highest = table[row, 0]
        for unit in range(units):
            highest = max(highest, table[row, unit])
        for unit in range(units):
            table[row, unit] -= highest
    for i in range(len(values)):
        values[i] = exp(values[i])
    for row in range(rows):
        total = 0.0
        for unit in range(units):
            total += table[row, unit]
        for unit in range(units):
            table[row, unit] /= total


@inlined
def exp(x: Any) -> Any:
    """e to a power within ±40, to 13 digits. Unlike the C library's, it is done many at a time."""
    x = (-40.0 if x < -40 else 40.0 if x > 40 else 1.0 * x) / 256
    power = 1.0
    for term in range(10, 0, -1):
        power = 1 + power * x * (1 / term)
    for _ in range(8):
        power *= power
    return power
