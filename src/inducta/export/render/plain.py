"""Blocks as a terminal shows them."""

from collections.abc import Iterable

from rich.cells import cell_len

from inducta.export.blocks import Block, Code, Formulas, Grid, Heading, Lines, Picture


def plain_text(blocks: Iterable[Block]) -> str:
    """All but the pictures."""
    return "\n\n".join(_plain(block) for block in blocks if not isinstance(block, Picture))


def _plain(block: Heading | Lines | Code | Formulas | Grid) -> str:
    match block:
        case Heading():
            return f"{block.text}\n{'-' * min(cell_len(block.text), 100)}"
        case Lines():
            return "\n".join(block.lines)
        case Code():
            return block.text
        case Formulas():
            return "\n".join(f"  {name} = {value}" for name, value in block.pairs)
        case Grid():
            return _grid(block)


def _grid(grid: Grid) -> str:
    rows = [grid.header, *grid.rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(column: int, cell: str) -> str:
        space = " " * (widths[column] - cell_len(cell))
        return space + cell if grid.is_figure(column) else cell + space

    return "\n".join(("  " + "  ".join(map(padded, range(len(row)), row))).rstrip() for row in rows)
