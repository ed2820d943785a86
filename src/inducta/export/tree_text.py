"""A tree as indented text."""

import numpy as np

from inducta.core.errors import counted
from inducta.export.wording import condition_text, percent, printable, value_text
from inducta.model.tree import Tree

# Past this depth a number stands for the indent, or a long chain's text would grow as its square.
_DEEPEST_INDENT = 30


def tree_text(tree: Tree) -> str:
    """Each branch on a line, with its rows; and for a leaf, its class and the share right."""
    nodes = tree.splits.nodes
    is_leaf, rows = (nodes["n_children"] == 0).tolist(), _rows_by_node(tree)
    classes = [value_text(value) for value in tree.target.categories]
    labels, leaf_numbers = tree.labels.tolist(), tree.leaf_numbers.tolist()
    right = (tree.counts[np.arange(tree.n_leaves), tree.labels] / tree.counts.sum(axis=1)).tolist()

    def ending(node: int) -> str:
        if not is_leaf[node]:
            return f"  ({counted(rows[node], 'row')})"
        leaf = leaf_numbers[node]
        support = f"{counted(rows[node], 'row')}, {percent(right[leaf])} right"
        return f" -> {classes[labels[leaf]]}  ({support if rows[node] else 'no rows'})"

    lines = [
        f"{_indent(depth)}{condition_text(condition)}{ending(node)}"
        for node, depth, condition in tree.walk()
    ]
    notes = _footnotes(tree)
    return "\n".join((lines or [f"always{ending(0)}"]) + (["", *notes] if notes else []))


def _indent(depth: int) -> str:
    if depth > _DEEPEST_INDENT:
        return "|  " * (_DEEPEST_INDENT - 1) + f"[depth {depth}] "
    return "|  " * (depth - 1)


def _rows_by_node(tree: Tree) -> list[int]:
    nodes = tree.splits.nodes
    rows: list[int] = tree.rows[tree.leaf_numbers].tolist()
    for node in np.flatnonzero(nodes["n_children"])[::-1].tolist():
        first = int(nodes["first_child"][node])
        rows[node] = sum(rows[first : first + int(nodes["n_children"][node])])
    return rows


def _footnotes(tree: Tree) -> list[str]:
    notes = []
    if tree.n_leaves > 1:
        size = "weight" if tree.balanced or tree.weight_name else "rows"
        notes.append(
            f"A blank or a value that no branch names takes the branch with the most {size}."
        )
    if not tree.rows.all():
        notes.append("A leaf with no rows takes its parent's class.")
    if tree.weight_name:
        notes.append(f"Shares are weighted by {printable(tree.weight_name)}.")
    if tree.balanced:
        notes.append("The classes are balanced, so a leaf may choose a class that few rows have.")
    return notes
