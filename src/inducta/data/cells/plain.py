"""The columns that need no repair, found all at once.

Each call to polars takes about as long as a few thousand cells do, and looking at one column takes
dozens of calls. Laid end to end, thousands of short columns take no more calls than one. A long
column of few values is as good as those values.
"""

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.data.cells.blanks import BLANK_WORDS, tidy
from inducta.data.cells.dates import are_dates
from inducta.data.cells.numbers import are_numbers
from inducta.data.cells.spellings import folded
from inducta.data.source import LazyColumns, Source

_FEW_ROWS, _MANY_ROWS = 2_000, 1_000_000


def plain_columns(source: Source) -> dict[str, pl.Series]:
    """Those that hold only plain numbers, as numbers; and those with only tidy words."""
    if not 0 < source.n_rows < _MANY_ROWS or isinstance(source.columns, LazyColumns):
        return {}
    texts = shown = [
        own
        for own in source.columns.values()
        if isinstance(own, pl.Series) and own.dtype == pl.String
    ]
    if source.n_rows > _FEW_ROWS:
        texts = [own for own in texts if source.n_rows < 10 * _FEW_ROWS or _repeats(own)]
        shown = [own.unique() for own in texts]
    if not texts:
        return {}
    cells, starts = pl.concat(shown, rechunk=True), np.cumsum([0, *map(len, shown[:-1])])
    blank = cells.is_null().to_numpy()
    filled = ~np.logical_and.reduceat(blank, starts)

    def all_are(fitting: pl.Series) -> Array:
        return np.logical_and.reduceat(fitting.fill_null(False).to_numpy() | blank, starts) & filled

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
        own.name: own if as_words else own.cast(pl.Int64 if as_whole else pl.Float64)
        for own, as_whole, as_decimal, as_words in kinds
        if as_whole or as_decimal or as_words
    }


def _repeats(cells: pl.Series) -> bool:
    return 2 * cells.head(_FEW_ROWS).n_unique() < _FEW_ROWS
