"""The names of a table's columns."""

from collections.abc import Sequence

import polars as pl

from inducta.core.errors import InputError, listing
from inducta.data.source import distinct_names
from inducta.data.text import tidy


def check_names(rows: pl.DataFrame, header: Sequence[str | None], name: str) -> pl.DataFrame:
    """Rows under their header, once it is sure to be one. Empty, unnamed columns are dropped."""
    cells = tidy(pl.Series(header, dtype=pl.String)).to_list()
    kept = [at for at, cell in enumerate(cells) if cell or rows.to_series(at).count()]
    given = pl.Series([cells[at] for at in kept], dtype=pl.String)
    if len(given) > 2 and 2 * given.count() < len(given):
        raise InputError(
            f"The first row of {name} should name the columns, but it has only "
            f"{listing(given.drop_nulls().to_list())}. Remove any title above the names."
        )
    numbers = given.cast(pl.Float64, strict=False).drop_nulls()
    # Years, wavelengths and column numbers make real headers, and those rise.
    if 2 * len(numbers) >= len(given) and not (numbers.diff().drop_nulls() > 0).all():
        raise InputError(
            f"The first row of {name} should name the columns, but it holds data: "
            f"{listing(given.to_list(), 4)}. Add a row of names."
        )
    names = distinct_names([cells[at] or f"unnamed_{at + 1}" for at in kept])
    return pl.DataFrame(
        [rows.to_series(at).alias(new) for at, new in zip(kept, names, strict=True)]
    )
