"""Splitting a categorical column: a branch for each value, or two subsets of the values."""

import math
from typing import Any

from inducta.core.arrays import Array
from inducta.core.kernel import helper
from inducta.learn.tree.cells import PLACE_MASK, class_of, rank_of, sort_by, weight_of
from inducta.learn.tree.cuts import two_way_split_cost
from inducta.learn.tree.impurity import TIE, Measure, as_errors, cost, move, n_log_n, sides, term
from inducta.learn.tree.state import Counts, Groups, Rules
from inducta.model.splits import NO_BRANCH

# With three classes or more, every subset is tried for up to this many values.
EVERY_SUBSET = 8
_ROUNDS = 2


@helper
def find_groups(cells: Array, weights: Array, groups: Groups) -> int:
    """Mark where each value's cells begin, and weigh them. Gives the number of values."""
    count, rank = 0, -1
    for i in range(len(cells)):
        groups.starts[count & PLACE_MASK] = i
        count += rank_of(cells[i]) != rank
        rank = rank_of(cells[i])
    groups.starts[count] = len(cells)
    for group in range(count):
        start, end = groups.starts[group], groups.starts[group + 1]
        weight = 0.0 if len(weights) else float(end - start)
        for i in range(start, end if len(weights) else start):
            weight += weight_of(cells[i], weights)
        groups.ranks[group], groups.weights[group] = rank_of(cells[start]), weight
    return count


@helper
def score_each_value(
    cells: Array,
    weights: Array,
    blank_rank: int,
    groups: Groups,
    n_groups: int,
    counts: Counts,
    measure: Measure,
    rules: Rules,
    node_weight: float,
    node_cost: float,
    candidate: Any,
) -> None:
    """Fill in the split with a branch per value. Blanks join the branch where they cost least."""
    has_blanks = groups.ranks[n_groups - 1] == blank_rank
    # Beside a single value, blanks are all that there is to split off, so they get a branch.
    joining = has_blanks and n_groups > 2
    n_own = n_groups - joining
    own, blanks = counts.left, counts.ahead
    blank_weight = groups.weights[n_own] if joining else 0.0
    for k in counts.classes:
        own[k] = blanks[k] = 0.0
    for cell in cells[groups.starts[n_own] :]:
        blanks[class_of(cell)] += weight_of(cell, weights)

    remainder, least_extra, host, tie = 0.0, math.inf, 0, TIE * node_weight
    for group in range(n_own):
        for cell in cells[groups.starts[group] : groups.starts[group + 1]]:
            own[class_of(cell)] += weight_of(cell, weights)
        alone = joined = 0.0
        for k in counts.classes:
            alone += term(own[k], measure)
            joined += term(own[k] + blanks[k], measure)
            own[k] = 0.0
        cost_alone = cost(groups.weights[group], alone, measure)
        extra = cost(groups.weights[group] + blank_weight, joined, measure) - cost_alone
        remainder += cost_alone
        if extra < least_extra - tie:
            least_extra, host = extra, group
    groups.weights[host] += blank_weight

    large_enough, split_cost = 0, n_log_n(node_weight)
    for group in range(n_own):
        rank = groups.ranks[group]
        groups.branch_by_rank[rank] = rank if rules.empty_branches else group
        large_enough += groups.weights[group] + tie >= rules.min_leaf
        split_cost -= n_log_n(groups.weights[group])
    if joining:
        groups.branch_by_rank[blank_rank] = groups.branch_by_rank[groups.ranks[host]]
    if large_enough >= (2 if rules.quinlan else n_own):
        n_values = blank_rank if rules.empty_branches else n_groups - has_blanks
        candidate["n_branches"] = n_values + (has_blanks and not joining)
        candidate["n_keys"] = n_values
        candidate["gain"] = node_cost - remainder - least_extra
        candidate["split_cost"] = split_cost
        candidate["blank"] = groups.branch_by_rank[blank_rank] if has_blanks else NO_BRANCH


