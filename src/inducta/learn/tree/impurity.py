"""Entropy and the Gini index, in a form that one moved row updates in constant time.

The cost of a set of rows is its weight n times its impurity. With S the sum of a term over the
class counts c, that is n log n - S for entropy (the term is c log c), and n - S / n for Gini (the
term is c squared).
"""

import math
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper

# Costs that differ by less than this share of a node's weight are a tie. It is far above rounding
# error, so the order of the rows cannot decide between two splits.
TIE = 1e-10

_TABLE_SIZE = 1 << 17
_TRACE = 1e-4


class Measure(NamedTuple):
    """Which impurity to use. Where weights are whole, `table` has n log n for the small ones."""

    gini: bool
    table: Array
    # Whether splits are judged by the rows that they get wrong. The impurity then only breaks ties.
    by_errors: bool = False
    # The cost that one bit of description is worth.
    per_bit: float = 1.0


def measure_for(criterion: str, weights: Array | None, n_rows: int) -> Measure:
    """The measure for a criterion, on rows of these weights."""
    gini = criterion in ("gini", "squared-error")
    if gini or (weights is not None and (weights != np.floor(weights)).any()):
        return Measure(gini, np.empty(0))
    total = n_rows if weights is None else weights.sum()
    counts = np.arange(min(total + 1, _TABLE_SIZE), dtype=np.float64)
    return Measure(gini, counts * np.log2(np.maximum(counts, 1)))


def impurity(counts: Array, criterion: str) -> float:
    """The entropy in bits, or the Gini index, of class counts."""
    measure, weight = Measure(criterion == "gini", np.empty(0)), float(counts.sum())
    terms = sum(term(count, measure) for count in counts.tolist())
    return max(cost(weight, terms, measure) / weight, 0.0) if weight else 0.0


@helper
def term(count: float, measure: Measure) -> float:
    """One class's part of the sum."""
    if measure.gini:
        return count * count
    if 0 <= count < len(measure.table):
        looked_up: float = measure.table[int(count) & (_TABLE_SIZE - 1)]
        return looked_up
    return n_log_n(count)


@helper
def n_log_n(count: float) -> float:
    """n log n, to base 2, which is 0 at 0."""
    return count * math.log2(count) if count > 0 else 0.0


@helper
def cost(weight: float, terms: float, measure: Measure) -> float:
    """Weight times impurity."""
    if measure.gini:
        return weight - terms / weight if weight > 0 else 0.0
    return term(weight, measure) - terms


@helper
def as_errors(impurity_cost: float, left: Array, total: Array, classes: Array) -> float:
    """A two-way split's cost as its weight of errors, with a trace of its impurity."""
    weight = most_left = most_right = 0.0
    for k in classes:
        weight += total[k]
        most_left, most_right = max(most_left, left[k]), max(most_right, total[k] - left[k])
    return (1 - _TRACE) * (weight - most_left - most_right) + _TRACE * impurity_cost


@helper
def sides(
    left: Array, total: Array, classes: Array, measure: Measure
) -> tuple[float, float, float]:
    """The left side's weight, and the sums of terms on the left and on the right."""
    weight = on_left = on_right = 0.0
    for k in classes:
        weight += left[k]
        on_left += term(left[k], measure)
        on_right += term(total[k] - left[k], measure)
    return weight, on_left, on_right


@helper
def move(k: int, weight: float, left: Array, total: Array, measure: Measure) -> tuple[float, float]:
    """Move weight of class k to the left side. Gives the changes in the two sums of terms."""
    before, whole = left[k], total[k]
    after = before + weight
    left[k] = after
    return (
        term(after, measure) - term(before, measure),
        term(whole - after, measure) - term(whole - before, measure),
    )
