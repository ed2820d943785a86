"""Other libraries' frames."""

import sys
from collections.abc import Collection
from typing import Any

import numpy as np
import polars as pl

from inducta.core.errors import InputError
from inducta.data.source import Source
from inducta.read.header import distinct_names


def from_frame(table: Any, needed: Collection[str] = ()) -> Source:
    """A polars, pandas or Arrow table. Of pandas' columns, only the needed ones are converted."""
    pandas = sys.modules.get("pandas")
    if isinstance(table, pl.DataFrame):
        return Source(table)
    if isinstance(table, pl.LazyFrame):
        return Source(table.collect())
    if pandas and isinstance(table, pandas.DataFrame):
        return _from_pandas(table, set(needed))
    if hasattr(table, "__arrow_c_stream__"):
        return Source(pl.DataFrame(table))
    raise InputError(
        "A table must be a polars or pandas frame, an Arrow table or the path of a file, "
        f"not {type(table).__name__}. For arrays, use inducta.estimators."
    )


def from_array(name: str, values: Any) -> pl.Series:
    """A NumPy array as a column. Objects of mixed types become text."""
    if values.dtype != object:
        return pl.Series(name, values)
    # Only NaN differs from itself.
    cells = [None if cell is None or cell != cell else cell for cell in values.tolist()]
    try:
        return pl.Series(name, cells, strict=False)
    except (TypeError, pl.exceptions.PolarsError):
        return pl.Series(name, cells, pl.Object)


def _from_pandas(table: Any, needed: set[str]) -> Source:
    names = distinct_names([str(name) for name in table.columns])
    wanted = needed if needed and needed.issubset(names) else set(names)
    columns, categorical = [], set()
    for position, name in enumerate(names):
        if name in wanted:
            series = table.iloc[:, position]
            columns.append(_from_series(name, series))
            if series.dtype.name == "category":
                categorical.add(name)
    return Source(pl.DataFrame(columns), categorical=frozenset(categorical))


def _from_series(name: str, series: Any) -> pl.Series:
    """A pandas column. `polars.from_pandas` would need pyarrow, and would forget category order."""
    if series.dtype.name == "category":
        values = _from_series(name, series.dtype.categories.to_series())
        if values.dtype == pl.Object or values.dtype.is_nested():  # such as pandas.cut's intervals
            values = pl.Series(name, [str(value) for value in series.dtype.categories])
        if values.dtype == pl.String:
            values = values.cast(pl.Enum(values.unique(maintain_order=True)))
        codes = pl.Series(series.array.codes)
        return values.gather(codes.set(codes < 0, None) if series.hasnans else codes)
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "biuf":
        return pl.Series(name, series.to_numpy())
    if series.dtype.kind in "Mm" and not hasattr(series.dtype, "pyarrow_dtype"):
        return pl.Series(name, series.to_numpy(f"{series.dtype.kind}8[us]"))
    if getattr(series.dtype, "storage", None) == "pyarrow":
        return pl.Series(name, series.array.__arrow_array__())
    return from_array(name, series.to_numpy(object, na_value=None))
