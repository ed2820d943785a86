"""Splits that the user fixes: a path of values from the root, then the column to test there."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from inducta.core.errors import InputError, not_found
from inducta.core.events import notice
from inducta.data.matching import key_of
from inducta.data.names import resolved
from inducta.data.schema import UNSEEN_CODE, Attribute, spell
from inducta.learn.tree.sprout import Sprout
from inducta.model.splits import Split

ANY = "*"


@dataclass(frozen=True)
class _Fixed:
    path: tuple[Any, ...]
    column: int
    written: str


def parts_of(split: str | Sequence[Any]) -> list[Any]:
    """The values and the column in "High/Weak/Outlook". A backslash protects a slash."""
    if isinstance(split, str):
        return [part.replace("\\/", "/") for part in re.split(r"(?<!\\)/", split)]
    return list(split)


def columns_named(
    splits: Iterable[str | Sequence[Any]], order: Iterable[str], cuts: Iterable[str]
) -> list[str]:
    """The columns that the user has asked to test, and so are not to be set aside."""
    return [*(name for split in splits for name in parts_of(split)[-1:]), *order, *cuts]


class Plan:
    """Follows the fixed splits down a growing tree."""

    def __init__(self, splits: Sequence[str | Sequence[Any]], attributes: Sequence[Attribute]):
        names = [attribute.name for attribute in attributes]
        self._fixed = []
        for split in splits:
            *path, name = [split] if split in names else parts_of(split) or [""]
            if (name := resolved(name, names)) not in names:
                raise not_found(f"The split {split!r} does not end in a usable column", name, names)
            self._fixed.append(_Fixed(tuple(path), names.index(name), repr(split)))
        # Where two apply, the one that spells out more of its path wins.
        self._fixed.sort(key=lambda fixed: fixed.path.count(ANY))
        self._applying = {0: self._fixed}
        self._parents: dict[int, int] = {}
        self._applied: set[_Fixed] = set()

    def reaches(self, index: int) -> bool:
        """Whether a fixed split lies at or below a node."""
        return bool(self._applying.get(index))

    def branch(self, sprout: Sprout, index: int) -> bool:
        """Branch a node as the user asked, however small the gain. Says whether it did."""
        depth = int(sprout.node(index)["depth"])
        here = [fixed for fixed in self._applying.get(index, ()) if len(fixed.path) == depth]
        if not here:
            return False
        if depth >= sprout.rules.max_depth:
            raise InputError(f"The split {here[0].written} lies deeper than max_depth allows.")
        rules = sprout.rules._replace(
            min_leaf=0.0, min_gain=0.0, gain_ratio=False, penalise_cuts=False
        )
        if not sprout.branch(index, rules, here[0].column):
            return False
        self._applied.add(here[0])
        while index >= 0:
            sprout.node(index)["by_hand"] = True
            index = self._parents.get(index, -1)
        return True

    def descend(self, sprout: Sprout, index: int) -> None:
        """Pass each fixed split below a node to the child that its path names."""
        depth, children = int(sprout.node(index)["depth"]), sprout.children(index)
        deeper = [fixed for fixed in self._applying.get(index, ()) if len(fixed.path) > depth]
        if not deeper:
            return
        split, strict = sprout.split(index), bool(sprout.node(index)["by_hand"])
        for fixed in deeper:
            for branch in _branches_named(split, fixed, depth, strict):
                self._applying.setdefault(children[branch], []).append(fixed)
                self._parents[children[branch]] = index

    def report_unapplied(self) -> None:
        """Say which fixed splits had no effect."""
        for fixed in self._fixed:
            if fixed not in self._applied:
                notice(
                    f"The split {fixed.written} was not made: no such branch grew, or its rows "
                    "have one class, or the column does not divide them."
                )


def _branches_named(split: Split, fixed: _Fixed, depth: int, strict: bool) -> list[int]:
    """The branches that a step of a path means. Under a fixed split, it must mean one."""
    value, attribute = fixed.path[depth], split.attribute
    if value == ANY:
        return list(range(split.n_branches))
    try:
        key = key_of(attribute, value)
        if key == UNSEEN_CODE and not attribute.ordered:
            problem = (
                f"In the split {fixed.written}, {value!r} is not a value of {attribute.name!r}"
            )
            raise not_found(problem, value, [spell(value) for value in attribute.categories])
    except InputError:
        if strict and not fixed.path[:depth].count(ANY):
            raise
        return []
    keys = np.array([key], np.int64)
    return [branch for branch, test in enumerate(split.conditions()) if test.holds(keys)[0]]
