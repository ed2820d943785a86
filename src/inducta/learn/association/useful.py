"""Which rules are worth reading: those whose every condition earns its place (Webb, 2007)."""

import math
from typing import Any, NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, kernel
from inducta.data.baskets import AnyBaskets
from inducta.data.lists import Lists
from inducta.learn.association.dividing import Division
from inducta.learn.association.prefix_tree import PrefixTree, child_of
from inducta.learn.association.stratified import EVERY, WITH_BOTH, WITH_X, WITH_Y, beats_size
from inducta.model.measures import log_factorials, log_tail

# With enough baskets, any gain is significant. A further condition must also add this share to the
# hits, or take it from the misses.
_CLEARLY = 0.1
_LONGEST = 62
_LARGEST_BATCH, _MOST_CELLS = 4096, 2**22


class _Nodes(NamedTuple):
    ranked: Array
    ranks: Array
    parents: Array
    first_children: Array
    counts: Array


class _Tested(NamedTuple):
    """Rules: each one's items from the commonest, their number, and its consequent as a bit."""

    items: Array
    lengths: Array
    ys: Array


class _Holders(NamedTuple):
    """One part of the baskets."""

    # The baskets that hold each item; each basket's size, as a column of a table; and their counts.
    baskets: Lists
    sizes: Array
    by_size: Array


