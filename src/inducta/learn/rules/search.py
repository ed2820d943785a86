"""A local search for a short, accurate list of rules.

Given the other rules, the best one for a place is the conjunction whose rows gain most by getting
its class in place of what they would get further down. The search adds rules, refits each in that
way, and drops those that do not pay; then it shakes the list at random, and descends again.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from inducta.core.arrays import Array
from inducta.learn.rules.bins import Bins
from inducta.learn.rules.conjunctions import ANY_COLUMN, Desk, Draft, improve, new_draft
from inducta.learn.rules.listing import Judge, Listing, Rule

# Among rules that put as many rows right, one that covers its own class and no other is better.
_PURITY = 1 / 16
# A descent ends when a round gains less than this share of the cost.
_SETTLED = 1e-3
_TIE = 1e-9


@dataclass
class Search:
    """The state of one search. `spend` hears of its work, and says whether to go on."""

    bins: Bins
    desk: Desk
    judge: Judge
    max_conditions: int
    max_rules: float
    random: np.random.Generator
    spend: Callable[[int], bool]

    def descend(
        self, listing: Listing, daring: bool, log: Callable[[str, Listing], None] | None = None
    ) -> Listing:
        """Add, refit and drop rules until that gains nothing. A daring descent guesses more."""
        while True:
            before = listing.cost
            longer = self._extended(listing, daring)
            listing = self._swept(longer)
            if log and longer.cost < before - _TIE:
                log("add rules", longer)
            if log and listing.cost < longer.cost - _TIE:
                log("refit and drop", listing)
            if listing.cost >= before * (1 - _SETTLED) or not self.spend(0):
                return listing

    def shaken(self, listing: Listing) -> Listing:
        """The list with up to three rules dropped, or with one put in that need not pay."""
        random, wrong = self.random, self.judge.wrong(listing)
        if random.random() < 0.4 and wrong.any():
            shares = wrong / wrong.sum() if random.random() < 0.5 else None
            longer = self._with_rule(listing, int(random.choice(len(wrong), p=shares)), None)
            listing = self._swept(longer, keeping=True)
            while len(listing.rules) > self.max_rules:
                listing = self.judge.shortened(listing)
            return self._swept(listing)
        rules = list(listing.rules)
        for _ in range(min(int(random.integers(1, 4)), len(rules))):
            del rules[random.integers(len(rules))]
        return self.judge.listing(tuple(rules))

    def _extended(self, listing: Listing, daring: bool) -> Listing:
        """Add rules, each for the class that promises most, until the list is twice as long."""
        hopes, tries = np.full(self.judge.n_classes, np.inf), np.zeros(self.judge.n_classes, int)
        most, patience = min(self.max_rules, 2 * len(listing.rules) + 4), 1 if daring else 3
        while len(listing.rules) < most and self.spend(0):
            wrong = self.judge.wrong(listing)
            promise = (
                np.minimum(hopes, wrong) * (tries < patience) * (wrong > self.judge.per_condition)
            )
            if not promise.any():
                break
            verdict = int(promise.argmax())
            # Try for the top of the list, then for the end, and then anywhere.
            place = None if daring else (0, len(listing.rules), None)[tries[verdict]]
            longer = self._with_rule(listing, verdict, place)
            if longer.cost < listing.cost - _TIE:
                hopes[verdict], listing = listing.cost - longer.cost, longer
            else:
                hopes[verdict], tries[verdict] = _TIE, tries[verdict] + 1
        return listing

    def _with_rule(self, listing: Listing, verdict: int, place: int | None) -> Listing:
        """The list with a rule grown for a place, or at random, and then put where it does best."""
        size, first, column = len(listing.rules), listing.first, ANY_COLUMN
        if place is None:
            place = int(self.random.integers(size + 1))
            if self.random.random() < 0.5:
                column = int(self.random.integers(len(self.bins.sizes)))
        worth = self._worth(verdict, listing.verdicts[first])
        rule = self._improved(
            new_draft(self.max_conditions), verdict, worth * (first >= place), column
        )
        if not rule.length:
            return listing
        place = size - int(
            np.bincount(first, worth * rule.covers, size + 1)[::-1].cumsum().argmax()
        )
        rules, later = (*listing.rules[:place], rule, *listing.rules[place:]), first >= place
        return self.judge.listing(rules, np.where(later & rule.covers, place, first + later))

    def _swept(self, listing: Listing, keeping: bool = False) -> Listing:
        """Refit each rule, from the last to the first, and drop those that do not pay."""
        # Each row's first rule after the one in hand, counted from the end; and their classes.
        after, verdicts = np.zeros(len(listing.first), np.int64), [int(listing.verdicts[-1])]
        for place in reversed(range(len(listing.rules))):
            rules, first = listing.rules, listing.first
            old, reach = rules[place], first >= place
            worth = self._worth(old.verdict, np.array(verdicts)[after]) * reach
            new = self._improved(Draft(*map(np.copy, old.draft)), old.verdict, worth, ANY_COLUMN)
            kept: tuple[Rule, ...] = (old,)
            options: list[tuple[Rule, ...]] = [(new,)] if new.length else []
            for own in options if keeping else [*options, ()]:
                trial = (*rules[:place], *own, *rules[place + 1 :])
                below = (
                    np.where(new.covers, place, len(trial) - after) if own else len(trial) - after
                )
                tried = self.judge.listing(trial, np.where(reach, below, first))
                if tried.cost <= listing.cost + _TIE:
                    listing, kept = tried, own
            for rule in kept:
                after[rule.covers] = len(verdicts)
                verdicts.append(rule.verdict)
        return listing

    def _worth(self, verdict: int, otherwise: Array) -> Array:
        """What each row gains by getting this class, and not the one that it gets otherwise."""
        labels = self.judge.labels
        gains = (labels == verdict) * (1 + 2 * _PURITY) - _PURITY - (otherwise == labels)
        worth: Array = self.judge.weights * gains
        return worth

    def _improved(self, draft: Draft, verdict: int, worth: Array, column: int) -> Rule:
        cells, n_bins = self.bins.codes.size, int(self.bins.sizes.sum())
        self.spend(cells + 40 * len(worth) + 30 * n_bins + 60_000)
        improve.sized(10 * cells + 40 * n_bins)(
            self.bins, worth, self.judge.per_condition, column, draft, self.desk
        )
        return Rule(
            draft, verdict, self.desk.failures == 0, float(draft.prices[draft.columns >= 0].sum())
        )
