"""Where a picture's boxes and links go. Graphviz gets only their sizes, and never their text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from rich.cells import cell_len, chop_cells

from inducta.export.blocks import Box, Link, Picture

Point = tuple[float, float]

# In points, for type of size 12.
LINE_HEIGHT, _PADDING, _DOT, _MARGIN = 15, 8, 10, 4
_WRAP, _MOST_LINES = 26, 5


@dataclass(frozen=True)
class PlacedBox:
    """A box, with its text in short lines."""

    box: Box
    lines: Sequence[str]
    centre: Point
    size: Point


@dataclass(frozen=True)
class PlacedLink:
    """A link, as cubic Bézier splines to its label and on from there."""

    link: Link
    curves: Sequence[Sequence[Point]]
    lines: Sequence[str]
    centre: Point


@dataclass(frozen=True)
class Layout:
    """In points, from the top left."""

    size: Point
    boxes: Sequence[PlacedBox]
    links: Sequence[PlacedLink]


def laid_out(picture: Picture) -> Layout:
    """The places of everything in a picture."""
    from pygraphviz import AGraph

    texts = [[part for line in box.lines for part in wrapped(line)] for box in picture.boxes]
    sizes = [_size(own, _PADDING) if own else (_DOT, _DOT) for own in texts]
    labels = [wrapped(link.label, _WRAP - 6) for link in picture.links]
    graph = AGraph(directed=True, rankdir="LR" if picture.sideways else "TB")
    gap = (0.35 if picture.sideways else 0.18) * (1 if any(labels) else 2.4)
    graph.graph_attr.update(nodesep=0.14, ranksep=gap)

    def add(name: int | str, size: Point) -> None:
        graph.add_node(name, label="", shape="box", width=size[0] / 72, height=size[1] / 72)

    for at, size in enumerate(sizes):
        add(at, size)
    # A label is a node on its link's way. Graphviz's own labels stand beside the wrong line.
    ways = []
    for at, (link, label) in enumerate(zip(picture.links, labels, strict=True)):
        if label:
            add(f"label{at}", _size(label, 1))
        ways.append(list(pairwise([link.start, *[f"label{at}"] * bool(label), link.end])))
        graph.add_edges_from(ways[-1], arrowhead="none")
    graph.layout("dot")
    _, _, width, height = map(float, graph.graph_attr["bb"].split(","))

    def point(text: str) -> Point:
        x, y = map(float, text.split(","))
        return round(x + _MARGIN, 1), round(height - y + _MARGIN, 1)

    boxes = [
        PlacedBox(box, texts[at], point(graph.get_node(at).attr["pos"]), sizes[at])
        for at, box in enumerate(picture.boxes)
    ]
    links = []
    for link, label, way in zip(picture.links, labels, ways, strict=True):
        curves = [list(map(point, graph.get_edge(*leg).attr["pos"].split())) for leg in way]
        links.append(PlacedLink(link, curves, label, point(graph.get_node(way[0][1]).attr["pos"])))
    return Layout((round(width + 2 * _MARGIN), round(height + 2 * _MARGIN)), boxes, links)


def wrapped(text: str, width: int = _WRAP) -> list[str]:
    """Text in a few lines, by its width on the page."""
    lines: list[str] = []
    for word in (part for whole in text.split(" ") for part in chop_cells(whole, width)):
        if lines and cell_len(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines if len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "..."]


def _size(lines: Sequence[str], padding: int) -> Point:
    widths = (6.5 * cell_len(line) + 2.2 * sum(own.isupper() for own in line) for line in lines)
    return round(max(widths) + 2 * padding), LINE_HEIGHT * len(lines) + padding
