"""Which rules are worth reading: those whose every condition earns its place (Webb, 2007)."""

import math
from typing import Any, NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, kernel
from inducta.data.baskets import Baskets
from inducta.data.lists import Lists
from inducta.learn.association.dividing import Division
from inducta.learn.association.prefix_tree import PrefixTree, child_of
from inducta.learn.association.stratified import EVERY, WITH_BOTH, WITH_X, WITH_Y, beats_size
from inducta.model.measures import log_factorials, log_tail

# With enough baskets, any gain is significant. A further condition must also add this share to the
# hits, or take it from the misses.
_CLEARLY = 0.1
_LONGEST = 62
_LARGEST_BATCH = 4096


class _Nodes(NamedTuple):
    ranked: Array
    ranks: Array
    parents: Array
    first_children: Array
    counts: Array


class _Bench(NamedTuple):
    # The baskets that hold each item, each basket's size as a column of `table`, and their counts.
    holders: Lists
    sizes: Array
    by_size: Array
    factorials: Array
    # The level of significance for each length of rule.
    levels: Array
    # The rule at hand: its items' ranks, and which of them each basket holds, as bits.
    items: Array
    marks: Array
    table: Array
    strata: Array
    work: Array


class Sieve:
    """Tests rules against chance, for a search among `n_items` with `n_conclusions` allowed."""

    def __init__(
        self, baskets: Baskets, n_items: int, n_conclusions: int, significance: float
    ) -> None:
        lengths = baskets.contents.lengths
        present = np.flatnonzero(np.bincount(lengths))
        columns = np.union1d(present, present - 1)
        sizes = columns.searchsorted(lengths)
        self._bench = _Bench(
            holders=baskets.contents.transposed(len(baskets.items)),
            sizes=sizes,
            by_size=np.bincount(sizes, minlength=len(columns)),
            factorials=log_factorials(len(baskets)),
            levels=_levels(n_items, n_conclusions, significance),
            items=np.zeros(_LONGEST, np.int64),
            marks=np.zeros(len(baskets), np.int64),
            table=np.zeros((4, len(columns)), np.int64),
            strata=np.zeros((4, len(columns)), np.int64),
            work=np.empty((2, len(baskets) + 1)),
        )

    def first_useful(self, tree: PrefixTree, rules: Division, order: Array, top: int) -> Array:
        """The first rules in an order that are no flukes, and at most one from each itemset."""
        nodes = _Nodes(tree.ranked, tree.ranks, tree.parents, tree.first_children, tree.counts)
        chosen: dict[int, int] = {}
        start, size = 0, 2 * top
        while len(chosen) < top and start < len(order):
            batch = order[start : start + min(size, _LARGEST_BATCH)]
            own, sound = rules.take(batch), np.zeros(len(batch), np.bool_)
            work = len(batch) * (100 + len(self._bench.marks))
            _judge.sized(work)(nodes, self._bench, own.wholes, own.consequents, sound)
            for whole, rule in zip(own.wholes[sound].tolist(), batch[sound].tolist(), strict=True):
                chosen.setdefault(whole, rule)
            start, size = start + len(batch), 2 * len(batch)
        return np.array(list(chosen.values())[:top], np.int64)


def _levels(n_items: int, n_conclusions: int, significance: float) -> Array:
    """Pairs share three quarters of the significance, triples as much of the rest, and so on."""
    levels = np.zeros(_LONGEST + 1)
    for length in range(2, min(n_items, _LONGEST) + 1):
        tried = n_conclusions * math.comb(n_items - 1, length - 1)
        if length == 2:  # a rule and its mirror image are one finding
            tried = min(tried, math.comb(n_items, 2))
        log_share = math.log(max(tried, 1)) + (length - 1) * math.log(4) - math.log(3)
        levels[length] = max(significance * math.exp(-log_share), 1e-290)
    return levels


