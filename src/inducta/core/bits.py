"""Sets of rows as bits, 64 to a word, for kernels."""

from typing import Any

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, instruction

# 2**64 over the golden ratio. Multiplying by it scatters neighbouring numbers (Knuth).
GOLDEN = np.uint64(0x9E37_79B9_7F4A_7C15)


@instruction("ctpop")
def count_bits(word: Any) -> int:
    """How many bits of an unsigned 64-bit word are set."""
    return int(word).bit_count()


@helper
def bit(position: int) -> Any:
    """The word in which only the bit of this position is set."""
    return np.uint64(1) << np.uint64(position & 63)


@helper
def lowest_bit(word: Any) -> int:
    """The position of the lowest bit that is set."""
    return count_bits(word - np.uint64(1) & ~word)


@helper
def weigh_bits(word: Any, first_row: int, weights: Array) -> float:
    """The total weight of the rows in a word."""
    total = 0.0
    while word:
        total += weights[np.uint64(first_row + lowest_bit(word))]
        word &= word - np.uint64(1)
    return total


def bitsets_of(codes: Array, n_codes: int) -> Array:
    """For each code, the bitset of the rows that have it."""
    words, rows = np.zeros((n_codes, -(-len(codes) // 64)), np.uint64), np.arange(len(codes))
    marks = np.uint64(1) << (rows & 63).view(np.uint64)
    np.add.at(words.ravel(), codes * np.int64(words.shape[1]) + (rows >> 6), marks)
    return words


@helper
def set_all(words: Array, n_rows: int) -> None:
    """Make a bitset of the first so many rows."""
    for i in range(len(words)):
        words[i] = ~np.uint64(0)
    if n_rows & 63:
        words[len(words) - 1] = bit(n_rows) - np.uint64(1)
