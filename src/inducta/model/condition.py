"""The condition: a test on one column. Paths, rules and reasons are conjunctions of these."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from inducta.core.arrays import Array
from inducta.data.schema import BLANK_CODE, BLANK_KEY, Attribute

TOP_KEY = 2**63 - 1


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

    def flips(self) -> frozenset[int]:
        """The keys after which the answer changes. One passes if an odd number are not below it."""
        blank = BLANK_KEY if self.attribute.ordered else BLANK_CODE
        # `odd` has the single keys that differ from the range around them.
        odd, flips = [blank] * self.takes_blank, set[int]()
        if self.takes_values and self.attribute.ordered:
            flips = {blank - 1 if self.high is None else self.high}
            flips ^= set() if self.low is None else {self.low}
        elif self.takes_values and self.excluded is not None:
            odd, flips = [*odd, blank, *self.excluded], {TOP_KEY}
        elif self.takes_values:
            odd += self.codes
        for key in odd:
            flips ^= {key - 1, key}
        return frozenset(flips)

    def holds(self, keys: Array) -> Array:
        """Which of the column's keys pass."""
        flips = np.array(sorted(self.flips()), np.int64)
        passes: Array = (len(flips) - flips.searchsorted(keys)) % 2 == 1
        return passes

    def __and__(self, other: Condition) -> Condition:
        """The values of the column that pass both."""
        low = max((key for key in (self.low, other.low) if key is not None), default=None)
        high = min((key for key in (self.high, other.high) if key is not None), default=None)
        codes, excluded = {*self.codes, *other.codes}, None
        for own in (self, other):
            codes = codes & set(own.codes) if own.excluded is None else codes - set(own.excluded)
        if self.excluded is not None and other.excluded is not None:
            excluded = tuple(sorted({*self.excluded, *other.excluded}))
        some = low is None or high is None or low < high
        if not self.attribute.ordered:
            some = bool(codes) or excluded is not None
        blank = self.takes_blank and other.takes_blank, self.blank_learned or other.blank_learned
        if not (some and self.takes_values and other.takes_values):
            return Condition(self.attribute, None, None, (), None, False, *blank)
        return Condition(self.attribute, low, high, tuple(sorted(codes)), excluded, True, *blank)


Conjunction = tuple[Condition, ...]


def narrowed(conjunction: Conjunction, condition: Condition) -> Conjunction:
    """A conjunction with one more condition, which is merged into any on the same column."""
    for at, own in enumerate(conjunction):
        if own.attribute.name == condition.attribute.name:
            return (*conjunction[:at], own & condition, *conjunction[at + 1 :])
    return (*conjunction, condition)


def merged(conditions: Iterable[Condition]) -> Conjunction:
    """The same test, with one condition for each column."""
    return reduce(narrowed, conditions, ())
