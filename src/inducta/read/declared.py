"""Columns whose types a file declares, as ARFF and C4.5 files do."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from inducta.core.errors import InputError, counted, near_match
from inducta.core.limits import MAX_COLUMNS, check_limit


@dataclass(frozen=True)
class Declared:
    """A column's name and type. `form` is the strptime form of a date."""

    name: str
    dtype: pl.DataType
    form: str = ""


def categories(name: str, values: Sequence[str]) -> Declared:
    """A column of these values, in this order."""
    return Declared(name, pl.Enum(list(dict.fromkeys(values))))


def cells_by_column(rows: pl.Series, lines: pl.Series, width: int, name: str) -> list[pl.Series]:
    """Lists of cells as columns. `lines` has each row's line number, for errors."""
    check_limit("columns", width, MAX_COLUMNS, f"Declare fewer in {name}.")
    wrong = (rows.list.len() != width).arg_true()
    if len(wrong):
        raise InputError(
            f"Line {lines[wrong[0]]:,} of {name} has {counted(len(rows[wrong[0]]), 'value')}, but "
            f"{width:,} columns are declared."
        )
    cells = rows.explode() if len(rows) else pl.Series(dtype=pl.String)
    return [cells.gather_every(width, position) for position in range(width)]


def _as_dates(cells: pl.Series, declared: Declared, name: str) -> pl.Series:
    try:
        if declared.dtype == pl.Date:
            return cells.str.to_date(declared.form, strict=False)
        times = cells.str.to_datetime(declared.form, time_unit="us", strict=False)
    except pl.exceptions.PolarsError as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"In {name}, the form of {declared.name!r} cannot be used. {cause}"
        ) from None
    return times.dt.replace_time_zone(None)


def as_declared(cells: pl.Series, declared: Declared, lines: pl.Series, name: str) -> pl.Series:
    """A column in its declared type, or an error that names the first cell that is not."""
    advice, what = "", "a number"
    if declared.dtype in (pl.Date, pl.Datetime):
        values, what = _as_dates(cells, declared, name), "a date in the declared form"
    else:
        values = cells.cast(declared.dtype, strict=False)
    if values.null_count() == cells.null_count():
        return values.alias(declared.name)

    row = (values.is_null() & cells.is_not_null()).arg_true()[0]
    if isinstance(declared.dtype, pl.Enum):
        advice, what = near_match(cells[row], declared.dtype.categories), "a declared value"
    raise InputError(
        f"Line {lines[row]:,} of {name} has {cells[row]!r} for {declared.name!r}, which is not "
        f"{what}.{advice}"
    )
