"""One set of baskets, to be mined at any threshold by either algorithm."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import LimitError, counted
from inducta.core.limits import ITEMS_PER_RESULT
from inducta.core.parts import Parts
from inducta.data.baskets import AnyBaskets, named_items
from inducta.data.lists import Lists, starts_of
from inducta.learn.association.apriori import apriori, only_kind
from inducta.learn.association.counting import count_nodes
from inducta.learn.association.partition import in_two_passes
from inducta.learn.association.prefix_tree import PrefixTree
from inducta.learn.association.rows import Rows, make_rows, rarest_first
from inducta.learn.association.search import TooMany, depth_first
from inducta.learn.association.settings import Search
from inducta.learn.association.space import ALL
from inducta.model.associations import ItemsetTable

# A threshold that is suggested gives at most this many results, so that finding it is quick.
_SUGGESTED_SIZE = 100_000
_SUGGESTION_TRIES = 10
# Where closed or maximal itemsets are picked from all, there is room for so many times as many.
_FOR_EACH_CLOSED = 200


class Miner:
    """Where only itemsets with an item of each `needed` mask matter, only such baskets are mined.

    The itemsets found there are then counted among all the baskets.
    """

    def __init__(self, baskets: AnyBaskets, search: Search, needed: Sequence[Array] = ()) -> None:
        self.baskets, self.search, self.n_items = baskets, search, len(baskets.items)
        self._all = self._focus = baskets.parts
        self._threads = self._all.threads_each(search.threads)
        self.counts = self._all.total(Lists.tally, self.n_items)
        self.counts[named_items(baskets.items, search.exclude, "exclude")] = 0
        self._focus_counts = self.counts
        if needed:
            self._focus = self._all.keep(_holding, needed)
            self._focus_counts = np.minimum(
                self._focus.total(Lists.tally, self.n_items), self.counts
            )
        self.highest_count = int(self._focus_counts.max(initial=0))

    def mine(
        self, min_count: int, max_length: int | None, room: int, kind: int = ALL
    ) -> PrefixTree:
        """The frequent itemsets. Raises TooMany if there are more than `room`."""
        ranked = rarest_first(self.counts, min_count)
        ranked = ranked[self._focus_counts[ranked] >= min_count]
        if kind == ALL and len(ranked) > room:
            raise TooMany
        rows = self._focus.keep(make_rows, self.n_items, ranked)
        if self.search.algorithm == "auto" and len(rows) == 1:
            (tree,) = rows.each(
                depth_first, ranked, kind, min_count, max_length, room, self._threads
            )
        elif kind == ALL:
            tree = self._all_frequent(rows, ranked, min_count, max_length, room)
        else:
            longer = max_length and max_length + 1  # which shows whether the longest are closed
            every = min(_FOR_EACH_CLOSED * room, max(self.search.max_results, room))
            tree = self._all_frequent(rows, ranked, min_count, longer, every)
            tree = only_kind(tree, kind, self.search.threads)
            tree.counts[tree.lengths == longer] = 0
            if np.count_nonzero(tree.counts[1:]) > room:
                raise TooMany
        most = ITEMS_PER_RESULT * self.search.max_results
        if tree.depth * len(tree.counts) > most and tree.lengths[tree.counts > 0].sum() > most:
            raise TooMany
        if self._focus is not self._all:
            tree = self._recounted(tree)
        tree.counts[0] = len(self.baskets)
        return tree

    def table(
        self, tree: PrefixTree, wanted: Array, min_count: int, max_length: int | None
    ) -> ItemsetTable:
        """Some nodes of a tree, spelled out."""
        baskets, sets = self.baskets, tree.spelled(wanted, self.search.threads)
        found = sets, tree.counts[wanted], len(baskets)
        return ItemsetTable(baskets.items, *found, baskets.reading, min_count, max_length)

    def lowest_fitting(
        self, size_at: Callable[[int], int], too_low: int, tries: int = 64
    ) -> tuple[int, int] | None:
        """A low count at which `size_at` is neither 0 nor TooMany, and the size there."""
        high, best = self.highest_count + 1, None
        while high - too_low > 1 and (tries := tries - 1) >= 0:
            count = max(math.isqrt(too_low * high), too_low + 1)
            try:
                size = size_at(count)
            except TooMany:
                too_low = count
            else:
                high, best = count, (count, size) if size else best
        return best

    def limit_error(
        self, noun: str, min_count: int, size_at: Callable[[int, int], int], advice: str
    ) -> LimitError:
        """The refusal of too many results, with a threshold that has been tried and fits."""
        sizer = partial(size_at, min(self.search.max_results, _SUGGESTED_SIZE))
        fitting = self.lowest_fitting(sizer, min_count, _SUGGESTION_TRIES)
        suggestion = "No higher threshold was found that helps."
        if fitting:
            suggestion = f"--min-count {fitting[0]} gives {counted(fitting[1], noun)}."
        return LimitError(
            f"A minimum count of {min_count:,} passes the limit of {self.search.max_results:,} "
            f"results, which --max-results raises. {suggestion} {advice}"
        )

    def _all_frequent(
        self, rows: Parts[Rows], ranked: Array, min_count: int, max_length: int | None, room: int
    ) -> PrefixTree:
        """Where the parts' shares of the count are too low to mine at, Apriori still works."""
        limits = min_count, max_length, room, self._threads
        tree = in_two_passes(rows, ranked, *limits) if self.search.algorithm == "auto" else None
        return tree or apriori(rows, ranked, self._focus_counts[ranked], *limits)

    def _recounted(self, tree: PrefixTree) -> PrefixTree:
        rows = self._all.keep(make_rows, self.n_items, tree.ranked)
        unknown = replace(tree, counts=np.full_like(tree.counts, -1))
        return replace(tree, counts=rows.total(count_nodes, unknown, self._threads))


def _holding(baskets: Lists, needed: Sequence[Array]) -> Lists:
    for items in needed:
        holders = np.diff(starts_of(items[baskets.codes])[baskets.starts])
        baskets = baskets.take(np.flatnonzero(holders))
    return baskets
