"""Text with one basket on each line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from inducta.core.errors import InputError, counted
from inducta.core.events import notice
from inducta.data.baskets import Baskets, Reading, from_lists
from inducta.read.baskets.options import Options
from inducta.read.body import is_note
from inducta.read.delimited import Delimited
from inducta.read.text import Block

_SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces"}
_HEADING = re.compile(
    r"(?i)(item|product|article|basket|transaction|col(umn)?|v)(s|\(s\))?[ _]?\d*"
)
_TOTAL = re.compile(r"(?i)(grand )?totals?:?( [\d.,]+)*( \w+s)?")
_LONGEST_TITLE = 10

Rows = list[list[str]]


@dataclass(frozen=True)
class BasketLines:
    """A file that has been found to have a basket on each line."""

    file: Delimited
    dialect: dict[str, Any]
    first_line: int | None
    reading: Reading
    # Whether each line is one quoted cell, within which the items are parted.
    quoted_whole: bool

    def blocks(self) -> Iterator[Block]:
        """The text below any header."""
        return self.file.blocks(self.first_line)

    def baskets(self, block: Block) -> Baskets:
        """The baskets in one block."""
        lists = _split(self.file, block, self.dialect)
        lists = _without_foot(lists, self.file.name) if block.last else lists
        if self.quoted_whole and (lists.list.len() == 1).all():
            lists = lists.list.first().str.split(self.dialect["delimiter"])
        baskets = from_lists(lists, self.reading, True)
        starts = baskets.contents.starts
        filled = baskets.contents._replace(starts=starts[np.diff(starts, prepend=-1) > 0])
        return replace(baskets, contents=filled)


def basket_lines(file: Delimited, options: Options) -> BasketLines | None:
    """How to read the baskets; or None, if the text is a table and the user has not said."""
    dialect = file.dialect | {"quotechar": '"'}
    rows = _below_title(file.first_rows(dialect))
    sample = file.sample.splitlines()[rows[0][0] - 1 if rows else 0 :]
    if options.separator or not any(dialect["delimiter"] in line for line in sample):
        found = (mark for mark in ",;\t|" if any(mark in line for line in sample))
        dialect["delimiter"] = options.separator or next(found, " ")
    separator, start = dialect["delimiter"], rows[0][0] if rows else 0
    numbered = [(line, row) for line, row in file.first_rows(dialect) if line >= start]
    first_rows = [[cell.strip() for cell in row] for _, row in numbered]
    headed = options.file.header != 0 and _is_heading(first_rows)
    if not (options.layout or separator == " " or _are_baskets(first_rows, headed, file.name)):
        return None
    if above := len(file.first_rows(dialect)) - len(numbered):
        notice(f"Left out {counted(above, 'line')} above the baskets in {file.name}.")

    parted = f"parted by {_SEPARATOR_NAMES.get(separator, repr(separator))}"
    reading = Reading("lines", f"one basket a line, {parted}{', below a header' * headed}")
    first_line = numbered[headed][0] if len(numbered) > headed else None
    quoted_whole = separator != " " and all(len(row) == 1 for row in first_rows[headed:])
    return BasketLines(file, dialect, first_line, reading, quoted_whole)


def _split(file: Delimited, block: Block, dialect: dict[str, Any]) -> pl.Series:
    if b'"' in block.data or dialect["escapechar"]:
        return pl.Series([row for _, row in file.rows(block, dialect)], dtype=pl.List(pl.String))
    text = file.text.decoded(block).strip()
    lines = pl.Series(text.replace("\r", "\n").split("\n"), dtype=pl.String)
    return lines.filter(lines != "").str.split(dialect["delimiter"])


def _below_title(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """A title is alone on its line, is no basket's item, and is a note or has a gap after it."""
    seen = Counter(cell.strip() for _, row in rows for cell in row)
    gaps = [b[0] > a[0] + 1 for a, b in pairwise(rows)]
    start = 0
    for at, (_, row) in enumerate(rows[: min(len(rows) - 2, _LONGEST_TITLE)]):
        cells = [cell.strip() for cell in row if cell.strip()]
        if len(cells) > 1 or seen[cells[0]] > 1:
            break
        parted = gaps[at] and 4 * sum(gaps) <= len(gaps) + 3 and not cells[0][0].isdecimal()
        start = at + 1 if parted or is_note(cells) or (not row[0] and rows[at + 1][1][0]) else start
    return rows[start:]


def _without_foot(lists: pl.Series, name: str) -> pl.Series:
    """Without notes and totals at the end."""
    end = len(lists)
    while end > max(len(lists) - _LONGEST_TITLE, 1):
        cells = [cell.strip() for cell in lists[end - 1] if cell.strip()]
        line = " ".join(cells)
        if cells and not (is_note(cells) or _TOTAL.fullmatch(line)):
            break
        if cells and lists.head(end - 1).tail(10_000).list.contains(cells[0]).any():
            break
        end -= 1
    if count := (lists.slice(end).list.join("").str.strip_chars() != "").sum():
        notice(f"Left out {counted(int(count), 'line')} below the baskets in {name}.")
    return lists.head(end)


def _is_heading(rows: Rows) -> bool:
    """Whether the first row says `Item 1, Item 2`, or numbers the columns, and is no basket."""
    names, later = rows[0] if rows else [], {cell for row in rows[1:] for cell in row}
    worded = not all(cell.isdecimal() for cell in later if cell)
    numbered = worded and len(names) > 1 and names == [str(at) for at in range(len(names))]
    if numbered or not later:
        return numbered
    return all(map(_HEADING.fullmatch, names)) and not any(map(_HEADING.fullmatch, later))


def _are_baskets(rows: Rows, headed: bool, name: str) -> bool:
    """Whether rows are baskets or a table. In a table, each column keeps to its own values."""
    if len(rows) < 2:
        return True
    first, body = rows[0], rows[1:]
    filled = [[cell for cell in row if cell] for row in body]
    places = Counter(
        cell for cell, _ in {(cell, at) for row in body for at, cell in enumerate(row)}
    )
    cells = [cell for row in filled for cell in row]
    wandering = 2 * sum(places[cell] > 1 for cell in cells) > len(cells)
    repeating = 2 * sum(len(set(row)) < len(row) for row in filled) > len(filled)
    packed = all(row[: len(own)] == own for row, own in zip(body, filled, strict=True))
    listed = wandering and packed and not repeating
    named = [cell for cell in first if cell]
    header = 2 * sum(cell in places for cell in named) < len(named)

    width, n_that_wide = Counter(map(len, rows)).most_common(1)[0]
    if width == 1 or (headed and listed):
        return True
    if n_that_wide < len(rows):
        return not header or listed or 5 * n_that_wide < 3 * len(rows)
    if packed and not repeating and not first[-1] and len(set(map(len, filled))) > 1:
        return True  # as a spreadsheet pads them
    if header and not listed:
        return False
    numbered = all(row[0].isdecimal() and not row[1].isdecimal() for row in rows) and not wandering
    if header or repeating or numbered or any(re.fullmatch(r"-?\d+\.\d+", cell) for cell in cells):
        other = "--layout table" if header else "a first line that names the columns"
        raise InputError(
            f"{name} may have one basket on each line, or be a table. For baskets, give --layout "
            f"lines. A table needs {other}, and order lines also need --basket and --item."
        )
    return True
