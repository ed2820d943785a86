"""The few kinds of block that documents are made of, and their form as plain text."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len


@dataclass(frozen=True)
class Heading:
    """The start of a section."""

    text: str


@dataclass(frozen=True)
class Lines:
    """Sentences or formulas, each on a line of its own."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table of figures, but for words in its first `labels` and last `remarks` columns."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    remarks: int = 0


Block = Heading | Lines | Grid


def plain_text(blocks: Iterable[Block]) -> str:
    """Blocks as a terminal shows them."""
    return "\n\n".join(map(_plain, blocks))


def _plain(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{block.text}\n{'-' * min(cell_len(block.text), 100)}"
    if isinstance(block, Lines):
        return "\n".join(block.lines)
    rows = [block.header, *block.rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(position: int, cell: str) -> str:
        space = " " * (widths[position] - cell_len(cell))
        return (
            space + cell if block.labels <= position < len(widths) - block.remarks else cell + space
        )

    return "\n".join(("  " + "  ".join(map(padded, range(len(row)), row))).rstrip() for row in rows)
