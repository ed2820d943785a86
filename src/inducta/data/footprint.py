"""Refusing a table that will not fit, before the time is spent on it."""

import polars as pl

from inducta.core.errors import LimitError, counted
from inducta.core.memory import amount_text
from inducta.data.binning import MOST_BINS
from inducta.data.source import LazyColumns, Source

# The least bytes that learning takes. A float is held as it is, and again in sorted order.
_EACH_ROW, _FLOAT, _INTEGER, _OTHER = 30, 16, 5, 2


def check_fits(source: Source, in_bins: bool, memory: float) -> None:
    """Raise a LimitError if learning from a table needs more than so many bytes."""
    columns = source.columns
    if isinstance(columns, LazyColumns):
        types = [columns.types.get(name) for name in columns]
    else:
        types = [getattr(own, "dtype", pl.Float64()) for own in columns.values()]
    least = source.n_rows * (_EACH_ROW + _OTHER * len(types))
    needed = least if in_bins else source.n_rows * (_EACH_ROW + sum(map(_cell_bytes, types)))
    if needed <= memory:
        return
    advice = "Use fewer rows, or leave out columns with --ignore."
    if least <= memory:
        advice = f"A tree with --bins {MOST_BINS} needs about {amount_text(least * 1.3)}."
    raise LimitError(
        f"Learning from {counted(source.n_rows, 'row')} of {counted(len(types), 'column')} needs "
        f"at least {amount_text(needed)}, and there is room for {amount_text(memory)}. {advice}"
    )


def _cell_bytes(dtype: pl.DataType | None) -> int:
    if dtype is None or not (dtype.is_numeric() or dtype.is_temporal()):
        return _OTHER
    return _FLOAT if dtype.is_float() else _INTEGER
