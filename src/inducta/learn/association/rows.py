"""Baskets made ready for a search: rare items dropped, the rest ranked, equal baskets merged."""

from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.bits import GOLDEN
from inducta.core.kernel import helper, kernel
from inducta.data.lists import Lists


class Rows(NamedTuple):
    """The distinct baskets, laid out so that reading one is a single jump in memory.

    A row is minus the number of baskets that it stands for, and then its items' ranks, from the
    highest down. So a reader stops at the first cell below the least rank that it wants.
    """

    cells: Array
    # Where the rows start that hold each item.
    holders: Lists
    # The baskets that hold each item.
    counts: Array
    n_rows: int
    n_baskets: int
    longest: int


def rarest_first(counts: Array, min_count: int) -> Array:
    """The frequent items. A search that starts from the rarest has the least to look through."""
    frequent = np.flatnonzero(counts >= min_count)
    return frequent[np.argsort(counts[frequent], kind="stable")]


def make_rows(baskets: Lists, n_items: int, ranked: Array) -> Rows:
    """The baskets with only the `ranked` items, each recoded as its place among them."""
    ranks = np.full(n_items, -1, np.int32)
    ranks[ranked] = np.arange(len(ranked))
    # A row's hash is the sum of its items' keys, which are small enough not to overflow.
    keys = (np.arange(n_items, dtype=np.uint64) + np.uint64(1)) * GOLDEN
    keys = (keys ^ keys >> np.uint64(29)) * GOLDEN >> np.uint64(32)
    keys = np.where(ranks >= 0, keys, 0).astype(np.int64)

    table = np.zeros(1 << (2 * baskets.size).bit_length(), np.int32)
    rows = Lists(np.zeros(baskets.size + 2, np.int64), np.empty(len(baskets.codes) + 1, np.int32))
    weights = np.zeros(baskets.size, np.int32)
    n_rows = _merge.sized(2 * len(baskets.codes))(baskets, ranks, keys, table, rows, weights)
    contents = Lists(rows.starts[: n_rows + 1], rows.codes[: rows.starts[n_rows]])
    holders, starts = contents.transposed(len(ranked)), contents.starts + np.arange(n_rows + 1)
    cells = np.empty(starts[-1] + 1, np.int32)
    cells[starts] = np.append(-weights[:n_rows], -1)
    _fill.sized(2 * len(cells))(holders, np.repeat(starts.astype(np.int32), 2), cells)
    counts = baskets.tally(n_items)[ranked]
    return Rows(cells, holders, counts, n_rows, baskets.size, int(contents.lengths.max(initial=0)))


@kernel
def _fill(holders: Lists, places: Array, cells: Array) -> None:
    """Deal the items out to their rows. `places` has each row's start, and how far it is filled."""
    for item in range(len(holders.starts) - 2, -1, -1):
        own = holders.codes[holders.starts[item] : holders.starts[item + 1]]
        for i in range(len(own)):
            at = np.uint64(2 * own[i])
            places[at + np.uint64(1)] += 1
            own[i], cells[np.uint32(places[at + np.uint64(1)])] = places[at], item


@kernel
def _merge(
    baskets: Lists, ranks: Array, keys: Array, table: Array, rows: Lists, weights: Array
) -> int:
    """Write each basket as the next row, and keep it only if the hash table has no equal."""
    n_rows = 0
    for basket in range(len(weights)):
        start = end = rows.starts[n_rows]
        digest = 0
        for code in baskets.codes[baskets.starts[basket] : baskets.starts[basket + 1]]:
            rank = rows.codes[np.uint64(end)] = ranks[np.uint32(code)]
            digest += keys[np.uint32(code)]
            end += rank >= 0
        if end == start:
            continue
        slot = digest & (len(table) - 1)
        while table[slot] and not _same(rows, table[slot] - 1, start, end):
            slot = (slot + 1) & (len(table) - 1)
        if not table[slot]:
            n_rows += 1
            table[slot], rows.starts[n_rows] = n_rows, end
        weights[table[slot] - 1] += 1
    return n_rows


@helper
def _same(rows: Lists, row: int, start: int, end: int) -> bool:
    own, other = rows.codes[start:end], rows.codes[rows.starts[row] : rows.starts[row + 1]]
    if len(own) != len(other):
        return False
    difference = 0
    for i in range(len(own)):
        difference |= own[i] ^ other[i]
    return difference == 0
