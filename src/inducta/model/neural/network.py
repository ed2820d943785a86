"""A trained perceptron or network."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from inducta.core.arrays import Array, frozen, pieces
from inducta.core.errors import InputError
from inducta.core.kernel import kernel
from inducta.core.threads import Workers, single_blas
from inducta.data.dataset import Column
from inducta.data.schema import Attribute
from inducta.model.neural.inputs import Inputs, Numbers, block_rows, fill_blanks
from inducta.model.neural.passes import Net, first_sums, forward, layer_starts, net_of, respond
from inducta.model.neural.training import Training

_ROWS_IN_A_TASK = 32_768


@dataclass(frozen=True, eq=False, kw_only=True)
class Network:
    """Layers of units. The weights are in the columns' own units: scaling is folded into them."""

    inputs: Inputs
    target: Attribute
    units: tuple[int, ...]
    weights: Array
    activation: str
    output: str
    # The class that a single output unit stands for.
    positive: int = 0
    biased: bool = True
    # A threshold unit's sum counts as zero up to this, since 0.1 + 0.2 − 0.3 is not.
    tie: float = 0.0
    is_perceptron: bool
    algorithm: str
    training: Training
    weight_name: str | None = None

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        """The columns."""
        return self.inputs.attributes

    @property
    def used_columns(self) -> list[int]:
        """The positions of the columns: a network uses them all."""
        return list(range(len(self.attributes)))

    @property
    def regression(self) -> bool:
        """Whether the target is a number, and not a class."""
        return self.target.ordered

    @property
    def size(self) -> int:
        """The number of weights."""
        return len(self.weights) - (0 if self.biased else sum(self.units))

    @cached_property
    def layers(self) -> tuple[Array, ...]:
        """Each layer's weights as users see them: a row for each unit, with any bias first."""
        layers = split_layers(self.weights, len(self.inputs), self.units)
        layers[0] = layers[0][self.inputs.as_in_table]
        return tuple(frozen(own[not self.biased :].T) for own in layers)

    def predictions(
        self, columns: Mapping[int, Column], n_rows: int, threads: int | None = None
    ) -> Array:
        """Each row's class, as a code, or its number."""
        return self.each_block(columns, n_rows, threads, self._answers)

    def shares(
        self, columns: Mapping[int, Column], n_rows: int, threads: int | None = None
    ) -> Array:
        """Each row's probability of each class. A threshold unit is always sure."""
        return self.each_block(columns, n_rows, threads, self._shares)

    def _answers(self, net: Net, block: Array, levels: Array, _: slice) -> Array:
        outputs = self.outputs(net, block, levels)
        if self.regression:
            return outputs[:, 0].copy()
        if self.units[-1] > 1 or len(self.target.categories) == 1:
            likeliest: Array = outputs.argmax(axis=1)
            return likeliest
        is_on: Array = outputs[:, 0] > (self.tie if self.output == "threshold" else 0.5)
        return (is_on if self.positive else ~is_on).view(np.int8)

    def outputs(self, net: Net, block: Array, levels: Array) -> Array:
        """The output units' values for one block, where they lie in the net."""
        rows, inputs = block.shape[1], self.inputs
        infinite = _pass.sized(rows * self.row_work)(
            net, block, levels, frozen(inputs.means), frozen(inputs.flagged)
        )
        outputs = net.values[net.places[-2] :][: rows * self.units[-1]]
        if infinite or not np.isfinite(outputs.sum()):
            self._refuse(block)
        return outputs.reshape(rows, self.units[-1])

    @cached_property
    def row_work(self) -> int:
        """About the microseconds that plain Python takes for a row."""
        looked_up = len(self.inputs.levels) * self.units[0]
        return self.inputs.n_numbers + looked_up + 4 * sum(self.units)

    def each_block(
        self,
        columns: Mapping[int, Column],
        n_rows: int,
        threads: int | None,
        job: Callable[[Net, Array, Array, slice], Array],
    ) -> Array:
        """Join what a job makes of each block of rows, given their numbers, levels and span."""
        inputs, size = self.inputs, block_rows(self.inputs.n_numbers + sum(self.units))
        numbers = Numbers([columns[at] for at in inputs.ordered])

        def task(span: slice) -> list[Array]:
            count = span.stop - span.start
            shape = len(inputs), self.units, self.activation, self.output, min(size, count)
            net = net_of(frozen(self.weights), *shape)
            levels = inputs.level_rows(
                {at: columns[at].take(span) for at in inputs.categorical}, count
            )
            return [
                job(
                    net,
                    numbers.block(rows, len(inputs.flagged)),
                    levels[:, rows.start - span.start : rows.stop - span.start].copy(),
                    rows,
                )
                for rows in pieces(span.stop, size, span.start) or [span]
            ]

        cells = n_rows * (len(self.attributes) + sum(self.units))
        spans = pieces(n_rows, min(8 * size, _ROWS_IN_A_TASK)) or [slice(0, 0)]
        with (
            single_blas(cells // 10),
            Workers(threads, cells // 10) as workers,
            np.errstate(all="ignore"),
        ):
            return np.concatenate([own for part in workers.map(task, spans) for own in part])

    def _shares(self, net: Net, block: Array, levels: Array, rows: slice) -> Array:
        n_classes = len(self.target.categories)
        if self.output == "threshold" or n_classes == 1:
            return np.eye(n_classes).take(self._answers(net, block, levels, rows), axis=0)
        outputs = self.outputs(net, block, levels)
        if n_classes > 2:
            shares: Array = outputs / outputs.sum(axis=1, keepdims=True)
            return shares
        return np.hstack([1 - outputs, outputs] if self.positive else [outputs, 1 - outputs])

    def _refuse(self, block: Array) -> None:
        worst = np.abs(block[: len(self.inputs.means)]).max(axis=1).argmax()
        name = self.attributes[self.inputs.ordered[worst]].name
        raise InputError(f"Column {name!r} is infinite, or too large to weigh, in some rows.")


def split_layers(weights: Array, n_inputs: int, units: tuple[int, ...]) -> list[Array]:
    """A view of each layer's weights, as the passes hold them."""
    spans = pairwise(layer_starts(n_inputs, units))
    return [weights[a:b].reshape(-1, own) for (a, b), own in zip(spans, units, strict=True)]


def joined_layers(layers: Sequence[Array], inputs: Inputs, biased: bool) -> Array:
    """The weights that the passes hold, from layers as users see them."""
    held = [np.pad(layer.T, ((int(not biased), 0), (0, 0))) for layer in layers]
    held[0] = held[0][np.argsort(inputs.as_in_table)]
    return np.concatenate([own.ravel() for own in held], dtype=np.float64)


@kernel
def _pass(net: Net, block: Array, levels: Array, means: Array, flagged: Array) -> int:
    infinite = fill_blanks(block, means, flagged)
    first_sums(net, block.T, levels.T)
    forward(net, block.shape[1])
    respond(net, block.shape[1])
    return infinite
