"""C4.5's error-based pruning, with subtree raising (Quinlan, 1993)."""

import math
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, kernel
from inducta.core.limits import MAX_STEPS
from inducta.data.dataset import Dataset
from inducta.learn.tree.cells import PLACE_MASK, class_of, weight_of
from inducta.learn.tree.draft import Draft
from inducta.learn.tree.growth import lay_out
from inducta.learn.tree.impurity import TIE
from inducta.learn.tree.pruning import BY_HAND, KEEP, PRUNE, RAISE, prune_by_cost
from inducta.learn.tree.recorder import DECISION, Recorder
from inducta.model.splits import NO_BRANCH, Splits, branch_taken, is_blank

# C4.5 takes the simpler tree even where it is expected to make this many errors more.
_SLACK = 0.1
_ROWS_PER_CALL = 2_000_000
_END = -1
_MEASURE = "estimated errors"


class _Bound(NamedTuple):
    confidence: float
    z: float


class _Rows(NamedTuple):
    cells: Array
    weights: Array
    keys: Array  # of the tested columns
    slots: Array  # each column's row of `keys`


class _Work(NamedTuple):
    estimates: Array  # for each finished node, the errors expected of its subtree
    stack: Array  # of nodes to enter, and as ~node, of nodes to decide on
    stale: Array  # which nodes have other rows than they were grown on
    first_guest: Array  # by leaf, and `next_guest` by cell: lists of cells that raising would add
    next_guest: Array
    hosts: Array
    counts: Array
    spare: Array
    decisions: Array
    progress: Array  # the height of the stack, and the number of decisions


def prune_by_error(draft: Draft, confidence: float, recorder: Recorder | None) -> Draft:
    """Replace each subtree by a leaf, if that is expected to do as well."""
    estimates = np.empty(len(draft.nodes))
    _estimate_leaves.sized(5 * len(estimates))(draft.nodes, _bound(confidence), estimates)
    return prune_by_cost(draft, estimates, _MEASURE, recorder, slack=_SLACK)


def prune_and_raise(
    draft: Draft, data: Dataset, weights: Array | None, confidence: float, recorder: Recorder | None
) -> Draft:
    """Replace each subtree by a leaf, or by its largest branch, if that should do as well."""
    before = draft.copy()
    n_nodes, n_rows = len(draft.nodes), len(draft.rows)
    used = draft.splits.used_columns
    rows = _Rows(
        draft.rows,
        np.empty(0) if weights is None else np.array(weights, np.float64),
        np.empty((len(used), n_rows), np.int64),
        np.zeros(len(data.columns), np.int64),
    )
    for slot, column in enumerate(used):
        data.columns[column].keys(out=rows.keys[slot])
        rows.slots[column] = slot
    work = _Work(
        estimates=np.zeros(n_nodes),
        stack=np.zeros(n_nodes + 1, np.int64),
        stale=np.zeros(n_nodes, bool),
        first_guest=np.full(n_nodes, _END),
        next_guest=np.empty(n_rows, np.int64),
        hosts=np.empty(n_nodes, np.int64),
        counts=np.zeros(data.n_classes),
        spare=np.empty(n_rows, np.int64),
        decisions=np.zeros(MAX_STEPS if recorder else 0, DECISION),
        progress=np.array([1, 0], np.int64),
    )
    while work.progress[0]:
        prune = _advance.sized(30 * n_nodes + 60 * n_rows)
        prune(draft.splits, rows, work, _bound(confidence), _ROWS_PER_CALL)
    if recorder:
        total = int(work.progress[1])
        recorder.pruned(before, _MEASURE, work.decisions[:total], total)
    return draft.compacted()


def _bound(confidence: float) -> _Bound:
    return _Bound(float(confidence), NormalDist().inv_cdf(1 - confidence))


@kernel
def _estimate_leaves(nodes: Array, bound: _Bound, estimates: Array) -> None:
    for index in range(len(nodes)):
        estimates[index] = estimated_errors(nodes[index]["weight"], nodes[index]["errors"], bound)


@helper
def estimated_errors(weight: float, errors: float, bound: _Bound) -> float:
    """The upper confidence limit on a leaf's errors."""
    if weight <= 0:
        return 0.0
    whole = max(errors, 1.0)
    if whole + 0.5 >= weight:
        limit = max(weight, whole)
    else:
        rate, z2 = (whole + 0.5) / weight, bound.z * bound.z
        spread = math.sqrt(rate * (1 - rate) / weight + z2 / (4 * weight * weight))
        limit = weight * (rate + z2 / (2 * weight) + bound.z * spread) / (1 + z2 / weight)
    if errors >= 1:
        return limit
    # The normal approximation fails below one error. None has an exact limit; interpolate from it.
    flawless = weight * (1 - math.pow(bound.confidence, 1 / weight))
    return flawless + errors * (limit - flawless)


@kernel
def _advance(splits: Splits, rows: _Rows, work: _Work, bound: _Bound, max_rows: int) -> None:
    """Decide on nodes, children first, until about `max_rows` rows have been handled."""
    nodes, stack, height = splits.nodes, work.stack, work.progress[0]
    while height and max_rows > 0:
        height -= 1
        index = stack[height] if stack[height] >= 0 else ~stack[height]
        node = nodes[index]
        max_rows -= node["end"] - node["start"]
        if stack[height] < 0:
            if _decide(splits, rows, work, bound, index) == RAISE:
                stack[height] = index
                height += 1
            continue

        if work.stale[index]:
            node["weight"], node["errors"] = _weigh(node, np.int64(_END), rows, work)
            if node["n_children"]:
                _redistribute(splits, rows, work, node)
        if node["n_children"]:
            stack[height] = ~index
            for branch in range(node["n_children"]):
                stack[height + node["n_children"] - branch] = node["first_child"] + branch
            height += node["n_children"] + 1
        else:
            work.estimates[index] = estimated_errors(node["weight"], node["errors"], bound)
    work.progress[0] = height


