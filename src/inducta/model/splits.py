"""A tree's structure in flat arrays, and the branch that a value takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, kernel
from inducta.data.schema import BLANK_CODE, BLANK_KEY, Attribute
from inducta.model.condition import Condition

NO_BRANCH = -1

NODE_FIELDS = [
    ("column", "i4"),
    ("categorical", "i4"),
    ("first_child", "i4"),  # children are neighbours, and come after their parent
    ("n_children", "i4"),  # 0 in a leaf
    ("first_key", "i4"),
    ("n_keys", "i4"),
    ("blank", "i4"),  # the branch that blanks took in training, or NO_BRANCH
    ("largest", "i4"),  # the branch for whatever training says nothing about
]
NODE = np.dtype(NODE_FIELDS, align=True)


class Splits(NamedTuple):
    """Nodes, with the root first, and the sorted keys that each one compares a value with.

    In an ordered column the keys are thresholds, and a value takes the branch of the first that
    it does not exceed. Otherwise they are categories, and `branches` has the branch of each.
    """

    nodes: Array
    keys: Array
    branches: Array

    @property
    def used_columns(self) -> list[int]:
        """The columns that some node tests."""
        tested = self.nodes["column"][self.nodes["n_children"] > 0]
        return np.flatnonzero(np.bincount(tested)).tolist()

    def split(self, index: int, attributes: Sequence[Attribute]) -> Split:
        """The test at a node that is not a leaf."""
        node = self.nodes[index]
        own = slice(node["first_key"], node["first_key"] + node["n_keys"])
        return Split(
            attribute=attributes[node["column"]],
            keys=tuple(self.keys[own].tolist()),
            branches=tuple(self.branches[own].tolist()) if node["categorical"] else (),
            n_branches=int(node["n_children"]),
            blank=int(node["blank"]),
            largest=int(node["largest"]),
        )


@dataclass(frozen=True)
class Split:
    """One node's test, taken out of the arrays."""

    attribute: Attribute
    keys: tuple[int, ...]
    branches: tuple[int, ...]
    n_branches: int
    blank: int
    largest: int

    def conditions(self) -> list[Condition]:
        """Each branch's condition. Exactly one of them holds for any value."""
        learned = self.blank != NO_BRANCH
        takes_blank = self.blank if learned else self.largest
        tests = self._intervals() if self.attribute.ordered else self._subsets()
        return [
            Condition(
                self.attribute, **test, takes_blank=branch == takes_blank, blank_learned=learned
            )
            for branch, test in enumerate(tests)
        ]

    def codes_by_branch(self) -> list[list[int]]:
        """The categories that each branch names."""
        named: list[list[int]] = [[] for _ in range(self.n_branches)]
        for code, branch in zip(self.keys, self.branches, strict=True):
            named[branch].append(code)
        return named

    def _intervals(self) -> list[dict[str, Any]]:
        bounds = zip((None, *self.keys), (*self.keys, None), strict=True)
        tests: list[dict[str, Any]] = [{"low": low, "high": high} for low, high in bounds]
        return tests + [{"takes_values": False}] * (self.n_branches - len(tests))

    def _subsets(self) -> list[dict[str, Any]]:
        named = self.codes_by_branch()
        tests: list[dict[str, Any]] = [
            {"codes": tuple(codes), "takes_values": bool(codes)} for codes in named
        ]
        others = tuple(sorted(set(self.keys) - set(named[self.largest])))
        tests[self.largest].update(excluded=others, takes_values=True)
        return tests


def parents_of(nodes: Array) -> Array:
    """Each node's parent, where nodes lie level by level. The root is its own."""
    return np.concatenate(([0], np.repeat(np.arange(len(nodes)), nodes["n_children"])))


def sum_upwards(nodes: Array, figures: Array) -> None:
    """Add each node's row of figures to those of all the nodes above it."""
    _sum_upwards.sized(figures.size)(parents_of(nodes), figures)


@kernel
def _sum_upwards(parents: Array, figures: Array) -> None:
    for index in range(len(parents) - 1, 0, -1):
        for k in range(figures.shape[1]):
            figures[parents[index], k] += figures[index, k]


@helper
def branch_taken(node: Any, keys: Array, branches: Array, key: int) -> int:
    """The branch that a value takes at a node."""
    first, count = node["first_key"], node["n_keys"]
    at = first
    while count > 1:
        half = count >> 1
        at += half * (keys[at + half - 1] < key)
        count -= half
    branch: int
    if is_blank(node, key):
        branch = node["largest"] if node["blank"] == NO_BRANCH else node["blank"]
    elif count == 0:
        branch = 0
    elif node["categorical"]:
        branch = branches[at] if keys[at] == key else node["largest"]
    else:
        branch = at - first + (keys[at] < key)
    return branch


@helper
def is_blank(node: Any, key: int) -> bool:
    """Whether a key of the node's column is a blank."""
    return key == (BLANK_CODE if node["categorical"] else BLANK_KEY)
