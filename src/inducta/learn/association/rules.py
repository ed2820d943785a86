"""Finding association rules: all that meet the thresholds, or the best few without any."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError, counted
from inducta.core.events import notice
from inducta.data.baskets import AnyBaskets, named_items
from inducta.learn.association.dividing import Division, divide
from inducta.learn.association.miner import Miner
from inducta.learn.association.prefix_tree import PrefixTree
from inducta.learn.association.search import TooMany
from inducta.learn.association.settings import Search, Terms
from inducta.learn.association.useful import Sieve
from inducta.model.associations import RuleTable

# Unless the user says otherwise, a useful rule holds in at least this many baskets.
USEFUL_COUNT = 5
# The search for useful rules mines again and again, so each round gets this share of the limit.
_ROUND_SHARE = 20
# Where that is not enough, it keeps to rules of these lengths, in turn.
_SHORTER = (4, 3, 2)


@dataclass(frozen=True, eq=False)
class Found:
    """Rules from best to worst, and how far the search for them went."""

    tree: PrefixTree
    rules: Division
    min_count: int
    max_length: int | None

    def __len__(self) -> int:
        return len(self.rules.wholes)


class RuleFinder:
    """One request for rules."""

    def __init__(self, baskets: AnyBaskets, search: Search, terms: Terms) -> None:
        self.search, self.terms = search, terms
        self._given, self._then, self._not_given, self._not_then = (
            named_items(baskets.items, getattr(terms, option), option)
            for option in ("given", "then", "not_given", "not_then")
        )
        self.miner = Miner(baskets, search, [m for m in (self._given, self._then) if m.any()])
        banned = named_items(baskets.items, search.exclude, "exclude")
        if (
            self._given & (self._not_given | banned) | self._then & (self._not_then | banned)
        ).any():
            raise InputError("An item cannot be both asked for and ruled out on the same side.")
        least = USEFUL_COUNT if terms.keep == "useful" else 1
        self.floor = search.least_count(len(baskets)) or least

    def find(self) -> Found:
        """The rules. Raises LimitError if there is no room for the search."""
        try:
            if self.terms.top:
                return self.best(self.terms, self.floor)
            return self.at(self.terms, self.floor, self.search.max_length, self.search.max_results)
        except TooMany:
            pass

        def size_at(room: int, count: int) -> int:
            return len(self.at(self.terms, count, self.search.max_length, room))

        advice = "There are fewer with --max-length or --max-consequent, or with --keep useful."
        raise self.miner.limit_error("rule", self.floor, size_at, advice)

    def at(self, terms: Terms, min_count: int, max_length: int | None, room: int) -> Found:
        """The best rules among those that hold in at least so many baskets."""
        tree, useful = self.miner.mine(min_count, max_length, room), terms.keep == "useful"
        rules = divide(
            tree,
            self.sides(tree),
            terms.min_confidence,
            max(terms.min_lift, 1.0) if useful else terms.min_lift,
            terms.max_consequent,
            self.search.max_results if useful else room,
            self.search.threads,
        )
        order = rules.tallies(tree).order(terms.sort_by)
        if useful and terms.top:
            order = self._sieve.first_useful(tree, rules, order, terms.top)
        return Found(tree, rules.take(order[: terms.top]), min_count, max_length)

    def best(self, terms: Terms, floor: int) -> Found:
        """Lower the count until no rarer rule could be among the best, or there is no room."""
        useful, found = terms.keep == "useful", None
        room = self.search.max_results // (_ROUND_SHARE if useful else 1)
        count, length = max(self.miner.highest_count // 2, floor), self.search.max_length
        while True:
            try:
                found = self.at(terms, count, length, room)
            except TooMany:
                shorter = [most for most in _SHORTER if most < (length or math.inf)]
                enough = found is not None and len(found) == terms.top and len(shorter) < 2
                if not useful or (found is None and not shorter):
                    raise
                if found is not None and (enough or not shorter):
                    return self._narrowed(found)
                length = shorter[0]
                continue
            needed = max(self._count_to_beat(found, terms), floor)
            if count <= needed:
                return found if length == self.search.max_length else self._narrowed(found, True)
            count = max(count // 2, needed)

    def sides(self, tree: PrefixTree) -> tuple[Array, Array]:
        """Which nodes may be antecedents, and which may be consequents."""

        def allowed(some: Array, none: Array) -> Array:
            return ~tree.holding(none) & (tree.holding(some) | ~some.any())

        return allowed(self._given, self._not_given), allowed(self._then, self._not_then)

    def table(self, found: Found) -> RuleTable:
        """The rules, with their sides spelled out."""
        tree, (wholes, antecedents, consequents) = found.tree, found.rules
        wanted = np.zeros(len(tree.counts), np.bool_)
        wanted[antecedents] = wanted[consequents] = True
        places = np.cumsum(wanted, dtype=np.int32) - 1
        return RuleTable(
            self.miner.table(tree, wanted, found.min_count, found.max_length),
            places.take(antecedents),
            places.take(consequents),
            tree.counts.take(wholes),
            self.terms.keep,
            self.terms.sort_by,
            self.terms.both_ways,
        )

    @cached_property
    def _sieve(self) -> Sieve:
        items = self.miner.counts >= self.floor
        conclusions = items & ~self._not_then & (self._then | ~self._then.any())
        sizes = int(items.sum()), int(conclusions.sum())
        return Sieve(self.miner.baskets, *sizes, self.terms.significance)

    def _count_to_beat(self, found: Found, terms: Terms) -> int:
        """The least count with which a rule could displace the last of the best."""
        if len(found) != terms.top or terms.sort_by not in ("leverage", "support"):
            return 0
        last = found.rules.take(np.array([-1])).tallies(found.tree)
        if terms.sort_by == "support":
            return int(last.both[0])
        # A rule's leverage is at most s(1 - s), where s is its support.
        least = (1 - math.sqrt(max(1 - 4 * float(last.leverage()[0]), 0))) / 2
        return math.floor(least * last.n_baskets)

    def _narrowed(self, found: Found, deep_enough: bool = False) -> Found:
        limits = [] if deep_enough else [f"in at least {counted(found.min_count, 'basket')}"]
        if found.max_length != self.search.max_length:
            limits.insert(0, f"of up to {found.max_length} items")
        notice(
            f"These are the best rules {' '.join(limits)}: there are too many others to search. "
            "--then, --max-length or a higher --max-results lets the search go further."
        )
        return found
