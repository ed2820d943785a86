"""Top-down induction: score the columns at a node, branch on the best, and divide the rows."""

from typing import Any

from inducta.core.arrays import Array
from inducta.core.kernel import helper, kernel
from inducta.learn.tree.cells import PLACE_MASK, add_classes, rank_of, weight_of
from inducta.learn.tree.impurity import TIE, Measure, cost, term
from inducta.learn.tree.quantities import weigh_quantities
from inducta.learn.tree.ranking import Table
from inducta.learn.tree.selection import NO_COLUMN, choose_column, score_columns
from inducta.learn.tree.state import NO_NODE, Counts, Groups, Rules, Sapling, Scratch

# The phases of one step. Threads that share a node take one phase at a time, each on its columns.
SCORE, BRANCH, DIVIDE, DESCEND = 1, 2, 4, 8
WHOLE_STEP = SCORE | BRANCH | DIVIDE

# About a tenth of a second of work, between chances to report progress or to stop.
CELLS_PER_CALL = 10_000_000
PLAIN_COST_OF_CELL = 12

# With normal noise a bit is worth 2 ln 2 variances, but not all of a node's variance is noise.
_VARIANCES_PER_BIT = 0.7


@kernel
def advance(
    table: Table,
    measure: Measure,
    rules: Rules,
    sapling: Sapling,
    scratch: Scratch,
    index: int,
    phases: int,
    first: int,
    stop: int,
    max_rows: int,
) -> int:
    """Work on nodes depth first from `index`, with the columns first..stop.

    Pauses once it has handled `max_rows` rows, or when the sapling might run out of room, and
    gives the node to resume from, or NO_NODE.
    """
    nodes, used, room = sapling.nodes, sapling.used, len(scratch.cursors)
    groups, tallies, candidates = scratch.groups, scratch.tallies, scratch.candidates
    layout, n_rows, trials = table.layout, len(table.branch_of), sapling.trials
    while index != NO_NODE and max_rows > 0:
        if phases & BRANCH and (used[0] + room > len(nodes) or used[1] + room > len(sapling.keys)):
            break
        node = nodes[index]
        start, end = int(node["start"]), int(node["end"])
        max_rows -= end - start + 1
        if phases != DIVIDE and end > start:
            rows = table.lists[0, start:end]
            counts, node_cost = weigh(node, rows, table, scratch.counts, measure)
            weight, column, low, high, least = node["weight"], NO_COLUMN, first, stop, (0.0, 0.0)
            bound = index < len(trials)
            if bound:
                trial = trials[index]
                low, high = trial["column"], trial["column"] + 1
                least = trial["left"] * weight, trial["right"] * weight
            last = rules.end_by_errors and node["depth"] + 1 == rules.max_depth
            per_bit = 1.0
            if len(table.targets):
                per_bit = _VARIANCES_PER_BIT * 2 * node["errors"] * counts.scale[1] ** 2 / weight
            judge = Measure(measure.gini, measure.table, last, per_bit)
            if len(counts.classes) > 1 and can_split(node, rules):
                # A candidate has no room for its values' branches, so a categorical winner is
                # scored a second time.
                for again in range(2):
                    if layout[column]["categorical"] if again else phases & SCORE:
                        score_columns(
                            table, counts, groups, tallies, candidates, judge, rules, least,
                            scratch.spare, start, end, weight, node_cost, low, high,
                        )  # fmt: skip
                    if bound and candidates[low]["n_branches"]:
                        trials[index]["gain"] = max(candidates[low]["gain"], 0.0)
                    if again or not phases & BRANCH:
                        break
                    column = choose_column(candidates, layout, n_rows, rules, weight, low, high)
                    if column == NO_COLUMN:
                        break
                    low, high = column, column + 1
            if column != NO_COLUMN:
                write_split(
                    sapling, node, column, layout[column], candidates[column], groups, rules
                )
                assign_rows(table, nodes, node, candidates[column], groups.branch_by_rank)
        if phases & DIVIDE and node["n_children"]:
            divide(table, rules, nodes, node, scratch.cursors, scratch.spare, first, stop)
        index = node["first_child"] if node["n_children"] and phases & DESCEND else node["next"]
    return index


@helper
def weigh(
    node: Any, rows: Array, table: Table, counts: Counts, measure: Measure
) -> tuple[Counts, float]:
    """Count a node's classes. Gives the counts, limited to the classes present, and its cost."""
    classes, total, left, ahead, lanes, scale = counts
    for k in range(len(total)):
        classes[k], total[k] = k, 0.0
    if len(table.targets):
        weigh_quantities(node, rows, table.weights, table.targets, total, scale)
    else:
        add_classes(rows, table.weights, total, lanes, classes)
    present, weight, terms, majority = 0, 0.0, 0.0, 0.0
    for k in range(len(total)):
        classes[present] = k
        present += total[k] > 0
        weight += total[k]
        terms += term(total[k], measure)
        majority = max(majority, total[k])
    node["weight"] = weight
    if not len(table.targets):
        node["errors"] = weight - majority
    return Counts(classes[:present], total, left, ahead, lanes, scale), cost(weight, terms, measure)


