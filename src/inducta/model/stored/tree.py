"""The stored form of a tree."""

import numpy as np
from msgspec import Struct

from inducta.data.schema import Attribute
from inducta.model.splits import NO_BRANCH, NODE, Splits
from inducta.model.stored.columns import (
    DeciderFile,
    Outcome,
    loaded_fields,
    loaded_thresholds,
    stored_fields,
    stored_thresholds,
)
from inducta.model.stored.parts import Index, require
from inducta.model.tree import Tree


class _Leaf(Outcome, tag="leaf", tag_field="node"):
    pass


class _Split(Struct, tag="split", tag_field="node", omit_defaults=True, gc=False):
    column: Index
    children: list[Index]
    largest: Index
    blank: Index | None = None
    thresholds: list[int | float] = []
    categories: list[list[Index]] = []


class TreeFile(DeciderFile):
    """A tree, node by node."""

    nodes: list[_Leaf | _Split]


def stored_tree(tree: Tree) -> TreeFile:
    """A tree, ready to write."""
    leaves = map(_Leaf, tree.rows.tolist(), tree.counts.tolist())
    nodes = [
        _stored_split(tree, index) if n_children else next(leaves)
        for index, n_children in enumerate(tree.splits.nodes["n_children"].tolist())
    ]
    return TreeFile(*stored_fields(tree, "tree"), nodes)  # type: ignore[call-arg]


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
        stored.thresholds = stored_thresholds(split.attribute, split.keys)
    else:
        stored.categories = split.codes_by_branch()
    return stored


def loaded_tree(file: TreeFile) -> Tree:
    """A file's tree, checked."""
    shared = loaded_fields(file, [node for node in file.nodes if isinstance(node, _Leaf)])
    return Tree(**shared, splits=_splits(file.nodes, list(shared["attributes"])))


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
    cuts = node.thresholds
    fitting = len(cuts) + 1 + (node.blank == len(cuts) + 1) == len(node.children)
    require(fitting, f"the thresholds of node {index} do not fit its branches")
    return [(key, 0) for key in loaded_thresholds(attribute, cuts, f"node {index}")]


def _categories(node: _Split, attribute: Attribute, index: int) -> list[tuple[int, int]]:
    pairs = sorted((code, at) for at, codes in enumerate(node.categories) for code in codes)
    sound = (
        len(node.categories) == len(node.children)
        and 0 < len(pairs) == len(dict(pairs))
        and pairs[-1][0] < len(attribute.categories)
    )
    require(sound, f"the categories of node {index} do not fit its branches")
    return pairs
