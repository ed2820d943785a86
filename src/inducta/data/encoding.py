"""A frame's columns, encoded to learn from."""

import math

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.data.dataset import Column
from inducta.data.schema import BLANK_CODE, BLANK_KEY, Attribute, Kind, Value
from inducta.data.text import ALWAYS_BLANK

_EXACT_IN_A_FLOAT = 2**53


def kind_of(series: pl.Series) -> Kind | None:
    """How a column is compared, or None if it holds lists or the like."""
    dtype = series.dtype
    if dtype == pl.Date:
        return Kind.DATE
    if dtype == pl.Datetime:
        return Kind.DATETIME
    if dtype in (pl.Int64, pl.UInt64) and series.count():
        ends: list[int] = [series.min(), series.max()]  # type: ignore[list-item]
        if _EXACT_IN_A_FLOAT < max(map(abs, ends)) < BLANK_KEY:
            return Kind.INTEGER
    if dtype.is_numeric() or dtype in (pl.Duration, pl.Time):
        return Kind.NUMBER
    if dtype in (pl.String, pl.Enum, pl.Categorical, pl.Boolean, pl.Null):
        return Kind.CATEGORY
    return None


def encode(series: pl.Series, kind: Kind) -> Column:
    """A column of this kind."""
    if kind is not Kind.CATEGORY:
        return Column(Attribute(series.name, kind), numbers_of(series, kind))
    values, codes = factorise(series)
    if any(isinstance(value, float) and math.isinf(value) for value in values):
        raise InputError(f"Column {series.name!r} holds infinity, which cannot be a category.")
    return Column(Attribute(series.name, kind, tuple(values)), codes)


def numbers_of(series: pl.Series, kind: Kind) -> Array:
    """An ordered column's numbers, with NaN for blanks. Not a copy, where that can be helped."""
    if kind is Kind.INTEGER:
        if not series.dtype.is_integer():
            series = series.cast(pl.Float64).fill_nan(None).ceil()
        series = series.cast(pl.Float64 if series.dtype.is_float() else pl.Int128)
        return series.clip(-BLANK_KEY, BLANK_KEY - 1024).cast(pl.Int64).fill_null(BLANK_KEY).to_numpy()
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
    if isinstance(series.dtype, pl.Enum):
        return series.dtype.categories.to_list(), _codes(series.to_physical(), series.dtype.categories)
    if series.dtype.is_float() or series.dtype == pl.Decimal:
        series = series.cast(pl.Float64).fill_nan(None) + 0.0  # -0.0 is 0.0
    elif not (series.dtype.is_integer() or series.dtype in (pl.Boolean, pl.Categorical)):
        series = series.cast(pl.String)

    distinct = series.drop_nulls().unique()
    if series.dtype in (pl.String, pl.Categorical):
        distinct = distinct.cast(pl.String).sort()
        distinct = distinct.filter(~distinct.is_in(ALWAYS_BLANK))
        codes = series.cast(pl.Enum(distinct), strict=False).to_physical()
    else:
        distinct = distinct.sort()
        dense = series.dtype.is_integer() and distinct.to_list() == list(range(len(distinct)))
        codes = series if dense else distinct.search_sorted(series).set(series.is_null(), None)
    return distinct.to_list(), _codes(codes, distinct)


def _codes(codes: pl.Series, values: pl.Series) -> Array:
    narrowest = pl.Int8 if len(values) < 2**7 else pl.Int16 if len(values) < 2**15 else pl.Int32
    return np.asarray(codes.cast(narrowest).fill_null(BLANK_CODE).to_numpy())
