"""The rows as the kernels read them, and the way back from their scale to the columns' own."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.core.errors import InputError, counted, not_found
from inducta.core.kernel import Kernel, helper
from inducta.core.threads import Workers
from inducta.data.dataset import Dataset
from inducta.data.matching import key_of
from inducta.data.schema import BLANK_CODE, POSITIVE_WORDS, spell
from inducta.learn.neural.settings import NeuralSettings
from inducta.model.neural.inputs import Inputs, Numbers, block_rows, fill_blanks
from inducta.model.neural.network import split_layers

# Up to so many rows, one row's place can change the model, so they are put in a standard order.
_FEW_ROWS = 200
_LARGEST = 1e100
_NEGATIVE_WORDS = ("no", "n", "false", "f", "0", "-1", "-")


class Rows(NamedTuple):
    """Each row's numbers, the rows of weights for its categories, its target and its weight."""

    numbers: Array
    levels: Array
    targets: Array
    weights: Array

    def room(self, size: int) -> Rows:
        """Space for a batch."""
        return Rows(*(np.empty((size, *own.shape[1:]), own.dtype) for own in self))


@helper
def gather(rows: Rows, chosen: Array, batch: Rows) -> None:
    """Copy some rows into a batch. The reads do not wait for each other, as they would in use."""
    for at in range(len(chosen)):
        row = chosen[at]
        batch.targets[at], batch.weights[at] = rows.targets[row], rows.weights[row]
        for column in range(rows.numbers.shape[1]):
            batch.numbers[at, column] = rows.numbers[row, column]
        for column in range(rows.levels.shape[1]):
            batch.levels[at, column] = rows.levels[row, column]


