"""The measures of an association rule, all of which follow from four counts."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from inducta.core.arrays import Array, descending
from inducta.core.kernel import helper, inlined, kernel

Measure = Literal["leverage", "lift", "confidence", "support", "conviction", "p_value"]

_MOST_FACTORIALS = 2**21
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True, eq=False)
class Tallies:
    """For each rule, the baskets that hold both of its sides, its antecedent and its consequent."""

    both: Array
    antecedent: Array
    consequent: Array
    n_baskets: int

    def support(self) -> Array:
        """The share of baskets that hold both sides."""
        return self.both / self.n_baskets

    def confidence(self) -> Array:
        """The share of the antecedent's baskets that hold the consequent."""
        return np.divide(self.both, self.antecedent)

    def lift(self) -> Array:
        """How many times as often the sides meet as they would if they were independent."""
        return np.divide(self.both * float(self.n_baskets), self._product())

    def leverage(self) -> Array:
        """The support, less what it would be if the sides were independent."""
        return (self.both * np.int64(self.n_baskets) - self._product()) / self.n_baskets**2

    def conviction(self) -> Array:
        """How many times as often the rule would fail if its sides were independent."""
        expected = self.antecedent * ((self.n_baskets - self.consequent) / self.n_baskets)
        failures = self.antecedent - self.both
        ratios = np.full(len(failures), np.inf)
        np.divide(expected, failures, ratios, where=failures > 0)
        return ratios

    def log_p_value(self) -> Array:
        """The logarithm of the p-value of Fisher's exact test, one-sided."""
        logs, factorials = np.empty(len(self.both)), log_factorials(self.n_baskets)
        _fisher.sized(50 * len(logs))(
            self.both, self.antecedent, self.consequent, self.n_baskets, factorials, logs
        )
        return logs

    def order(self, measure: Measure) -> Array:
        """The rules from best to worst. Ties go to the count, or else to the confidence."""
        values = -self.log_p_value() if measure == "p_value" else getattr(self, measure)()
        if measure == "leverage":
            return descending(values)
        ties = descending(self.confidence() if measure == "support" else self.both)
        return ties.take(descending(values.take(ties)))

    def _product(self) -> Array:
        return np.multiply(self.antecedent, self.consequent, dtype=np.int64)


@lru_cache(1)
def log_factorials(n: int) -> Array:
    """The logarithms of 0! to n!, or of as many as are worth a table."""
    table = np.empty(min(n + 1, _MOST_FACTORIALS))
    _fill_log_factorials.sized(len(table) // 4)(table)
    return table


@inlined
def _log_factorial(n: int, table: Array) -> float:
    return table[n] if n < len(table) else math.lgamma(n + 1.0)


@helper
def log_chance(both: int, one: int, other: int, n: int, factorials: Array) -> float:
    """Of `both` in common between random sets of `one` and `other`, out of `n`: hypergeometric."""
    chance = -_log_factorial(n, factorials)
    for margin in (one, n - one, other, n - other):
        chance += _log_factorial(margin, factorials)
    for cell in (both, one - both, other - both, n - one - other + both):
        chance -= _log_factorial(cell, factorials)
    return chance


@helper
def log_tail(both: int, one: int, other: int, n: int, factorials: Array) -> float:
    """The same for `both` or more. The terms are added on the side where they fall away."""
    if both <= max(one + other - n, 0):
        return 0.0
    low = both * n < one * other
    if low:  # fewer than `both` with the other set is more than the rest with its complement
        both, other = one - both + 1, n - other
    only_one, only_other = float(one - both), float(other - both)
    common, neither, term, total = both + 1.0, n - one - other + both + 1.0, 1.0, 1.0
    while term > _NEGLIGIBLE:
        term *= only_one * only_other / (common * neither)
        total += term
        only_one, only_other, common, neither = (
            only_one - 1,
            only_other - 1,
            common + 1,
            neither + 1,
        )
    tail = log_chance(both, one, other, n, factorials) + math.log(total)
    return math.log1p(-math.exp(tail)) if low else tail


@kernel
def _fill_log_factorials(table: Array) -> None:
    for n in range(len(table)):
        table[n] = math.lgamma(n + 1.0)


@kernel
def _fisher(both: Array, one: Array, other: Array, n: int, factorials: Array, logs: Array) -> None:
    for i in range(len(logs)):
        counts: Any = np.int64(both[i]), np.int64(one[i]), np.int64(other[i])
        # In sorted rules, equal counts are neighbours.
        repeated = (
            i and both[i] == both[i - 1] and one[i] == one[i - 1] and other[i] == other[i - 1]
        )
        logs[i] = (
            logs[i - 1] if repeated else log_tail(counts[0], counts[1], counts[2], n, factorials)
        )
