"""A decision tree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from inducta.core.arrays import Array, frozen
from inducta.data.dataset import Column
from inducta.model.condition import Condition, Conjunction, narrowed
from inducta.model.decider import Decider, uncertainty
from inducta.model.routing import Router
from inducta.model.splits import Split, Splits, parents_of, sum_upwards


@dataclass(frozen=True, eq=False, kw_only=True)
class Tree(Decider):
    """Splits, whose leaves are the outcomes, in the order of the nodes."""

    splits: Splits

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "splits", Splits(*map(frozen, self.splits)))

    @property
    def size(self) -> int:
        """The number of leaves."""
        return len(self.rows)

    @cached_property
    def used_columns(self) -> list[int]:
        """The positions of the attributes that the tree tests."""
        return self.splits.used_columns

    @cached_property
    def leaf_numbers(self) -> Array:
        """For each node, its place in `rows` and `counts`, or -1 if it is no leaf."""
        is_leaf = self.splits.nodes["n_children"] == 0
        return np.where(is_leaf, np.cumsum(is_leaf) - 1, -1)

    @cached_property
    def conjunctions(self) -> tuple[Conjunction, ...]:
        """The path to each leaf, with one condition for each column."""
        paths = dict(self.paths())
        return tuple(paths[leaf] for leaf in range(self.size))

    def paths(self, root: int = 0) -> Iterator[tuple[int, Conjunction]]:
        """Each leaf below a node, in reading order, with the conditions on the way from there."""
        above: list[Conjunction] = [()]
        leaves = self.leaf_numbers
        if leaves[root] >= 0:
            yield int(leaves[root]), ()
        for node, depth, condition in self.walk(root):
            above[depth:] = [narrowed(above[depth - 1], condition)]
            if leaves[node] >= 0:
                yield int(leaves[node]), above[depth]

    def outcomes(
        self, columns: Mapping[int, Column], n_rows: int, threads: int | None = None
    ) -> Array:
        """Each row's leaf, given the columns that the tree tests."""
        return self._router.route(columns, n_rows, threads)

    def gains(self) -> Array:
        """The information gain of each attribute's splits, times their rows."""
        nodes, bits = (
            self.splits.nodes,
            uncertainty(self.by_node(self.trained_votes()), self.regression),
        )
        falls = bits - np.bincount(parents_of(nodes)[1:], bits[1:], len(nodes))
        return np.bincount(
            nodes["column"], falls.clip(0) * (nodes["n_children"] > 0), len(self.attributes)
        )

    def by_node(self, figures: Array) -> Array:
        """For each node, the sum of some figures of the leaves below it."""
        sums = np.zeros((len(self.leaf_numbers), figures[0].size))
        sums[self.leaf_numbers >= 0] = figures.reshape(self.size, -1)
        sum_upwards(self.splits.nodes, sums)
        return sums.reshape(-1, *figures.shape[1:])

    def split(self, node: int) -> Split:
        """The test at a node that is not a leaf."""
        return self.splits.split(node, self.attributes)

    def branches(self, node: int) -> list[tuple[int, Condition]]:
        """A node's children, each with its condition."""
        record = self.splits.nodes[node]
        if not record["n_children"]:
            return []
        return list(enumerate(self.split(node).conditions(), int(record["first_child"])))

    def walk(
        self, root: int = 0, max_depth: float = np.inf
    ) -> Iterator[tuple[int, int, Condition]]:
        """Each node below a root, in reading order: its index, depth and branch's condition."""

        def children(node: int, depth: int) -> list[tuple[int, int, Condition]]:
            own = self.branches(node) if depth <= max_depth else []
            return [(child, depth, condition) for child, condition in reversed(own)]

        pending = children(root, 1)
        while pending:
            node, depth, condition = pending.pop()
            yield node, depth, condition
            pending += children(node, depth + 1)

    @cached_property
    def _router(self) -> Router:
        return Router(self.splits, self.attributes)
