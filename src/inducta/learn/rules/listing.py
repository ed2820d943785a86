"""Lists of rules under search, and what they cost."""

import math
from dataclasses import dataclass

import numpy as np

from inducta.core.arrays import Array
from inducta.learn.rules.conjunctions import Draft


@dataclass(frozen=True, eq=False)
class Rule:
    """Conditions, a class, and the rows that meet the conditions."""

    draft: Draft
    verdict: int
    covers: Array
    # In plain conditions. One that was picked from among many counts as more.
    length: float


@dataclass(frozen=True, eq=False)
class Listing:
    """Rules, their classes and then the default's, and each row's first rule."""

    rules: tuple[Rule, ...]
    verdicts: Array
    first: Array
    errors: float
    cost: float


@dataclass(frozen=True)
class Judge:
    """The rows, and the errors that each part of a list must save."""

    labels: Array
    weights: Array
    n_classes: int
    per_rule: float
    per_condition: float
    # For a list e times as long.
    allowance: float
    min_rows: float

    def listing(self, rules: tuple[Rule, ...], first: Array | None = None) -> Listing:
        """Some rules with the best default. `first` is worked out if it is not known."""
        first = self._matches(rules)[0] if first is None else first
        size, n_classes = len(rules), self.n_classes
        cells = np.bincount(first * n_classes + self.labels, self.weights, (size + 1) * n_classes)
        counts = cells.reshape(-1, n_classes)
        verdicts = np.array([*(rule.verdict for rule in rules), counts[-1].argmax()])
        errors = float(counts.sum() - counts[np.arange(size + 1), verdicts].sum())
        cost = errors + self.per_condition * sum(rule.length for rule in rules)
        cost += self.per_rule * size + self.allowance * math.log(size + 2)
        if self.min_rows:  # each rule that is too small costs more than it can save
            cost += 2 * self.min_rows * np.count_nonzero(counts[:-1].sum(axis=1) < self.min_rows)
        return Listing(rules, verdicts, first, errors, cost)

    def wrong(self, listing: Listing) -> Array:
        """The weight of each class that a list gets wrong."""
        missed = listing.verdicts[listing.first] != self.labels
        return np.bincount(self.labels, self.weights * missed, self.n_classes)

    def shortened(self, listing: Listing) -> Listing:
        """The list without the rule that it misses least."""
        rules, (first, second) = listing.rules, self._matches(listing.rules)
        now, then = (listing.verdicts[own] == self.labels for own in (first, second))
        losses = np.bincount(first, self.weights * (1.0 * now - then), len(rules) + 1)[:-1]
        at = int((losses - self.per_condition * np.array([rule.length for rule in rules])).argmin())
        first = np.where(first == at, second, first)
        return self.listing((*rules[:at], *rules[at + 1 :]), first - (first > at))

    def _matches(self, rules: tuple[Rule, ...]) -> tuple[Array, Array]:
        """The first and the second rule that each row meets."""
        first, second = np.full((2, len(self.labels)), len(rules))
        for at in reversed(range(len(rules))):
            rows = np.flatnonzero(rules[at].covers)
            second[rows], first[rows] = first[rows], at
        return first, second
