"""What a model knows about a column, and the keys by which it compares the column's values.

A key is a 64-bit integer. In an ordered column, keys sort as the values do and lose nothing; in a
column of categories, the key is the category's code.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Literal

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import kernel

Value = str | bool | int | float | date | datetime
# How a file held what may be percentages: as 15%, or as a workbook's 0.15.
Percent = Literal["signs", "fractions"]

# Above the key of infinity, with the low bits left free for sorting.
BLANK_KEY = 2**63 - 2**40
BLANK_CODE = -1
UNSEEN_CODE = -2
# Of two classes, the one that is usually meant by "positive".
POSITIVE_WORDS = {"yes", "y", "true", "t", "1", "+", "positive", "pos"}

EPOCH = datetime(1970, 1, 1)
_MAGNITUDE = 2**63 - 1
_INFINITY = 0x7FF0_0000_0000_0000


class Kind(StrEnum):
    """How a column's values are held and compared."""

    CATEGORY = "category"
    NUMBER = "number"
    INTEGER = "integer"  # only where a float would round them: past 2**53
    DATE = "date"  # days since 1970
    DATETIME = "datetime"  # microseconds since 1970, in UTC if there is a time zone


@dataclass(frozen=True)
class Attribute:
    """A column's name, its kind and, for categories, their values in the order of their codes."""

    name: str
    kind: Kind
    categories: tuple[Value, ...] = ()
    # Words that stood for a blank in the training file, such as NA.
    blanks: tuple[str, ...] = ()
    # Other spellings that the training file had, each with its category.
    spellings: tuple[tuple[str, str], ...] = ()
    percent: Percent | None = None

    def __hash__(self) -> int:
        return hash(self.name)  # there may be very many categories

    @property
    def ordered(self) -> bool:
        """Whether the column is split at thresholds."""
        return self.kind is not Kind.CATEGORY

    @property
    def holds_text(self) -> bool:
        """Whether the categories are words, and not numbers or truth values."""
        return not self.ordered and all(isinstance(value, str) for value in self.categories[:1])

    @cached_property
    def trimmed(self) -> bool:
        """Whether spaces around a value mean nothing, since no category has any."""
        return all(str(value) == str(value).strip(" ") for value in self.categories)

    @cached_property
    def codes(self) -> dict[Value, int]:
        """Each category's code, by any of its spellings."""
        codes = {value: code for code, value in enumerate(self.categories)}
        return {other: codes[own] for other, own in self.spellings} | codes

    def spelled(self, codes: Iterable[int]) -> list[Value]:
        """Some categories, and then their other spellings."""
        values = [self.categories[code] for code in codes]
        chosen = set(values) if self.spellings else set()
        return [*values, *(other for other, own in self.spellings if own in chosen)]

    def numbers(self, keys: Array) -> Array:
        """The numbers that an ordered column's keys stand for."""
        if self.kind is Kind.INTEGER:
            return keys
        numbers: Array = np.copysign(np.abs(keys).view(np.float64), keys)
        return numbers

    def keys(self, numbers: Array, out: Array | None = None) -> Array:
        """The keys of an ordered column's numbers, among which NaN is a blank."""
        keys = np.empty(len(numbers), np.int64) if out is None else out
        if self.kind is Kind.INTEGER:
            keys[:] = numbers
        else:
            keys.view(np.float64)[:] = numbers
            _order_bits.sized(len(keys))(keys)
        return keys

    def value(self, key: int) -> Value:
        """The value that a key stands for."""
        if self.kind is Kind.CATEGORY:
            return self.categories[key]
        number: float = self.numbers(np.array([key], np.int64)).item()
        if self.kind is Kind.DATE:
            return (EPOCH + timedelta(days=number)).date()
        if self.kind is Kind.DATETIME:
            return EPOCH + timedelta(microseconds=number)
        return number


@kernel
def _order_bits(bits: Array) -> None:
    """Turn floats' bits, which are a sign and a magnitude, into integers of the same order."""
    for i in range(len(bits)):
        magnitude = bits[i] & _MAGNITUDE
        key = -magnitude if bits[i] < 0 else magnitude
        bits[i] = BLANK_KEY if magnitude > _INFINITY else key


def spell(value: Value) -> str:
    """A value as people write it: 3 and not 3.0, and every digit that a float needs."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return repr(value + 0.0).removesuffix(".0")
    return str(value)
