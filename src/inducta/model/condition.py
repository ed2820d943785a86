"""The condition: a test on one column. Paths, rules and reasons are conjunctions of these."""

from dataclasses import dataclass

import numpy as np

from inducta.core.arrays import Array
from inducta.data.schema import BLANK_CODE, BLANK_KEY, Attribute


@dataclass(frozen=True)
class Condition:
    """The values of one column that pass. Bounds and codes are the column's keys."""

    attribute: Attribute
    # An ordered column passes where low < key <= high. None leaves that end open.
    low: int | None = None
    high: int | None = None
    # The categories that are named as passing.
    codes: tuple[int, ...] = ()
    # If set, every category but these passes, whether it is named or was never seen.
    excluded: tuple[int, ...] | None = None
    # False where only blanks pass.
    takes_values: bool = True
    takes_blank: bool = False
    # Whether training rows settled where blanks go. If not, text leaves that to a footnote.
    blank_learned: bool = False

    def holds(self, keys: Array) -> Array:
        """Which of the column's keys pass."""
        passes = np.full(len(keys), self.takes_values)
        if self.low is not None:
            passes &= keys > self.low
        if self.high is not None:
            passes &= keys <= self.high
        if self.excluded is not None:
            passes &= ~np.isin(keys, self.excluded)
        elif not self.attribute.ordered:
            passes &= np.isin(keys, self.codes)
        passes[keys == (BLANK_KEY if self.attribute.ordered else BLANK_CODE)] = self.takes_blank
        return passes
