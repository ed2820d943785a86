"""A table as it was read, before any column has been given a role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from inducta.core.errors import not_found
from inducta.core.events import notice
from inducta.data.dataset import Column

# Rows' weights that come with a file, as in ARFF, arrive in a column of this name.
FILE_WEIGHTS = "@weight"

# NumPy's numbers and pandas' categories are as good as encoded, and come without a copy.
Cells = pl.Series | Column


@dataclass(frozen=True)
class Source:
    """Columns by name, and what their origin says about how to understand them."""

    columns: Mapping[str, Cells]
    n_rows: int
    name: str = "the table"
    # Whether text is as someone typed it, and so may stand for numbers, dates or blanks.
    typed_by_hand: bool = False
    # What 1,234 means, in a column where nothing else shows it.
    decimal_comma: bool = False
    # The words that were read as blanks, in each column of words that had any.
    blank_words: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def cells(self, name: str, purpose: str = "") -> Cells:
        """The column of this name, or an error that suggests the near match."""
        if name not in self.columns:
            problem = f"There is no column {name!r} in {self.name}{purpose}"
            raise not_found(problem, name, list(self.columns))
        return self.columns[name]

    def frame(self) -> pl.DataFrame:
        """All the columns."""
        return pl.DataFrame({name: as_series(cells) for name, cells in self.columns.items()})


def source_of(
    frame: pl.DataFrame,
    name: str = "the table",
    typed_by_hand: bool = False,
    decimal_comma: bool = False,
) -> Source:
    """A frame as a source."""
    return Source(frame.to_dict(), frame.height, name, typed_by_hand, decimal_comma)


def as_series(cells: Cells) -> pl.Series:
    """Cells in polars' form."""
    if isinstance(cells, pl.Series):
        return cells
    attribute, values = cells.attribute, pl.Series(cells.attribute.name, cells.values)
    if attribute.ordered:
        return values
    return pl.Series(attribute.name, attribute.categories).gather(values.set(values < 0, None))


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with a number after each repeat."""
    taken, distinct = set(names), dict[str, None]()
    for name in names:
        new, number = name, 1
        while new in distinct or (number > 1 and new in taken):
            number += 1
            new = f"{name}_{number}"
        if new != name:
            notice(f"More than one column is called {name!r}, so a later one is now {new!r}.")
        distinct[new] = None
    return list(distinct)
