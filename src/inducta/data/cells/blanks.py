"""Empty cells, and those that could not be read."""

from collections.abc import Collection
from dataclasses import dataclass

import polars as pl

from inducta.core.errors import listing
from inducta.core.events import counted_notice

ALWAYS_BLANK = ("", "?")
# Blank among numbers. Among words they may be meant: NA is Namibia, and None is no insurance.
BLANK_WORDS = (
    *("NA", "N/A", "n/a", "na", "n.a.", "N.A.", "<NA>", "NaN", "nan", "NAN", "NaT"),
    *("NULL", "null", "Null", "None", "none", "nil", "missing", "Missing", "MISSING", "\\N"),
    *("-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", ".."),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"),
)
# Unicode's spaces, with the zero-width one and the byte-order mark.
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\ufeff"
SAMPLE = 200


@dataclass(frozen=True)
class Parsed:
    """A column's values, and the cells that could not be read as one. Those are now blank."""

    values: pl.Series
    blank_words: frozenset[str]
    strays: pl.Series
    # A cell that was not in the plain form, if any, by its position.
    repaired: int | None = None

    def report_strays(self, what: str) -> None:
        """Say which cells were lost, if any."""
        if len(self.strays):
            words = listing(self.strays.unique(maintain_order=True).str.head(40).to_list(), 3)
            start = f"Column {self.values.name!r} holds {what}, so {words} was read as blank in "
            counted_notice(start, len(self.strays), ("row", "rows"), ".")


def parsed(cells: pl.Series, values: pl.Series, repaired: int | None = None) -> Parsed:
    """Sort the cells that gave no value into blanks and strays."""
    if values.null_count() == cells.null_count():
        return Parsed(values, frozenset(), cells.clear(), repaired)
    unread = cells.filter(values.is_null()).drop_nulls()
    blank = unread.is_in(BLANK_WORDS)
    return Parsed(values, frozenset(unread.filter(blank).unique()), unread.filter(~blank), repaired)


def tidy(cells: pl.Series) -> pl.Series:
    """Cells without the spaces around them, or the apostrophe that stops a spreadsheet formula."""
    cells = cells.str.strip_chars(SPACES)
    if cells.str.starts_with("'").any():
        cells = cells.str.replace(r"^'([=+\-@])", "$1")
    return blank_out(cells, ALWAYS_BLANK)


def blank_out(cells: pl.Series, words: Collection[str]) -> pl.Series:
    """The cells, with null in place of these words."""
    if not words:
        return cells
    blank = cells.is_in(list(words)).fill_null(False)
    return cells.set(blank, None) if blank.any() else cells


def sample_of(cells: pl.Series) -> pl.Series:
    """Tidy cells that say something, from all through a column."""
    cells = cells.drop_nulls()
    for some in (cells.gather_every(len(cells) // SAMPLE + 1), cells):
        filled = blank_out(tidy(some), BLANK_WORDS).drop_nulls()
        if 4 * len(filled) > min(len(cells), SAMPLE) or some is cells:
            break
    return filled.gather_every(len(filled) // SAMPLE + 1)
