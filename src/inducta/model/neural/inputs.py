"""How a table's columns become a network's inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper
from inducta.data.dataset import Column
from inducta.data.schema import Attribute, Kind


@dataclass(frozen=True, eq=False)
class Inputs:
    """The numbers; then 0 or 1 for a blank in some of them; then 0 or 1 for each category."""

    attributes: tuple[Attribute, ...]
    # For each ordered column. A blank counts as the mean.
    means: Array
    spreads: Array
    # The ordered columns, counted among those, that have an input for being blank.
    flagged: Array
    # For each other column, the codes that have an input. Any other value sets none.
    levels: tuple[Array, ...]

    @cached_property
    def ordered(self) -> list[int]:
        """The positions of the columns of numbers."""
        return [at for at, own in enumerate(self.attributes) if own.kind is not Kind.CATEGORY]

    @cached_property
    def categorical(self) -> list[int]:
        """The positions of the others."""
        return [at for at, own in enumerate(self.attributes) if own.kind is Kind.CATEGORY]

    @property
    def n_numbers(self) -> int:
        """The inputs before those of categories."""
        return len(self.means) + len(self.flagged)

    @cached_property
    def owners(self) -> Array:
        """The column behind each input."""
        ordered = np.array(self.ordered, np.int64)
        others = np.repeat(np.array(self.categorical, np.int64), [len(own) for own in self.levels])
        return np.concatenate([ordered, ordered[self.flagged], others])

    def __len__(self) -> int:
        return len(self.owners)

    @cached_property
    def as_in_table(self) -> Array:
        """The rows of the first layer's weights as users see them: the bias, then by column."""
        return np.append(0, 1 + np.argsort(self.owners, kind="stable"))

    @cached_property
    def lookups(self) -> list[Array]:
        """For each column of categories, each code's row among the first layer's weights."""
        lookups, first = [], 1 + self.n_numbers
        for at, codes in zip(self.categorical, self.levels, strict=True):
            # The last two places are for the codes of unseen values and of blanks.
            lookups.append(np.full(len(self.attributes[at].categories) + 2, -1, np.int32))
            lookups[-1][codes] = first + np.arange(len(codes))
            first += len(codes)
        return lookups

    def level_rows(self, columns: Mapping[int, Column] | Sequence[Column], n_rows: int) -> Array:
        """Those rows of weights, for every row of a table."""
        rows = np.empty((len(self.lookups), n_rows), np.int32)
        for at, lookup, out in zip(self.categorical, self.lookups, rows, strict=True):
            lookup.take(columns[at].values, out=out, mode="wrap")
        return rows


class Numbers:
    """Ordered columns, to be read a block of rows at a time."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self._arrays = [
            np.where(own.known(), own.values, np.nan)
            if own.attribute.kind is Kind.INTEGER
            else own.values
            for own in columns
        ]

    def block(self, rows: slice, spare: int = 0) -> Array:
        """Some rows as floats, one column after another, with room for so many more columns."""
        block = np.empty((len(self._arrays) + spare, rows.stop - rows.start))
        if self._arrays:
            parts = [own[rows] for own in self._arrays]
            np.concatenate(parts, out=block[: len(parts)].ravel())
        return block


def block_rows(width: int) -> int:
    """Few enough rows to stay in a cache, and enough to be worth slicing each column for."""
    return min(max(100_000 // max(width, 1), 2000), 8000, 4_000_000 // max(width, 1) + 1)


@helper
def fill_blanks(block: Array, means: Array, flagged: Array) -> int:
    """Mark a block's blanks in its spare columns, and put means there. Count what is infinite."""
    infinite = 0
    for flag in range(len(flagged)):
        values, blank = block[flagged[flag]], block[len(means) + flag]
        for row in range(len(values)):
            blank[row] = np.isnan(values[row])
    for column in range(len(means)):
        values, mean = block[column], means[column]
        for row in range(len(values)):
            values[row] = mean if np.isnan(values[row]) else values[row]
            infinite += abs(values[row]) == np.inf
    return infinite
