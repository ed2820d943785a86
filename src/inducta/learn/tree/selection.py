"""Attribute selection: scoring each column at a node, and choosing among them."""

import math

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper
from inducta.learn.tree.categories import find_groups, score_each_value, score_subsets
from inducta.learn.tree.cells import (
    CLASS_SHIFT,
    PLACE_MASK,
    RANK_SHIFT,
    class_of,
    rank_of,
    weight_of,
)
from inducta.learn.tree.cuts import score_threshold
from inducta.learn.tree.impurity import TIE, Measure
from inducta.learn.tree.quantities import as_classes, greatest_gain, share_of
from inducta.learn.tree.ranking import Table
from inducta.learn.tree.state import Counts, Groups, Rules, Tallies

NO_COLUMN = -1
_FEW_QUANTITIES = 8


@helper
def score_columns(
    table: Table,
    counts: Counts,
    groups: Groups,
    tallies: Tallies,
    candidates: Array,
    measure: Measure,
    rules: Rules,
    least: tuple[float, float],
    spare: Array,
    start: int,
    end: int,
    node_weight: float,
    node_cost: float,
    first: int,
    stop: int,
) -> None:
    """Find the best split in each of the columns first..stop, for the rows start..end."""
    rows = table.lists[0, start:end]
    # With fewer rows than tallies, it is quicker to sort the rows than to visit every tally.
    few_rows = 2 * len(rows) * table.ranks.shape[1] < table.offsets[-1] * len(counts.classes)
    to_beat, tallied_from, tallied_to = -node_weight, 0, 0
    # Once a column gains all that any could, the rest can only tie, and a tie goes to the first.
    settled, ceiling = False, node_cost
    if len(table.targets) and len(rows) <= _FEW_QUANTITIES:
        ceiling = greatest_gain(rows, table.weights, table.targets, counts, node_weight)
    for column in range(first, stop):
        layout, candidate = table.layout[column], candidates[column]
        slot, blank_rank = layout["slot"], layout["n_values"]
        candidate["n_branches"], candidate["penalty"] = 0, 0.0

        if settled:
            continue
        targets = table.targets
        if layout["wide"]:
            cells, weights = table.lists[slot, start:end], table.weights
        elif few_rows:
            cells, weights = spare[: len(rows)], table.weights
            counting_sort(rows, table.ranks, slot, tallies.starts[: blank_rank + 1], cells)
        else:
            if slot >= tallied_to:
                tallied_from = slot
                tallied_to = batch_end(table.layout, table.offsets, column, stop, tallies.counts)
                tally(rows, table, slot, tallied_to, counts.scale, tallies.counts)
            offset = table.offsets[slot] - table.offsets[tallied_from]
            n_cells = drain(blank_rank, offset, counts.classes, tallies)
            cells, weights, targets = tallies.cells[:n_cells], tallies.weights, targets[:0]
        if rank_of(cells[0]) == rank_of(cells[len(cells) - 1]):
            continue

        if layout["categorical"]:
            if len(targets):
                n_cells = as_classes(
                    cells, weights, targets, counts.scale, tallies.cells, tallies.weights
                )
                cells, weights = tallies.cells[:n_cells], tallies.weights
            n_groups = find_groups(cells, weights, groups)
            if rules.multiway:
                score_each_value(
                    cells, weights, blank_rank, groups, n_groups,
                    counts, measure, rules, node_weight, node_cost, candidate,
                )  # fmt: skip
            else:
                score_subsets(
                    cells, weights, blank_rank, groups, n_groups,
                    counts, measure, rules, least, node_weight, node_cost, candidate,
                )  # fmt: skip
        else:
            numbers = table.numbers[layout["first_number"] : layout["end_number"]]
            last = score_threshold(
                cells, weights, blank_rank, numbers, targets,
                counts, measure, rules, least, node_weight, node_cost,
                max(to_beat, 0.0) if rules.penalise_cuts else to_beat, candidate,
            )  # fmt: skip
            if last >= 0:
                low, high = cells[last], cells[last + 1]
                candidate["last_left"] = rank_of(low)
                candidate["low"] = low & PLACE_MASK if layout["wide"] else rank_of(low)
                candidate["high"] = high & PLACE_MASK if layout["wide"] else rank_of(high)
        if candidate["n_branches"] and not rules.score_all:
            to_beat = max(to_beat, candidate["gain"])
            settled = to_beat > ceiling - TIE * node_weight / 2 and not tallied_to