@helper
def _decide(splits: Splits, rows: _Rows, work: _Work, bound: _Bound, index: int) -> int:
    """Keep, prune or raise at a node whose children are settled."""
    nodes = splits.nodes
    node = nodes[index]
    as_leaf, as_subtree = estimated_errors(node["weight"], node["errors"], bound), 0.0
    largest: Any = np.int64(node["first_child"])
    tie = TIE * node["weight"]
    for child in range(node["first_child"], node["first_child"] + node["n_children"]):
        as_subtree += work.estimates[child]
        if nodes[child]["weight"] >= nodes[largest]["weight"] - tie:  # the last, as in C4.5
            largest = child
    as_branch = math.nan
    if nodes[largest]["n_children"]:
        as_branch = _estimate_raised(splits, rows, work, bound, node, largest)

    verdict, work.estimates[index] = KEEP, as_subtree
    if node["by_hand"]:
        verdict = BY_HAND
    elif as_leaf <= as_subtree + _SLACK and not as_leaf > as_branch + _SLACK:
        verdict, work.estimates[index], node["n_children"] = PRUNE, as_leaf, 0
    elif as_branch <= as_subtree + _SLACK:
        verdict, work.stale[index] = RAISE, True
        _take_over(node, nodes[largest])

    if work.progress[1] < len(work.decisions):
        decision = work.decisions[work.progress[1]]
        decision["node"], decision["verdict"] = index, verdict
        decision["as_leaf"], decision["as_subtree"] = as_leaf, as_subtree
        decision["as_branch"] = as_branch
    work.progress[1] += 1
    return verdict


@helper
def _take_over(node: Any, child: Any) -> None:
    node["column"], node["categorical"] = child["column"], child["categorical"]
    node["first_child"], node["n_children"] = child["first_child"], child["n_children"]
    node["first_key"], node["n_keys"] = child["first_key"], child["n_keys"]
    node["blank"], node["largest"] = child["blank"], child["largest"]


@helper
def _estimate_raised(
    splits: Splits, rows: _Rows, work: _Work, bound: _Bound, node: Any, largest: Any
) -> float:
    """The errors expected if all of a node's rows went down its largest branch.

    That branch's own rows are in their leaves already, so only the others need to be sent down.
    """
    nodes, keys, branches = splits
    n_hosts, own = 0, nodes[largest]
    for other in range(node["end"] - node["start"] - (own["end"] - own["start"])):
        at = node["start"] + other
        at += (at >= own["start"]) * (own["end"] - own["start"])
        row, leaf = rows.cells[at] & PLACE_MASK, largest
        while nodes[leaf]["n_children"]:
            key = rows.keys[rows.slots[nodes[leaf]["column"]], row]
            leaf = nodes[leaf]["first_child"] + branch_taken(nodes[leaf], keys, branches, key)
        if work.first_guest[leaf] == _END:
            work.hosts[n_hosts] = leaf
            n_hosts += 1
        work.next_guest[at], work.first_guest[leaf] = work.first_guest[leaf], at

    estimate: float = work.estimates[largest]
    for leaf in work.hosts[:n_hosts]:
        weight, errors = _weigh(nodes[leaf], work.first_guest[leaf], rows, work)
        estimate += estimated_errors(weight, errors, bound) - work.estimates[leaf]
        work.first_guest[leaf] = _END
    return estimate


@helper
def _weigh(node: Any, guest: Any, rows: _Rows, work: _Work) -> tuple[float, float]:
    """The weight and errors of a node's rows, together with a list of others."""
    counts = work.counts
    for cell in rows.cells[node["start"] : node["end"]]:
        counts[class_of(cell)] += weight_of(cell, rows.weights)
    while guest != _END:
        counts[class_of(rows.cells[guest])] += weight_of(rows.cells[guest], rows.weights)
        guest = work.next_guest[guest]
    weight = majority = 0.0
    for k in range(len(counts)):
        weight, majority, counts[k] = weight + counts[k], max(majority, counts[k]), 0.0
    return weight, weight - majority


@helper
def _redistribute(splits: Splits, rows: _Rows, work: _Work, node: Any) -> None:
    """Divide a node's rows among its children afresh."""
    nodes, keys, branches = splits
    first, cells = node["first_child"], rows.cells[node["start"] : node["end"]]
    children, taken = nodes[first : first + node["n_children"]], work.next_guest
    for branch in range(len(children)):
        children[branch]["end"], children[branch]["weight"] = 0, 0.0
        work.stale[first + branch] = True
    for i in range(len(cells)):
        key = rows.keys[rows.slots[node["column"]], cells[i] & PLACE_MASK]
        taken[i], work.spare[i] = branch_taken(node, keys, branches, key), cells[i]
        children[taken[i]]["end"] += 1
        children[taken[i]]["weight"] += weight_of(cells[i], rows.weights)
        if is_blank(node, key) and node["blank"] == NO_BRANCH:
            node["blank"] = taken[i]
    lay_out(node, children)
    for branch in range(len(children)):
        children[branch]["end"] = children[branch]["start"]
    for i in range(len(cells)):
        child = children[taken[i]]
        rows.cells[child["end"]] = work.spare[i]
        child["end"] += 1
