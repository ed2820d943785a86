"""Bottom-up pruning: a subtree becomes a leaf wherever the leaf costs no more."""

import math

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import kernel
from inducta.data.dataset import Dataset
from inducta.learn.tree.cells import PLACE_MASK
from inducta.learn.tree.draft import Draft
from inducta.learn.tree.impurity import TIE
from inducta.learn.tree.recorder import DECISION, VERDICTS, Recorder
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
) -> Draft:
    """The smallest subtree of least total cost, given what each node would cost as a leaf."""
    nodes = draft.nodes
    as_subtree, verdicts = np.zeros(len(nodes)), np.full(len(nodes), KEEP)
    _weigh_subtrees.sized(5 * len(nodes))(nodes, as_leaf, slack, as_subtree, verdicts)
    if recorder:
        decided = np.flatnonzero(verdicts == PRUNE if only_changes else nodes["n_children"])[::-1]
        decisions = np.zeros(len(decided), DECISION)
        decisions["node"], decisions["verdict"] = decided, verdicts[decided]
        decisions["as_leaf"], decisions["as_subtree"] = as_leaf[decided], as_subtree[decided]
        decisions["as_branch"] = math.nan
        recorder.pruned(draft, measure, decisions, len(decisions))
    nodes["n_children"][verdicts == PRUNE] = 0
    return draft.compacted()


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
        elif as_leaf[index] <= as_subtree[index] + slack + TIE * node["weight"]:
            verdicts[index] = PRUNE


def held_out_errors(draft: Draft, data: Dataset, held: Dataset, class_weights: Array) -> Array:
    """The weight of held-out rows that each node would get wrong as a leaf."""
    splits, parents = draft.structure(), draft.parents()
    taught = _node_counts(draft, _leaf_of_each_row(draft), data, class_weights)
    labels = taught.argmax(axis=1)
    labels = np.where(taught.any(axis=1), labels, labels[parents])
    del taught
    leaves = Router(splits, data.attributes).route(dict(enumerate(held.columns)), len(held))
    reached = np.flatnonzero(draft.nodes["n_children"] == 0)[leaves]
    met = _node_counts(draft, reached, held, class_weights)
    errors: Array = met.sum(axis=1) - met[np.arange(len(met)), labels]
    return errors


def _leaf_of_each_row(draft: Draft) -> Array:
    leaves = np.flatnonzero(draft.nodes["n_children"] == 0)
    leaves = leaves[np.argsort(draft.nodes["start"][leaves], kind="stable")]
    reached = np.empty(len(draft.rows), np.int64)
    sizes = draft.nodes["end"][leaves] - draft.nodes["start"][leaves]
    reached[draft.rows & PLACE_MASK] = np.repeat(leaves, sizes)
    return reached


def _node_counts(draft: Draft, reached: Array, data: Dataset, class_weights: Array) -> Array:
    """The weight of each class that passes through each node."""
    shape = len(draft.nodes), data.n_classes
    cells = reached.astype(np.int64) * data.n_classes + data.labels
    counts = np.bincount(cells, data.weights, math.prod(shape)).astype(np.float64).reshape(shape)
    sum_upwards(draft.nodes, counts)
    counts *= class_weights
    return counts
