"""A table as it was read, before any column has been given a role."""

from dataclasses import dataclass

import polars as pl

from inducta.core.errors import not_found

# Rows' weights that come with a file, as in ARFF, arrive in a column of this name.
FILE_WEIGHTS = "@weight"


@dataclass(frozen=True)
class Source:
    """A frame, and what its origin says about how to understand it."""

    frame: pl.DataFrame
    name: str = "the table"
    # Whether text is as someone typed it, and so may stand for numbers, dates or blanks.
    typed_by_hand: bool = False
    # What 1,234 means, in a column where nothing else shows it.
    decimal_comma: bool = False
    # Columns of numbers that their origin declares to be categories.
    categorical: frozenset[str] = frozenset()

    def column(self, name: str, purpose: str = "") -> pl.Series:
        """The column of this name, or an error that suggests the near match."""
        try:
            return self.frame.get_column(name)
        except (pl.exceptions.ColumnNotFoundError, TypeError):
            problem = f"There is no column {name!r} in {self.name}{purpose}"
            raise not_found(problem, name, self.frame.columns) from None
