"""A tree as indented text."""

import numpy as np

from inducta.core.errors import counted
from inducta.export.outcomes import answer_texts, support_texts, weight_notes
from inducta.export.wording import condition_text
from inducta.model.tree import Tree

# Past this depth a number stands for the indent, or a long chain's text would grow as its square.
_DEEPEST_INDENT = 30


def tree_text(tree: Tree) -> str:
    """Each branch on a line, with its rows; and for a leaf, its class and the share right."""
    rows, leaves = tree.by_node(tree.rows).astype(np.int64).tolist(), tree.leaf_numbers.tolist()
    answers, supports = answer_texts(tree), support_texts(tree)

    def ending(node: int) -> str:
        if (leaf := leaves[node]) < 0:
            return f"  ({counted(rows[node], 'row')})"
        return f" -> {answers[leaf]}  ({supports[leaf]})"

    lines = [
        f"{_indent(depth)}{condition_text(condition)}{ending(node)}"
        for node, depth, condition in tree.walk()
    ]
    notes = footnotes(tree)
    return "\n".join((lines or [f"always{ending(0)}"]) + (["", *notes] if notes else []))


def _indent(depth: int) -> str:
    if depth > _DEEPEST_INDENT:
        return "|  " * (_DEEPEST_INDENT - 1) + f"[depth {depth}] "
    return "|  " * (depth - 1)


def footnotes(tree: Tree) -> list[str]:
    """What the branches leave unsaid."""
    notes = []
    if tree.size > 1:
        size = "weight" if tree.balanced or tree.weight_name else "rows"
        notes.append(
            f"A blank or a value that no branch names takes the branch with the most {size}."
        )
    if not tree.rows.all():
        notes.append("A leaf with no rows takes its parent's class.")
    return notes + weight_notes(tree)