@helper
def batch_end(layout: Array, offsets: Array, column: int, stop: int, tallied: Array) -> int:
    """The slot after the last narrow column, from this one on, that can be tallied with it."""
    first: int = layout[column]["slot"]
    end = first
    for later in range(column, stop):
        if not layout[later]["wide"]:
            if offsets[end + 1] - offsets[first] > tallied.shape[1]:
                break
            end += 1
    return end


@helper
def tally(rows: Array, table: Table, first: int, stop: int, scale: Array, into: Array) -> None:
    """Count the rows by class and rank, in the narrow columns first..stop."""
    starts, base = table.offsets[first:stop], table.offsets[first]
    for cell in rows:
        own, weight = table.ranks[cell & PLACE_MASK], weight_of(cell, table.weights)
        if len(table.targets):
            share = share_of(cell, table.targets, scale)
            _add_row(own, starts, base, first, weight * share, into[1])
            weight *= 1 - share
        _add_row(own, starts, base, first, weight, into[class_of(cell)])


@helper
def _add_row(
    ranks: Array, starts: Array, base: int, first: int, weight: float, counts: Array
) -> None:
    for i in range(len(starts)):
        # The masks change nothing, but spare the check for a negative index.
        counts[(starts[i] - base + ranks[(first + i) & PLACE_MASK]) & PLACE_MASK] += weight


@helper
def drain(top: int, offset: int, classes: Array, tallies: Tallies) -> int:
    """Turn one column's tallies into sorted cells, and zero them. Gives the number of cells."""
    n_cells = 0
    for rank in range(top + 1):
        for k in classes:
            weight = tallies.counts[k, offset + rank]
            tallies.counts[k, offset + rank] = 0.0
            tallies.cells[n_cells] = (rank << RANK_SHIFT) | (k << CLASS_SHIFT) | n_cells
            tallies.weights[n_cells] = weight
            n_cells += weight > 0
    return n_cells


@helper
def counting_sort(rows: Array, ranks: Array, slot: int, starts: Array, cells: Array) -> None:
    """Make a cell of each row, in the order of a narrow column. `starts` has room for each rank."""
    for rank in range(len(starts)):
        starts[rank] = 0
    for cell in rows:
        starts[ranks[cell & PLACE_MASK, slot]] += 1
    placed = 0
    for rank in range(len(starts)):
        starts[rank], placed = placed, placed + starts[rank]
    for cell in rows:
        own = np.int64(ranks[cell & PLACE_MASK, slot])
        cells[starts[own] & PLACE_MASK] = cell | (own << RANK_SHIFT)
        starts[own] += 1


@helper
def choose_column(
    candidates: Array,
    layout: Array,
    n_rows: int,
    rules: Rules,
    weight: float,
    first: int,
    stop: int,
) -> int:
    """The column to split on, or NO_COLUMN. A tie goes to the column that comes first."""
    least = rules.min_gain * weight
    if rules.gain_ratio:
        # A tiny split information would otherwise let a useless column win (Quinlan, 1993).
        average = average_gain(candidates[first:stop], layout[first:stop], n_rows, rules)
        least = max(least, average - 1e-3 * weight)
    chosen, best = NO_COLUMN, 0.0 if rules.gain_ratio else -math.inf
    for column in range(first, stop):
        candidate = candidates[column]
        if candidate["n_branches"] and candidate["gain"] + TIE * weight >= least:
            if rules.in_order:
                return column
            merit = candidate["gain"] / (candidate["split_cost"] if rules.gain_ratio else weight)
            if merit > best + TIE:
                chosen, best = column, merit
    return chosen


@helper
def average_gain(candidates: Array, layout: Array, n_rows: int, rules: Rules) -> float:
    """The mean gain on offer. C4.5 leaves out columns with very many categories."""
    total = of_many = 0.0
    count = count_of_many = 0
    for column in range(len(candidates)):
        if candidates[column]["n_branches"]:
            n_categories = layout[column]["categorical"] * layout[column]["n_values"]
            if rules.quinlan and n_categories >= 0.3 * n_rows:
                of_many += candidates[column]["gain"]
                count_of_many += 1
            else:
                total += candidates[column]["gain"]
                count += 1
    return total / count if count else of_many / max(count_of_many, 1)
