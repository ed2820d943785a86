"""Blocks as Markdown, with GitHub's tables and Mermaid's pictures."""

import re
from collections.abc import Iterable, Sequence

from inducta.export.blocks import Block, Code, Formulas, Grid, Heading, Lines, Picture

# What could begin markup, a link, an entity or mathematics. A lone < or > with spaces cannot.
_MARKUP = re.compile(r"[\\`*_\[\]|~$&#]|<(?![ =])|^[>+=-]|(?<=\w)[:@](?=\S)|(?<=www)\.")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def markdown_text(title: str, blocks: Iterable[Block]) -> str:
    """A whole document."""
    return "\n\n".join([f"# {_text(title)}", *map(_markdown, blocks)]) + "\n"


def _markdown(block: Block) -> str:
    match block:
        case Heading():
            return f"## {_text(block.text)}"
        case Lines():
            return "  \n".join(map(_indented, "\n".join(block.lines).split("\n")))
        case Code():
            return _fenced("text", block.text)
        case Formulas():
            return "  \n".join(_text(f"{name} = {value}") for name, value in block.pairs)
        case Grid():
            return _table(block)
        case Picture():
            return f"{_fenced('mermaid', _mermaid(block))}\n\n{_text(block.caption)}"


def _text(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text))


def _indented(line: str) -> str:
    words = line.lstrip(" ")
    return "&ensp;" * (len(line) - len(words)) + _text(words)


def _fenced(language: str, text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _table(grid: Grid) -> str:
    def line(cells: Sequence[str], struck: bool = False) -> str:
        first, *others = map(_text, cells)
        return f"| {' | '.join([f'~~{first}~~' if struck else first, *others])} |"

    rule = " | ".join("---:" if grid.is_figure(at) else "---" for at in range(len(grid.header)))
    rows = (line(row, at in grid.struck) for at, row in enumerate(grid.rows))
    return "\n".join([line(grid.header), f"| {rule} |", *rows])


def _mermaid(picture: Picture) -> str:
    def quoted(*lines: str) -> str:
        coded = (re.sub(r"[^\w ,.=?()]|_", lambda own: f"#{ord(own[0])};", line) for line in lines)
        return f'"{"<br>".join(coded) or " "}"'

    joint = "-->" if picture.arrows else "---"
    lines = [f"n{at}[{quoted(*box.lines)}]" for at, box in enumerate(picture.boxes)]
    lines += [
        f"n{link.start} {joint}{f'|{quoted(link.label)}|' if link.label else ''} n{link.end}"
        for link in picture.links
    ]
    return "\n  ".join([f"flowchart {'LR' if picture.sideways else 'TD'}", *lines])
