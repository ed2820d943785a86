"""A tree's structure in flat arrays, and the way that rows find their leaves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, kernel
from inducta.core.threads import Workers
from inducta.data.dataset import Column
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

_CHUNK_CELLS = 2**20
_BATCH = 256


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

    def split(self, index: int, attributes: Sequence[Attribute]) -> "Split":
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


@kernel
def _descend(splits: Splits, table: Array, slots: Array, moving: Array, reached: Array) -> None:
    """Take each row from the root to its leaf.

    A batch of rows moves down a level at a time, so that no step waits for the one before it.
    """
    nodes, keys, branches = splits
    for start in range(0, len(reached), len(moving)):
        count = min(len(moving), len(reached) - start)
        for i in range(count):
            moving[i] = start + i
        while count:
            still = 0
            for i in range(count):
                row = moving[i]
                node = nodes[reached[row]]
                key = table[slots[node["column"]], row]
                child = node["first_child"] + branch_taken(node, keys, branches, key)
                reached[row] = child
                moving[still] = row
                still += nodes[child]["n_children"] > 0
            count = still


def route(
    splits: Splits, columns: Mapping[int, Column], n_rows: int, threads: int | None = None
) -> Array:
    """The node at which each row ends. `columns` holds the columns that the nodes test."""
    reached = np.zeros(n_rows, np.int32)
    if not columns:
        return reached
    slots = np.zeros(max(columns) + 1, np.int32)
    slots[list(columns)] = np.arange(len(columns))

    with Workers(threads, n_rows) as workers:
        chunk = max(min(_CHUNK_CELLS // len(columns), -(-n_rows // workers.count)), 1)

        def work(worker: int) -> None:
            table = np.empty((len(columns), chunk), np.int64)
            moving = np.empty(_BATCH, np.int64)
            for start in range(worker * chunk, n_rows, workers.count * chunk):
                if workers.stopping:
                    return
                rows = slice(start, min(start + chunk, n_rows))
                count = rows.stop - start
                for slot, column in enumerate(columns.values()):
                    column.keys(rows, out=table[slot, :count])
                _descend.sized(20 * count)(splits, table, slots, moving, reached[rows])

        workers.map(work, range(workers.count))
    return reached
