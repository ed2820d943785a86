"""Small things that all array code shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def frozen(array: Array) -> Array:
    """A contiguous view that cannot be written to."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def ranges(starts: Array, lengths: Array) -> Array:
    """The ranges start..start+length, joined end to end."""
    ends = np.cumsum(lengths, dtype=np.int64)
    joined: Array = np.repeat(starts - (ends - lengths), lengths) + np.arange(lengths.sum())
    return joined


def pieces(stop: int, size: int, start: int = 0) -> list[slice]:
    """A range, in slices of at most a size."""
    return [slice(at, min(at + size, stop)) for at in range(start, stop, size)]


def descending(values: Array) -> Array:
    """The order that puts the greatest first and keeps ties as they are. NaN is not allowed.

    NumPy sorts integers many times sooner than it finds an order, so each position rides in the
    low bits of its value. Values that differ only there are put right afterwards.
    """
    bits = (-values.astype(np.float64) + 0.0).view(np.int64)
    keys = bits ^ (bits >> 63 & (2**63 - 1))
    low = (1 << len(keys).bit_length()) - 1
    order: Array = keys & ~low
    order |= np.arange(len(keys))
    order.sort()
    order &= low
    keys = keys.take(order)
    return order if (keys[1:] >= keys[:-1]).all() else order[np.argsort(keys, kind="stable")]
