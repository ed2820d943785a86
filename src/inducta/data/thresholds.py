"""Where to put a threshold, given the values on each side of it."""

from collections.abc import Sequence

import numpy as np

from inducta.core.arrays import Array
from inducta.data.dataset import Column
from inducta.data.schema import BLANK_KEY, Attribute, Kind

_DAY_TO_MICROSECOND = (86_400e6, 3_600e6, 60e6, 1e6, 1e3, 1.0)


def roundest_between(columns: Sequence[Column], which: Array, low: Array, high: Array) -> Array:
    """For pairs of keys, each in the column `which`, the shortest threshold that parts them.

    That is the decimal with the fewest digits strictly between the two, nearest their midpoint.
    Where no value of the column's type lies between, as with the whole numbers 30 and 31, it is
    the lower one.
    """
    kinds, keys = [column.attribute.kind for column in columns], low.copy()
    for kind in set(kinds) - {Kind.CATEGORY}:
        attribute, own = Attribute("", kind), np.array([k is kind for k in kinds])[which]
        below, above = attribute.numbers(low[own]), attribute.numbers(high[own])
        with np.errstate(all="ignore"):
            if kind is Kind.INTEGER:
                numbers = np.array(
                    [*map(_roundest_integer, below.tolist(), above.tolist())], np.int64
                )
            elif kind is Kind.NUMBER:
                whole = (below == np.floor(below)) & (above == np.floor(above))
                integral = np.zeros(len(columns), np.bool_)
                for position in np.unique(which[own][whole]).tolist():
                    integral[position] = _all_whole(columns[position].values)
                whole &= integral[which[own]]
                numbers = _roundest_decimal(*_finite(below, above), whole)
            else:
                steps = np.array(_DAY_TO_MICROSECOND if kind is Kind.DATETIME else [1.0])[:, None]
                numbers = _first_between(
                    np.ceil((below + above) / 2 / steps - 0.5) * steps, below, above
                )
        keys[own] = attribute.keys(numbers)
    return keys


def largest_below_midpoint(
    columns: Sequence[Column], which: Array, low: Array, high: Array
) -> Array:
    """C4.5's thresholds: the largest training value that is not above each midpoint."""
    keys = low.copy()
    for position in np.unique(which).tolist():
        own = which == position
        keys[own] = _largest_below(columns[position], low[own], high[own])
    # Minus infinity is a training value, but not one that every export can write.
    floats = np.array([column.attribute.kind is Kind.NUMBER for column in columns])[which]
    own = floats & np.isinf(Attribute("", Kind.NUMBER).numbers(keys))
    if own.any():
        keys[own] = roundest_between(columns, which[own], low[own], high[own])
    return keys


def _largest_below(column: Column, low_keys: Array, high_keys: Array) -> Array:
    attribute = column.attribute
    if attribute.kind is Kind.INTEGER:
        middle = (low_keys >> 1) + (high_keys >> 1) + (low_keys & high_keys & 1)
    else:
        with np.errstate(all="ignore"):
            middle = attribute.numbers(low_keys) / 2 + attribute.numbers(high_keys) / 2
        # A few units in the last place more, since 0.2 may compute as just above (0.1 + 0.3) / 2.
        middle = attribute.keys(middle) + 4
        middle = np.where(middle > BLANK_KEY, low_keys, middle)
    keys = np.sort(column.keys())
    below: Array = keys[keys.searchsorted(middle.clip(low_keys, high_keys - 1), "right") - 1]
    return below


def _all_whole(values: Array) -> bool:
    if values.dtype.kind != "f":
        return True
    return not any((np.floor(part) < part).any() for part in (values[:100], values))


def _finite(low: Array, high: Array) -> tuple[Array, Array]:
    """Bring an infinite end to a short way past the other."""
    most = np.finfo(np.float64).max
    anchor = np.where(np.isfinite(low), low, np.where(np.isfinite(high), high, 0))
    reach = np.maximum(np.abs(anchor), 2)
    return (
        np.where(np.isinf(low), np.maximum(anchor - reach, -most), low),
        np.where(np.isinf(high), np.minimum(anchor + reach, most), high),
    )


def _roundest_decimal(low: Array, high: Array, whole: Array) -> Array:
    # No interval holds two multiples of a step wider than itself, so the search starts there.
    widest = np.floor(np.log10(np.maximum(high / 2 - low / 2, 5e-324)) + np.log10(2)) + 1
    exponents = np.maximum(widest - np.arange(3)[:, None], np.where(whole, 0, -323))
    middle, scale = low / 2 + high / 2, 10.0 ** np.abs(exponents)
    # Of two multiples that are as near the middle, the lower.
    digits = np.ceil(np.where(exponents < 0, middle * scale, middle / scale) - 0.5 - 1e-9)
    nearest = np.where(exponents < 0, digits / scale, digits * scale)
    # Past 10**22 the scale is itself rounded, and only parsing gives the float nearest a decimal.
    for at in zip(*np.nonzero((np.abs(exponents) > 22) & np.isfinite(digits)), strict=True):
        nearest[at] = float(f"{int(digits[at])}e{int(exponents[at])}")
    return _first_between(nearest, low, high)


def _first_between(choices: Array, low: Array, high: Array) -> Array:
    """In each column of choices, the first that lies strictly between; failing that, `low`."""
    return np.select(list((low < choices) & (choices < high)), list(choices), low)


def _roundest_integer(low: int, high: int) -> int:
    for exponent in range(18, -1, -1):
        step = 10**exponent
        multiple = (low + high + step - 1) // (2 * step) * step
        if low < multiple < high:
            return int(multiple)
    return low
