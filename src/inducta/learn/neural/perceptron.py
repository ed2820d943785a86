"""The perceptron rule: the textbook's, or averaged over shuffled rows (Freund and Schapire)."""

from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.core.errors import InputError
from inducta.core.events import progress
from inducta.core.kernel import Kernel, inlined
from inducta.data.dataset import Dataset
from inducta.learn.neural.course import MOST_WEIGHTS_SHOWN, WORK_IN_A_CALL, Course
from inducta.learn.neural.formula import as_formula
from inducta.learn.neural.settings import NeuralSettings
from inducta.learn.neural.table import Rows, coding_of, gather, standard
from inducta.model.neural.network import Network
from inducta.model.neural.training import Ending, EpochEnd, RowUpdate, Rule, Training

_CLASSIC_RATE, _CLASSIC_EPOCHS = 0.5, 100
_LEAST_EPOCHS, _MOST_EPOCHS, _ROWS_TO_SEE = 10, 1000, 50_000
_BATCH = 64


class Units(NamedTuple):
    """Threshold units, with a row of weights each, and how they learn."""

    weights: Array
    # The sum of each change times the rows before it, from which the mean weights follow.
    history: Array
    seen: Array
    sums: Array
    errors: Array
    classic: bool
    rate: float
    # In classic, a sum up to this counts as zero. Otherwise, the least lead for a right answer.
    margin: float


def train_perceptron(data: Dataset, settings: NeuralSettings) -> tuple[Network, Course]:
    """A perceptron, and the record of its training."""
    if data.regression:
        raise InputError(
            f"A perceptron predicts classes, and {data.target.attribute.name!r} is a quantity. "
            "Use a network, or --task classification."
        )
    data = standard(data, settings)
    coding = coding_of(data, settings)
    course = Course(data, coding, (coding.n_outputs,))
    with np.errstate(all="ignore"):
        return _Trainer(course).train(), course


