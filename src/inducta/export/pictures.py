"""A tree as a picture: DOT, and what Graphviz draws from it."""

import html
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import check_range, counted
from inducta.core.limits import MAX_DRAWN, check_limit
from inducta.export.outcomes import answer_texts
from inducta.export.render.layout import wrapped
from inducta.export.tree_text import footnotes
from inducta.export.wording import (
    BLUE,
    COLOURS,
    GREY,
    condition_text,
    percent,
    printable,
    quantity,
    value_text,
)
from inducta.model.condition import Condition
from inducta.model.tree import Tree

# Without a depth from the user, a picture stops at the last level that keeps it to so many nodes.
_READABLE = 63
_WRAP, _CLASSES_NAMED, _BAR_WIDTH = 22, 3, 120
# A PNG is scaled down to at most so many inches.
_LARGEST = 100
_BARE = '<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="0">'


def dot_text(tree: Tree, max_depth: int | None = None) -> str:
    """Each node with its rows and its classes' shares. Below the depth, leaves are only counted."""
    check_range("max_depth", max_depth, 0, whole=True)
    depth = _readable_depth(tree) if max_depth is None else max_depth
    painter, lines, above = _Painter(tree), [], [0]
    lines.append(painter.node(0, depth == 0))
    for node, level, condition in tree.walk(max_depth=depth):
        above[level:] = [node]
        lines.append(painter.node(node, level == depth))
        label = _lines(branch_text(condition)).replace("<BR/>", "  <BR/>  ")
        lines.append(f"  n{above[level - 1]} -> n{node} [label=<  {label}  >];")
    notes = "<BR/>".join(html.escape(note) for note in footnotes(tree))
    font = 'fontname="Helvetica,Arial,sans-serif"'
    return "\n".join(
        [
            "digraph tree {",
            f"  graph [{font}, fontsize=10, ordering=out, pad=0.2];",
            f"  label=<<BR/> <BR/>{_escaped(notes)} >;",
            f"  node [{font}, fontsize=11, shape=plain];",
            f'  edge [{font}, fontsize=10, color="#777777", arrowsize=0.6];',
            *lines,
            "}\n",
        ]
    )


def picture_bytes(dot: str, form: str) -> bytes:
    """DOT as "svg" or "png"."""
    from pygraphviz import AGraph

    check_limit("nodes to draw", dot.count("\n") // 2, MAX_DRAWN, "Give a lower --max-depth.")
    graph = AGraph(string=dot)
    if form == "png":
        graph.graph_attr.update(dpi=144, size=f"{_LARGEST},{_LARGEST}")
    drawn: bytes = graph.draw(format=form, prog="dot")
    return drawn


def class_colours(totals: Array) -> dict[int, str]:
    """A colour for each of the commonest classes."""
    commonest = np.sort(np.argsort(-totals, kind="stable")[: len(COLOURS)]).tolist()
    return dict(zip(commonest, COLOURS, strict=False))


def _readable_depth(tree: Tree) -> int:
    below = np.cumsum(tree.splits.nodes["n_children"]) + 1
    depth, size = 1, below[0]
    while size < below[size - 1] <= _READABLE:
        depth, size = depth + 1, below[size - 1]
    return depth


class _Painter:
    def __init__(self, tree: Tree) -> None:
        self._tree, self._answers = tree, answer_texts(tree)
        self._counts = tree.by_node(tree.trained_counts())
        self._rows, self._leaves = (
            tree.by_node(own).astype(np.int64) for own in (tree.rows, np.ones(tree.size))
        )
        self._colours = class_colours(self._counts[0])

    def node(self, node: int, last_level: bool) -> str:
        tree, leaf = self._tree, self._tree.leaf_numbers[node]
        style, foot = (
            'COLOR="#999999" BGCOLOR="#F4F4F4" STYLE="ROUNDED"',
            counted(self._rows[node], "row"),
        )
        if leaf >= 0:
            colour = BLUE if tree.regression else self._colours.get(tree.labels[leaf], GREY)
            title, style = self._answers[leaf], f'COLOR="{colour}" BGCOLOR="white" BORDER="2"'
        elif last_level:
            title = f"... {counted(self._leaves[node], 'leaf', 'leaves')}"
        else:
            title = f"{printable(tree.split(node).attribute.name)}?"
        cells = [
            f"<B>{_lines(title)}</B>",
            foot,
            *(self._mean if tree.regression else self._shares)(self._counts[node]),
        ]
        rows = "".join(f"<TR><TD>{cell}</TD></TR>" for cell in cells)
        return f'  n{node} [label=<<TABLE {style} CELLBORDER="0" CELLSPACING="1">{rows}</TABLE>>];'

    def _mean(self, moments: Array) -> Iterator[str]:
        """A bar from the lowest leaf's mean to the highest, and the node's mean in words."""
        means, offset = self._tree.means, moments[1] / moments[0]
        mean, spread = means[0] + offset, np.sqrt(max(moments[2] / moments[0] - offset**2, 0))
        share = (mean - means.min()) / (np.ptp(means) or 1)
        yield _bar([(BLUE, share), (GREY, 1 - share)])
        yield f"mean {quantity(mean, spread)}"

    def _shares(self, counts: Array) -> Iterator[str]:
        """A bar of the classes' shares, and the largest of them in words."""
        if not counts.any():
            return
        shares = counts / counts.sum()
        parts = [(colour, shares[k]) for k, colour in self._colours.items()]
        parts.append((GREY, 1 - sum(share for _, share in parts)))
        yield _bar(parts)
        largest = [
            k for k in np.argsort(-shares, kind="stable")[:_CLASSES_NAMED].tolist() if shares[k]
        ]
        classes = self._tree.target.categories
        names = "".join(
            f"<TR>{_patch(self._colours.get(k, GREY), 8)}"
            f'<TD ALIGN="LEFT" BALIGN="LEFT"> {_lines(value_text(classes[k]))}</TD>'
            f'<TD ALIGN="RIGHT">  {percent(shares[k])}</TD></TR>'
            for k in sorted(largest)
        )
        yield f"{_BARE}{names}</TABLE>"


def _bar(parts: list[tuple[str, float]]) -> str:
    widths = [(colour, round(share * _BAR_WIDTH)) for colour, share in parts]
    return f"{_BARE}<TR>{''.join(_patch(*part) for part in widths if part[1] > 0)}</TR></TABLE>"


def _patch(colour: str, width: int) -> str:
    return f'<TD BGCOLOR="{colour}" WIDTH="{width}" HEIGHT="8" FIXEDSIZE="TRUE"></TD>'


def branch_text(condition: Condition) -> str:
    """A branch's test, without the name of the column above it."""
    nameless = replace(condition, attribute=replace(condition.attribute, name="x"))
    text = condition_text(nameless).removeprefix("x ").removeprefix("= ")
    return text.replace(" < x <= ", " to ") if condition.attribute.ordered else text


def _lines(text: str) -> str:
    """Text, wrapped by its width on the page, and escaped."""
    return "<BR/>".join(_escaped(html.escape(line)) for line in wrapped(text, _WRAP)) or " "


def _escaped(markup: str) -> str:
    """Graphviz also reads backslashes in a label, and fails on a lone bracket."""
    return markup.replace("\\", "\\\\").replace("]", "&#93;")
