"""A numeric target, in the terms in which the builder scores classes.

At each node the targets are scaled to run from 0 to 1. A row with target y then counts as y of
class 1 and 1 - y of class 0, and a split's fall in Gini index is twice its fall in squared error.
"""

import math
from typing import Any

from inducta.core.arrays import Array
from inducta.core.kernel import helper
from inducta.learn.tree.cells import CLASS_SHIFT, PLACE_MASK, RANK_SHIFT, weight_of


@helper
def weigh_quantities(
    node: Any, rows: Array, weights: Array, targets: Array, total: Array, scale: Array
) -> None:
    """Set a node's squared error, its two classes' totals, and its lowest target and range."""
    first = low = high = targets[rows[0] & PLACE_MASK]
    weight = moment = squares = 0.0
    for cell in rows:
        value, own = targets[cell & PLACE_MASK], weight_of(cell, weights)
        low, high = min(low, value), max(high, value)
        weight += own
        moment += own * (value - first)
        squares += own * (value - first) * (value - first)
    node["errors"] = max(squares - moment * moment / weight, 0.0)
    scale[0], scale[1] = low, 1 / (high - low) if high > low else 0.0
    total[1] = (moment + weight * (first - low)) * scale[1]
    total[0] = weight - total[1]


@helper
def share_of(cell: int, targets: Array, scale: Array) -> float:
    """How much of a row counts as class 1."""
    share: float = (targets[cell & PLACE_MASK] - scale[0]) * scale[1]
    return min(share, 1.0)


@helper
def greatest_gain(
    rows: Array, weights: Array, targets: Array, counts: Any, node_weight: float
) -> float:
    """What the best of all splits of a few rows gains. It parts low targets from high ones."""
    greatest, mean = 0.0, counts.total[1] / node_weight
    for highest in rows:
        n_left = n_right = excess = 0.0
        for cell in rows:
            low = targets[cell & PLACE_MASK] <= targets[highest & PLACE_MASK]
            weight = weight_of(cell, weights)
            n_left, n_right = n_left + low * weight, n_right + (not low) * weight
            excess += low * weight * (share_of(cell, targets, counts.scale) - mean)
        if n_right:
            greatest = max(greatest, 2 * node_weight * excess * excess / (n_left * n_right))
    return greatest


@helper
def as_classes(
    cells: Array, weights: Array, targets: Array, scale: Array, out: Array, out_weights: Array
) -> int:
    """Make two weighted cells of each value in some sorted rows. Gives the number of cells."""
    n_cells, rank = 0, -1
    for cell in cells:
        if cell >> RANK_SHIFT != rank:
            rank, n_cells = cell >> RANK_SHIFT, n_cells + 2
            out[n_cells - 2] = rank << RANK_SHIFT | n_cells - 2
            out[n_cells - 1] = rank << RANK_SHIFT | 1 << CLASS_SHIFT | n_cells - 1
            out_weights[n_cells - 2] = out_weights[n_cells - 1] = 0.0
        weight, share = weight_of(cell, weights), share_of(cell, targets, scale)
        out_weights[n_cells - 2] += weight * (1 - share)
        out_weights[n_cells - 1] += weight * share
    return n_cells


@helper
def best_mean_cut(
    cells: Array,
    weights: Array,
    targets: Array,
    counts: Any,
    node_weight: float,
    least: tuple[float, float],
    best: float,
    tie: float,
) -> tuple[float, int, float]:
    """What `best_cut` gives, straight from the rows. A step is two sums, and no division."""
    total, scale = counts.total[1], counts.scale
    n_left, on_left = counts.left[0] + counts.left[1], counts.left[1]
    node_cost, mean = 2 * total * (1 - total / node_weight), total / node_weight
    excess, best_at, best_left = on_left - n_left * mean, -1, 0.0
    bar = (node_cost - best + tie) / (2 * node_weight) if best < math.inf else -1.0
    for i in range(len(cells) - 1):
        weight = weight_of(cells[i], weights)
        n_left += weight
        excess += weight * (share_of(cells[i], targets, scale) - mean)
        n_right = node_weight - n_left
        between_values = cells[i] >> RANK_SHIFT != cells[i + 1] >> RANK_SHIFT
        better = between_values & (excess * excess > bar * n_left * n_right)
        if better and n_left + tie >= least[0] and n_right + tie >= max(least[1], 2 * tie):
            gain = 2 * node_weight * excess * excess / (n_left * n_right)
            best, best_at, best_left = node_cost - gain, i, n_left
            bar = (gain + tie) / (2 * node_weight)
    return best, best_at, best_left
