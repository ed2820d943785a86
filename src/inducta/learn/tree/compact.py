"""`auto`: a small, accurate tree. Grow greedily, set the prices, and grow again looking ahead."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from inducta.core.arrays import Array
from inducta.data.dataset import Dataset
from inducta.data.folds import LARGE
from inducta.learn.tree import cost_complexity
from inducta.learn.tree.draft import Draft
from inducta.learn.tree.lookahead import Effort, Lookahead
from inducta.learn.tree.pricing import CHANCE, FIXED, TINY, Prices, Pruner, at_prices, caution
from inducta.learn.tree.pruning import least_costs
from inducta.learn.tree.recorder import Recorder
from inducta.learn.tree.rollouts import Known
from inducta.learn.tree.settings import Settings
from inducta.learn.tree.sizing import Sizes, price_for

Grow = Callable[[Dataset, Recorder | None, Lookahead | None], Draft]

# In visits to a cell. Where the user sets the size, the search is what they asked for.
_BUDGET, _BUDGET_FOR_A_SIZE = 150e6, 600e6
# With more classes than this, a visit takes longer in proportion.
_CLASSES_IN_A_VISIT = 30
# How much cross-validated error a regression tree may give up for being smaller.
_STANDARD_ERRORS = 0.25
# From so many rows, a brief search must first save this share of the greedy tree's cost.
_LONG, _PROMISING = 5_000, 0.04
_BRIEF = Effort(windows=2, trials=2, margin=0.5)
_BY_DEFAULT = Effort(
    windows=4, trials=32, margin=0.5, refined=2, rounds=1, deepened=6, below=Effort(1, 10)
)
# Squared errors leave more room for luck, and searching harder measures worse.
_FOR_QUANTITIES = Effort(windows=2, trials=24, margin=0.5)
_FOR_LEAVES = Effort(windows=6, trials=64, margin=0.1, refined=2, rounds=1)
_FOR_DEPTH = Effort(
    windows=12, trials=400, refined=6, rounds=2, deepened=64,
    below=Effort(windows=5, trials=80, refined=3, rounds=2),
)  # fmt: skip


@dataclass(frozen=True)
class Compact:
    """One table, and the ways to grow and to prune its trees."""

    data: Dataset
    class_weights: Array
    settings: Settings
    grow: Grow

    def build(self, recorder: Recorder | None) -> tuple[Draft, Draft]:
        """The tree, and the larger one that it is part of."""
        settings, greedy = self.settings, self.grow(self.data, None, None)
        if settings.max_leaves:
            return self._of_size(greedy, settings.max_leaves, recorder)
        pruner, grown = None, greedy
        if settings.prune == "none":
            prices, effort, budget = Prices(0.0), _FOR_DEPTH, _BUDGET_FOR_A_SIZE
        elif self.data.regression:
            prices, effort, budget = self._validated(greedy, recorder), _FOR_QUANTITIES, _BUDGET
        else:
            weights = self.data.counts_with(self.class_weights)
            pruner = Pruner(self.data.n_classes, weights, self._n_values())
            prices, effort, budget = pruner.settle(greedy), _BY_DEFAULT, _BUDGET
        prune = pruner.prune if pruner else at_prices

        def cost(draft: Draft) -> float:
            nodes = prune(draft.copy(), prices).nodes
            return float(least_costs(nodes, prices(nodes))[0])

        if lookahead := self._lookahead(greedy, prices, effort, budget):
            # On a long table, the full search follows only if a brief one shows that it would pay.
            full, brief = lookahead, len(self.data) >= _LONG and settings.prune != "none"
            lookahead = full.with_effort(_BRIEF) if brief else full
            grown = self.grow(self.data, None, lookahead)
            if brief and cost(grown) < (1 - _PROMISING) * cost(greedy):
                grown, lookahead = self.grow(self.data, None, full), full
        if recorder:
            self.grow(self.data, recorder, lookahead)
        return prune(grown.copy(), prices, recorder), grown

    def _of_size(self, greedy: Draft, most: int, recorder: Recorder | None) -> tuple[Draft, Draft]:
        """Search at prices around the one that gives the size, and keep the best tree of any."""
        guarded = self.settings.prune != "none" and not self.data.regression
        care = guarded * caution(greedy.nodes[0]["weight"])
        least, price = Prices(FIXED * care, CHANCE * care), price_for(greedy, most)
        best: tuple[Sizes, Draft, Lookahead | None] = Sizes(greedy, least, most), greedy, None
        for factor in (1, 0.6, 1.6)[: 3 if most > 2 else 1]:
            prices = Prices(max(factor * price, least.fixed))
            if lookahead := self._lookahead(greedy, prices, _FOR_LEAVES, _BUDGET):
                grown = self.grow(self.data, None, lookahead)
                tried = Sizes(grown, least, most), grown, lookahead
                best = min(best, tried, key=lambda own: own[0].cost(most))
        sizes, grown, chosen = best
        if recorder:
            self.grow(self.data, recorder, chosen)
            recorder.trimmed([sizes.cost(size) for size in range(1, min(most, grown.n_leaves) + 1)])
        return sizes.tree(most), grown

    def _validated(self, greedy: Draft, recorder: Recorder | None) -> Prices:
        choice = cost_complexity.choose_alpha(
            greedy,
            self.data,
            self.class_weights,
            lambda rows: self.grow(rows, None, None),
            self.settings.seed,
            _STANDARD_ERRORS,
        )
        if recorder:
            recorder.add(choice)
        return Prices(choice.alpha * greedy.nodes[0]["weight"])

    def _lookahead(
        self, greedy: Draft, prices: Prices, effort: Effort, budget: float
    ) -> Lookahead | None:
        """As much of an effort as the budget allows, which goes by the work of the greedy tree."""
        nodes, n_columns = greedy.nodes, len(self.data.columns)
        if nodes[0]["weight"] < TINY or len(self.data) >= LARGE or not nodes[0]["errors"]:
            return None
        if not self.settings.looks_ahead:
            return None
        split = nodes[(nodes["n_children"] > 0) & (nodes["errors"] > prices.fixed)]
        # One trial at every node: each node's rows are visited once for each node above it.
        work = ((split["end"] - split["start"] + 30.0) * (split["depth"] + 1)).sum() * n_columns
        trials = budget / max(work * max(self.data.n_classes / _CLASSES_IN_A_VISIT, 1), 1)
        if trials < 2:
            return None
        if trials < 8 * effort.refined:
            effort = replace(effort, rounds=0)
        if effort.below:
            deep = min(effort.deepened, int(trials / 2 / min(effort.below.trials, 4 * n_columns)))
            effort = replace(effort, deepened=deep, below=effort.below if deep else None)
        return Lookahead(
            prices, replace(effort, trials=min(effort.trials, int(trials))), Known(len(self.data))
        )

    def _n_values(self) -> Array:
        """How many values each column has, as far as the first rows show."""
        counts = [len(np.unique(column.values_at(slice(2000)))) for column in self.data.columns]
        return np.array(counts)
