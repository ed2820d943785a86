"""Counting given itemsets: Apriori's scan of the baskets."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.core.kernel import helper, kernel
from inducta.core.threads import Workers
from inducta.learn.association.bitsets import POWERS, draw, intersect, lay_out, most_words
from inducta.learn.association.prefix_tree import PrefixTree
from inducta.learn.association.rows import Rows

_CANDIDATES_AT_A_TIME = 2**15


class _Desk(NamedTuple):
    words: Array
    shifts: Array
    places: Array
    slots: Array
    # The prefixes whose bitsets are at hand, and those that the next candidate needs.
    held: Array
    needed: Array


def count_nodes(rows: Rows, tree: PrefixTree, threads: int | None) -> Array:
    """A tree's counts, with each -1 replaced by the count in these rows."""
    counts = tree.counts.copy()
    for length in range(1, tree.depth + 1):
        level = tree.level(length)
        nodes = level.start + np.flatnonzero(counts[level] < 0)
        parents, ranks = tree.parents[nodes], tree.ranks[nodes]
        counts[nodes] = (
            count_extensions(rows, tree, parents, ranks, threads)
            if length > 1
            else rows.counts[ranks]
        )
    return counts


def count_extensions(
    rows: Rows, tree: PrefixTree, parents: Array, ranks: Array, threads: int | None
) -> Array:
    """The counts of some nodes of one level, in order, each with one more item."""
    counts = np.zeros(len(parents), np.int32)
    if not len(parents):
        return counts
    length, firsts = int(tree.levels.searchsorted(parents[0], "right")) - 1, parents
    for _ in range(length - 1):
        firsts = tree.parents[firsts]
    # Candidates with the same first item are counted among that item's rows.
    edges = np.flatnonzero(np.diff(firsts, prepend=-1, append=-1))
    spans = [
        span
        for first, end in pairwise(edges.tolist())
        for span in pieces(end, _CANDIDATES_AT_A_TIME, first)
    ]
    n_items, width = rows.holders.size, most_words(rows)
    tasks = iter(spans)

    def work(_: int) -> None:
        sizes = (width, POWERS, n_items, length, length)
        desk = _Desk(np.empty(0, np.uint64), *(np.zeros(size, np.int64) for size in sizes))
        for span in tasks:
            first = int(tree.ranks[firsts[span.start]])
            own = rows.holders.at(first)
            scan = _scan.sized((span.stop - span.start + 4 * len(own)) * (8 + len(own) // 32))
            while not workers.stopping and (
                needed := scan(
                    rows.cells,
                    own,
                    first,
                    tree.ranks,
                    tree.parents,
                    parents[span],
                    ranks[span],
                    desk,
                    counts[span],
                )
            ):
                desk = desk._replace(words=np.empty(2 * needed, np.uint64))

    with Workers(threads, len(rows.cells) + len(parents)) as workers:
        workers.map(work, range(workers.count))
    return counts


@kernel
def _scan(
    cells: Array,
    rows: Array,
    first: int,
    tree_ranks: Array,
    tree_parents: Array,
    parents: Array,
    ranks: Array,
    desk: _Desk,
    counts: Array,
) -> int:
    """Count candidates that share their first item. Gives 0, or the words that it lacks."""
    words, shifts, places, slots, held, needed = desk
    width = lay_out(cells, rows, places, shifts)
    used = _give_slots(tree_ranks, tree_parents, parents, ranks, slots, width, len(held))
    if used > len(words):
        return used
    for word in range(used):
        words[word] = 0
    draw(cells, rows, first, places, slots, words)

    for depth in range(len(held)):
        held[depth] = -1
    for i in range(len(parents)):
        # The bitset of a candidate's first d + 1 items lies at (d + 1) * width.
        depth, node = len(held), parents[i]
        while depth and held[depth - 1] != node:
            depth -= 1
            needed[depth], node = node, tree_parents[node]
        for at in range(depth, len(held)):
            held[at], item = needed[at], slots[tree_ranks[needed[at]]]
            intersect(words, shifts, width, at * width if at else item, item, (at + 1) * width)
        counts[i] = intersect(words, shifts, width, len(held) * width, slots[ranks[i]], 0)
    return 0


@helper
def _give_slots(
    tree_ranks: Array,
    tree_parents: Array,
    parents: Array,
    ranks: Array,
    slots: Array,
    width: int,
    length: int,
) -> int:
    """A place for the bitset of each item in any candidate. Gives where the last one ends."""
    for item in range(len(slots)):
        slots[item] = 0
    for i in range(len(parents)):
        slots[ranks[i]] = 1
        node = parents[i] if i == 0 or parents[i] != parents[i - 1] else 0
        while node:
            slots[tree_ranks[node]], node = 1, tree_parents[node]
    used = (length + 1) * width
    for item in range(len(slots)):
        if slots[item]:
            slots[item], used = used, used + width
    return used
