"""Where to put a threshold, given the values on each side of it."""

import numpy as np

from inducta.core.arrays import Array
from inducta.data.dataset import Column
from inducta.data.schema import BLANK_KEY, Kind

_DAY_TO_MICROSECOND = (86_400e6, 3_600e6, 60e6, 1e6, 1e3, 1.0)


def roundest_between(column: Column, low_keys: Array, high_keys: Array) -> Array:
    """The keys of thresholds t with low <= t < high, each as short to write as it can be.

    That is the decimal with the fewest digits strictly between the two, nearest their midpoint.
    Where no value of the column's type lies between, as with the whole numbers 30 and 31, it is
    the lower one.
    """
    attribute = column.attribute
    low, high = attribute.numbers(low_keys), attribute.numbers(high_keys)
    if attribute.kind is Kind.INTEGER:
        pairs = zip(low.tolist(), high.tolist(), strict=True)
        return np.array([_roundest_integer(*pair) for pair in pairs], np.int64)
    if attribute.kind is Kind.DATE:
        return attribute.keys(np.floor((low + high) / 2))

    with np.errstate(all="ignore"):
        low, high = _finite(low, high)
        middle, threshold = low / 2 + high / 2, low.copy()
        whole = _all_whole(column.values)
        # No interval holds two multiples of a step wider than itself, so the search starts there.
        widest = np.floor(np.log10(np.maximum(high / 2 - low / 2, 5e-324)) + np.log10(2)) + 1
        steps = _DAY_TO_MICROSECOND if attribute.kind is Kind.DATETIME else None
        for attempt in reversed(range(len(steps) if steps else 3)):
            if steps:
                multiple = np.ceil(middle / steps[attempt] - 0.5) * steps[attempt]
            else:
                multiple = _nearest_decimal(middle, np.maximum(widest - attempt, 0 if whole else -323))
            threshold = np.where((low < multiple) & (multiple < high), multiple, threshold)
    return attribute.keys(threshold)


def largest_below_midpoint(column: Column, low_keys: Array, high_keys: Array) -> Array:
    """C4.5's thresholds: the largest training value that is not above each midpoint."""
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
    # Minus infinity is a training value, but not one that every export can write.
    unwritable = np.isinf(attribute.numbers(below))
    if unwritable.any():
        below[unwritable] = roundest_between(column, low_keys[unwritable], high_keys[unwritable])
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


def _nearest_decimal(numbers: Array, exponents: Array) -> Array:
    """The multiples of 10**exponent nearest to some numbers; the lower one, if two are as near."""
    scale = 10.0 ** np.abs(exponents)
    digits = np.ceil(np.where(exponents < 0, numbers * scale, numbers / scale) - 0.5 - 1e-9)
    nearest = np.where(exponents < 0, digits / scale, digits * scale)
    # Past 10**22 the scale is itself rounded, and only parsing gives the float nearest a decimal.
    for i in np.flatnonzero((np.abs(exponents) > 22) & np.isfinite(digits)):
        nearest[i] = float(f"{int(digits[i])}e{int(exponents[i])}")
    return nearest


def _roundest_integer(low: int, high: int) -> int:
    for exponent in range(18, -1, -1):
        step = 10**exponent
        multiple = (low + high + step - 1) // (2 * step) * step
        if low < multiple < high:
            return int(multiple)
    return low