@kernel
def _judge(nodes: _Nodes, bench: _Bench, wholes: Array, consequents: Array, sound: Array) -> None:
    """Subsets of a rule's items are written as bits. `y` is its consequent."""
    for i in range(len(wholes)):
        length, node, y = 0, wholes[i], 0
        while node:
            bench.items[length] = nodes.ranks[node]
            y |= int(nodes.ranks[node] == nodes.ranks[consequents[i]]) << length
            length, node = length + 1, nodes.parents[node]
        items = bench.items[:length]
        if _beats_chance(nodes, bench, items, y) and _beats_shorter(nodes, items, y):
            _flip_marks(nodes, bench, items)
            # A pair and its mirror image are one finding, and so get one and the same test.
            sound[i] = _beats_size(nodes, bench, items, y if length > 2 else 2)
            _flip_marks(nodes, bench, items)


@helper
def _count(nodes: _Nodes, items: Array, subset: int) -> Any:
    node = 0
    for at in range(len(items) - 1, -1, -1):
        if subset >> at & 1:
            node = child_of(nodes.first_children, nodes.ranks, node, items[at])
    return np.int64(nodes.counts[node])


@helper
def _beats_chance(nodes: _Nodes, bench: _Bench, items: Array, y: int) -> bool:
    """Fisher's test of each condition x, among the baskets that meet the other conditions."""
    whole, needed = (1 << len(items)) - 1, math.log(bench.levels[len(items)])
    both, with_x = _count(nodes, items, whole), _count(nodes, items, whole ^ y)
    for at in range(len(items)):
        x = 1 << at
        if x != y:
            with_y, n = _count(nodes, items, whole ^ x), _count(nodes, items, whole ^ x ^ y)
            if both * n <= with_x * with_y:
                return False
            if log_tail(both, with_x, with_y, n, bench.factorials) > needed:
                return False
    return True


@helper
def _beats_shorter(nodes: _Nodes, items: Array, y: int) -> bool:
    """Whether the confidence is clearly above that of each rule with only some conditions."""
    conditions = (1 << len(items)) - 1 ^ y
    confidence = _count(nodes, items, conditions | y) / _count(nodes, items, conditions)
    some = conditions
    while some:
        some = some - 1 & conditions
        shorter = _count(nodes, items, some | y) / _count(nodes, items, some)
        if confidence <= shorter + (some > 0) * _CLEARLY * min(shorter, 1 - shorter):
            return False
    return True


@helper
def _beats_size(nodes: _Nodes, bench: _Bench, items: Array, y: int) -> bool:
    """The test of each condition again, now among baskets of like size."""
    whole, level = (1 << len(items)) - 1, bench.levels[len(items)]
    for at in range(len(items)):
        x = 1 << at
        if x != y:
            for row, lacking in ((EVERY, x | y), (WITH_X, y), (WITH_Y, x), (WITH_BOTH, 0)):
                _count_by_size(nodes, bench, items, whole ^ lacking, bench.table[row])
            if not beats_size(bench.table, level, bench.factorials, bench.strata, bench.work):
                return False
    return True


@helper
def _count_by_size(nodes: _Nodes, bench: _Bench, items: Array, subset: int, out: Array) -> None:
    starts, holders = bench.holders
    for size in range(len(out)):
        out[size] = 0 if subset else bench.by_size[size]
    for at in range(len(items) - 1, -1, -1):  # from the rarest
        if subset >> at & 1:
            item = nodes.ranked[items[at]]
            for basket in holders[starts[item] : starts[item + 1]]:
                out[bench.sizes[basket]] += bench.marks[basket] & subset == subset
            return


@helper
def _flip_marks(nodes: _Nodes, bench: _Bench, items: Array) -> None:
    starts, holders = bench.holders
    for at in range(len(items)):
        item = nodes.ranked[items[at]]
        for basket in holders[starts[item] : starts[item + 1]]:
            bench.marks[basket] ^= 1 << at
