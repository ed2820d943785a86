"""Bottom-up pruning: a subtree becomes a leaf wherever the leaf costs no more."""

import math

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import kernel
from inducta.data.dataset import Dataset
from inducta.learn.tree.draft import Draft
from inducta.learn.tree.impurity import TIE
from inducta.learn.tree.recorder import DECISION, VERDICTS, Recorder
from inducta.model.decider import moments
from inducta.model.routing import Router
from inducta.model.splits import sum_upwards
from inducta.model.steps import Verdict

KEEP, PRUNE, RAISE, BY_HAND = (
    VERDICTS.index(verdict)
    for verdict in (Verdict.KEEP, Verdict.PRUNE, Verdict.RAISE, Verdict.BY_HAND)
)


def collapse(draft: Draft, recorder: Recorder | None) -> Draft:
    """Remove the splits that put no more training rows right."""
    costs = draft.nodes["errors"].copy()
    return prune_by_cost(draft, costs, "training errors", recorder, only_changes=True)


def reduced_error(
    draft: Draft, data: Dataset, held: Dataset, class_weights: Array, recorder: Recorder | None
) -> Draft:
    """Remove the splits that put no more validation rows right (Quinlan, 1987)."""
    errors = held_out_errors(draft, data, held, class_weights)
    return prune_by_cost(draft, errors, "validation errors", recorder)


def prune_by_cost(
    draft: Draft,
    as_leaf: Array,
    measure: str,
    recorder: Recorder | None,
    only_changes: bool = False,
    slack: float = 0.0,
    prices: Array | float = 0.0,
) -> Draft:
    """The smallest subtree of least total cost, given each node's cost as a leaf and as a split."""
    nodes = draft.nodes
    as_subtree, verdicts = _weighed(nodes, as_leaf, prices, slack)
    if recorder:
        decided = np.flatnonzero(verdicts == PRUNE if only_changes else nodes["n_children"])[::-1]
        decisions = np.zeros(len(decided), DECISION)
        decisions["node"], decisions["verdict"] = decided, verdicts[decided]
        decisions["as_leaf"], decisions["as_subtree"] = as_leaf[decided], as_subtree[decided]
        decisions["as_branch"] = math.nan
        recorder.pruned(draft, measure, decisions, len(decisions))
    nodes["n_children"][verdicts == PRUNE] = 0
    return draft.compacted()


def least_costs(nodes: Array, prices: Array) -> Array:
    """Each node's errors plus the prices of its splits, once it is pruned to make that least."""
    as_leaf = nodes["errors"].copy()
    as_subtree, verdicts = _weighed(nodes, as_leaf, prices, 0.0)
    return np.where(verdicts == PRUNE, as_leaf, as_subtree)


def _weighed(
    nodes: Array, as_leaf: Array, prices: Array | float, slack: float
) -> tuple[Array, Array]:
    as_subtree, verdicts = np.zeros(len(nodes)) + prices, np.full(len(nodes), KEEP)
    _weigh_subtrees.sized(5 * len(nodes))(nodes, as_leaf, slack, as_subtree, verdicts)
    return as_subtree, verdicts


@kernel
def _weigh_subtrees(
    nodes: Array, as_leaf: Array, slack: float, as_subtree: Array, verdicts: Array
) -> None:
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if not node["n_children"]:
            as_subtree[index] = as_leaf[index]
            continue
        for child in range(node["first_child"], node["first_child"] + node["n_children"]):
            as_subtree[index] += as_leaf[child] if verdicts[child] == PRUNE else as_subtree[child]
        if node["by_hand"]:
            verdicts[index] = BY_HAND
        elif as_leaf[index] <= as_subtree[index] + slack + TIE * as_leaf[index]:
            verdicts[index] = PRUNE


def held_out_errors(draft: Draft, data: Dataset, held: Dataset, class_weights: Array) -> Array:
    """The held-out weight that each node would get wrong as a leaf, or its squared error."""
    leaves = Router(draft.structure(), data.attributes).route(
        dict(enumerate(held.columns)), len(held)
    )
    reached = np.flatnonzero(draft.nodes["n_children"] == 0)[leaves]
    taught = _node_sums(draft, draft.leaf_of_each_row(), data, data, class_weights)
    answers: Array = taught[:, 1] / taught[:, 0] if data.regression else taught.argmax(axis=1)
    answers = np.where(taught.any(axis=1), answers, answers[draft.parents()])
    del taught
    met = _node_sums(draft, reached, held, data, class_weights)
    if data.regression:
        return np.asarray(met[:, 2] - 2 * answers * met[:, 1] + answers**2 * met[:, 0])
    return np.asarray(met.sum(axis=1) - met[np.arange(len(met)), answers])


def _node_sums(
    draft: Draft, reached: Array, rows: Dataset, data: Dataset, class_weights: Array
) -> Array:
    """The weight of each class that passes through each node, or the moments of the target."""
    sums = rows.summed(reached, len(draft.nodes))
    if data.regression:
        sums = moments(sums, data.target.values.mean())
    sum_upwards(draft.nodes, sums)
    sums *= class_weights
    return sums
