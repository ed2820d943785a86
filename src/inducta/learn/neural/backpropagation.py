"""Training a network: the textbook's way, or in mini-batches with Adam and early stopping."""

from collections.abc import Callable

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.core.errors import InputError
from inducta.core.events import notice, progress
from inducta.core.threads import single_blas
from inducta.data.dataset import Dataset
from inducta.learn.neural.course import WORK_IN_A_CALL, Course
from inducta.learn.neural.descent import DESCEND, descent_of
from inducta.learn.neural.settings import NeuralSettings
from inducta.learn.neural.table import Rows, coding_of, standard
from inducta.model.neural.network import Network
from inducta.model.neural.passes import net_of
from inducta.model.neural.training import Ending, EpochEnd, RowUpdate, Rule, Training

_CLASSIC_HIDDEN, _CLASSIC_RATE, _CLASSIC_EPOCHS, _CLASSIC_START = (4,), 0.5, 1000, 0.5
_HIDDEN, _RATE, _DECAY = (100,), 0.002, 0.03
# With fewer distinct rows, those held out would say little, and be missed.
_ENOUGH_TO_HOLD_OUT = 200
_MOST_HELD = 20_000
_LEAST_GAIN = 1e-4


def train_network(data: Dataset, settings: NeuralSettings) -> tuple[Network, Course]:
    """A network, and the record of its training."""
    data = standard(data, settings)
    coding = coding_of(data, settings)
    usual = _CLASSIC_HIDDEN if settings.classic else _HIDDEN
    hidden = usual if settings.hidden is None else settings.hidden
    course = Course(data, coding, (*map(int, hidden), coding.n_outputs))
    with single_blas(len(data) * course.n_weights // 20), np.errstate(all="ignore"):
        return (_classic if settings.classic else _auto)(course), course


class _Trainer:
    """A net, its rows, and the state of its descent."""

    def __init__(self, course: Course, weights: Array, batch: int, epochs: int, **moves: float):
        settings, inputs = course.coding.settings, course.coding.inputs
        self.course, self.rows = course, course.coding.rows(course.data)
        self.form = {
            "activation": settings.activation or ("sigmoid" if settings.classic else "relu"),
            "output": "sigmoid"
            if settings.classic
            else "linear"
            if course.data.regression
            else "softmax",
        }
        self.net = net_of(weights, len(inputs), course.units, **self.form, batch=batch)
        self.descent = descent_of(self.net, not settings.classic, settings.bias, **moves)
        course.rule = Rule(self.descent.rate, self.descent.momentum, batch)
        self._batch = self.rows.room(batch)
        unused = (len(inputs) - inputs.n_numbers - len(inputs.levels)) * course.units[0]
        work = course.n_weights - (0 if settings.classic else unused) + 100
        self._kernel = DESCEND[settings.algorithm].steady(2 * work * len(course.data) * epochs)
        self._rows_in_a_call = batch * (WORK_IN_A_CALL // (work * (batch + 10)) + 1)

    def run(
        self,
        order: Array,
        report: Callable[[float], None] | None = None,
        rows: Rows | None = None,
    ) -> float:
        """The total loss of some training rows, which it learns from; or of other rows."""
        loss = 0.0
        for part in pieces(len(order), self._rows_in_a_call):
            loss += self._kernel(
                self.net, self.descent, rows or self.rows, order[part], self._batch, not rows
            )
            if report:
                report((part.stop - part.start) / len(order))
        return float(loss)

    def model(self, weights: Array, training: Training) -> Network:
        """The network with these weights, which are as the kernel holds them."""
        weights = self.course.coding.own_units(weights, self.course.units)
        return self.course.model(weights, training, is_perceptron=False, **self.form)

    def end_epoch(self, end: EpochEnd, weights: Array) -> None:
        """Check the weights, and keep what the steps and the report show."""
        course = self.course
        course.check(weights, end.epoch, end.loss)
        course.end_epoch(end)
        if course.wants_snapshot(end.epoch):
            course.snapshots[end.epoch] = course.coding.own_units(weights, course.units)


def _classic(course: Course) -> Network:
    """Rows in file order, with an update after each."""
    settings, data = course.coding.settings, course.data
    _check_classic_target(data)
    if settings.start is None:
        random = np.random.default_rng(settings.seed)
        weights = random.uniform(-_CLASSIC_START, _CLASSIC_START, course.n_weights)
        for layer in course.layers(weights):
            layer[0] *= settings.bias
    else:
        weights = course.given_weights(settings.start)
    epochs, order, losses = settings.epochs or _CLASSIC_EPOCHS, np.arange(len(data)), list[float]()
    trainer = _Trainer(
        course,
        weights,
        1,
        epochs,
        rate=settings.rate or _CLASSIC_RATE,
        momentum=settings.momentum or 0,
    )
    total = float(trainer.rows.weights.sum())
    with progress("Training", epochs) as report:
        for epoch in range(1, epochs + 1):
            shown = course.rows_to_show()
            loss = sum(_show_row(trainer, epoch, row) for row in range(shown))
            losses.append((loss + trainer.run(order[shown:], report)) / total)
            trainer.end_epoch(EpochEnd(epoch, losses[-1]), weights)
            report(0, f"loss {losses[-1]:.4f}")
    return trainer.model(weights, Training("limit", tuple(losses)))


def _show_row(trainer: _Trainer, epoch: int, row: int) -> float:
    """Learn from one row, and read its step from the state that the kernel leaves."""
    course, net, nothing = trainer.course, trainer.net, Training("limit", ())
    before = trainer.model(net.weights, nothing).layers
    loss = trainer.run(np.array([row]))
    inputs, target = course.row_inputs(trainer.rows, row), trainer.rows.targets[row]
    outputs, deltas = (
        tuple(np.split(own.copy(), net.places[1:-1])) for own in (net.values, net.deltas)
    )
    ones = [1.0] * course.coding.settings.bias
    fed = zip(before, (inputs, *outputs), strict=False)
    course.show_row(
        RowUpdate(
            epoch,
            course.data.name_of(row),
            inputs,
            np.array([target]) if course.units[-1] == 1 else np.eye(course.units[-1])[int(target)],
            float(trainer.rows.weights[row]),
            tuple(layer @ np.append(ones, values) for layer, values in fed),
            outputs,
            deltas,
            before,
            trainer.model(net.weights, nothing).layers,
        )
    )
    return loss


def _check_classic_target(data: Dataset) -> None:
    name, classes = data.target.attribute.name, data.target.attribute.categories
    if data.regression and not 0 <= data.target.values.min() <= data.target.values.max() <= 1:
        raise InputError(
            f"A sigmoid unit gives only 0 to 1, and {name!r} goes beyond that. Scale it, or use "
            "the algorithm auto."
        )
    if any(isinstance(value, float) and 0 < value < 1 for value in classes):
        notice(f"Took {name!r} for classes. If it holds the outputs to aim at: --task regression")


def _auto(course: Course) -> Network:
    """Shuffled mini-batches, until the loss on rows held out stops falling."""
    settings, count = course.coding.settings, len(course.data)
    random = np.random.default_rng(settings.seed)
    batch = min(settings.batch_size or int(np.clip(count // 10, 16, 200)), count)
    updates = -(-count // batch)
    epochs = settings.epochs or max(200, 2000 // updates)
    patience = settings.patience or max(5 if updates > 500 else 10, 300 // updates)
    decay = settings.weight_decay
    trainer = _Trainer(
        course,
        _random_weights(course, random),
        batch,
        epochs,
        rate=settings.rate or _RATE,
        decay=_DECAY if decay is None else decay,
    )
    order, judged = np.arange(count), None
    if settings.validation is not None:
        judged = course.coding.rows(settings.validation), np.arange(len(settings.validation))
    elif settings.early_stopping and count >= _ENOUGH_TO_HOLD_OUT:
        held, order = _hold_out(course.data, random)
        judged = trainer.rows, held

    weights, losses, held_losses = trainer.net.weights, list[float](), list[float]()
    best, best_loss, best_epoch, waited = weights.copy(), np.inf, 0, 0
    with progress("Training", epochs) as report:
        while len(losses) < epochs and waited < patience:
            random.shuffle(order)
            losses.append(trainer.run(order, report) / _weight(trainer.rows, order))
            if judged:
                held_losses.append(trainer.run(judged[1], rows=judged[0]) / _weight(*judged))
            trainer.end_epoch(
                EpochEnd(len(losses), losses[-1], held_losses[-1] if judged else None), weights
            )
            report(0, f"loss {losses[-1]:.4f}")
            if settings.early_stopping:
                loss = (held_losses or losses)[-1]
                waited = 0 if loss < best_loss - _LEAST_GAIN else waited + 1
                if waited == (patience + 1) // 2:  # smaller steps may find what these leap over
                    trainer.descent = trainer.descent._replace(rate=trainer.descent.rate / 3)
                if loss < best_loss:
                    best[:], best_loss, best_epoch = weights, loss, len(losses)
    ending: Ending = "stalled" if waited >= patience else "limit"
    training = Training(ending, tuple(losses), tuple(held_losses), best_epoch or None)
    return trainer.model(best if best_epoch else weights, training)


def _weight(rows: Rows, chosen: Array) -> float:
    return float(rows.weights.take(chosen).sum(dtype=np.float64))


def _hold_out(data: Dataset, random: np.random.Generator) -> tuple[Array, Array]:
    """An eighth of each class, but never its first few rows; and the other rows."""
    order = random.permutation(len(data))
    order = order[np.argsort(data.labels[order].astype(np.int16), kind="stable")]
    labels = data.labels[order]
    places = np.arange(len(data)) - np.searchsorted(labels, np.arange(data.n_classes))[labels]
    held = (places >= 3) & (np.arange(len(data)) % max(8, len(data) // _MOST_HELD) == 3)
    return order[held], order[~held]


def _random_weights(course: Course, random: np.random.Generator) -> Array:
    """Uniform, at the scale that keeps a signal's size through the layers (Glorot and Bengio)."""
    weights = 2 * random.random(course.n_weights, np.float32) - 1
    fan_ins = (len(course.data.columns), *course.units)
    for layer, fan_in in zip(course.layers(weights), fan_ins, strict=False):
        layer *= np.sqrt(6 / (fan_in + layer.shape[1]))
    return weights
