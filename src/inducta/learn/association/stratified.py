"""An exact test of whether one item goes with another, among baskets of like size.

Large baskets hold everything, so any two items meet more often than independence says. Within
each size the overlap is hypergeometric, and the test is on the sum of the overlaps (Birch, 1964).
"""

import math

from inducta.core.arrays import Array
from inducta.core.kernel import helper
from inducta.model.measures import log_chance

# The rows of a table that has a column for each size of basket.
EVERY, WITH_X, WITH_Y, WITH_BOTH = range(4)

# Past this variance the sum is so near to normal that a weak result needs no exact figure.
_LARGE_VARIANCE = 400


@helper
def beats_size(table: Array, level: float, factorials: Array, strata: Array, work: Array) -> bool:
    """Whether x goes with y at this level of significance, by either way of matching sizes.

    If items fall into baskets at random, the fair match for a basket with x is one without x that
    is an item smaller. Where there are few such, as when all baskets are of one size, equal sizes
    serve. That is the stricter test, since x takes up a place that y might have had.
    """
    for shift in (1, 0):
        n_strata = _stratify(table, shift, strata)
        if _is_rare(strata, n_strata, level, factorials, work):
            return True
    return False


@helper
def _stratify(table: Array, shift: int, strata: Array) -> int:
    """Baskets with x that have no match wait for the next larger one, which is stricter still."""
    n_strata = with_x = with_both = 0
    for size in range(table.shape[1]):
        if size + shift < table.shape[1]:
            with_x += table[WITH_X, size + shift]
            with_both += table[WITH_BOTH, size + shift]
        others = table[EVERY, size] - table[WITH_X, size]
        if others and with_x:
            strata[EVERY, n_strata], strata[WITH_X, n_strata] = others + with_x, with_x
            strata[WITH_Y, n_strata] = table[WITH_Y, size] - table[WITH_BOTH, size] + with_both
            strata[WITH_BOTH, n_strata] = with_both
            n_strata, with_x, with_both = n_strata + 1, 0, 0
    return n_strata


@helper
def _is_rare(strata: Array, n_strata: int, level: float, factorials: Array, work: Array) -> bool:
    seen, mean, variance = 0, 0.0, 0.0
    for i in range(n_strata):
        n, x, y = float(strata[EVERY, i]), strata[WITH_X, i], strata[WITH_Y, i]
        seen += strata[WITH_BOTH, i]
        mean += x * y / n
        variance += x * (n - x) * y * (n - y) / (n * n * (n - 1))
    excess, needed = seen - mean, -math.log(level)
    if excess <= 1e-9:
        return False
    if excess**2 / (2 * variance + 2 * excess / 3) >= needed:  # Bernstein's bound on the tail
        return True
    if variance > _LARGE_VARIANCE and excess**2 / variance < needed - 4:
        return False
    return tail_of_sum(strata, n_strata, seen, level * 1e-9, factorials, work) <= level


@helper
def tail_of_sum(
    strata: Array, n_strata: int, seen: int, negligible: float, factorials: Array, work: Array
) -> float:
    """The chance that the overlaps add up to `seen` or more, by convolution."""
    sums, following = work[0], work[1]
    low, high, sums[0] = 0, 0, 1.0
    for i in range(n_strata):
        n, x, y = strata[EVERY, i], strata[WITH_X, i], strata[WITH_Y, i]
        least, most = max(x + y - n, 0), min(x, y)
        for total in range(low + least, high + most + 1):
            following[total] = 0
        for overlap in range(least, most + 1):
            chance = math.exp(log_chance(overlap, x, y, n, factorials))
            if chance > negligible:
                for total in range(low, high + 1):
                    following[total + overlap] += chance * sums[total]
        sums, following, low, high = following, sums, low + least, high + most
        while sums[low] < negligible:
            low += 1
        while sums[high] < negligible:
            high -= 1
    tail = 0.0
    for total in range(max(seen, low), high + 1):
        tail += sums[total]
    return tail
