"""A tree between growing and finishing, which still knows the rows at each node."""

from dataclasses import dataclass, replace

import numpy as np

from inducta.core.arrays import Array, frozen, ranges
from inducta.core.kernel import kernel
from inducta.data.dataset import Dataset
from inducta.learn.tree.cells import PLACE_MASK, class_of, weight_of
from inducta.learn.tree.state import GROWING_NODE
from inducta.model.splits import NODE, Splits, parents_of
from inducta.model.tree import Tree


@dataclass(frozen=True, eq=False)
class Draft:
    """Growing nodes, in breadth-first order, and cells of which each node owns a span."""

    splits: Splits
    rows: Array

    @property
    def nodes(self) -> Array:
        """The nodes. Pruning makes one a leaf by setting its `n_children` to 0."""
        return self.splits.nodes

    @property
    def n_leaves(self) -> int:
        """The number of leaves."""
        return int(np.count_nonzero(self.nodes["n_children"] == 0))

    def parents(self) -> Array:
        """Each node's parent. The root is its own."""
        return parents_of(self.nodes)

    def copy(self) -> Draft:
        """The same tree, to be pruned apart from this one."""
        words = self.nodes.view(np.int64).copy()  # NumPy copies records field by field
        return replace(self, splits=self.splits._replace(nodes=words.view(GROWING_NODE)))

    def compacted(self) -> Draft:
        """The same tree, without the nodes that pruning has cut off."""
        return replace(self, splits=self.splits._replace(nodes=breadth_first(self.nodes)))

    def structure(self) -> Splits:
        """The splits alone, as a model holds them."""
        nodes = np.empty(len(self.nodes), NODE)
        fields = nodes.view(np.int32).reshape(len(nodes), -1)
        fields[:] = self.nodes.view(np.int32).reshape(len(nodes), -1)[:, : fields.shape[1]]
        fields *= nodes["n_children"][:, None] > 0
        n_keys = nodes["n_keys"]
        kept = ranges(nodes["first_key"], n_keys)
        nodes["first_key"] = np.cumsum(n_keys) - n_keys
        return Splits(*map(frozen, (nodes, self.splits.keys[kept], self.splits.branches[kept])))

    def leaf_of_each_row(self) -> Array:
        """The node in which each training row ends."""
        leaves = np.flatnonzero(self.nodes["n_children"] == 0)
        leaves = leaves[np.argsort(self.nodes["start"][leaves], kind="stable")]
        reached = np.empty(len(self.rows), np.int32)
        sizes = self.nodes["end"][leaves] - self.nodes["start"][leaves]
        reached[self.rows & PLACE_MASK] = np.repeat(leaves.astype(np.int32), sizes)
        return reached

    def finished(self, data: Dataset, class_weights: Array, algorithm: str) -> Tree:
        """The model, with each leaf's training rows counted."""
        leaves = np.flatnonzero(self.nodes["n_children"] == 0)
        rows = (self.nodes["end"] - self.nodes["start"])[leaves].astype(np.int64)
        if data.regression:
            numbers = np.cumsum(self.nodes["n_children"] == 0) - 1
            counts = data.summed(numbers.take(self.leaf_of_each_row()), len(leaves))
        else:
            counts = self.class_counts(self.nodes.take(leaves), data.n_classes, data.weights)
        if not rows.all():
            parents, which = np.unique(self.parents()[leaves[rows == 0]], return_inverse=True)
            counts[rows == 0] = self.class_counts(
                self.nodes[parents], data.n_classes, data.weights
            )[which]
        return Tree(
            attributes=data.attributes,
            target=data.target.attribute,
            splits=self.structure(),
            rows=rows,
            counts=counts,
            class_weights=class_weights,
            algorithm=algorithm,
            weight_name=data.weight_name,
        )

    def class_counts(self, nodes: Array, n_classes: int, weights: Array | None) -> Array:
        """The weight of each class at some of the nodes."""
        counts, start, end = (
            np.zeros((len(nodes), n_classes)),
            nodes["start"].copy(),
            nodes["end"].copy(),
        )
        weights = frozen(np.empty(0) if weights is None else weights)
        _count_spans.sized(2 * int((end - start).sum()))(self.rows, weights, start, end, counts)
        return counts


def breadth_first(nodes: Array) -> Array:
    """The nodes that the root leads to, level by level. The order in which they grew is lost."""
    order = np.zeros(len(nodes), np.int64)
    count = _list_levels.sized(3 * len(nodes))(nodes, order)
    # As plain words, since NumPy copies records field by field.
    words = nodes.view(np.int64).reshape(len(nodes), -1)
    listed: Array = words.take(order[:count], axis=0).view(GROWING_NODE).ravel()
    listed["first_child"] = np.cumsum(listed["n_children"]) - listed["n_children"] + 1
    return listed


@kernel
def _list_levels(nodes: Array, order: Array) -> int:
    count, at = 1, 0
    while at < count:
        node = nodes[order[at]]
        for branch in range(node["n_children"]):
            order[count] = node["first_child"] + branch
            count += 1
        at += 1
    return count


@kernel
def _count_spans(rows: Array, weights: Array, start: Array, end: Array, counts: Array) -> None:
    for span in range(len(start)):
        for cell in rows[start[span] : end[span]]:
            counts[span, class_of(cell)] += weight_of(cell, weights)
