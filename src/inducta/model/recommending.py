"""The items that rules suggest for a basket."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.events import progress
from inducta.core.kernel import helper, kernel
from inducta.data.lists import Lists, grouped
from inducta.model.associations import RuleTable

# Baskets are taken few at a time, so that Ctrl-C is heard even among millions of rules.
_RULES_TRIED_AT_A_TIME = 2**26


class _Index(NamedTuple):
    sides: Lists
    # In order of confidence.
    antecedents: Array
    consequents: Array
    # For each item, the rules in whose antecedents it is the rarest.
    anchored: Lists


class Recommender:
    """Rules, filed so that a basket meets only those that it may well match."""

    def __init__(self, rules: RuleTable) -> None:
        self.rules = rules = _with_mirrors(rules) if rules.both_ways else rules
        self._order = rules.tallies().order("confidence")
        sides, n_items = rules.sides.sets, len(rules.sides.items)
        antecedents = rules.antecedents.take(self._order)
        # An item that few sides hold is a rare one.
        rarity = sides.tally(n_items).take(sides.codes) << 32 | sides.codes
        rarest = np.minimum.reduceat(rarity, sides.starts[:-1]) & 2**32 - 1
        anchored = grouped(rarest.take(antecedents), np.arange(len(antecedents)), n_items)
        self._index = _Index(sides, antecedents, rules.consequents.take(self._order), anchored)

    def suggest(self, baskets: Lists, top: int) -> tuple[Array, Array, Array]:
        """Each basket's best items: the basket, the item, and the surest rule that gives it."""
        n_items, n_rules = self._index.anchored.size, len(self._order)
        marks, best = np.full(n_items, -1, np.int64), np.full(n_items, n_rules, np.int64)
        batch, none = (
            _RULES_TRIED_AT_A_TIME // (n_rules + 64 * n_items + 1) + 1,
            np.empty(0, np.int64),
        )
        owners, keys = [none], [none]
        with progress("Recommending", baskets.size or 1) as done:
            for first in range(0, baskets.size, batch):
                size = min(batch, baskets.size - first)
                offers = np.full((size, min(top, n_items)), -1, np.int64)
                touched = np.empty(n_items, np.int64)
                suggest = _suggest.sized(size * (n_rules + 10))
                suggest(self._index, baskets, first, marks, best, touched, offers)
                owners.append(first + np.nonzero(offers >= 0)[0])
                keys.append(offers[offers >= 0])
                done(size)
        found = np.concatenate(keys)
        return np.concatenate(owners), found & 2**32 - 1, self._order.take(found >> 32)


def _with_mirrors(rules: RuleTable) -> RuleTable:
    """A useful pair is listed once, but it holds both ways round."""
    pairs = np.flatnonzero(rules.sides.sets.lengths.take(rules.antecedents) == 1)
    return replace(
        rules,
        antecedents=np.append(rules.antecedents, rules.consequents[pairs]),
        consequents=np.append(rules.consequents, rules.antecedents[pairs]),
        counts=np.append(rules.counts, rules.counts[pairs]),
    )


@kernel
def _suggest(
    index: _Index,
    baskets: Lists,
    first: int,
    marks: Array,
    best: Array,
    touched: Array,
    offers: Array,
) -> None:
    """An offer is a rule's place and an item in one number, so that less is better."""
    starts, codes = index.sides
    n_rules = len(index.antecedents)
    for basket in range(first, first + len(offers)):
        held, n_touched = baskets.codes[baskets.starts[basket] : baskets.starts[basket + 1]], 0
        for item in held:
            marks[item] = basket
        for anchor in held:
            for at in range(index.anchored.starts[anchor], index.anchored.starts[anchor + 1]):
                rule = index.anchored.codes[at]
                needs, gives = index.antecedents[rule], index.consequents[rule]
                if not _all_marked(codes[starts[needs] : starts[needs + 1]], marks, basket):
                    continue
                for item in codes[starts[gives] : starts[gives + 1]]:
                    if marks[item] != basket and rule < best[item]:
                        if best[item] == n_rules:
                            touched[n_touched] = item
                            n_touched += 1
                        best[item] = rule
        for item in touched[:n_touched]:
            _insert(offers[basket - first], best[item] << 32 | item)
            best[item] = n_rules


@helper
def _all_marked(items: Array, marks: Array, mark: int) -> bool:
    at = 0
    while at < len(items) and marks[items[at]] == mark:
        at += 1
    return at == len(items)


@helper
def _insert(offers: Array, offer: int) -> None:
    for i in range(len(offers)):
        if offers[i] < 0:
            offers[i] = offer
            return
        offers[i], offer = min(offers[i], offer), max(offers[i], offer)
