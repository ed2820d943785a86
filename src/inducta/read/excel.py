"""Excel and OpenDocument workbooks."""

from typing import Any

import polars as pl

from inducta.core.errors import InputError, listing
from inducta.core.events import notice
from inducta.data.source import Source, source_of
from inducta.read.header import check_names

_AS_TEXT: dict[str, Any] = {"header_row": None, "dtypes": "string"}


def read_excel(data: bytes, name: str) -> Source:
    """The first sheet. A column that mixes types comes as text, and is read as a CSV's would be."""
    top, rows = _first_sheet(data, name, _AS_TEXT | {"n_rows": 1}, {"schema_sample_rows": None})
    rows = pl.DataFrame([_narrowest(column) for column in rows])
    rows = rows.filter(~pl.all_horizontal(pl.all().is_null()))
    return source_of(check_names(rows, top.row(0), name), name, typed_by_hand=True)


def sheet_text(data: bytes, name: str) -> str:
    """The first sheet as CSV, for a reader that expects no header."""
    return _first_sheet(data, name, _AS_TEXT)[0].write_csv(include_header=False)


def _first_sheet(data: bytes, name: str, *ways: dict[str, Any]) -> list[pl.DataFrame]:
    import fastexcel

    try:
        book = fastexcel.read_excel(data)
        frames = [book.load_sheet(0, **way).to_polars() for way in ways]
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{name} is not a workbook that can be read: {reason}") from None
    sheet, *others = book.sheet_names
    if frames[0].is_empty():
        raise InputError(f"The first sheet of {name}, {sheet!r}, is empty.")
    if others:
        notice(f"Read the first sheet of {name}, {sheet!r}, and not {listing(others)}.")
    return frames


def _narrowest(column: pl.Series) -> pl.Series:
    """A sheet holds whole numbers as floats, and dates as times."""
    if column.dtype.is_float() and ((column == column.floor()) & (column.abs() < 2**53)).all():
        return column.cast(pl.Int64)
    if column.dtype == pl.Datetime and (column == column.dt.truncate("1d")).all():
        return column.cast(pl.Date)
    return column
