"""What the drivers of perceptrons and networks share."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError, counted
from inducta.core.limits import MAX_STEPS, MAX_WEIGHTS, check_limit
from inducta.data.dataset import Dataset
from inducta.learn.neural.table import Coding, Rows
from inducta.model.neural.network import Network, joined_layers, split_layers
from inducta.model.neural.passes import layer_starts
from inducta.model.neural.training import EpochEnd, Plane, RowUpdate, Rule, Training

_LARGEST_WEIGHT = 1e150
# In about a tenth of a second, a kernel comes back to show progress and to answer Ctrl-C.
WORK_IN_A_CALL = 200_000_000
MOST_WEIGHTS_SHOWN = 400
_ROWS_DRAWN = 500


@dataclass(eq=False)
class Course:
    """One training, and what is kept of it for the steps and the report."""

    data: Dataset
    coding: Coding
    units: tuple[int, ...]
    records: list[RowUpdate | EpochEnd] = field(default_factory=list)
    # With two columns of numbers, the weights after some epochs, for drawing the boundary.
    snapshots: dict[int, Array] = field(default_factory=dict)
    rows_shown: int = 0
    rule: Rule = field(init=False)

    def __post_init__(self) -> None:
        self.n_weights = layer_starts(len(self.coding.inputs), self.units)[-1]
        advice = "Use fewer hidden units, or ignore a column with very many categories."
        check_limit("weights", self.n_weights, MAX_WEIGHTS, advice)

    def layers(self, weights: Array) -> list[Array]:
        """A view of each layer's weights."""
        return split_layers(weights, len(self.coding.inputs), self.units)

    def given_weights(self, start: Any) -> Array:
        """Starting weights, from numbers in the order of a model's `weights`."""
        biased, given = self.coding.settings.bias, _flattened(start)
        fan_ins = (len(self.coding.inputs), *self.units[:-1])
        shapes = [(own, fan_in + biased) for own, fan_in in zip(self.units, fan_ins, strict=True)]
        ends = np.cumsum([a * b for a, b in shapes])
        if len(given) != ends[-1]:
            parts = ", then ".join(f"{counted(a, 'unit')} of {b}" for a, b in shapes)
            first = ", each with its bias first" * biased
            raise InputError(f"start needs {ends[-1]} weights, not {len(given)}: {parts}{first}.")
        layers = [
            own.reshape(to) for own, to in zip(np.split(given, ends[:-1]), shapes, strict=True)
        ]
        return joined_layers(layers, self.coding.inputs, biased)

    def check(self, weights: Array, epoch: int, loss: float = 0) -> None:
        """Refuse weights that have overflowed."""
        if not (np.isfinite(loss) and float(np.abs(weights).max()) < _LARGEST_WEIGHT):
            scale = ", or scale the inputs" if self.coding.settings.classic else ""
            raise InputError(f"The weights overflowed in epoch {epoch:,}. Lower the rate{scale}.")

    def rows_to_show(self) -> int:
        """How many of the next rows go one at a time, for the steps."""
        settings = self.coding.settings
        shown = settings.steps and settings.classic and self.n_weights <= MOST_WEIGHTS_SHOWN
        return min(MAX_STEPS - self.rows_shown, len(self.data)) if shown else 0

    def row_inputs(self, rows: Rows, row: int) -> Array:
        """A row's inputs, in the order of the table."""
        inputs = np.zeros(1 + len(self.coding.inputs))
        inputs[1 : 1 + rows.numbers.shape[1]] = rows.numbers[row]
        inputs[rows.levels[row][rows.levels[row] >= 0]] = 1
        return inputs[self.coding.inputs.as_in_table[1:]]

    def show_row(self, update: RowUpdate) -> None:
        """Keep a row's step."""
        self.records.append(update)
        self.rows_shown += 1

    def end_epoch(self, end: EpochEnd) -> None:
        """Keep an epoch's step."""
        if self.coding.settings.steps and end.epoch <= MAX_STEPS:
            self.records.append(end)

    def wants_snapshot(self, epoch: int) -> bool:
        """Every early epoch, then four in each doubling."""
        drawn = len(self.coding.inputs.ordered) == len(self.data.columns) == 2
        return drawn and self.n_weights < 10_000 and not epoch % (1 << (epoch // 8).bit_length())

    def plane(self) -> Plane:
        """The snapshots; and if steps were asked for, rows from all through the table."""
        if not (self.snapshots and self.coding.settings.steps):
            return Plane(self.snapshots)
        rows = slice(None, None, len(self.data) // _ROWS_DRAWN + 1)
        columns = (*self.data.columns, self.data.target)
        return Plane(self.snapshots, np.column_stack([own.values[rows] for own in columns]))

    def model(self, weights: Array, training: Training, **form: Any) -> Network:
        """The model with these weights, which are in the columns' own units."""
        coding = self.coding
        return Network(
            inputs=coding.inputs,
            target=self.data.target.attribute,
            units=self.units,
            weights=weights,
            positive=coding.positive,
            biased=coding.settings.bias,
            algorithm=coding.settings.algorithm,
            training=training,
            weight_name=self.data.weight_name,
            **form,
        )


def _flattened(start: Any) -> Array:
    if isinstance(start, str):
        start = start.replace("−", "-").replace(",", " ").replace(";", " ").split()
    try:
        numbers = np.concatenate([np.asarray(own, np.float64).ravel() for own in start])
    except TypeError, ValueError:
        numbers = np.array([np.nan])
    if not np.isfinite(numbers).all():
        raise InputError("start must hold only numbers, as in 0.1,-0.2,0.4.")
    return numbers
