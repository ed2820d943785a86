"""Apriori (Agrawal and Srikant, 1994): frequent itemsets, one length at a time."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array, ranges
from inducta.core.events import progress
from inducta.core.parts import Parts
from inducta.data.lists import Lists, starts_of
from inducta.learn.association.counting import count_extensions
from inducta.learn.association.prefix_tree import PrefixTree
from inducta.learn.association.rows import Rows
from inducta.learn.association.search import TooMany
from inducta.learn.association.space import CLOSED

_CELLS_AT_A_TIME = 2**21


class Candidates(NamedTuple):
    """Itemsets of one length, each a node of the tree and one more item."""

    parents: Array
    ranks: Array
    # The nodes of the subsets that are one item shorter, with -1 for any that is not frequent.
    subsets: Array
    # -1 where a rare subset made counting needless.
    counts: Array

    def take(self, chosen: Array) -> Candidates:
        """Some of the candidates."""
        return Candidates(*(column[chosen] for column in self))


def apriori(
    parts: Parts[Rows],
    ranked: Array,
    counts: Array,
    min_count: int,
    max_length: int | None,
    max_results: int,
    threads: int | None,
    watch: Callable[[PrefixTree, Candidates], None] | None = None,
) -> PrefixTree:
    """All the frequent itemsets. The first scan, of single items, gave `ranked` and `counts`."""
    zero = np.zeros(1, np.int32)
    tree = PrefixTree(ranked, zero, zero, zero, np.arange(2))
    known = Lists(np.zeros(2, np.int64), zero[:0])
    ranks = np.arange(len(ranked), dtype=np.int32)
    frequent = Candidates(0 * ranks, ranks, 0 * ranks[:, None], counts.astype(np.int32))

    while len(frequent.ranks):
        tree, known = _with_level(tree, known, frequent)
        room, found = max_results + 1 - len(tree.ranks), []
        if room < 0:
            raise TooMany
        if tree.depth == max_length:
            break
        for parents, ranks in _join(tree):
            subsets = np.empty((len(parents), tree.depth + 1), np.int32)
            tree.find_subsets(known, parents, ranks, subsets.ravel())
            # The last two subsets are the itemsets that were joined.
            hopeful = (subsets[:, :-2] >= 0).all(axis=1)
            counted = np.full(len(parents), -1, np.int32)
            counted[hopeful] = parts.total(
                count_extensions, tree, parents[hopeful], ranks[hopeful], threads
            )
            candidates = Candidates(parents, ranks, subsets, counted)
            if watch:
                watch(tree, candidates)
            found.append(candidates.take(np.flatnonzero(counted >= min_count)))
            if (room := room - len(found[-1].ranks)) < 0:
                raise TooMany
        frequent = Candidates(*map(np.concatenate, zip(*found, strict=True)))
    return tree


def only_kind(tree: PrefixTree, kind: int, threads: int | None) -> PrefixTree:
    """Of all frequent itemsets, the closed or the maximal ones."""
    subsets, counts = tree.subsets(threads).codes, tree.counts.copy()
    if kind == CLOSED:
        subsets = subsets[counts[subsets] == np.repeat(counts, tree.lengths)]
    counts[subsets] = 0
    return replace(tree, counts=counts)


def _join(tree: PrefixTree) -> Iterator[tuple[Array, Array]]:
    """Each pair of the longest itemsets that differ only in their last items, a batch at a time."""
    level = tree.level(tree.depth)
    nodes = np.arange(level.start, level.stop, dtype=np.int32)
    n_later = tree.first_children[tree.parents[level] + 1] - nodes - 1
    before, batch = starts_of(n_later), _CELLS_AT_A_TIME // (tree.depth + 1)
    edges = np.union1d(before.searchsorted(np.arange(0, before[-1] + 1, batch)), len(nodes))
    with progress(f"Scan {tree.depth + 1}", int(before[-1]) or 1) as done:
        for own in (slice(*span) for span in pairwise(edges.tolist())):
            parents = np.repeat(nodes[own], n_later[own])
            yield parents, tree.ranks[ranges(nodes[own] + 1, n_later[own])]
            done(len(parents))


def _with_level(tree: PrefixTree, known: Lists, new: Candidates) -> tuple[PrefixTree, Lists]:
    longer = PrefixTree(
        tree.ranked,
        np.concatenate([tree.ranks, new.ranks]),
        np.concatenate([tree.parents, new.parents]),
        np.concatenate([tree.counts, new.counts]),
        np.append(tree.levels, tree.levels[-1] + len(new.ranks)),
    )
    return longer, Lists(starts_of(longer.lengths), np.append(known.codes, new.subsets))
