"""Sets of rows as bits, 64 to a word, for kernels."""

from typing import Any

import numpy as np

from inducta.core.kernel import helper, instruction


@instruction("ctpop")
def count_bits(word: Any) -> int:
    """How many bits of an unsigned 64-bit word are set."""
    return int(word).bit_count()


@helper
def bit(position: int) -> Any:
    """The word in which only the bit of this position is set."""
    return np.uint64(1) << np.uint64(position & 63)