@helper
def score_subsets(
    cells: Array,
    weights: Array,
    blank_rank: int,
    groups: Groups,
    n_groups: int,
    counts: Counts,
    measure: Measure,
    rules: Rules,
    least: tuple[float, float],
    node_weight: float,
    node_cost: float,
    candidate: Any,
) -> None:
    """Fill in the best split into two subsets, among which blank is one more value.

    Each trial moves one value across: in Gray code order to try every subset, or else along
    the order that `line_up` gives.
    """
    exhaustive = len(counts.classes) > 2 and n_groups <= EVERY_SUBSET
    if not exhaustive:
        line_up(cells, weights, groups, n_groups, counts, node_weight)
    for k in counts.classes:
        counts.left[k] = 0.0
    n_left, on_left, on_right = sides(counts.left, counts.total, counts.classes, measure)
    best, best_trial, best_left, tie = math.inf, 0, 0.0, TIE * node_weight

    for trial in range(1, 1 << (n_groups - 1) if exhaustive else n_groups):
        group, sign = 0, 1.0
        if exhaustive:
            while not (trial >> group) & 1:
                group += 1
            sign = 1.0 - 2.0 * ((trial >> (group + 1)) & 1)
        else:
            group = groups.order[trial - 1]
        for i in range(groups.starts[group], groups.starts[group + 1]):
            moved = sign * weight_of(cells[i], weights)
            to_left, to_right = move(class_of(cells[i]), moved, counts.left, counts.total, measure)
            on_left += to_left
            on_right += to_right
        n_left += sign * groups.weights[group]
        n_right = node_weight - n_left
        cost_here = cost(n_left, on_left, measure) + cost(n_right, on_right, measure)
        if measure.by_errors:
            cost_here = as_errors(cost_here, counts.left, counts.total, counts.classes)
        heavy = n_left + tie >= max(least[0], rules.min_leaf) and n_right + tie >= max(
            least[1], rules.min_leaf
        )
        if cost_here < best - tie and heavy:
            best, best_trial, best_left = cost_here, trial, n_left
    if rules.penalise_cuts:  # log2 of the number of ways to make two subsets
        candidate["penalty"] = measure.per_bit * (
            n_groups - 1 + math.log2(1 - math.pow(0.5, n_groups - 1))
        )
    if not best_trial or (candidate["penalty"] and node_cost - best <= candidate["penalty"]):
        return

    branch = groups.branch_by_rank
    for i in range(n_groups):
        if exhaustive:
            branch[groups.ranks[i]] = ((best_trial ^ (best_trial >> 1)) >> i) & 1
        else:
            branch[groups.ranks[groups.order[i]]] = i < best_trial
    flip = branch[groups.ranks[0]]  # so that the first value is in the first branch
    for group in range(n_groups):
        branch[groups.ranks[group]] ^= flip
    has_blanks = groups.ranks[n_groups - 1] == blank_rank
    candidate["n_branches"] = 2
    candidate["n_keys"] = n_groups - has_blanks
    candidate["gain"] = node_cost - best - candidate["penalty"]
    candidate["split_cost"] = two_way_split_cost(best_left, node_weight)
    candidate["blank"] = branch[blank_rank] if has_blanks else NO_BRANCH


@helper
def line_up(
    cells: Array, weights: Array, groups: Groups, n_groups: int, counts: Counts, node_weight: float
) -> None:
    """Order the values along the first principal component of their class shares.

    With two classes that is the share of one of them, and the best subset is a prefix of the order
    (Breiman and others, 1984). With more it is a good guess (Coppersmith, Hong and Hosking, 1999),
    found here by a few rounds of power iteration from the largest class.
    """
    direction, turned, largest = counts.left, counts.ahead, counts.classes[0]
    for k in counts.classes:
        turned[k] = 0.0
        if counts.total[k] > counts.total[largest] + TIE * node_weight:
            largest = k
    turned[largest] = node_weight

    shares, ranks = groups.shares, groups.ranks[:n_groups]
    for rounds_left in range(0 if len(counts.classes) == 2 else _ROUNDS, -1, -1):
        length = mean = 0.0
        for k in counts.classes:
            length += abs(turned[k])
        if length < TIE * node_weight:
            break
        for k in counts.classes:
            direction[k], turned[k] = turned[k] / length, 0.0
            mean += direction[k] * counts.total[k] / node_weight
        # A running total, since adding to one place in memory again and again is slow.
        running = before = 0.0
        for cell in cells:
            running += direction[class_of(cell)] * weight_of(cell, weights)
            shares[rank_of(cell) & PLACE_MASK] = running
        for group in range(n_groups):
            running = shares[ranks[group]]
            shares[ranks[group]], before = (
                (running - before) / groups.weights[group] - mean,
                running,
            )
        if rounds_left:
            for cell in cells:
                turned[class_of(cell)] += shares[rank_of(cell) & PLACE_MASK] * weight_of(
                    cell, weights
                )

    for group in range(n_groups):
        groups.order[group] = group
        # Rounded, so that the order of the sums does not decide between equal shares.
        groups.scores[group] = int((shares[ranks[group]] + 2) / TIE + 0.5)
    sort_by(groups.order[:n_groups], groups.scores, PLACE_MASK)
