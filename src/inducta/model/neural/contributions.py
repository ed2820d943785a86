"""What each column adds to a row's answer: integrated gradients (Sundararajan et al., 2017).

The answer's score is its output unit's sum, less the runner-up's. The slope of that score is
averaged along the line from a typical row to this one, so the parts add up to the whole change.
For a perceptron the slope never varies, and a part is just a weight times a distance.
"""

from collections.abc import Mapping

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import kernel
from inducta.data.dataset import Column
from inducta.model.neural.network import Network, split_layers
from inducta.model.neural.passes import Net, backward, first_sums, forward

_POINTS_ON_THE_LINE = 16


def contributions(
    model: Network, columns: Mapping[int, Column], n_rows: int, threads: int | None, answers: Array
) -> Array:
    """For each row and column, the part in the score of the row's answer."""
    inputs = model.inputs
    first = split_layers(model.weights, len(inputs), model.units)[0]
    numbers, centres = first[1 : 1 + inputs.n_numbers], np.zeros(inputs.n_numbers)
    centres[: len(inputs.means)] = inputs.means
    typical, points = first[0] + centres @ numbers, _POINTS_ON_THE_LINE ** (len(model.units) > 1)

    def parts(net: Net, block: Array, levels: Array, span: slice) -> Array:
        rows = block.shape[1]
        aims, slopes = (
            _aims(model, model.outputs(net, block, levels), answers[span]),
            np.zeros((2, rows, model.units[0])),
        )
        _mean_slopes.sized(2 * points * rows * model.row_work)(
            net, block, levels, typical, aims, points, slopes[0], slopes[1]
        )
        by_input = (block - centres[:, None]) * (numbers @ slopes[0].T)
        by_input[inputs.flagged] += by_input[len(inputs.means) :]
        found = np.empty((len(inputs.attributes), rows))
        found[inputs.ordered] = by_input[: len(inputs.means)]
        for at, own in zip(inputs.categorical, levels, strict=True):
            found[at] = np.einsum("ij,ij->i", first[own], slopes[0]) * (own >= 0)
        return found.T

    return model.each_block(columns, n_rows, threads, parts)


def _aims(model: Network, outputs: Array, answers: Array) -> Array:
    """What each output unit's sum counts for in each row's score."""
    if model.units[-1] == 1:
        return np.where(model.regression | (answers == model.positive), 1.0, -1.0)
    aims, rows = np.zeros(outputs.shape), np.arange(len(outputs))
    outputs[rows, answers] = -np.inf
    aims[rows, answers], aims[rows, outputs.argmax(axis=1)] = 1, -1
    return aims.ravel()


@kernel
def _mean_slopes(
    net: Net,
    block: Array,
    levels: Array,
    typical: Array,
    aims: Array,
    points: int,
    slopes: Array,
    ends: Array,
) -> None:
    """The score's mean slope at the first layer's sums, which move in a line as the inputs do."""
    rows, units = slopes.shape
    sums = net.values[: rows * units].reshape(rows, units)
    deltas = net.deltas[: rows * units].reshape(rows, units)
    first_sums(net, block.T, levels.T)
    for row in range(rows):
        for unit in range(units):
            ends[row, unit] = sums[row, unit] - typical[unit]
    for point in range(points):
        for row in range(rows):
            for unit in range(units):
                sums[row, unit] = typical[unit] + ends[row, unit] * ((point + 0.5) / points)
        forward(net, rows)
        for i in range(len(aims)):
            net.deltas[net.places[-2] + i] = aims[i]
        backward(net, rows)
        for row in range(rows):
            for unit in range(units):
                slopes[row, unit] += deltas[row, unit] * (1 / points)
