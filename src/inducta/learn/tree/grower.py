"""The driver of growth: which node comes next, and the choices that the kernel does not make."""

import heapq
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from inducta.core.arrays import Array
from inducta.core.events import progress
from inducta.core.threads import Workers
from inducta.data.dataset import Dataset
from inducta.learn.tree.by_hand import Plan
from inducta.learn.tree.draft import Draft
from inducta.learn.tree.lookahead import Lookahead
from inducta.learn.tree.recorder import Recorder
from inducta.learn.tree.settings import Settings
from inducta.learn.tree.sprout import Sprout
from inducta.learn.tree.stopping import chi_squared
from inducta.model.steps import ChiSquared, Outcome

# A node of more cells than this is grown a step at a time even on one thread, to report progress.
_LARGE = 20_000_000
# About how many times over a search visits the cells.
_TRIALS = 10


@dataclass
class Grower:
    """Grows a tree best first, and hands each subtree that needs no supervision to the kernel."""

    data: Dataset
    weights: Array | None
    settings: Settings
    intervals: Mapping[int, Array] = field(default_factory=dict)
    plan: Plan | None = None
    recorder: Recorder | None = None
    # A further test of each split, given the weight of each class in each branch.
    accept: Callable[[Array], bool] | None = None
    lookahead: Lookahead | None = None

    def grow(self) -> Draft:
        """The unpruned tree."""
        cells = len(self.data) * len(self.data.columns) * (_TRIALS if self.lookahead else 1)
        with (
            Workers(self.settings.threads, cells) as workers,
            progress("Growing a tree", len(self.data)) as report,
        ):
            sprout = Sprout(self.data, self.weights, self.settings, self.intervals, workers)
            if self.lookahead:
                self.lookahead.start()
            sprout.grow_subtrees(self._grow_top(sprout, report), report)
            return sprout.harvest()

    def _grow_top(self, sprout: Sprout, report: Callable[[float], None]) -> list[int]:
        """Grow the nodes that need supervision, and give the roots of the subtrees left over."""
        waiting: list[tuple[float, int]] = []
        subtrees, fresh = [], [0]
        spare_leaves = (self.settings.max_leaves or np.inf) - 1
        while fresh or waiting:
            for index in fresh:
                if sprout.size(index) and not self._supervised(sprout, index):
                    subtrees.append(index)
                elif self._branch(sprout, index):
                    heapq.heappush(waiting, (-self._urgency(sprout, index), index))
                else:
                    report(sprout.size(index))
            fresh = []
            # A search is quickest a level at a time.
            while waiting and (self.lookahead or not fresh):
                _, index = heapq.heappop(waiting)
                children = sprout.children(index)
                if len(children) - 1 <= spare_leaves or sprout.node(index)["by_hand"]:
                    spare_leaves -= len(children) - 1
                    fresh += self._divide(sprout, index)
                else:
                    sprout.unbranch(index)
                    report(sprout.size(index))
                    if self.recorder:
                        self.recorder.overrule(index, Outcome.MAX_LEAVES)
        return subtrees

    def _supervised(self, sprout: Sprout, index: int) -> bool:
        if self.settings.max_leaves or self.settings.significance is not None or self.accept:
            return True
        if (self.recorder and not self.recorder.full) or (self.plan and self.plan.reaches(index)):
            return True
        if self.lookahead and self.lookahead.reaches(index):
            return True
        # Near the root there are too few subtrees to keep the threads busy, so they share columns.
        size, threads = sprout.size(index), sprout.workers.count
        if threads > 1 and size * 2 * threads > len(self.data):
            return True
        return size * len(self.data.columns) > _LARGE

    def _branch(self, sprout: Sprout, index: int) -> bool:
        """Score a node, and give it children unless something speaks against it."""
        recorder = self.recorder if self.recorder and not self.recorder.full else None
        sprout.score(index, sprout.rules._replace(score_all=True) if recorder else sprout.rules)
        if recorder:
            recorder.weigh(sprout, index)
        outcome, test = self._decide(sprout, index)
        if recorder:
            recorder.decide(sprout, index, outcome, test)
        return bool(sprout.children(index))

    def _decide(self, sprout: Sprout, index: int) -> tuple[Outcome, ChiSquared | None]:
        node = sprout.node(index)
        if not node["errors"]:
            return (Outcome.PURE if sprout.size(index) else Outcome.EMPTY), None
        if self.plan and self.plan.branch(sprout, index):
            return Outcome.BY_HAND, None
        if node["depth"] >= sprout.rules.max_depth:
            return Outcome.MAX_DEPTH, None
        ahead = bool(self.lookahead and self.lookahead.branch(sprout, index))
        if not (ahead or sprout.branch(index, sprout.rules)):
            offered = sprout.candidates["n_branches"].any() and self.settings.min_gain
            return (Outcome.MIN_GAIN if offered else Outcome.NO_SPLIT), None

        test, passed = None, True
        if self.settings.significance is not None:
            test = chi_squared(sprout.class_counts(index))
            passed = test.p_value <= self.settings.significance
        if not passed or (self.accept and not self.accept(sprout.class_counts(index))):
            sprout.unbranch(index)
            return Outcome.NOT_SIGNIFICANT, test
        greedy = Outcome.NEXT_IN_ORDER if self.settings.in_order else Outcome.BEST
        return (Outcome.LOOKED_AHEAD if ahead else greedy), test

    def _urgency(self, sprout: Sprout, index: int) -> float:
        """A branched node's gain for each leaf that it adds, rounded so that ties are ties."""
        node = sprout.node(index)
        if node["by_hand"]:
            return np.inf
        gain = sprout.gain(index) / sprout.node(0)["errors" if self.data.regression else "weight"]
        return round(float(gain / (node["n_children"] - 1)), 10)

    def _divide(self, sprout: Sprout, index: int) -> list[int]:
        sprout.divide(index)
        if self.plan:
            self.plan.descend(sprout, index)
        if self.lookahead:
            self.lookahead.descend(sprout, index)
        if self.recorder:
            self.recorder.descend(sprout, index)
        return list(sprout.children(index))
