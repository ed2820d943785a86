"""Perceptrons and networks."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import polars as pl

from inducta.api.predictor import Predictor
from inducta.api.result import with_notices
from inducta.api.steps import Steps
from inducta.api.streaming import by_batches
from inducta.api.tables import Names, Table, training_rows, validation_rows
from inducta.core.arrays import Array
from inducta.core.errors import counted
from inducta.data.dataset import Dataset
from inducta.data.options import file_options
from inducta.data.targets import Task
from inducta.export.blocks import Block
from inducta.export.neural import contribution_reasons, input_names, neural_blocks
from inducta.export.neural_steps import training_blocks
from inducta.learn.neural.backpropagation import train_network
from inducta.learn.neural.course import Course
from inducta.learn.neural.perceptron import train_perceptron
from inducta.learn.neural.settings import Activation, Algorithm, NeuralSettings, layer_sizes
from inducta.model.decider import labels_at
from inducta.model.evaluation import Estimate
from inducta.model.neural import network
from inducta.model.neural.contributions import contributions
from inducta.model.neural.training import Plane, Training

if TYPE_CHECKING:
    from inducta.export.render.charts import Chart
    from inducta.export.render.html import Page


@dataclass(frozen=True, eq=False, repr=False)
class NeuralModel(Predictor):
    """What a perceptron and a network can both do."""

    model: network.Network
    # For the report's picture of the boundary. It is not saved.
    plane: Plane = field(default_factory=Plane)

    @property
    def inputs(self) -> list[str]:
        """The name of each input, in the order of the weights after the bias."""
        return input_names(self.model.inputs)

    @property
    def training(self) -> Training:
        """Each epoch's loss or mistakes, and the `ending` that stopped it."""
        return self.model.training

    @by_batches
    def predict(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> Array:
        """Each row's class, or number. The options are those of a tree's `predict`."""
        return self._named(self._answers(self.matched(table, **reading), positive, threshold))

    @by_batches
    def contributions(self, table: Table, **reading: Any) -> pl.DataFrame:
        """What each column adds to the score of each row's answer, beside a typical row."""
        rows = self.matched(table, **reading)
        parts = contributions(self.model, *rows, self.model.predictions(*rows))
        return pl.DataFrame(parts, list(self.columns), orient="row")

    @by_batches
    def explain(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> pl.DataFrame:
        """Each row's `prediction`, and as its `reason` the columns that contributed most."""
        model, rows = self.model, self.matched(table, **reading)
        answers = self._answers(rows, positive, threshold)
        parts = contributions(model, *rows, answers)
        reasons = contribution_reasons(parts, rows[0], either_way=model.regression)
        return pl.DataFrame({"prediction": self._column(answers), "reason": reasons})

    def _answers(self, rows: Any, positive: Any, threshold: float | None) -> Array:
        if cut_off := self._cut_off(positive, threshold):
            return labels_at(self.model.shares(*rows), *cut_off)
        return self.model.predictions(*rows)

    def _predictions(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> pl.Series:
        return self._column(self._answers(self.matched(table, **reading), positive, threshold))

    def _column(self, answers: Array) -> pl.Series:
        if self.model.regression:
            return pl.Series("prediction", answers)
        return pl.Series("prediction", self.classes.tolist()).gather(answers)

    def _named(self, answers: Array) -> Array:
        return answers if self.model.regression else self.classes.take(answers)

    def _blocks(self) -> Iterable[Block]:
        return neural_blocks(self.model)

    def _figures(self) -> Iterable[Block | Chart]:
        from inducta.export.reports.neural import loss_chart, network_picture

        return network_picture(self.model), loss_chart(self.model)

    def _page(self, estimate: Estimate | None = None) -> Page:
        from inducta.export.reports.neural import neural_page

        return neural_page(self.model, self.plane, estimate)

    def __repr__(self) -> str:
        size = counted(self.size, "weight")
        return f"<{type(self).__name__} for {self.target!r}: {size}, by {self.model.algorithm}>"


class Perceptron(NeuralModel):
    """A linear formula for each output unit."""

    @property
    def weights(self) -> Array:
        """One row for each output unit, bias first, in the columns' own units."""
        return self.model.layers[0]

    @property
    def converged(self) -> bool:
        """Whether an epoch went by without a mistake."""
        return self.training.ending == "converged"


class Network(NeuralModel):
    """A multi-layer network."""

    @property
    def weights(self) -> list[Array]:
        """One array for each layer: a row for each unit, any bias first, in the columns' units."""
        return list(self.model.layers)


@with_notices
def learn_perceptron(
    table: Table,
    target: str | None = None,
    *,
    task: Task = "auto",
    algorithm: Algorithm = "auto",
    rate: float | None = None,
    epochs: int | None = None,
    start: Any = None,
    positive: Any = None,
    balance: bool = False,
    ignore: Names = (),
    categorical: Names = (),
    use: Names = (),
    weight: str | None = None,
    weight_kind: Literal["auto", "counts", "relative"] = "auto",
    steps: bool = False,
    seed: int = 0,
    threads: int | None = None,
    **reading: Any,
) -> Perceptron:
    """Train a perceptron. Options not described here are `learn_tree`'s.

    Args:
        algorithm: `auto` scales the columns, shuffles the rows and averages the weights.
            `classic` is the textbook's rule, on raw inputs in file order.
        rate: The learning rate, η. In `classic`, 0.5 by default.
        epochs: The most passes through the rows.
        start: For `classic`, the starting weights: unit by unit, each with its bias first.
        positive: Of two classes, the one for which the unit is on. By default yes, true, 1 or +,
            or else the second.
        seed: Decides the order of the rows, and any random starting weights.
    """
    return _learned(Perceptron, train_perceptron, locals())


@with_notices
def learn_network(
    table: Table,
    target: str | None = None,
    *,
    task: Task = "auto",
    algorithm: Algorithm = "auto",
    hidden: int | str | Sequence[int] | None = None,
    activation: Activation | None = None,
    rate: float | None = None,
    epochs: int | None = None,
    batch_size: int | None = None,
    weight_decay: float | None = None,
    early_stopping: bool = True,
    patience: int | None = None,
    validation: Table | None = None,
    momentum: float | None = None,
    bias: bool = True,
    start: Any = None,
    positive: Any = None,
    balance: bool = False,
    ignore: Names = (),
    categorical: Names = (),
    use: Names = (),
    weight: str | None = None,
    weight_kind: Literal["auto", "counts", "relative"] = "auto",
    steps: bool = False,
    seed: int = 0,
    threads: int | None = None,
    **reading: Any,
) -> Network:
    """Train a network. Options not described here are `learn_perceptron`'s or `learn_tree`'s.

    Args:
        algorithm: `auto` scales the columns, and uses mini-batches, Adam and early stopping.
            `classic` is the textbook's backpropagation, row by row on raw inputs.
        hidden: The units in each hidden layer, as in 16,8. By default 100, or 4 in `classic`.
        activation: The hidden units' function. By default relu, or sigmoid in `classic`.
        batch_size: The rows in a mini-batch. By default up to 200, and fewer in a small table.
        weight_decay: How strongly Adam pulls each weight towards zero.
        early_stopping: Stop when the loss on rows held out stops falling, and keep the best
            weights. Without it, every epoch runs, on every row.
        patience: The epochs to wait for a lower loss.
        validation: A table to measure that loss on, in place of rows held out.
        momentum: For `classic`, the share of a weight's last change that is added to its next.
        bias: Whether each unit has a bias. Only `classic` can do without.
        start: For `classic`, the starting weights: layer by layer, then unit by unit, each with
            any bias first.
    """
    return _learned(Network, train_network, locals() | {"hidden": layer_sizes(hidden)})


def _learned[Front: NeuralModel](
    front: type[Front],
    train: Callable[[Dataset, NeuralSettings], tuple[network.Network, Course]],
    options: dict[str, Any],
) -> Front:
    """Divide a learner's options between reading and training, and do both."""
    own = {name: options[name] for name in NeuralSettings.__dataclass_fields__ if name in options}
    settings = NeuralSettings(**own)
    roles = {name: options[name] for name in options.keys() - own.keys() - {"reading"}}
    data = training_rows(**roles, **options["reading"], threads=settings.threads)
    if settings.validation is not None:
        held = validation_rows(settings.validation, data, file_options(options["reading"]))
        settings = replace(settings, validation=held)
    model, course = train(data, settings)
    blocks = partial(training_blocks, model, course.records, len(data), course.rule)
    return front(
        model, {}, course.plane(), steps=Steps(course.records, blocks) if settings.steps else None
    )
