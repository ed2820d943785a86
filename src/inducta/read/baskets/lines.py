"""Text with one basket on each line."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from inducta.core.errors import InputError
from inducta.data.baskets import Baskets, Reading, from_lists
from inducta.read.baskets.options import Options
from inducta.read.delimited import dialect_of, numbered_rows, sample_of

_SEPARATOR_NAMES = {",": "commas", ";": "semicolons", "\t": "tabs", " ": "spaces"}
_HEADING = re.compile(
    r"(?i)(item|product|article|basket|transaction|col(umn)?|v)(s|\(s\))?[ _]?\d*"
)

Rows = list[list[str]]


def read_lines(text: str, name: str, options: Options) -> Baskets | None:
    """The baskets; or None, if the text is a table and the user has not said otherwise."""
    sample = sample_of(text, name)
    dialect = dialect_of(sample)
    dialect["quotechar"] = '"'
    if options.separator or dialect["delimiter"] not in text:
        found = (mark for mark in ",;\t|" if mark in text)
        dialect["delimiter"] = options.separator or next(found, " ")
    separator = dialect["delimiter"]
    rows = csv.reader(io.StringIO(sample, newline=""), skipinitialspace=True, **dialect)
    first_rows = [cells for row in rows if any(cells := [cell.strip() for cell in row])]
    headed = _is_heading(first_rows)
    if not (options.layout or separator == " " or _are_baskets(first_rows, headed, name)):
        return None

    lists = _split(text, dialect, name).slice(int(headed))
    if separator != " " and (lists.list.len() == 1).all():  # each line is one quoted cell
        lists = lists.list.first().str.split(separator)
    parted = f"parted by {_SEPARATOR_NAMES.get(separator, repr(separator))}"
    below = ", below a header" if headed else ""
    baskets = from_lists(lists, Reading("lines", f"one basket a line, {parted}{below}"), True)
    return replace(
        baskets, contents=baskets.contents._replace(starts=np.unique(baskets.contents.starts))
    )


def _split(text: str, dialect: dict[str, Any], name: str) -> pl.Series:
    if '"' in text or dialect["escapechar"]:
        rows = [row for _, row in numbered_rows(text, dialect, name)]
        return pl.Series(rows, dtype=pl.List(pl.String))
    lines = pl.Series(text.strip().replace("\r", "\n").split("\n"), dtype=pl.String)
    return lines.filter(lines != "").str.split(dialect["delimiter"])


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
