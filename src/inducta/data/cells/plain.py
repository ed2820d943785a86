"""The columns of a short table that need no repair, found all at once.

Each call to polars takes about as long as a few thousand cells do, and looking at one column takes
dozens of calls. Laid end to end, thousands of short columns take no more calls than one.
"""

import polars as pl

from inducta.core.arrays import Array
from inducta.data.cells.blanks import BLANK_WORDS, tidy
from inducta.data.cells.dates import are_dates
from inducta.data.cells.numbers import are_numbers
from inducta.data.cells.spellings import folded
from inducta.data.source import Source

_FEW_ROWS = 20_000


def plain_columns(source: Source) -> dict[str, pl.Series]:
    """Those that hold only plain numbers, as numbers; and those with only tidy words."""
    if not 0 < source.n_rows < _FEW_ROWS:
        return {}
    texts = [
        own
        for own in source.columns.values()
        if isinstance(own, pl.Series) and own.dtype == pl.String
    ]
    if not texts:
        return {}
    cells, size = pl.concat(texts, rechunk=True), source.n_rows
    blank = cells.is_null().to_numpy().reshape(-1, size)

    def all_are(fitting: pl.Series) -> Array:
        rows: Array = fitting.fill_null(False).to_numpy().reshape(-1, size)
        return (rows | blank).all(axis=1) & ~blank.all(axis=1)  # type: ignore[no-any-return]

    floats, integers = (cells.cast(own, strict=False) for own in (pl.Float64, pl.Int64))
    whole, unpadded = all_are(integers.is_not_null()), all_are(~cells.str.contains(r"^0\d"))
    decimal = all_are(floats.is_not_nan()) & ~whole & bool(source.marks.get("."))
    words = cells.filter(floats.is_null()).drop_nulls().unique()
    keys = folded(words)
    odd = keys.is_in(["true", "false"]) | keys.is_duplicated() | words.is_in(BLANK_WORDS)
    if keys.str.contains(r"\d").any():
        odd |= are_numbers(words) | are_dates(words)
    worded = all_are(cells.is_in(words.filter(~odd & tidy(words).eq_missing(words)).implode()))
    kinds = zip(texts, whole & unpadded, decimal, worded, strict=True)
    return {
        own.name: (cells if as_words else integers if as_whole else floats)
        .slice(at * size, size)
        .alias(own.name)
        for at, (own, as_whole, as_decimal, as_words) in enumerate(kinds)
        if as_whole or as_decimal or as_words
    }
