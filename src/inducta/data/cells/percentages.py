"""Percentages. What a sheet shows as 15%, it stores as 0.15, and saves to CSV with the sign."""

import polars as pl

from inducta.core.events import notice
from inducta.data.schema import Percent


def percent_form(cells: pl.Series, numbers: pl.Series, workbook: bool) -> Percent | None:
    """How a column's text holds percentages, if it may hold any."""
    if _signed(cells).any():
        return "signs"
    sizes = numbers.abs()
    fractions = workbook and sizes.is_between(0, 1, "none").sum() > (sizes > 1).sum()
    return "fractions" if fractions else None


def as_in_training(
    cells: pl.Series, numbers: pl.Series, workbook: bool, trained: Percent
) -> pl.Series:
    """A column's numbers, on the scale of the percentages that a model learned from."""
    if percent_form(cells, numbers, workbook) in (None, trained):
        return numbers
    numbers = numbers.cast(pl.Float64)
    if trained == "signs":
        notice(f"In {cells.name!r}, read 0.15 as 15, and so on, since training had percent signs.")
        return _shifted(numbers, 2)
    notice(f"In {cells.name!r}, read 15% as 0.15, and so on, since training had fractions.")
    return _shifted(numbers, -2).zip_with(_signed(cells), numbers)


def _signed(cells: pl.Series) -> pl.Series:
    return cells.str.contains("[%\N{FULLWIDTH PERCENT SIGN}]").fill_null(False)


def _shifted(numbers: pl.Series, places: int) -> pl.Series:
    """As decimals, since 12.3 / 100 is just above 0.123, which may be a threshold."""
    exact = (numbers.cast(pl.String) + f"e{places}").cast(pl.Float64, strict=False)
    return exact.fill_null(numbers * 10.0**places)
