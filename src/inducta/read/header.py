"""Finding a table's names among its first rows, below any title and above any units."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from inducta.core.errors import InputError, counted, listing
from inducta.core.events import notice
from inducta.core.limits import MAX_COLUMNS, check_limit
from inducta.data.cells.blanks import BLANK_WORDS, tidy
from inducta.data.cells.dates import are_dates
from inducta.data.cells.numbers import are_numbers
from inducta.data.names import distinct_names

# A row that is not blank: the number of its first line, and its cells.
Row = tuple[int, Sequence[str | None]]

_NO_UNIT = ("", "-", "--", "\N{EN DASH}", "\N{EM DASH}")
_BRACKETED = re.compile(r"[(\[].*[)\]]")


@dataclass(frozen=True)
class Header:
    """A table's names, its header as written, and the position of its first row of data."""

    names: list[str]
    # Tidy, with "" for a column that has no name.
    written: list[str]
    line: int
    first_row: int


def find_header(rows: Sequence[Row], given: int | None, name: str) -> Header:
    """The header among some first rows. `given` is its line, or 0 if there is none."""
    if not rows:
        raise InputError(f"{name} is empty.")
    check_limit("columns", max(len(row) for _, row in rows), MAX_COLUMNS, f"Is {name} on its side?")
    top, lines = _Top([row for _, row in rows]), [line for line, _ in rows]
    if given and given not in lines:
        raise InputError(f"Row {given:,} of {name} is blank, or too far down to be the header.")
    at = 0 if given == 0 else lines.index(given) if given else top.first_full_row(lines)
    if at and given is None:
        above = counted(at, "row")
        notice(f"Left out {above} above the table in {name}. To start elsewhere: --header ROW")
    if given == 0 or (given is None and top.holds_data(at, name)):
        names = [f"column_{number + 1}" for number in range(len(rows[at][1]))]
        if given is None:
            notice(
                f"The first row of {name} holds data, so the columns are called column_1 and so "
                "on. If it names them: --header 1"
            )
        used = top.filled[at:].any(axis=0)
        return Header(
            names, [own * int(on) for own, on in zip(names, used, strict=False)], lines[at], at
        )

    written = top.cells[at, : len(rows[at][1])].tolist()
    names = distinct_names([cell or f"unnamed_{number + 1}" for number, cell in enumerate(written)])
    if units := top.holds_units(at + 1):
        notice(f"Left out row {lines[at + 1]:,} of {name}, which gives units.")
    return Header(names, written, lines[at], at + 1 + units)


class _Top:
    """The first rows as a grid, and which of its cells are numbers or dates."""

    def __init__(self, rows: Sequence[Sequence[str | None]]) -> None:
        width = max(map(len, rows))
        flat = [cell for row in rows for cell in (*row, *[None] * (width - len(row)))]
        cells = tidy(pl.Series(flat, dtype=pl.String))
        self.cells = np.array(cells.fill_null("").to_list(), object).reshape(-1, width)
        self.filled = self.cells != ""
        self.figure = (are_numbers(cells) | are_dates(cells)).to_numpy().reshape(-1, width)
        blank = cells.is_in(BLANK_WORDS).fill_null(True).to_numpy().reshape(-1, width)
        self.word = ~self.figure & ~blank

    def numeric_below(self, row: int) -> np.ndarray:
        """The columns that hold mostly figures, after a row."""
        return self.figure[row + 1 :].sum(axis=0) > 2 * self.word[row + 1 :].sum(axis=0)  # type: ignore[no-any-return]

    def recurring(self, row: int) -> np.ndarray:
        """Which of a row's words come again in their columns, among other values."""
        below = self.cells[row + 1 :]
        below = below[(below != self.cells[row]).any(axis=1)]  # a header may come again
        same = below == self.cells[row]
        return self.word[row] & same.any(axis=0) & (~same & (below != "")).any(axis=0)  # type: ignore[no-any-return]

    def first_full_row(self, lines: Sequence[int]) -> int:
        """Titles and notes fill few cells. A longer one is known by the true names that follow."""
        counts, leftmost = self.filled.sum(axis=1), self.filled.any(axis=0).argmax()
        unnamed_index = (counts == counts.max() - 1) & ~self.filled[:, leftmost]
        first = int(((2 * counts > counts.max()) | unnamed_index).argmax())
        for row in range(first):  # a few names may head many columns that have none
            if counts[row] > 1 and self.figure[row + 1].any() and not self.figure[row].any():
                return row
        row = int((counts > counts[first]).argmax())
        if row <= first or self.figure[row].any() or self.recurring(row).any():
            return first
        over_figures = self.word[row, self.numeric_below(row)]
        after_a_gap = lines[row] > lines[row - 1] + 1
        worded = len(over_figures) > 0 and over_figures.all() and not unnamed_index[first]
        return row if after_a_gap or worded else first

    def holds_data(self, row: int, name: str) -> bool:
        """Whether the first row is like those below it."""
        numeric, recurring = self.numeric_below(row), self.recurring(row)
        if (self.word[row] & numeric).any():
            return False
        if not (figures := self.figure[row] & numeric).any():
            return bool(2 * recurring.sum() > max(self.filled[row].sum(), 2))
        if recurring.any() or (self.cells[row] == self.cells[row + 1])[figures].any():
            return True
        # Years, wavelengths and column numbers make real headers, and those rise step by step.
        numbers = pl.Series(self.cells[row, figures].tolist()).cast(pl.Float64, strict=False)
        steps = numbers.diff().slice(1).round(6).fill_null(0)
        if (
            len(steps)
            and (steps > 0).all()
            and (steps.n_unique() == 1 < len(steps) or len(steps) > 6)
        ):
            return False
        if (
            numbers.is_in(np.arange(1900.0, 2100)).fill_null(False).all()
            or (self.word[row].any() and numbers.null_count() == len(numbers) > 1)
            or (len(steps) == 1 and numbers.to_list() == [0, 1])
        ):
            raise InputError(
                f"The first row of {name} may name the columns, or hold data: "
                f"{listing(self.cells[row].tolist(), 4)}. Give --header 1 if it names them, or "
                "--header 0."
            )
        return True

    def holds_units(self, row: int) -> bool:
        """Whether a row has words or dashes over the numbers, and nothing like data elsewhere."""
        if row >= len(self.cells) - 1 or self.figure[row].any() or self.recurring(row).any():
            return False
        numeric, cells = self.numeric_below(row), self.cells[row]
        if not set(cells[numeric & ~self.word[row]]) <= set(_NO_UNIT) or not any(cells[numeric]):
            return False
        plain = all(own in _NO_UNIT or _BRACKETED.fullmatch(own) for own in cells[~numeric])
        return (
            plain
            or (len(set(cells[numeric & self.word[row]])) > 1 and not self.filled[row].all())
            or (len(set(cells[numeric & self.word[row]])) > 2)
        )
