"""Other libraries' frames."""

import math
import sys
from collections.abc import Collection
from itertools import compress
from typing import Any

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.data.cells.blanks import ALWAYS_BLANK
from inducta.data.dataset import Column
from inducta.data.encoding import too_large_for_floats
from inducta.data.names import distinct_names, wanted_names
from inducta.data.schema import BLANK_CODE, Attribute, Kind
from inducta.data.source import Cells, Source, source_of

# pandas takes as long to hand over a column as to copy thousands of numbers, so in a short,
# wide table the floats are taken together.
_MANY_COLUMNS, _FEW_ROWS = 12, 5_000


def from_frame(table: Any, needed: Collection[str] = (), optional: Collection[str] = ()) -> Source:
    """A polars, pandas or Arrow table. Of pandas' columns, only the needed ones are converted."""
    pandas = sys.modules.get("pandas")
    if isinstance(table, Source):
        return table
    if isinstance(table, pl.DataFrame):
        return source_of(table)
    if pandas and isinstance(table, pandas.DataFrame):
        return _from_pandas(table, needed, optional)
    if hasattr(table, "__arrow_c_stream__"):
        return source_of(pl.DataFrame(table))
    raise InputError(
        "A table must be a polars or pandas frame, an Arrow table or the path of a file, "
        f"not {type(table).__name__}. For arrays, use inducta.estimators."
    )


def from_array(name: str, values: Array) -> Cells:
    """A NumPy array as a column. Objects of mixed types become text."""
    if values.dtype.kind in "iuf":
        wide = values.dtype.kind != "f" and values.itemsize == 8 and len(values)
        if not (wide and too_large_for_floats(values.min(), values.max())):
            return Column(Attribute(name, Kind.NUMBER), values)
    if values.dtype != object:
        return pl.Series(name, values)
    # Only NaN differs from itself.
    cells = [None if cell is None or cell != cell else cell for cell in values.tolist()]
    try:
        return pl.Series(name, cells, strict=False)
    except TypeError, pl.exceptions.PolarsError:
        return pl.Series(name, cells, pl.Object)


def _from_pandas(table: Any, needed: Collection[str], optional: Collection[str]) -> Source:
    names = distinct_names([str(name) for name in table.columns.tolist()])
    wanted = set(wanted_names(names, needed, optional))
    if 2 * len(wanted) < len(names):
        table = table.iloc[:, [at for at, name in enumerate(names) if name in wanted]]
        names = [name for name in names if name in wanted]
    cells, others = dict[str, Cells](), names
    if len(names) > _MANY_COLUMNS and len(table) < _FEW_ROWS:
        floats = np.array([own == np.float64 for own in table.dtypes.tolist()])
        values = (table if floats.all() else table.iloc[:, floats]).to_numpy()
        pairs = zip(compress(names, floats), values.T, strict=True)
        cells = {name: Column(Attribute(name, Kind.NUMBER), own) for name, own in pairs}
        others = list(compress(names, ~floats))
    columns = table.iloc[:, ~floats].items() if cells and others else table.items()
    for name, (_, series) in zip(others, columns, strict=False):
        if name in wanted:
            cells[name] = _from_series(name, series)
    return Source({name: cells[name] for name in names if name in wanted}, len(table))


def _from_series(name: str, series: Any) -> Cells:
    """A pandas column. `polars.from_pandas` would need pyarrow, and would forget category order."""
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return from_array(name, series.values)
    if dtype.name == "category":
        return _from_categorical(name, dtype.categories.array, series.array.codes)
    if dtype.kind in "Mm" and not hasattr(dtype, "pyarrow_dtype"):
        return pl.Series(name, series.to_numpy(f"{dtype.kind}8[us]"))
    if getattr(dtype, "storage", None) == "pyarrow":
        return pl.Series(name, series.array.__arrow_array__())
    return from_array(name, series.to_numpy(object, na_value=None))


def _from_categorical(name: str, categories: Any, codes: Array) -> Cells:
    arrow = (
        getattr(categories.dtype, "storage", None) == "pyarrow"
    )  # through which the values come far sooner
    values = categories.__arrow_array__().to_pylist() if arrow else categories.tolist()
    types = set(map(type, values))
    if types - {int} and types - {bool} and types - {str} and not _finite_floats(values):
        values = list(map(str, values))  # such as the intervals from pandas.cut
    distinct = dict.fromkeys(values)
    for blank in ALWAYS_BLANK:
        distinct.pop(blank, None)
    attribute = Attribute(name, Kind.CATEGORY, tuple(distinct))
    if len(distinct) < len(values):
        recoded = [attribute.codes.get(value, BLANK_CODE) for value in values]
        codes = np.array([*recoded, BLANK_CODE], np.int32).take(codes)
    return Column(attribute, codes)


def _finite_floats(values: list[Any]) -> bool:
    return all(type(value) is float and math.isfinite(value) for value in values)