@dataclass(frozen=True, eq=False)
class Coding:
    """What training learns about the table before it starts."""

    inputs: Inputs
    settings: NeuralSettings
    class_weights: Array
    n_outputs: int
    positive: int
    # Each input is trained on as (x − centre) × gain, and a numeric target likewise.
    centres: Array
    gains: Array
    target_centre: float
    target_spread: float
    # The share of the rows that have each category's input.
    shares: Array

    def rows(self, data: Dataset) -> Rows:
        """A table in this coding: in single precision, unless it is `classic`."""
        inputs, count, positive = self.inputs, len(data), self.positive
        dtype = np.float64 if self.settings.classic else np.float32
        numbers = Numbers([data.columns[at] for at in inputs.ordered])
        table = np.empty((count, inputs.n_numbers), dtype)
        scale = _SCALE[dtype].sized(table.size)

        def fill(rows: slice) -> None:
            block = numbers.block(rows, len(inputs.flagged))
            scale(block, inputs.means, inputs.flagged, self.centres, self.gains, table[rows])

        with Workers(self.settings.threads, table.size // 10) as workers:
            workers.map(fill, pieces(count, block_rows(inputs.n_numbers)))
        given = data.weights_with(self.class_weights)
        weights = np.ones(count) if given is None else given
        if not self.settings.classic:
            weights = weights / weights.mean()
        targets = data.target.values
        if data.regression:
            targets = (targets - self.target_centre) / self.target_spread
        elif self.n_outputs == 1:
            targets = targets == positive
        levels = np.ascontiguousarray(inputs.level_rows(data.columns, count).T)
        return Rows(table, levels, targets.astype(dtype), weights.astype(dtype))

    def own_units(self, weights: Array, units: tuple[int, ...]) -> Array:
        """Weights that give from raw inputs what these give from scaled ones.

        Each column's categories are measured from their mean, which a new value then gets.
        """
        weights, inputs = weights.astype(np.float64), self.inputs
        if self.settings.classic:
            return weights
        layers = split_layers(weights, len(inputs), units)
        bias, numbers, levels = np.split(layers[0], [1, 1 + inputs.n_numbers])
        numbers *= self.gains[:, None]
        bias -= np.einsum("i,ij->j", self.centres, numbers)
        if sizes := [len(own) for own in inputs.levels]:
            means = np.add.reduceat(levels * self.shares[:, None], np.cumsum([0, *sizes[:-1]]))
            levels -= np.repeat(means, sizes, axis=0)
            bias += means.sum(axis=0)
        layers[-1] *= self.target_spread
        layers[-1][0] += self.target_centre
        return weights


def standard(data: Dataset, settings: NeuralSettings) -> Dataset:
    """For `auto`, a small table's distinct rows in sorted order, each weighted by its copies."""
    if settings.classic or len(data) > _FEW_ROWS:
        return data
    cells = np.array([own.values for own in (*data.columns, data.target)], np.float64)
    whole_rows = np.ascontiguousarray(cells.T).view(f"V{8 * len(cells)}").ravel()
    _, first, places = np.unique(whole_rows, return_index=True, return_inverse=True)
    return replace(data.take(first), weights=np.bincount(places, data.weights).astype(np.float64))


def coding_of(data: Dataset, settings: NeuralSettings) -> Coding:
    """Measure the table."""
    if data.regression and settings.balance:
        raise InputError("balance is for classes, and the target is a quantity.")
    ordered = [own for own in data.columns if own.attribute.ordered]
    means, spreads, blanks = _moments(Numbers(ordered), len(ordered), data, settings.threads)
    for at in np.flatnonzero(~(np.abs(means) + spreads < _LARGEST))[:1]:
        name = ordered[at].attribute.name
        raise InputError(f"Column {name!r} is infinite or above 1e100 in some rows.")
    flagged = np.flatnonzero(blanks)
    if settings.classic and len(flagged):
        raise InputError(
            f"Column {ordered[flagged[0]].attribute.name!r} has "
            f"{counted(int(blanks[flagged[0]]), 'blank')}, and classic takes its inputs as they "
            "are. Fill them in, or use the algorithm auto."
        )
    flagged = flagged[blanks[flagged] < len(data)]

    levels, shares = [], [np.empty(0)]
    for column in (own for own in data.columns if not own.attribute.ordered):
        totals = np.bincount(column.values.astype(np.int64) - BLANK_CODE, data.weights)
        seen = np.flatnonzero(totals)
        shares.append(totals[seen] / totals.sum())
        levels.append(seen + BLANK_CODE)
        if settings.classic and levels[-1].tolist() == [0, 1]:  # one input, as for true and false
            levels[-1] = np.array([_usual_positive(column.attribute.categories[:2])])

    centres, gains = np.zeros(len(means) + len(flagged)), np.ones(len(means) + len(flagged))
    target_centre, target_spread = 0.0, 1.0
    if not settings.classic:
        varies = spreads > 1e-13 * np.abs(means) + 1 / _LARGEST
        centres[: len(means)], gains[: len(means)] = means, varies / np.where(varies, spreads, 1)
        if data.regression:
            _, target_centre, variance = data.summed(np.zeros(len(data), np.int64), 1)[0]
            target_spread = np.sqrt(variance) or 1 / _LARGEST
    return Coding(
        Inputs(data.attributes, means, spreads, flagged, tuple(levels)),
        settings,
        data.class_weights(settings.balance),
        data.n_classes if data.n_classes > 2 else 1,
        _positive(data, settings),
        centres,
        gains,
        target_centre,
        target_spread,
        np.concatenate(shares),
    )


def _positive(data: Dataset, settings: NeuralSettings) -> int:
    """The class for which a single output unit is on. If the only class is "no", there is none."""
    classes, given = data.target.attribute.categories, settings.positive
    names = [spell(value) for value in classes]
    if given is None:
        if len(names) == 1:
            return int(names[0].lower() in _NEGATIVE_WORDS)
        return _usual_positive(classes) if len(names) == 2 else 0
    if data.regression or len(names) > 2:
        raise InputError("positive is for a target with two classes.")
    if (code := key_of(data.target.attribute, given)) < 0:
        raise not_found(f"There is no class {given!r}", given, names)
    return code


def _usual_positive(two: tuple[object, ...]) -> int:
    first, second = (str(value).lower() in POSITIVE_WORDS for value in two)
    return int(second or not first)


def _moments(
    numbers: Numbers, width: int, data: Dataset, threads: int | None
) -> tuple[Array, Array, Array]:
    """Each column's mean, standard deviation and number of blanks."""
    blocks = pieces(len(data), block_rows(width))
    found, measure = np.empty((len(blocks), 4, width)), _MEASURE.steady(2 * width * len(data))
    weights = np.ones(len(data)) if data.weights is None else data.weights / data.weights.max()
    with Workers(threads, width * len(data) // 10) as workers, np.errstate(all="ignore"):
        workers.map(
            lambda at: measure(numbers.block(blocks[at]), weights[blocks[at]], found[at]),
            range(len(blocks)),
        )
        totals, means, variances, blanks = found.transpose(1, 0, 2)
        shares = totals / np.maximum(totals.sum(axis=0), 1e-300)
        mean = (shares * means).sum(axis=0)
        variance = (shares * (variances + (means - mean) ** 2)).sum(axis=0)
    return mean, np.sqrt(variance), blanks.sum(axis=0)


def _measure(block: Array, weights: Array, found: Array) -> None:
    """For each column of a block: the weight, mean and variance of its numbers, and its blanks."""
    for column in range(len(block)):
        values, total, mean, variance, blanks = block[column], 1e-300, 0.0, 0.0, 0
        for row in range(len(values)):
            blank = np.isnan(values[row])
            total += 0.0 if blank else weights[row]
            mean += 0.0 if blank else weights[row] * values[row]
            blanks += blank
        mean /= total
        for row in range(len(values)):
            variance += 0.0 if np.isnan(values[row]) else weights[row] * (values[row] - mean) ** 2
        found[0, column], found[1, column] = total, mean
        found[2, column], found[3, column] = variance / total, blanks


def _scale(
    block: Array, means: Array, flagged: Array, centres: Array, gains: Array, out: Array
) -> None:
    fill_blanks(block, means, flagged)
    for first in range(0, len(out), 8):  # the rows that share a line of the cache
        for column in range(len(block)):
            for row in range(first, min(first + 8, len(out))):
                out[row, column] = (block[column, row] - centres[column]) * gains[column]


_MEASURE = Kernel(_measure, regroup=True)
_SCALE = {np.float32: Kernel(_scale), np.float64: Kernel(_scale)}
