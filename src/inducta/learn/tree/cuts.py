"""Finding the best threshold in an ordered column."""

import math
from typing import Any

from inducta.core.arrays import Array
from inducta.core.kernel import helper
from inducta.learn.tree.cells import add_classes, class_of, rank_of, weight_of
from inducta.learn.tree.impurity import TIE, Measure, as_errors, cost, move, n_log_n, sides
from inducta.learn.tree.quantities import best_mean_cut, share_of
from inducta.learn.tree.ranking import CLOSE
from inducta.learn.tree.state import Counts, Rules
from inducta.model.splits import NO_BRANCH

_WALK = 24


@helper
def score_threshold(
    cells: Array,
    weights: Array,
    blank_rank: int,
    numbers: Array,
    targets: Array,
    counts: Counts,
    measure: Measure,
    rules: Rules,
    least: tuple[float, float],
    node_weight: float,
    node_cost: float,
    to_beat: float,
    candidate: Any,
) -> int:
    """Fill in the best cut, if its gain is above `to_beat`. Gives the last cell on its left.

    Each side must weigh at least its `least`. There are `targets` if cells are rows of numbers.
    """
    known, known_weight = len(cells), node_weight
    while rank_of(cells[known - 1]) == blank_rank:
        known -= 1
        known_weight -= weight_of(cells[known], weights)

    smallest = rules.min_leaf
    if rules.quinlan:
        smallest = max(smallest, min(0.1 * known_weight / len(counts.total), 25.0))
    least = max(least[0], smallest), max(least[1], smallest)
    if rules.penalise_cuts:
        cuts = count_cuts(cells, weights, numbers, smallest, node_weight)
        candidate["penalty"] = measure.per_bit * math.log2(max(cuts, 1))

    # Blanks rank last, so the first scan has them on the right. The second starts them on the left.
    best, last = node_cost - candidate["penalty"] - to_beat, -1
    for blanks_left in range(2 if known < len(cells) else 1):
        scanned = known if blanks_left else len(cells)
        for k in counts.classes:
            counts.left[k] = 0.0
        for cell in cells[scanned:]:
            share = share_of(cell, targets, counts.scale) if len(targets) else 0.0
            counts.left[class_of(cell)] += weight_of(cell, weights) * (1 - share)
            counts.left[1] += weight_of(cell, weights) * share
        if len(targets):
            best, at, on_left = best_mean_cut(
                cells[:scanned],
                weights,
                targets,
                counts,
                node_weight,
                least,
                best,
                TIE * node_weight,
            )
        else:
            best, at, on_left = best_cut(
                cells[:scanned], weights, counts, measure, node_weight, least, best
            )
        if at >= 0:
            last = at
            candidate["n_branches"] = 2
            candidate["gain"] = node_cost - candidate["penalty"] - best
            candidate["split_cost"] = two_way_split_cost(on_left, node_weight)
            candidate["blank"] = 1 - blanks_left if known < len(cells) else NO_BRANCH
            candidate["n_keys"] = at + 1 < known
    return last


@helper
def best_cut(
    cells: Array,
    weights: Array,
    counts: Counts,
    measure: Measure,
    node_weight: float,
    least: tuple[float, float],
    best: float,
) -> tuple[float, int, float]:
    """The first cut of least cost, if below `best`: its cost, last cell and weight on the left.

    Adding rows to a set never lowers its cost. So no cut within a stretch costs less than what
    lies before the stretch plus what lies after it, and if that is no better than the best so far,
    the stretch is only counted. The further the scan is from the best, the further it leaps.
    """
    classes, total, left, ahead, lanes, _ = counts
    n_left, on_left, on_right = sides(left, total, classes, measure)
    best_at, best_left, tie = -1, 0.0, TIE * node_weight
    at, end, daring = 0, len(cells) - 1, 0.0 if measure.by_errors else 0.8
    while at < end:
        cost_left = cost(n_left, on_left, measure)
        cost_here = cost_left + cost(node_weight - n_left, on_right, measure)
        leap = daring * len(cells) * (cost_here - best) / (cost_here + tie)
        if leap >= _WALK + 2 * len(classes):
            stop = min(at + int(leap), end)
            for k in classes:
                ahead[k] = left[k]
            add_classes(cells[at:stop], weights, ahead, lanes, classes)
            n_ahead, ahead_left, ahead_right = sides(ahead, total, classes, measure)
            if cost_left + cost(node_weight - n_ahead, ahead_right, measure) >= best:
                for k in classes:
                    left[k] = ahead[k]
                at, n_left, on_left, on_right = stop, n_ahead, ahead_left, ahead_right
                daring = min(daring * 1.25, 0.8)
            else:
                daring *= 0.5
            continue

        stretch = cells[at : at + _WALK + 1]
        for i in range(len(stretch) - 1):
            weight = weight_of(stretch[i], weights)
            change_left, change_right = move(class_of(stretch[i]), weight, left, total, measure)
            n_left += weight
            on_left += change_left
            on_right += change_right
            n_right = node_weight - n_left
            cost_here = cost(n_left, on_left, measure) + cost(n_right, on_right, measure)
            between_values = rank_of(stretch[i]) != rank_of(stretch[i + 1])
            if measure.by_errors and between_values:
                cost_here = as_errors(cost_here, left, total, classes)
            better = between_values & (cost_here < best - tie)
            if better and n_left + tie >= least[0] and n_right + tie >= least[1]:
                best, best_at, best_left = cost_here, at + i, n_left
        at += _WALK
    return best, best_at, best_left


@helper
def count_cuts(
    cells: Array, weights: Array, numbers: Array, least: float, node_weight: float
) -> int:
    """How many cuts leave at least the weight `least` on each side."""
    first, end, on_left, on_right = 0, len(cells), 0.0, 0.0
    least -= TIE * node_weight
    while first < end and (first == 0 or on_left < least):
        on_left += weight_of(cells[first], weights)
        first += 1
    while first < end and on_right + weight_of(cells[end - 1], weights) < least:
        end -= 1
        on_right += weight_of(cells[end], weights)
    allowed, cuts = cells[first - 1 : end], 0
    for i in range(len(allowed) - 1):
        low, high = rank_of(allowed[i]), rank_of(allowed[i + 1])
        cuts += numbers[low] + CLOSE < numbers[high] if high < len(numbers) else low != high
    return cuts


@helper
def two_way_split_cost(on_left: float, node_weight: float) -> float:
    """The node's weight times the split information."""
    return n_log_n(node_weight) - n_log_n(on_left) - n_log_n(node_weight - on_left)
