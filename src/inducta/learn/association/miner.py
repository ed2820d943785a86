"""One set of baskets, to be mined at any threshold by either algorithm."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import LimitError, counted
from inducta.core.limits import ITEMS_PER_RESULT
from inducta.data.baskets import Baskets, named_items
from inducta.data.lists import starts_of
from inducta.learn.association.apriori import apriori, only_kind
from inducta.learn.association.counting import count_extensions
from inducta.learn.association.prefix_tree import PrefixTree
from inducta.learn.association.rows import make_rows, rarest_first
from inducta.learn.association.search import TooMany, depth_first
from inducta.learn.association.settings import Search
from inducta.learn.association.space import ALL
from inducta.model.associations import ItemsetTable

# A threshold that is suggested gives at most this many results, so that finding it is quick.
_SUGGESTED_SIZE = 100_000
_SUGGESTION_TRIES = 10


class Miner:
    """Where only itemsets with an item of each `needed` mask matter, only such baskets are mined.

    The itemsets found there are then counted among all the baskets.
    """

    def __init__(self, baskets: Baskets, search: Search, needed: Sequence[Array] = ()) -> None:
        self.baskets, self.search = baskets, search
        self.n_items, self._focus = len(baskets.items), baskets.contents
        self.counts = self._focus.tally(self.n_items)
        self.counts[named_items(baskets.items, search.exclude, "exclude")] = 0
        self._focus_counts = self.counts
        for items in needed:
            holders = np.diff(starts_of(items[self._focus.codes])[self._focus.starts])
            self._focus = self._focus.take(np.flatnonzero(holders))
            self._focus_counts = np.minimum(self._focus.tally(self.n_items), self.counts)
        self.highest_count = int(self._focus_counts.max(initial=0))

    def mine(
        self, min_count: int, max_length: int | None, room: int, kind: int = ALL
    ) -> PrefixTree:
        """The frequent itemsets. Raises TooMany if there are more than `room`."""
        ranked, threads = rarest_first(self.counts, min_count), self.search.threads
        ranked = ranked[self._focus_counts[ranked] >= min_count]
        rows, counts = make_rows(self._focus, self.n_items, ranked), self._focus_counts[ranked]
        if self.search.algorithm == "auto":
            tree = depth_first(rows, ranked, counts, kind, min_count, max_length, room, threads)
        elif kind == ALL:
            tree = apriori(rows, ranked, counts, min_count, max_length, room, threads)
        else:
            longer = max_length and max_length + 1  # which shows whether the longest are closed
            tree = apriori(rows, ranked, counts, min_count, longer, room, threads)
            tree = only_kind(tree, kind, threads)
            tree.counts[tree.lengths == longer] = 0
        most = ITEMS_PER_RESULT * self.search.max_results
        if tree.depth * len(tree.counts) > most and tree.lengths[tree.counts > 0].sum() > most:
            raise TooMany
        if self._focus is not self.baskets.contents:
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

    def _recounted(self, tree: PrefixTree) -> PrefixTree:
        rows = make_rows(self.baskets.contents, self.n_items, tree.ranked)
        counts = tree.counts.copy()
        for length in range(1, tree.depth + 1):
            level = tree.level(length)
            counts[level] = (
                count_extensions(
                    rows, tree, tree.parents[level], tree.ranks[level], self.search.threads
                )
                if length > 1
                else self.counts[tree.ranked]
            )
        return replace(tree, counts=counts)
