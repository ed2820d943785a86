"""For some of the rows, each item's bitset. Counting an itemset is then AND and a count of bits.

A row that stands for several baskets has a bit for each power of two in its weight. All the bits
of a word have the same power, which `shifts` holds.
"""

import numpy as np

from inducta.core.arrays import Array
from inducta.core.bits import bit, count_bits
from inducta.core.kernel import helper
from inducta.learn.association.rows import Rows

POWERS = 32


def most_words(rows: Rows) -> int:
    """The longest that a bitset can be."""
    return min(rows.n_baskets, POWERS * rows.n_rows) // 64 + POWERS


@helper
def lay_out(cells: Array, rows: Array, places: Array, shifts: Array) -> int:
    """Set the first place of each power, and each word's power. Gives the number of words."""
    for power in range(POWERS):
        places[power] = 0
    for row in rows:
        weight, power = -cells[np.uint32(row)], 0
        while weight:
            places[power] += weight & 1
            weight, power = weight >> 1, power + 1
    width = 0
    for power in range(POWERS):
        end = width + (places[power] + 63) // 64
        for word in range(width, end):
            shifts[word] = power
        places[power], width = 64 * width, end
    return width


@helper
def draw(cells: Array, rows: Array, least: int, places: Array, slots: Array, words: Array) -> None:
    """Set the rows' bits in bitsets that start at each item's slot, and are all zero so far.

    Unwanted items have slot 0, which is scratch: writing there is quicker than testing for them.
    """
    for row in rows:
        weight, power = -cells[np.uint32(row)], 0
        while weight:
            if weight & 1:
                word, mark, at = places[power] >> 6, bit(places[power]), row + 1
                places[power] += 1
                while cells[np.uint64(at)] >= least:
                    item = cells[np.uint64(at)]
                    words[np.uint64(slots[np.uint32(item)] + word)] |= mark
                    at += 1
            weight, power = weight >> 1, power + 1


@helper
def intersect(words: Array, shifts: Array, width: int, one: int, other: int, out: int) -> int:
    """Put the AND of two bitsets at `out`, and give the number of baskets in it."""
    count = 0
    for i in range(width):
        at = np.uint64(i)
        both = words[np.uint64(one) + at] & words[np.uint64(other) + at]
        words[np.uint64(out) + at] = both
        count += count_bits(both) << (shifts[at] & 63)
    return count
