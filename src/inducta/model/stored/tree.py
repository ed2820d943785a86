"""The stored form of a tree."""

import sys
from itertools import pairwise
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from inducta.data.schema import BLANK_KEY, Attribute, Kind
from inducta.model.splits import NO_BRANCH, NODE, Splits
from inducta.model.stored.parts import FORMAT, VERSION, Header, Index, require
from inducta.model.tree import Tree

Weight = Annotated[float, Meta(ge=0, le=1e150)]

# Python's dates run from the year 1 to 9999.
_DAYS = (-719_162, 2_932_896)
_RANGES: dict[Kind, tuple[float, float]] = {
    Kind.NUMBER: (-sys.float_info.max, sys.float_info.max),
    Kind.INTEGER: (-BLANK_KEY, BLANK_KEY - 1),
    Kind.DATE: _DAYS,
    Kind.DATETIME: (_DAYS[0] * 86_400e6, _DAYS[1] * 86_400e6),
}


class _Column(Struct, omit_defaults=True):
    name: str
    kind: Kind
    categories: list[str | bool | int | float] = []


class _Leaf(Struct, tag="leaf", tag_field="node", gc=False):
    rows: Index
    counts: list[Weight]


class _Split(Struct, tag="split", tag_field="node", omit_defaults=True, gc=False):
    column: Index
    children: list[Index]
    largest: Index
    blank: Index | None = None
    thresholds: list[int | float] = []
    categories: list[list[Index]] = []


class TreeFile(Header):
    """A tree, node by node."""

    algorithm: str
    target: _Column
    columns: list[_Column]
    weight: str | None
    class_weights: list[Weight]
    nodes: list[_Leaf | _Split]


def stored_tree(tree: Tree) -> TreeFile:
    """A tree, ready to write."""
    leaves = map(_Leaf, tree.rows.tolist(), tree.counts.tolist())
    nodes = [
        _stored_split(tree, index) if n_children else next(leaves)
        for index, n_children in enumerate(tree.splits.nodes["n_children"].tolist())
    ]
    target, *columns = (
        _Column(column.name, column.kind, list(column.categories))  # type: ignore[arg-type]
        for column in (tree.target, *tree.attributes)
    )
    weights = tree.class_weights.tolist()
    return TreeFile(
        FORMAT, VERSION, "tree", tree.algorithm, target, columns, tree.weight_name, weights, nodes
    )


def _stored_split(tree: Tree, index: int) -> _Split:
    node, split = tree.splits.nodes[index], tree.split(index)
    first = int(node["first_child"])
    stored = _Split(
        column=int(node["column"]),
        children=list(range(first, first + split.n_branches)),
        largest=split.largest,
        blank=None if split.blank == NO_BRANCH else split.blank,
    )
    if split.attribute.ordered:
        stored.thresholds = split.attribute.numbers(np.array(split.keys, np.int64)).tolist()
    else:
        stored.categories = split.codes_by_branch()
    return stored


def loaded_tree(file: TreeFile) -> Tree:
    """A file's tree, checked."""
    target, *attributes = map(_attribute, (file.target, *file.columns))
    n_classes = len(target.categories)
    require(n_classes and not target.ordered, "the target has no classes")
    require(len({column.name for column in attributes}) == len(attributes), "names are repeated")
    weighed = len(file.class_weights) == n_classes and min(file.class_weights) > 1e-150
    require(weighed, "the class weights do not fit the classes")
    leaves = [node for node in file.nodes if isinstance(node, _Leaf)]
    counted = all(len(leaf.counts) == n_classes and max(leaf.counts) > 1e-150 for leaf in leaves)
    require(counted, "a leaf's counts do not fit the classes")
    return Tree(
        attributes=tuple(attributes),
        target=target,
        splits=_splits(file.nodes, attributes),
        rows=np.array([leaf.rows for leaf in leaves], np.int64),
        counts=np.array([leaf.counts for leaf in leaves], np.float64),
        class_weights=np.array(file.class_weights, np.float64),
        algorithm=file.algorithm,
        weight_name=file.weight,
    )


def _attribute(column: _Column) -> Attribute:
    values = column.categories
    sound = len(set(values)) == len(values) and len(set(map(type, values))) <= 1
    require(sound, f"the categories of {column.name!r} are repeated, or of mixed types")
    return Attribute(column.name, column.kind, tuple(values))


def _splits(stored: list[_Leaf | _Split], attributes: list[Attribute]) -> Splits:
    nodes, keys, branches, placed = np.zeros(len(stored), NODE), list[int](), list[int](), 1
    for index, node in enumerate(stored):
        # Each node is the child of one that comes before it, so there can be no cycle.
        require(index < placed, f"no branch leads to node {index}")
        if isinstance(node, _Leaf):
            continue
        n_children = len(node.children)
        in_turn = n_children > 1 and node.children == list(range(placed, placed + n_children))
        require(in_turn, f"the children of node {index} do not form a tree")
        require(node.column < len(attributes), f"node {index} tests a column that is not there")
        require(
            max(node.largest, node.blank or 0) < n_children, f"node {index} has too few branches"
        )
        attribute = attributes[node.column]
        pairs = (_thresholds if attribute.ordered else _categories)(node, attribute, index)
        blank = NO_BRANCH if node.blank is None else node.blank
        test = node.column, not attribute.ordered
        nodes[index] = (*test, placed, n_children, len(keys), len(pairs), blank, node.largest)
        keys += [key for key, _ in pairs]
        branches += [branch for _, branch in pairs]
        placed += n_children
    require(placed == len(stored), "some nodes are missing")
    return Splits(nodes, np.array(keys, np.int64), np.array(branches, np.int32))


def _thresholds(node: _Split, attribute: Attribute, index: int) -> list[tuple[int, int]]:
    cuts, (least, most) = node.thresholds, _RANGES[attribute.kind]
    blank_branch = node.blank == len(cuts) + 1
    sound = (
        len(cuts) + 1 + blank_branch == len(node.children)
        and all(least <= cut <= most for cut in cuts)
        and all(low < high for low, high in pairwise(cuts))
    )
    require(sound, f"the thresholds of node {index} do not fit its branches")
    numbers = np.array(cuts, np.int64 if attribute.kind is Kind.INTEGER else np.float64)
    return [(key, 0) for key in attribute.keys(numbers).tolist()]


def _categories(node: _Split, attribute: Attribute, index: int) -> list[tuple[int, int]]:
    pairs = sorted((code, at) for at, codes in enumerate(node.categories) for code in codes)
    sound = (
        len(node.categories) == len(node.children)
        and 0 < len(pairs) == len(dict(pairs))
        and pairs[-1][0] < len(attribute.categories)
    )
    require(sound, f"the categories of node {index} do not fit its branches")
    return pairs
