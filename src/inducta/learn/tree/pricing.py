"""What `auto` asks of a split before it keeps it.

A split must save errors: a few for chance, more where there are more to pick from, and a share of
the table that falls as the tree grows, since a tenth leaf burdens a reader less than a third.
The splits that remain must also tell more about the classes than it takes to describe them.
"""

from dataclasses import dataclass, replace

import numpy as np

from inducta.core.arrays import Array
from inducta.learn.tree.draft import Draft
from inducta.learn.tree.pruning import prune_by_cost
from inducta.learn.tree.recorder import Recorder
from inducta.model.decider import uncertainty
from inducta.model.splits import sum_upwards

# Errors for each split, and for each standard deviation of the errors at its node.
FIXED, CHANCE = 0.25, 0.25
# A tree e times as large must put this share of the rows right; or if that is less, this share of
# the baseline's errors, so that a rare class is worth finding.
_OF_ROWS, _OF_ERRORS = 0.03, 0.25
# Past so many rows the first share falls, since a small share is then many rows, and no accident.
_MODEST, _TAPER = 1500, 0.4
# Below so many rows, nothing would pass, and a table is more likely an example than a sample.
_EXAMPLE = 60
# Below so many, a search would only fit chance, and need the compiler.
TINY = 30
# Past this, more thresholds are hardly more chances, since neighbours are so alike.
_MOST_CUTS = 32
# Bits for each class past two, since each gives chance more to work with.
_PER_CLASS = 0.7
# A tree that tells less than this many times its own length is mostly chance, and is held to that.
_CONVINCING = 1.4


@dataclass(frozen=True)
class Prices:
    """Errors for each split, and for each standard deviation of the errors at its node."""

    fixed: float
    chance: float = 0.0

    def __call__(self, nodes: Array) -> Array:
        """What it costs to split each node."""
        errors, weights = nodes["errors"], np.maximum(nodes["weight"], 1e-300)
        deviations = np.sqrt(errors * (1 - errors / weights).clip(0)) if self.chance else 0 * errors
        prices: Array = self.fixed + self.chance * deviations
        return prices


def caution(weight: float) -> float:
    """How much of the guard against chance applies to a table of this many rows."""
    return min(weight / _EXAMPLE, 1) ** 2


def size_allowance(weight: float, errors: float) -> float:
    """The errors that a model must save to be e times as large, given the baseline's."""
    share = _OF_ROWS * min(_MODEST / weight, 1) ** _TAPER
    return float(min(share * weight, _OF_ERRORS * errors))


@dataclass(frozen=True)
class Pruner:
    """Prunes trees of one table."""

    n_classes: int
    weights: Array | None
    # For each column, how many values it has.
    n_values: Array

    def settle(self, draft: Draft) -> Prices:
        """The prices for the size of the tree that those very prices leave."""
        weight, errors = draft.nodes[0]["weight"], draft.nodes[0]["errors"]
        prices, leaves = Prices(FIXED, CHANCE * caution(weight)), -1
        while True:
            draft = self.prune(draft.copy(), prices)
            if draft.n_leaves == leaves:
                return prices
            leaves = draft.n_leaves
            prices = replace(prices, fixed=FIXED + size_allowance(weight, errors) / (leaves + 1))

    def prune(self, draft: Draft, prices: Prices, recorder: Recorder | None = None) -> Draft:
        """Remove the splits that do not pay, in errors and then in bits."""
        draft = at_prices(draft, prices, recorder)
        nodes, leaves = draft.nodes, draft.nodes["n_children"] == 0
        counts = np.zeros((len(nodes), self.n_classes))
        counts[leaves] = draft.class_counts(nodes[leaves], self.n_classes, self.weights)
        sum_upwards(nodes, counts)
        cuts = np.minimum(self.n_values[nodes["column"]] - 1, nodes["weight"]).clip(1, _MOST_CUTS)
        bits = np.where(nodes["categorical"], (nodes["n_keys"] - 1).clip(0), np.log2(cuts))
        bits += (
            np.log2(len(self.n_values)) + 1 + _PER_CLASS * (np.count_nonzero(counts, axis=1) - 2)
        )
        bits *= caution(nodes[0]["weight"])
        left = uncertainty(counts, False)
        if left[0] - left[leaves].sum() < _CONVINCING * bits[~leaves].sum():
            bits *= _CONVINCING
        measure = "bits to describe the splits and the classes"
        return prune_by_cost(draft, left, measure, recorder, True, prices=bits)


def at_prices(draft: Draft, prices: Prices, recorder: Recorder | None = None) -> Draft:
    """The subtree of least errors plus prices."""
    errors, measure = draft.nodes["errors"].copy(), "errors plus the price of the splits"
    return prune_by_cost(draft, errors, measure, recorder, prices=prices(draft.nodes))
