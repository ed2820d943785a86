"""A decision tree."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from inducta.core.arrays import Array, frozen
from inducta.data.dataset import Column
from inducta.data.schema import Attribute
from inducta.model.condition import Condition
from inducta.model.routing import Router
from inducta.model.splits import Split, Splits


@dataclass(frozen=True, eq=False)
class Tree:
    """Splits, and what the training rows in each leaf were. Leaves count in the nodes' order."""

    attributes: tuple[Attribute, ...]
    target: Attribute
    splits: Splits
    # Each leaf's training rows, and their weight in each class. A leaf that no row reached has
    # its parent's weights, and so answers as its parent would.
    rows: Array
    counts: Array
    # What each class's weight is multiplied by before a leaf decides: ones, unless balanced.
    class_weights: Array
    algorithm: str
    weight_name: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "splits", Splits(*map(frozen, self.splits)))
        for name in ("rows", "counts", "class_weights"):
            object.__setattr__(self, name, frozen(getattr(self, name)))

    def __reduce__(self) -> tuple[Any, ...]:
        # Through the constructor, so that a copy is read-only too, and carries no caches.
        return Tree, tuple(getattr(self, field.name) for field in fields(self))

    @property
    def n_leaves(self) -> int:
        """The number of leaves."""
        return len(self.rows)

    @cached_property
    def used_columns(self) -> list[int]:
        """The positions of the attributes that the tree tests."""
        return self.splits.used_columns

    @cached_property
    def leaf_numbers(self) -> Array:
        """For each node that is a leaf, its place in `rows` and `counts`."""
        numbers: Array = np.cumsum(self.splits.nodes["n_children"] == 0) - 1
        return numbers

    @cached_property
    def labels(self) -> Array:
        """Each leaf's class. A tie goes to the class that comes first."""
        labels: Array = self._votes().argmax(axis=1)
        return labels

    @cached_property
    def probabilities(self) -> Array:
        """Each leaf's share of each class."""
        votes = self._votes()
        shares: Array = votes / votes.sum(axis=1, keepdims=True)
        return shares

    @property
    def balanced(self) -> bool:
        """Whether the classes were given equal weight."""
        return bool((self.class_weights != 1).any())

    def leaves(
        self, columns: Mapping[int, Column], n_rows: int, threads: int | None = None
    ) -> Array:
        """Each row's leaf, given the columns that the tree tests."""
        return self._router.route(columns, n_rows, threads)

    def split(self, node: int) -> Split:
        """The test at a node that is not a leaf."""
        return self.splits.split(node, self.attributes)

    def walk(self) -> Iterator[tuple[int, int, Condition]]:
        """Each node below the root, in reading order: its index, depth and branch's condition."""
        pending = self._children(0, 1)
        while pending:
            node, depth, condition = pending.pop()
            yield node, depth, condition
            pending += self._children(node, depth + 1)

    @cached_property
    def _router(self) -> Router:
        return Router(self.splits, self.attributes)

    def _children(self, node: int, depth: int) -> list[tuple[int, int, Condition]]:
        record = self.splits.nodes[node]
        if not record["n_children"]:
            return []
        branches = enumerate(self.split(node).conditions(), int(record["first_child"]))
        return [(child, depth, condition) for child, condition in branches][::-1]

    def _votes(self) -> Array:
        return self.counts * self.class_weights if self.balanced else self.counts
