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
