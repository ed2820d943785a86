"""A frame's columns, encoded to learn from."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.data.cells.blanks import ALWAYS_BLANK
from inducta.data.dataset import Column
from inducta.data.schema import BLANK_CODE, BLANK_KEY, Attribute, Kind, Value
from inducta.data.source import Cells, as_series

_EXACT_IN_A_FLOAT = 2**53
# Python looks up so many in the time that polars takes to start on them.
_FEW_CELLS = 3_000


def kind_of(cells: Cells) -> Kind | None:
    """How a column is compared, or None if it holds lists or the like."""
    if isinstance(cells, Column):
        return cells.attribute.kind
    dtype = cells.dtype
    if dtype == pl.Date:
        return Kind.DATE
    if dtype == pl.Datetime:
        return Kind.DATETIME
    if dtype in (pl.Int64, pl.UInt64) and too_large_for_floats(cells.min(), cells.max()):
        return Kind.INTEGER
    if dtype.is_numeric() or dtype in (pl.Duration, pl.Time):
        return Kind.NUMBER
    if dtype in (pl.String, pl.Enum, pl.Categorical, pl.Boolean, pl.Null):
        return Kind.CATEGORY
    return None


def holds_text(cells: Cells) -> bool:
    """Whether encoding a column means looking up every cell, which is worth sharing out."""
    return isinstance(cells, pl.Series) and cells.dtype in (pl.String, pl.Categorical)


def too_large_for_floats(least: Any, most: Any) -> bool:
    """Whether whole numbers in this range must be held as integers, and can be."""
    return least is not None and _EXACT_IN_A_FLOAT < max(-int(least), int(most)) < BLANK_KEY


def encode(cells: Cells, kind: Kind) -> Column:
    """A column of this kind."""
    if isinstance(cells, Column) and cells.attribute.kind is kind:
        return cells
    series = as_series(cells)
    if kind is not Kind.CATEGORY:
        return Column(Attribute(series.name, kind), numbers_of(series, kind))
    values, codes = factorise(series)
    return Column(Attribute(series.name, kind, tuple(values)), codes)


def numbers_of(series: pl.Series, kind: Kind) -> Array:
    """An ordered column's numbers, with NaN for blanks. Not a copy, where that can be helped."""
    if kind is Kind.INTEGER:
        if not series.dtype.is_integer():
            series = series.cast(pl.Float64).fill_nan(None).ceil()
        series = series.cast(pl.Float64 if series.dtype.is_float() else pl.Int128)
        return (
            series.clip(-BLANK_KEY, BLANK_KEY - 1024).cast(pl.Int64).fill_null(BLANK_KEY).to_numpy()
        )
    if kind is Kind.DATE:
        series = series.dt.epoch("d")
    elif kind is Kind.DATETIME:
        series = series.dt.epoch("us")
    elif series.dtype in (pl.Duration, pl.Time):
        series = series.cast(pl.Duration("us")).dt.total_microseconds() / 1e6
    if series.has_nulls() or series.dtype in (pl.Decimal, pl.Int128, pl.UInt128, pl.Float16):
        series = series.cast(pl.Float64)
    return series.to_numpy()


def factorise(series: pl.Series) -> tuple[list[Value], Array]:
    """A column's distinct values, sorted unless their order is declared, and each row's code."""
    if len(series) < _FEW_CELLS and series.dtype == pl.String:
        return factorise_words(series.to_list())
    distinct, codes = distinct_codes(series)
    return distinct.to_list(), codes


def factorise_words(cells: Sequence[str | None]) -> tuple[list[Value], Array]:
    """The same for Python's strings, which keep their hashes. Mixed types raise TypeError."""
    met: dict[Any, int] = defaultdict(count().__next__)
    firsts = np.fromiter(map(met.__getitem__, cells), np.int32, len(cells))
    blanks = {None, *ALWAYS_BLANK}
    words: list[Any] = sorted(own for own in met if own not in blanks)
    places: Array = np.full(len(met), BLANK_CODE, _code_type(len(words)))
    places[[met[own] for own in words]] = np.arange(len(words))
    return words, places.take(firsts)


def distinct_codes(series: pl.Series) -> tuple[pl.Series, Array]:
    """The same, with the values as a column, for when there may be millions."""
    if isinstance(series.dtype, pl.Enum):
        declared = series.dtype.categories
        return declared, _codes(series.to_physical(), declared)
    if series.dtype.is_float() or series.dtype == pl.Decimal:
        series = series.cast(pl.Float64).fill_nan(None)
        if series.is_infinite().any():  # which JSON cannot hold as a number
            series = series.cast(pl.String)
    elif not (series.dtype.is_integer() or series.dtype in (pl.Boolean, pl.Categorical)):
        series = series.cast(pl.String)

    distinct = series.drop_nulls().unique()
    if series.dtype in (pl.String, pl.Categorical):
        distinct = distinct.cast(pl.String).sort()
        distinct = distinct.filter(~distinct.is_in(ALWAYS_BLANK))
        codes = series.cast(pl.Enum(distinct), strict=False).to_physical()
    else:
        distinct = distinct.sort()
        ends = (distinct.first(), distinct.last())
        dense = series.dtype.is_integer() and ends == (0, len(distinct) - 1)
        codes = series if dense else distinct.search_sorted(series).set(series.is_null(), None)
    return distinct, _codes(codes, distinct)


def _codes(codes: pl.Series, values: pl.Series) -> Array:
    if codes.has_nulls():
        codes = codes.cast(pl.Int32).fill_null(BLANK_CODE)
    return codes.to_numpy().astype(_code_type(len(values)), copy=False)


def _code_type(n_values: int) -> type:
    return np.int8 if n_values < 2**7 else np.int16 if n_values < 2**15 else np.int32
