"""Mining in parts, in two passes (Savasere, Omiecinski and Navathe, 1995).

An itemset that is frequent in all the baskets must reach its share of the count in some part. So
the first pass mines each part at that share, and the second counts what any of them found.
"""

from dataclasses import replace
from functools import reduce

import numpy as np

from inducta.core.arrays import Array
from inducta.core.parts import Parts
from inducta.learn.association.counting import count_nodes
from inducta.learn.association.prefix_tree import PrefixTree
from inducta.learn.association.rows import Rows
from inducta.learn.association.search import TooMany, depth_first
from inducta.learn.association.space import ALL

# Candidates that turn out to be rare may take so much more room than the results.
_SPARE = 1_000_000


def in_two_passes(
    parts: Parts[Rows],
    ranked: Array,
    min_count: int,
    max_length: int | None,
    room: int,
    threads: int | None,
) -> PrefixTree | None:
    """All the frequent itemsets; or None, if there are too many candidates."""
    n_baskets, most = parts.total(lambda rows: rows.n_baskets), room + max(room // 2, _SPARE)

    def mine(rows: Rows) -> PrefixTree:
        # What each part may fall short by adds up to less than the whole count.
        share = (min_count - 1) * rows.n_baskets // max(n_baskets, 1) + 1
        return depth_first(rows, ranked, ALL, share, max_length, most, threads)

    def unite(one: PrefixTree, other: PrefixTree) -> PrefixTree:
        if len((both := _united(one, other)).ranks) > most:
            raise TooMany
        return both

    try:
        found = parts.keep(mine)
        candidates = reduce(unite, found)
    except TooMany:
        return None
    counts = parts.beside(found).total(_count_others, candidates, threads)
    tree = _frequent(replace(candidates, counts=counts), min_count)
    if len(tree.counts) - 1 > room:
        raise TooMany
    return tree


def _united(one: PrefixTree, other: PrefixTree) -> PrefixTree:
    """The itemsets of both trees, without counts."""
    trees, width, keys = (one, other), max(len(one.ranked), 1), [np.zeros(1, np.int64)]
    places, levels = [np.zeros(len(own.ranks), np.int64) for own in trees], [0, 1]
    for length in range(1, max(one.depth, other.depth) + 1):
        deep = [(own, at) for own, at in zip(trees, places, strict=True) if length <= own.depth]
        each = [_keys(own, at, length, width) for own, at in deep]
        both = np.sort(np.concatenate(each), kind="stable")  # which merges the two runs
        keys.append(both[np.diff(both, prepend=-1) > 0])
        for (own, at), level in zip(deep, each, strict=True):
            at[own.level(length)] = levels[-1] + keys[-1].searchsorted(level)
        levels.append(levels[-1] + len(keys[-1]))
    parents, ranks = (own.astype(np.int32) for own in np.divmod(np.concatenate(keys), width))
    return PrefixTree(one.ranked, ranks, parents, np.zeros_like(ranks), np.array(levels))


def _keys(tree: PrefixTree, places: Array, length: int, width: int) -> Array:
    """What names each node of a level in a larger tree, where its parent has one of `places`."""
    level = tree.level(length)
    keys: Array = places[tree.parents[level]] * width + tree.ranks[level]
    return keys


def _count_others(
    rows: Rows, own: PrefixTree, candidates: PrefixTree, threads: int | None
) -> Array:
    """Each candidate's count in one part. Those that the part found itself are known."""
    width, places = len(own.ranked), np.zeros(len(own.ranks), np.int64)
    keys = candidates.parents[1:].astype(np.int64) * width + candidates.ranks[1:]
    for length in range(1, own.depth + 1):
        places[own.level(length)] = 1 + keys.searchsorted(_keys(own, places, length, width))
    known = np.full(len(candidates.ranks), -1, np.int32)
    known[places] = own.counts
    return count_nodes(rows, replace(candidates, counts=known), threads)


def _frequent(tree: PrefixTree, min_count: int) -> PrefixTree:
    kept = tree.counts >= min_count
    kept[0] = True
    before = np.append(0, np.cumsum(kept))
    parents = before[tree.parents[kept]].astype(np.int32)
    levels = np.unique(before[tree.levels])
    return PrefixTree(tree.ranked, tree.ranks[kept], parents, tree.counts[kept], levels)
