"""Keeping the steps, by reading the growing and pruning kernels' own state."""

from dataclasses import replace

import numpy as np

from inducta.core.arrays import Array
from inducta.core.limits import MAX_STEPS
from inducta.data.dataset import Dataset
from inducta.data.schema import Value
from inducta.learn.tree.draft import Draft
from inducta.learn.tree.impurity import impurity
from inducta.learn.tree.settings import Settings
from inducta.learn.tree.sprout import Sprout
from inducta.model.steps import (
    Branch,
    Candidate,
    ChiSquared,
    NodeStep,
    Outcome,
    Path,
    PruneStep,
    SizeStep,
    Step,
    Verdict,
    Working,
)

_MOST_ROW_NAMES = 30

VERDICTS = tuple(Verdict)
DECISION = np.dtype(
    [
        ("node", "i8"),
        ("verdict", "i8"),
        ("as_leaf", "f8"),
        ("as_subtree", "f8"),
        ("as_branch", "f8"),
    ]
)


class Recorder:
    """Collects up to MAX_STEPS nodes and as many pruning decisions, and counts the rest."""

    def __init__(self, data: Dataset, settings: Settings) -> None:
        self._data, self._settings = data, settings
        self._steps: list[Step] = []
        self._nodes: dict[int, NodeStep] = {}
        self._paths: dict[int, Path] = {0: ()}
        self._places: dict[int, tuple[int, ...]] = {0: ()}
        self._parents: dict[int, int] = {}
        self._left_out = 0

    @property
    def full(self) -> bool:
        """Whether no more nodes will be kept."""
        return len(self._nodes) >= MAX_STEPS

    def add(self, step: Step) -> None:
        """Keep a step that needs no reading of state."""
        self._steps.append(step)

    def weigh(self, sprout: Sprout, index: int) -> None:
        """Keep a scored node's rows, and the table behind each column's gain."""
        counts = self._counts(sprout, index)[0]
        offered = np.flatnonzero(sprout.candidates["n_branches"]).tolist()
        self._nodes[index] = NodeStep(
            path=self._paths[index],
            rows=sprout.size(index),
            row_names=self._names(sprout.rows(index)[:_MOST_ROW_NAMES]),
            counts=tuple(counts.tolist()),
            impurity=self._impurity(counts),
            majority=self._answer(counts)
            if counts.any()
            else self._nodes[self._parents[index]].majority,
            candidates=tuple(self._candidate(sprout, index, column) for column in offered),
            outcome=Outcome.NO_SPLIT,
        )

    def decide(self, sprout: Sprout, index: int, outcome: Outcome, test: ChiSquared | None) -> None:
        """Keep what became of a weighed node."""
        tried = test or sprout.children(index)
        chosen = self._data.attributes[sprout.node(index)["column"]] if tried else None
        self._nodes[index] = replace(
            self._nodes[index], outcome=outcome, chosen=chosen, chi_squared=test
        )

    def overrule(self, index: int, outcome: Outcome) -> None:
        """Note that a node's split was not made after all."""
        if index in self._nodes:
            self._nodes[index] = replace(self._nodes[index], outcome=outcome)

    def descend(self, sprout: Sprout, index: int) -> None:
        """Note the paths to a divided node's children."""
        if self.full:
            return
        conditions = sprout.split(index).conditions()
        for branch, child in enumerate(sprout.children(index)):
            self._paths[child] = (*self._paths[index], conditions[branch])
            self._places[child] = (*self._places[index], branch)
            self._parents[child] = index

    def grown(self, draft: Draft) -> None:
        """Put the nodes in reading order, unless the order of growth is the point."""
        indexes = list(self._nodes)
        if not self._settings.max_leaves:
            indexes.sort(key=self._places.__getitem__)
        self._steps += [self._nodes[index] for index in indexes]
        self._left_out += len(draft.nodes) - len(indexes)

    def pruned(self, before: Draft, measure: str, decisions: Array, total: int) -> None:
        """Keep the first of `total` decisions, naming each node by its path before pruning."""
        parents, attributes = before.parents(), self._data.attributes
        for node, verdict, as_leaf, as_subtree, as_branch in decisions[:MAX_STEPS].tolist():
            path, below = [], node
            while below:
                above = int(parents[below])
                branch = below - before.nodes[above]["first_child"]
                path.append(before.splits.split(above, attributes).conditions()[branch])
                below = above
            tested = attributes[before.nodes[node]["column"]]
            raised = None if np.isnan(as_branch) else as_branch
            self.add(
                PruneStep(
                    tuple(path[::-1]),
                    tested,
                    measure,
                    as_leaf,
                    as_subtree,
                    raised,
                    VERDICTS[verdict],
                )
            )
        self._left_out += total - len(decisions[:MAX_STEPS])

    def trimmed(self, costs: list[float]) -> None:
        """Keep the costs from which a size was chosen."""
        self.add(SizeStep(tuple(costs[:MAX_STEPS])))

    def working(self) -> Working:
        """All the steps."""
        target, criterion = self._data.target.attribute, self._settings.criterion
        return Working(target, criterion, tuple(self._steps), self._left_out)

    def _counts(self, sprout: Sprout, index: int) -> Array:
        """Each branch's weight in each class; or its weight, mean and variance."""
        if not self._data.regression:
            return sprout.class_counts(index)
        rows, n_branches = sprout.rows(index), len(sprout.children(index))
        own = Dataset((), self._data.target, sprout.weights).take(rows)
        return own.summed(sprout.table.branch_of[rows] * (n_branches > 0), n_branches or 1)

    def _impurity(self, counts: Array) -> float:
        return (
            float(counts[2])
            if self._data.regression
            else impurity(counts, self._settings.criterion)
        )

    def _answer(self, counts: Array) -> Value:
        classes = self._data.target.attribute.categories
        return float(counts[1]) if self._data.regression else classes[int(counts.argmax())]

    def _names(self, rows: Array) -> tuple[Value, ...]:
        names = self._data.row_names
        if not names:
            return ()
        return tuple(map(names.attribute.value, names.keys(rows[names.known()[rows]]).tolist()))

    def _candidate(self, sprout: Sprout, index: int, column: int) -> Candidate:
        """Make a column's split for long enough to read it."""
        sprout.branch(index, sprout.rules._replace(min_gain=0.0, gain_ratio=False), column)
        gain, counts, conditions = (
            sprout.gain(index),
            self._counts(sprout, index),
            sprout.split(index).conditions(),
        )
        sprout.unbranch(index)
        branches = tuple(
            Branch(condition, tuple(line.tolist()), self._impurity(line))
            for condition, line in zip(conditions, counts, strict=True)
        )
        scored, weight = sprout.candidates[column], float(sprout.node(index)["weight"])
        weights = (counts[:, 0] if self._data.regression else counts.sum(axis=1)).tolist()
        return Candidate(
            attribute=self._data.attributes[column],
            branches=branches,
            remainder=sum(
                own * branch.impurity for own, branch in zip(weights, branches, strict=True)
            )
            / weight,
            penalty=sprout.gain(index, "penalty") / weight,
            gain=max(gain, 0.0) / weight,
            split_information=float(scored["split_cost"]) / weight,
            gain_ratio=max(float(scored["gain"]), 0.0) / float(scored["split_cost"]),
        )