@helper
def can_split(node: Any, rules: Rules) -> bool:
    """Whether the limits on depth, on the size of leaves and on errors allow a split."""
    heavy_enough = node["weight"] * (1 + TIE) >= 2 * rules.min_leaf
    allowed: bool = (
        heavy_enough and node["depth"] < rules.max_depth and node["errors"] > rules.min_errors
    )
    return allowed


@helper
def write_split(
    sapling: Sapling, node: Any, column: int, layout: Any, chosen: Any, groups: Groups, rules: Rules
) -> None:
    """Record the split, and make its children, as yet without rows."""
    nodes, keys, branches, used, _ = sapling
    first_child, first_key = used[0], used[1]
    node["column"], node["categorical"] = column, layout["categorical"]
    node["first_child"], node["n_children"] = first_child, chosen["n_branches"]
    node["first_key"], node["n_keys"], node["blank"] = first_key, chosen["n_keys"], chosen["blank"]
    if layout["categorical"]:
        for i in range(chosen["n_keys"]):
            code = i if rules.empty_branches else groups.ranks[i]
            keys[first_key + i] = code
            branches[first_key + i] = code if rules.empty_branches else groups.branch_by_rank[code]
        used[1] += chosen["n_keys"]
    else:
        keys[first_key], keys[first_key + 1] = chosen["low"], chosen["high"]
        used[1] += 2

    used[0] += chosen["n_branches"]
    for index in range(first_child, used[0]):
        child = nodes[index]
        child["end"], child["weight"], child["depth"] = 0, 0.0, node["depth"] + 1
        child["next"] = index + 1 if index + 1 < used[0] else node["next"]


@helper
def assign_rows(table: Table, nodes: Array, node: Any, chosen: Any, branch_by_rank: Array) -> None:
    """Note each row's branch, and give each child its weight and its span."""
    layout = table.layout[node["column"]]
    slot, wide, categorical = layout["slot"], layout["wide"], layout["categorical"]
    blank_rank, last_left, blank = layout["n_values"], chosen["last_left"], chosen["blank"]
    children = nodes[node["first_child"] : node["first_child"] + node["n_children"]]
    for cell in table.lists[slot if wide else 0, node["start"] : node["end"]]:
        row = cell & PLACE_MASK
        rank = rank_of(cell) if wide else table.ranks[row, slot]
        if categorical:
            branch = branch_by_rank[rank]
        else:
            branch = blank if rank == blank_rank else int(rank > last_left)
        table.branch_of[row] = branch
        children[branch]["end"] += 1
        children[branch]["weight"] += weight_of(cell, table.weights)
    lay_out(node, children)


@helper
def lay_out(node: Any, children: Array) -> None:
    """Turn each child's number of rows, held in its `end`, into a span. Notes the largest."""
    start, largest = node["start"], 0
    for branch in range(len(children)):
        child = children[branch]
        child["start"] = start
        child["end"] += start
        start = child["end"]
        if child["weight"] > children[largest]["weight"] + TIE * node["weight"]:
            largest = branch
    node["largest"] = largest


@helper
def divide(
    table: Table,
    rules: Rules,
    nodes: Array,
    node: Any,
    cursors: Array,
    spare: Array,
    first: int,
    stop: int,
) -> None:
    """Give each child its rows, in list 0 and in the lists of the wide columns first..stop."""
    children = nodes[node["first_child"] : node["first_child"] + node["n_children"]]
    # Children at the depth limit are never scored, so they need their rows but no order.
    end = stop if node["depth"] + 1 < rules.max_depth else first
    for column in range(first if first else -1, end):
        if column < 0 or table.layout[column]["wide"]:
            slot = 0 if column < 0 else table.layout[column]["slot"]
            for branch in range(len(children)):
                cursors[branch] = children[branch]["start"] - node["start"]
            cells = table.lists[slot, node["start"] : node["end"]]
            partition(cells, table.branch_of, cursors[: len(children)], spare)


@helper
def partition(cells: Array, branch_of: Array, cursors: Array, spare: Array) -> None:
    """Move each cell to its branch's span, keeping their order.

    The first branch is written in place, since it never overtakes the reading. With two branches,
    the other's cursor need not be looked up either.
    """
    kept = 0
    n_first = cursors[1]
    for i in range(len(cells)):
        cell = cells[i]
        branch = int(branch_of[cell & PLACE_MASK])
        cells[kept & PLACE_MASK] = cell
        if len(cursors) == 2:
            spare[(n_first + i - kept) & PLACE_MASK] = cell
        else:
            spare[cursors[branch]] = cell
            cursors[branch] += 1
        kept += branch == 0
    moved, back = spare[n_first : len(cells)], cells[n_first:]
    for i in range(len(moved)):
        back[i] = moved[i]
