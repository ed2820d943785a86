"""Blocks as a LaTeX document, which needs only the packages that every installation has."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from inducta.core.arrays import pieces
from inducta.export.blocks import Block, Code, Formulas, Grid, Heading, Lines, Picture
from inducta.export.render.layout import Point, laid_out

_SYMBOLS = {
    **{"−": "-", "×": r"\times ", "·": r"\cdot ", "²": "^2", "₂": "_2"},
    **{"Δ": r"\Delta ", "δ": r"\delta ", "η": r"\eta "},
}
_COMMANDS = {
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"'": r"\textquotesingle{}", "`": r"\textasciigrave{}", '"': r"\textquotedbl{}"},
    **{"<=": r"$\le$", ">=": r"$\ge$", "!=": r"$\ne$", "->": r"$\to$", "=>": r"$\Rightarrow$"},
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # Braces keep these from joining into a ligature, or passing for an argument.
    **{character: f"{{{character}}}" for character in "<>[]*"},
    **{character: f"${command}$" for character, command in _SYMBOLS.items()},
}
_SPECIAL = re.compile("|".join([*map(re.escape, _COMMANDS), r"([-,])(?=\1)", "[^ -~]"]))
# TeX cannot break a table, nor measure anything much larger than this.
_ROWS, _COLUMNS, _LONG_CELL, _MOST_BOXES = 32, 12, 45, 60
_FILLS = {"plain": "white", "first": "blue!12", "second": "orange!20", "faint": "black!4"}


def latex_text(title: str, blocks: Iterable[Block]) -> str:
    """A whole document."""
    preamble = files(__package__).joinpath("assets/preamble.tex").read_text("utf-8")
    start = [preamble, r"\begin{document}", rf"{{\LARGE {_text(title)}\par}}"]
    return "\n\n".join([*start, *map(_latex, blocks), "\\end{document}\n"])


def _latex(block: Block) -> str:
    match block:
        case Heading():
            return rf"\subsection*{{{_text(block.text)}}}"
        case Lines():
            return _lines("\n".join(block.lines))
        case Code():
            return rf"{{\small\ttfamily {_lines(block.text)}\par}}"
        case Formulas():
            rows = (rf"\formula{{{_name(name)}}}{{{_math(value)}}}" for name, value in block.pairs)
            return "\n".join(rows)
        case Grid():
            return "\n\n".join(_tables(block))
        case Picture():
            return _picture(block)


def _text(text: str) -> str:
    def command(found: re.Match[str]) -> str:
        own = found[0]
        if own in _COMMANDS:
            return _COMMANDS[own]
        return f"{own}{{}}" if own.isascii() else rf"\glyph{{{ord(own):04X}}}{{{own}}}"

    return _SPECIAL.sub(command, text)


def _lines(text: str) -> str:
    spaced = (
        re.sub("^ +|  +", lambda run: "~" * len(run[0]), _text(line)) for line in text.split("\n")
    )
    return "\\\\\n".join(rf"\mbox{{}}{line}" for line in spaced)


def _name(name: str) -> str:
    if unit := re.fullmatch(r"(net|o|δ)(\d+)", name):
        return f"{_text(unit[1])}$_{{{unit[2]}}}$"
    return _text(name)


def _math(text: str) -> str:
    text = re.sub(r"\(([a-z][a-z ]+)\)", r"\\text{ (\1)}", text).replace("log", r"\log")
    text = re.sub(r"\b(sigmoid|tanh|relu)\b", r"\\operatorname{\1}", text)
    text = re.sub(r"([\d.,]+)/([\d.,]+)", r"\\frac{\1}{\2}", text).replace(",", "{,}")
    return text.translate(str.maketrans(_SYMBOLS))


def _tables(grid: Grid) -> Iterator[str]:
    """As many as it takes. Each has the header, and the first column."""

    def line(cells: Sequence[str], columns: Sequence[int], struck: bool = False) -> str:
        first, *others = (_text(cells[at]) for at in columns)
        return " & ".join([rf"\struck{{{first}}}" if struck else first, *others]) + r" \\"

    def form(column: int) -> str:
        if any(len(row[column]) > _LONG_CELL for row in grid.rows):
            return "P"
        return "r" if grid.is_figure(column) else "l"

    for span in pieces(len(grid.header), _COLUMNS, 1) or [slice(0, 0)]:
        columns = [0, *range(span.start, span.stop)]
        start = rf"\fitted{{\begin{{tabular}}{{{''.join(map(form, columns))}}}\toprule"
        for rows in pieces(len(grid.rows), _ROWS):
            body = (
                line(grid.rows[at], columns, at in grid.struck)
                for at in range(rows.start, rows.stop)
            )
            end = r"\bottomrule\end{tabular}}"
            yield "\n".join([start, line(grid.header, columns), r"\midrule", *body, end])


def _picture(picture: Picture) -> str:
    if len(picture.boxes) > _MOST_BOXES:
        return f"A picture of {len(picture.boxes)} boxes is left out: it would not fit the page."
    layout = laid_out(picture)
    width, height = layout.size

    def at(point: Point) -> str:
        return f"({point[0]:g},{height - point[1]:.1f})"

    def put(point: Point, what: str) -> str:
        return rf"\put{at(point)}{{\makebox(0,0){{{what}}}}}"

    def stacked(lines: Sequence[str]) -> str:
        return r"\shortstack{" + r"\\".join(rf"\strut {_text(line)}" for line in lines) + "}"

    parts = []
    for own in layout.links:
        parts += [
            rf"\qbezier{at(leg[0])}{at(leg[len(leg) // 2])}{at(leg[-1])}" for leg in own.curves
        ]
        if own.lines:
            parts.append(put(own.centre, stacked(own.lines)))
    for placed in layout.boxes:
        room = rf"\makebox({placed.size[0] - 6},{placed.size[1] - 6}){{{stacked(placed.lines)}}}"
        parts.append(
            put(placed.centre, rf"\fcolorbox{{gray}}{{{_FILLS[placed.box.tone]}}}{{{room}}}")
        )
    drawing = "\n".join([rf"\begin{{picture}}({width},{height})", *parts, r"\end{picture}"])
    return rf"\pictured{{{drawing}}}{{{_text(picture.caption)}}}"