class _Trainer:
    def __init__(self, course: Course) -> None:
        settings, data = course.coding.settings, course.data
        self.course, self.settings, self.rows = course, settings, course.coding.rows(data)
        dtype, n_units = self.rows.numbers.dtype, course.units[0]
        start = np.zeros(course.n_weights, dtype)
        if settings.start is not None:
            start = course.given_weights(settings.start)
        weights = start.reshape(-1, n_units).T.copy()
        rate = float(settings.rate or (_CLASSIC_RATE if settings.classic else 1))
        margin = 1e-9 * rate if settings.classic else rate * len(data.columns)
        course.rule = Rule(rate)
        history, seen = np.zeros(weights.shape), np.zeros(1, np.int64)
        self.units = Units(
            weights,
            history,
            seen,
            np.zeros(n_units),
            np.zeros(n_units),
            settings.classic,
            rate,
            margin,
        )
        usual = int(np.clip(_ROWS_TO_SEE // len(data), _LEAST_EPOCHS, _MOST_EPOCHS))
        self.epochs = settings.epochs or (_CLASSIC_EPOCHS if settings.classic else usual)
        work = n_units * (len(data.columns) + 5)
        self._kernel = _LEARN[settings.algorithm].steady(work * len(data) * self.epochs)
        self._batch, self._rows_in_a_call = self.rows.room(_BATCH), WORK_IN_A_CALL // 4 // work + 1

    def train(self) -> Network:
        """Go through the rows until none is wrong, the weights cycle, or the epochs run out."""
        course, settings = self.course, self.settings
        order, random = np.arange(len(course.data)), np.random.default_rng(settings.seed)
        ending: Ending = "limit"
        mistakes, met, cycle = list[float](), {self._state(): 0}, None
        with progress("Training", self.epochs) as report:
            for epoch in range(1, self.epochs + 1):
                if not settings.classic:
                    order = _reshuffled(order, random, epoch)
                shown = course.rows_to_show()
                wrong = sum(self._show_row(epoch, row) for row in range(shown))
                mistakes.append(wrong + self._run(order[shown:]))
                self._end_epoch(epoch, mistakes[-1])
                report(1, f"{mistakes[-1]:,} mistakes")
                if not mistakes[-1]:
                    ending = "converged"
                    break
                if settings.classic and not cycle and met.setdefault(self._state(), epoch) < epoch:
                    ending, cycle = "cycling", (met[self._state()], epoch)
                    if not settings.epochs:
                        break
        # Had it gone on after converging, every further row would have seen the same weights.
        self.units.seen[0] = self.epochs * len(order)
        model = self._model(Training(ending, tuple(mistakes), cycle=cycle))
        return model if settings.classic else as_formula(model, course.data, random)

    def _run(self, order: Array) -> int:
        parts = pieces(len(order), self._rows_in_a_call)
        return sum(self._kernel(self.units, self.rows, order[own], self._batch) for own in parts)

    def _state(self) -> int:
        """A digest of the weights, but for their rounding errors."""
        return hash((np.round(self.units.weights / (1000 * self.units.margin)) + 0.0).tobytes())

    def _weights(self) -> Array:
        """The weights so far, or their mean, in the columns' own units."""
        units = self.units
        weights = units.weights
        if units.classic:
            weights = np.where(np.abs(weights) > units.margin / 1000, weights, 0.0)
        else:
            weights = weights - units.history / units.seen[0]
        return self.course.coding.own_units(weights.T.ravel(), self.course.units)

    def _model(self, training: Training) -> Network:
        tie = self.units.margin if self.units.classic else 0.0
        form = {"activation": "relu", "output": "threshold", "is_perceptron": True, "tie": tie}
        return self.course.model(self._weights(), training, **form)

    def _layers(self) -> tuple[Array, ...]:
        return self._model(Training("limit", ())).layers

    def _end_epoch(self, epoch: int, mistakes: float) -> None:
        course, settings = self.course, self.settings
        course.check(self.units.weights, epoch, self.units.sums.sum())
        listed = settings.steps and settings.classic and course.n_weights <= MOST_WEIGHTS_SHOWN
        course.end_epoch(EpochEnd(epoch, mistakes, weights=self._layers()[0] if listed else None))
        if course.wants_snapshot(epoch):
            course.snapshots[epoch] = self._weights()

    def _show_row(self, epoch: int, row: int) -> int:
        """Learn from one row, and read its step from the state that the kernel leaves."""
        course, units, before = self.course, self.units, self._layers()
        wrong = self._run(np.array([row]))
        outputs = np.where(units.sums > units.margin, 1.0, -1.0)
        course.show_row(
            RowUpdate(
                epoch,
                course.data.name_of(row),
                course.row_inputs(self.rows, row),
                outputs + units.errors,
                float(self.rows.weights[row]),
                (units.sums.copy(),),
                (outputs,),
                (units.errors.copy(),),
                before,
                self._layers(),
            )
        )
        return wrong


def _reshuffled(order: Array, random: np.random.Generator, epoch: int) -> Array:
    """A shuffle takes as long as an epoch, so after the first, rows are dealt out like cards."""
    if epoch == 1 or len(order) < 100:
        return random.permutation(order)
    hands = int(random.integers(7, 20))
    return np.concatenate([order[first::hands] for first in random.permutation(hands)])


def _learn(units: Units, rows: Rows, order: Array, batch: Rows) -> int:
    """Apply the rule to some rows in turn, and count those that change the weights."""
    mistakes = 0
    for start in range(0, len(order), _BATCH):
        count = min(_BATCH, len(order) - start)
        gather(rows, order[start : start + count], batch)
        for row in range(count):
            for unit in range(len(units.sums)):
                units.sums[unit] = weighted_sum(units.weights, unit, batch, row)
            if find_errors(units, int(batch.targets[row])):
                mistakes += 1
                for unit in range(len(units.sums)):
                    if units.errors[unit]:
                        change = units.rate * units.errors[unit] * batch.weights[row]
                        add_row(units.weights, unit, batch, row, change)
                        add_row(units.history, unit, batch, row, change * units.seen[0])
            units.seen[0] += 1
    return mistakes


@inlined
def weighted_sum(weights: Array, unit: int, batch: Rows, row: int) -> float:
    """w · x, where x₀ = 1."""
    total = weights[unit, 0]
    for column in range(batch.numbers.shape[1]):
        total += weights[unit, 1 + column] * batch.numbers[row, column]
    for column in range(batch.levels.shape[1]):
        if batch.levels[row, column] >= 0:
            total += weights[unit, batch.levels[row, column]]
    return total  # type: ignore[no-any-return]


@inlined
def add_row(weights: Array, unit: int, batch: Rows, row: int, times: float) -> None:
    """Add a multiple of x to w."""
    weights[unit, 0] += times
    for column in range(batch.numbers.shape[1]):
        weights[unit, 1 + column] += times * batch.numbers[row, column]
    for column in range(batch.levels.shape[1]):
        if batch.levels[row, column] >= 0:
            weights[unit, batch.levels[row, column]] += times


@inlined
def find_errors(units: Units, target: int) -> bool:
    """Each unit's t − o, and whether any is not 0. In `auto`, several units compete for the row."""
    sums, errors, wrong = units.sums, units.errors, False
    if units.classic or len(sums) == 1:
        for unit in range(len(sums)):
            wanted = 1 if (target == unit if len(sums) > 1 else target == 1) else -1
            threshold = units.margin if units.classic else wanted * units.margin
            errors[unit] = wanted - (1 if sums[unit] > threshold else -1)
            wrong |= errors[unit] != 0
        return wrong
    rival = 0 if target else 1
    for unit in range(len(sums)):
        errors[unit] = 0
        rival = unit if unit != target and sums[unit] > sums[rival] else rival
    errors[target], errors[rival] = 1, -1
    return sums[target] - sums[rival] <= units.margin  # type: ignore[no-any-return]


_LEARN = {"auto": Kernel(_learn, regroup=True), "classic": Kernel(_learn)}
