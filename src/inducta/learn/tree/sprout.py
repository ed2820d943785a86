"""A tree in the course of growing: the state of the kernel, and the calls that move it on."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np

from inducta.core.arrays import Array, ranges
from inducta.core.limits import MAX_BRANCHES, MAX_NODES, check_limit
from inducta.core.threads import WORTH_SHARING, Workers
from inducta.data.binning import Binned
from inducta.data.dataset import Column, Dataset
from inducta.data.schema import BLANK_CODE, BLANK_KEY, Attribute, Kind
from inducta.data.thresholds import largest_below_midpoint, roundest_between
from inducta.learn.tree import state
from inducta.learn.tree.cells import PLACE_MASK
from inducta.learn.tree.draft import Draft, breadth_first
from inducta.learn.tree.growth import (
    BRANCH,
    CELLS_PER_CALL,
    DESCEND,
    DIVIDE,
    PLAIN_COST_OF_CELL,
    SCORE,
    WHOLE_STEP,
    advance,
)
from inducta.learn.tree.impurity import measure_for
from inducta.learn.tree.ranking import rank_columns
from inducta.learn.tree.settings import Settings
from inducta.learn.tree.state import NO_NODE, Rules, Sapling, Scratch
from inducta.model.splits import Split, Splits

_TOO_LARGE = "Set max_depth or min_leaf, or use an algorithm with two-way splits."


class Sprout:
    """The top of a tree, grown a node at a time, from which whole subtrees can be sent off.

    `intervals` has the thresholds of each discretised column, which is grown on as categories.
    """

    def __init__(
        self,
        data: Dataset,
        weights: Array | None,
        settings: Settings,
        intervals: Mapping[int, Array],
        workers: Workers,
    ) -> None:
        self.data, self.weights, self.workers = data, weights, workers
        self.intervals, self.n_classes = intervals, max(data.n_classes, 2)
        self.rules = _rules(settings)
        self.measure = measure_for(settings.criterion, weights, len(data))
        self.table, self._distinct = rank_columns(
            _discretised(data, intervals), weights, settings.quinlan, workers
        )
        self._room = state.most_branches(self.table)
        if settings.multiway:
            check_limit("categories for a branch each", self._room - 1, MAX_BRANCHES, _TOO_LARGE)

        root = np.zeros(1, state.GROWING_NODE)
        root["end"] = len(data)
        self.sapling = state.new_sapling(root, 64 + self._room)
        self.candidates = np.zeros(len(data.columns), state.CANDIDATE)
        # A wide column is scanned and divided, where a narrow one is only tallied.
        work = np.cumsum(1 + 3 * self.table.layout["wide"])
        self._cost_of_row, self._shares = int(work[-1]), _share_columns(work, workers.count)
        self._scratch = [self._new_scratch(len(data), self.candidates) for _ in self._shares]
        self._subtrees: dict[int, Sapling] = {}

    def node(self, index: int) -> np.void:
        """A node's record, which is good until the next node is branched."""
        node: np.void = self.sapling.nodes[index]
        return node

    def children(self, index: int) -> range:
        """A node's children."""
        first = int(self.node(index)["first_child"])
        return range(first, first + int(self.node(index)["n_children"]))

    def size(self, index: int) -> int:
        """The number of rows at a node."""
        return int(self.node(index)["end"] - self.node(index)["start"])

    def rows(self, index: int) -> Array:
        """The rows at a node."""
        node = self.node(index)
        rows: Array = self.table.lists[0, node["start"] : node["end"]] & PLACE_MASK
        return rows

    def score(self, index: int, rules: Rules) -> None:
        """Weigh a node, and find each column's best split there."""
        self.candidates["n_branches"] = 0
        self._share(index, SCORE, rules)

    def branch(self, index: int, rules: Rules, column: int | None = None) -> bool:
        """Give a scored node children, by the best column or by this one. Says whether it did."""
        check_limit("nodes", int(self.sapling.used[0]), MAX_NODES, _TOO_LARGE)
        self.sapling = state.with_room(self.sapling, self._room)
        if column is None:
            self._step(index, BRANCH, rules, 0, range(len(self.candidates)))
        else:
            self._step(index, SCORE | BRANCH, rules, 0, range(column, column + 1))
        return bool(self.children(index))

    def branch_as(self, index: int, trial: np.void) -> bool:
        """Give a node the children of a trial. Says whether it did."""
        trials = np.zeros(index + 1, state.TRIAL)
        trials[index] = trial
        self.sapling = self.sapling._replace(trials=trials)
        branched = self.branch(index, self.rules.for_trials(), int(trial["column"]))
        self.sapling = self.sapling._replace(trials=trials[:0])
        return branched

    def gain(self, index: int, field: str = "gain") -> float:
        """The fall in cost from the split that a node has just been given, or its penalty."""
        gain, scale = (
            self.candidates[self.node(index)["column"]][field],
            self._scratch[0].counts.scale[1],
        )
        return float(gain / (2 * scale**2) if self.data.regression else gain)

    def unbranch(self, index: int) -> None:
        """Make a node a leaf again, if its rows have not been divided."""
        self.node(index)["n_children"] = 0

    def divide(self, index: int) -> None:
        """Give a node's rows to its children."""
        self._share(index, DIVIDE, self.rules)

    def class_counts(self, index: int) -> Array:
        """The weight of each class in each branch of a node, or in one line if it is a leaf."""
        rows, n_classes = self.rows(index), self.data.n_classes
        n_branches = len(self.children(index))
        cells = self.data.labels[rows].astype(np.int64)
        if n_branches:
            cells += self.table.branch_of[rows].astype(np.int64) * n_classes
        weights = None if self.weights is None else self.weights[rows]
        counts = np.bincount(cells, weights, max(n_branches, 1) * n_classes)
        return counts.reshape(-1, n_classes).astype(np.float64)

    def split(self, index: int) -> Split:
        """The test at a node that has children."""
        nodes = self.sapling.nodes[index : index + 1].copy()
        own = slice(nodes["first_key"][0], nodes["first_key"][0] + max(nodes["n_keys"][0], 2))
        nodes["first_key"] = 0
        splits = Splits(nodes, self.sapling.keys[own].copy(), self.sapling.branches[own])
        self._place_thresholds(splits)
        return splits.split(0, self.data.attributes)

    def grow_subtrees(self, roots: list[int], report: Callable[[float], None]) -> None:
        """Grow these nodes to the end, each on one thread. `report` is told of finished rows."""
        largest_first = sorted(roots, key=self.size, reverse=True)
        grown = self.workers.map(lambda root: self._grow_subtree(root, report), largest_first)
        self._subtrees.update(zip(largest_first, grown, strict=True))

    def harvest(self) -> Draft:
        """The whole tree. This frees the sorted lists, so nothing can grow afterwards."""
        rows = self.table.lists[0].copy()
        del self.table, self._scratch
        nodes, keys, branches = _graft(self.sapling, self._subtrees)
        splits = Splits(breadth_first(nodes), keys, branches)
        self._place_thresholds(splits)
        return Draft(splits, rows)

    def _new_scratch(self, n_rows: int, candidates: Array | None = None) -> Scratch:
        return state.new_scratch(self.table, self.n_classes, n_rows, candidates)

    def _share(self, index: int, phase: int, rules: Rules) -> None:
        if self.size(index) * self._cost_of_row < 8 * WORTH_SHARING:
            self._step(index, phase, rules, 0, range(len(self.candidates)))
        else:
            shares = enumerate(self._shares)
            self.workers.map(lambda share: self._step(index, phase, rules, *share), shares)

    def _step(self, index: int, phases: int, rules: Rules, worker: int, columns: range) -> None:
        cells = self.size(index) * (len(columns) if phases & SCORE else 1)
        advance.sized(PLAIN_COST_OF_CELL * cells)(
            self.table, self.measure, rules, self.sapling, self._scratch[worker],
            index, phases, columns.start, columns.stop, 1,
        )  # fmt: skip

    def _grow_subtree(self, root: int, report: Callable[[float], None]) -> Sapling:
        n_rows, n_columns = self.size(root), len(self.candidates)
        sapling = state.new_sapling(
            self.sapling.nodes[root : root + 1], n_rows // 8 + 2 * self._room
        )
        scratch = self._new_scratch(n_rows)
        max_rows = min(2 * n_rows, CELLS_PER_CALL // n_columns) + 1
        index, finished, end = 0, int(self.node(root)["start"]), int(self.node(root)["end"])
        while index != NO_NODE and not self.workers.stopping:
            check_limit("nodes", int(sapling.used[0]), MAX_NODES, _TOO_LARGE)
            sapling = state.with_room(sapling, self._room)
            index = int(
                advance.sized(PLAIN_COST_OF_CELL * max_rows * n_columns)(
                    self.table, self.measure, self.rules, sapling, scratch,
                    index, WHOLE_STEP | DESCEND, 0, n_columns, max_rows,
                )
            )  # fmt: skip
            reached = end if index == NO_NODE else int(sapling.nodes[index]["start"])
            report(reached - finished)
            finished = reached
            max_rows = min(2 * max_rows, CELLS_PER_CALL // n_columns + 1)
        return sapling

    def _place_thresholds(self, splits: Splits) -> None:
        """Replace the kernel's ranks, rows and interval numbers with the thresholds' keys."""
        nodes, keys, _ = splits
        tests = np.flatnonzero((nodes["n_children"] > 0) & (nodes["n_keys"] > 0))
        tested, first = nodes["column"][tests], nodes["first_key"][tests]
        ordered = nodes["categorical"][tests] == 0

        for position, cuts in self.intervals.items():
            own = tests[tested == position]
            nodes["categorical"][own] = False
            nodes["n_keys"][own] -= 1
            inner = ranges(nodes["first_key"][own], nodes["n_keys"][own])
            keys[inner] = cuts[keys[inner]]

        tested, first = tested[ordered], first[ordered]
        if not len(tested):
            return
        neighbours = keys[first[:, None] + [0, 1]]
        for position in np.flatnonzero(np.bincount(tested)).tolist():
            own, distinct = tested == position, self._distinct[position]
            keys_at = self.data.columns[position].keys if distinct is None else distinct.take
            neighbours[own] = keys_at(neighbours[own].ravel()).reshape(-1, 2)
        place = largest_below_midpoint if self.rules.quinlan else roundest_between
        columns = self.data.columns
        plain = [own.distinct() if isinstance(own, Binned) else own for own in columns]
        keys[first] = place(plain, tested, *neighbours.T)
        for position, column in enumerate(columns):
            if isinstance(column, Binned) and not column.exact:
                own = tested == position
                keys[first[own]] = column.end_between(*neighbours[own].T)


def _rules(settings: Settings) -> Rules:
    gain_ratio = settings.criterion == "gain-ratio" and not settings.in_order
    return Rules(
        max_depth=MAX_NODES
        if settings.max_depth is None
        else min(int(settings.max_depth), MAX_NODES),
        # A row of little weight is still a row.
        min_leaf=float(settings.min_leaf) if settings.min_leaf > 1 else 0.0,
        min_gain=float(settings.min_gain),
        multiway=settings.multiway,
        empty_branches=settings.empty_branches,
        in_order=settings.in_order,
        gain_ratio=gain_ratio,
        penalise_cuts=settings.penalise_cuts and settings.criterion != "gini",
        quinlan=settings.quinlan,
        score_all=gain_ratio or settings.in_order,
        min_errors=-1.0,
        end_by_errors=settings.end_by_errors,
    )


def _discretised(data: Dataset, intervals: Mapping[int, Array]) -> Dataset:
    columns = list(data.columns)
    for position, cuts in intervals.items():
        keys = columns[position].keys()
        codes = np.where(keys == BLANK_KEY, BLANK_CODE, cuts.searchsorted(keys)).astype(np.int32)
        name = columns[position].attribute.name
        columns[position] = Column(Attribute(name, Kind.CATEGORY, (*range(len(cuts) + 1),)), codes)
    return Dataset(tuple(columns), data.target)


def _share_columns(work: Array, n_workers: int) -> list[range]:
    """Runs of columns with about equal work, given its running total."""
    edges = work.searchsorted(np.linspace(0, work[-1], n_workers + 1), "right").tolist()
    return [range(first, stop) for first, stop in pairwise(edges) if stop > first]


def _graft(top: Sapling, subtrees: dict[int, Sapling]) -> tuple[Array, Array, Array]:
    """One set of arrays for the top of a tree and its subtrees, which are consumed."""
    n_nodes, n_keys = top.used.tolist()
    total_nodes, total_keys = sum((part.used for part in subtrees.values()), top.used).tolist()
    check_limit("nodes", total_nodes, MAX_NODES, _TOO_LARGE)
    nodes = np.empty(total_nodes, state.GROWING_NODE)
    keys, branches = np.empty(total_keys, np.int64), np.empty(total_keys, np.int32)

    def copy_in(part: Sapling, node_at: int, key_at: int) -> None:
        own_nodes, own_keys = part.used.tolist()
        own = nodes[node_at : node_at + own_nodes]
        own.view(np.uint8)[:] = part.nodes[:own_nodes].view(np.uint8)
        own["first_child"] += node_at
        own["first_key"] += key_at
        keys[key_at : key_at + own_keys] = part.keys[:own_keys]
        branches[key_at : key_at + own_keys] = part.branches[:own_keys]

    copy_in(top, 0, 0)
    while subtrees:
        root, part = subtrees.popitem()
        copy_in(part, n_nodes, n_keys)
        nodes[root] = nodes[n_nodes]
        n_nodes, n_keys = n_nodes + int(part.used[0]), n_keys + int(part.used[1])
    return nodes, keys, branches
