"""Itemsets as a prefix tree in arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.core.kernel import helper, kernel
from inducta.core.threads import Workers
from inducta.data.lists import Lists, starts_of

_NODES_AT_A_TIME = 2**15


@dataclass(frozen=True, eq=False)
class PrefixTree:
    """A node is its parent's itemset and one more item. Node 0 is the empty set.

    Nodes lie level by level. In a tree of all frequent itemsets, each level is in the order of
    the items' ranks. In others, a node that is only on the way to a result has count 0.
    """

    # The item that each rank stands for.
    ranked: Array
    ranks: Array
    parents: Array
    counts: Array
    # Where each level starts, and where the last one ends.
    levels: Array

    @property
    def depth(self) -> int:
        """The length of the longest itemset."""
        return len(self.levels) - 2

    def level(self, length: int) -> slice:
        """The nodes of one length."""
        return slice(int(self.levels[length]), int(self.levels[length + 1]))

    def pieces(self, length: int, size: int) -> list[slice]:
        """The nodes of one length, so many at a time."""
        return pieces(int(self.levels[length + 1]), size, int(self.levels[length]))

    @cached_property
    def lengths(self) -> Array:
        """Each node's number of items."""
        return np.repeat(np.arange(self.depth + 1, dtype=np.int32), np.diff(self.levels))

    @cached_property
    def first_children(self) -> Array:
        """Where each node's children start. They end where the next node's start."""
        return 1 + starts_of(np.bincount(self.parents[1:], minlength=len(self.parents)))

    def subsets(self, threads: int | None) -> Lists:
        """For each itemset, the nodes of those that lack its first item, its second, and so on."""
        starts = starts_of(self.lengths)
        found = Lists(starts, np.empty(starts[-1], np.int32))

        def fill(nodes: slice) -> None:
            out = found.codes[starts[nodes.start] : starts[nodes.stop]]
            self.find_subsets(found, self.parents[nodes], self.ranks[nodes], out)

        self.first_children  # noqa: B018 (made once, before threads share it)
        with Workers(threads, len(found.codes)) as workers:
            for length in range(1, self.depth + 1):
                workers.map(fill, self.pieces(length, _NODES_AT_A_TIME))
        return found

    def find_subsets(self, known: Lists, parents: Array, ranks: Array, out: Array) -> None:
        """The same for itemsets of one length, given their parents'. A missing subset is -1."""
        find = _find_subsets.sized(6 * len(out))
        find(self.first_children, self.ranks, known, parents, ranks, out)

    def holding(self, items: Array) -> Array:
        """Which nodes hold any of the items in a mask."""
        holds = np.zeros(len(self.parents), np.bool_)
        by_rank = items[self.ranked]
        if by_rank.any():
            for nodes in map(self.level, range(1, self.depth + 1)):
                holds[nodes] = holds[self.parents[nodes]] | by_rank[self.ranks[nodes]]
        return holds

    def spelled(self, wanted: Array, threads: int | None) -> Lists:
        """The sorted items of the nodes in a mask, which leaves out the root."""
        every = wanted[1:].all()
        starts = starts_of(self.lengths if every else self.lengths * wanted)
        lists = Lists(starts, np.empty(starts[-1], np.int32))

        def spell(nodes: slice) -> None:
            work = nodes.stop - nodes.start + starts[nodes.stop] - starts[nodes.start]
            _spell.sized(2 * work)(
                self.ranked, self.ranks, self.parents, nodes.start, nodes.stop, lists
            )

        with Workers(threads, len(lists.codes) // 4) as workers:
            for length in np.flatnonzero(np.diff(starts[self.levels])).tolist():
                workers.map(spell, self.pieces(length, _NODES_AT_A_TIME))
        return Lists(starts[1:] if every else starts_of(self.lengths[wanted]), lists.codes)


@helper
def child_of(first_children: Array, ranks: Array, node: int, rank: int) -> int:
    """The node that adds an item to another, or -1."""
    at = first_children[np.uint32(node)]
    count = first_children[np.uint32(node + 1)] - at
    while count > 1:
        half = count >> 1
        at += half * (ranks[np.uint64(at + half - 1)] < rank)
        count -= half
    return at if count and ranks[np.uint64(at)] == rank else -1


@kernel
def _find_subsets(
    first_children: Array, ranks: Array, known: Lists, parents: Array, added: Array, out: Array
) -> None:
    filled = 0
    for i in range(len(parents)):
        for shorter in known.codes[known.starts[parents[i]] : known.starts[parents[i] + 1]]:
            out[np.uint64(filled)] = child_of(first_children, ranks, shorter, added[i])
            filled += 1
        out[np.uint64(filled)] = parents[i]
        filled += 1


@kernel
def _spell(ranked: Array, ranks: Array, parents: Array, first: int, end: int, lists: Lists) -> None:
    """Copy the items of the nearest ancestor that has them, and put each further one in place."""
    starts, codes = lists
    for node in range(first, end):
        own = starts[np.uint64(node)]
        if own == starts[np.uint64(node + 1)]:
            continue
        above = np.uint32(parents[np.uint64(node)])
        while above and starts[above] == starts[above + 1]:
            above = np.uint32(parents[above])
        known, size, step = starts[above], starts[above + 1] - starts[above], np.uint32(node)
        while step != above:
            _insert(codes, known, size, ranked[np.uint32(ranks[step])], own)
            known, size, step = own, size + 1, np.uint32(parents[step])


@helper
def _insert(codes: Array, source: int, size: int, item: int, out: int) -> None:
    """Copy a sorted list with one more item, from the back, and without a branch."""
    carried = item
    for i in range(size - 1, -1, -1):
        known = codes[np.uint64(source + i)]
        codes[np.uint64(out + i + 1)], carried = max(known, carried), min(known, item)
    codes[np.uint64(out)] = carried