class Sieve:
    """Tests rules against chance, for a search among `n_items` with `n_conclusions` allowed."""

    def __init__(
        self, baskets: AnyBaskets, n_items: int, n_conclusions: int, significance: float
    ) -> None:
        parts = baskets.parts
        present = np.concatenate(list(parts.each(_sizes_present)))
        self._sizes = np.union1d(present, present - 1)
        self._holders = parts.keep(_holders_of, len(baskets.items), self._sizes)
        self._factorials = log_factorials(len(baskets))
        self._levels = _levels(n_items, n_conclusions, significance)

    def first_useful(self, tree: PrefixTree, rules: Division, order: Array, top: int) -> Array:
        """The first rules in an order that are no flukes, and at most one from each itemset."""
        nodes = _Nodes(tree.ranked, tree.ranks, tree.parents, tree.first_children, tree.counts)
        chosen: dict[int, int] = {}
        start, size = 0, 2 * top
        largest = min(_LARGEST_BATCH, _MOST_CELLS // (4 * tree.depth * len(self._sizes) + 1) + 1)
        while len(chosen) < top and start < len(order):
            batch = order[start : start + min(size, largest)]
            own = rules.take(batch)
            sound = self._sound(nodes, own, tree.depth)
            for whole, rule in zip(own.wholes[sound].tolist(), batch[sound].tolist(), strict=True):
                chosen.setdefault(whole, rule)
            start, size = start + len(batch), 2 * len(batch)
        return np.array(list(chosen.values())[:top], np.int64)

    def _sound(self, nodes: _Nodes, rules: Division, longest: int) -> Array:
        """The rules that pass on their counts, and then among baskets of like size."""
        n_rules, levels, factorials = len(rules.wholes), self._levels, self._factorials
        items, ys = np.full((n_rules, longest), -1, np.int64), np.zeros(n_rules, np.int64)
        screen = _screen.sized(100 * n_rules)
        screen(nodes, levels, factorials, rules.wholes, rules.consequents, items, ys)
        if not len(hopeful := np.flatnonzero(ys)):
            return hopeful
        lengths = (items[hopeful] >= 0).sum(axis=1)
        # A pair and its mirror image are one finding, and so get one and the same test.
        ys = np.where(lengths > 2, ys[hopeful], 2)
        tested = _Tested(nodes.ranked[items[hopeful]], lengths, ys)
        tables = self._holders.total(_tables_by_size, tested)
        strata, sound = np.zeros_like(tables[0, 0]), np.zeros(len(ys), np.bool_)
        work = np.empty((2, int(tables[:, :, WITH_X].sum(axis=2).max()) + 1))
        judge = _judge.sized(len(ys) * 100 * len(self._sizes))
        judge(tables, tested, levels, factorials, strata, work, sound)
        return hopeful[sound]


def _sizes_present(baskets: Lists) -> Array:
    return np.flatnonzero(np.bincount(baskets.lengths))


def _holders_of(baskets: Lists, n_items: int, columns: Array) -> _Holders:
    sizes = columns.searchsorted(baskets.lengths).astype(np.int32)
    return _Holders(baskets.transposed(n_items), sizes, np.bincount(sizes, minlength=len(columns)))


def _tables_by_size(holders: _Holders, rules: _Tested) -> Array:
    """For each condition of each rule, the table that `beats_size` takes."""
    tables = np.zeros((*rules.items.shape, 4, len(holders.by_size)), np.int64)
    marks = np.zeros(len(holders.sizes), np.int64)
    _fill_tables.sized(len(tables) * (100 + len(marks)))(holders, rules, marks, tables)
    return tables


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
def _screen(
    nodes: _Nodes,
    levels: Array,
    factorials: Array,
    wholes: Array,
    consequents: Array,
    ranks: Array,
    ys: Array,
) -> None:
    """Subsets of a rule's items are written as bits. `y` is its consequent, or 0 if it fails."""
    for i in range(len(wholes)):
        length, node, y = 0, wholes[i], 0
        while node:
            ranks[i, length] = nodes.ranks[node]
            y |= int(nodes.ranks[node] == nodes.ranks[consequents[i]]) << length
            length, node = length + 1, nodes.parents[node]
        items = ranks[i, :length]
        if _beats_chance(nodes, items, y, levels[length], factorials):
            ys[i] = y * _beats_shorter(nodes, items, y)


@helper
def _count(nodes: _Nodes, items: Array, subset: int) -> Any:
    node = 0
    for at in range(len(items) - 1, -1, -1):
        if subset >> at & 1:
            node = child_of(nodes.first_children, nodes.ranks, node, items[at])
    return np.int64(nodes.counts[node])


@helper
def _beats_chance(nodes: _Nodes, items: Array, y: int, level: float, factorials: Array) -> bool:
    """Fisher's test of each condition x, among the baskets that meet the other conditions."""
    whole, needed = (1 << len(items)) - 1, math.log(level)
    both, with_x = _count(nodes, items, whole), _count(nodes, items, whole ^ y)
    for at in range(len(items)):
        x = 1 << at
        if x != y:
            with_y, n = _count(nodes, items, whole ^ x), _count(nodes, items, whole ^ x ^ y)
            if both * n <= with_x * with_y:
                return False
            if log_tail(both, with_x, with_y, n, factorials) > needed:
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


@kernel
def _judge(
    tables: Array,
    rules: _Tested,
    levels: Array,
    factorials: Array,
    strata: Array,
    work: Array,
    sound: Array,
) -> None:
    """The test of each condition again, now among baskets of like size."""
    for i in range(len(sound)):
        sound[i], level = True, levels[rules.lengths[i]]
        for at in range(rules.lengths[i]):
            if sound[i] and 1 << at != rules.ys[i]:
                sound[i] = beats_size(tables[i, at], level, factorials, strata, work)


@kernel
def _fill_tables(holders: _Holders, rules: _Tested, marks: Array, tables: Array) -> None:
    """`marks` says which of the items of the rule at hand each basket holds."""
    for i in range(len(tables)):
        items, y = rules.items[i, : rules.lengths[i]], rules.ys[i]
        _flip_marks(holders, items, marks)
        for at in range(len(items)):
            x = 1 << at
            if x != y:
                for row, lacking in ((EVERY, x | y), (WITH_X, y), (WITH_Y, x), (WITH_BOTH, 0)):
                    subset = (1 << len(items)) - 1 ^ lacking
                    _count_by_size(holders, items, marks, subset, tables[i, at, row])
        _flip_marks(holders, items, marks)


@helper
def _count_by_size(holders: _Holders, items: Array, marks: Array, subset: int, out: Array) -> None:
    starts, baskets = holders.baskets
    for at in range(len(items) - 1, -1, -1):  # from the rarest
        if subset >> at & 1:
            for basket in baskets[starts[items[at]] : starts[items[at] + 1]]:
                out[holders.sizes[basket]] += marks[basket] & subset == subset
            return
    for size in range(len(out)):
        out[size] = holders.by_size[size]


@helper
def _flip_marks(holders: _Holders, items: Array, marks: Array) -> None:
    starts, baskets = holders.baskets
    for at in range(len(items)):
        for basket in baskets[starts[items[at]] : starts[items[at] + 1]]:
            marks[basket] ^= 1 << at
