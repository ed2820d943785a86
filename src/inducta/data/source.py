"""A table as it was read, before any column has been given a role."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import polars as pl

from inducta.core.errors import not_found
from inducta.data.cells.numbers import POINT, Marks
from inducta.data.dataset import Column
from inducta.data.names import resolved
from inducta.data.options import USUAL, DateOrder, FileOptions
from inducta.data.schema import Percent

# Rows' weights that come with a file, as in ARFF, arrive in a column of this name.
FILE_WEIGHTS = "@weight"

# NumPy's numbers and pandas' categories are as good as encoded, and come without a copy.
Cells = pl.Series | Column


class Wording(NamedTuple):
    """How a column was written. Its `Attribute` keeps these, to read later files alike."""

    blanks: tuple[str, ...] = ()
    spellings: tuple[tuple[str, str], ...] = ()
    percent: Percent | None = None


@dataclass(frozen=True, eq=False)
class LazyColumns(Mapping[str, Cells]):
    """Columns that are fetched each time that they are wanted, so only one need be in memory."""

    fetches: Mapping[str, Callable[[], Cells]]
    # Of those that are not all blank.
    types: Mapping[str, pl.DataType]

    def __getitem__(self, name: str) -> Cells:
        return self.fetches[name]()

    def __contains__(self, name: object) -> bool:
        return name in self.fetches

    def __iter__(self) -> Iterator[str]:
        return iter(self.fetches)

    def __len__(self) -> int:
        return len(self.fetches)


@dataclass(frozen=True)
class Source:
    """Columns by name, and what their origin says about how to understand them."""

    columns: Mapping[str, Cells]
    n_rows: int
    name: str = "the table"
    # Whether text is as someone typed it, and so may stand for numbers, dates or blanks.
    typed_by_hand: bool = False
    workbook: bool = False
    options: FileOptions = USUAL
    # What 1,234 means, in a column where nothing else shows it.
    marks: Marks = field(default_factory=lambda: POINT)
    # The order that each column's dates have shown so far. The parts of one file share it.
    date_orders: dict[str, DateOrder | None] = field(default_factory=dict)
    wordings: Mapping[str, Wording] = field(default_factory=dict)
    # The rows before these, if they are a batch of a longer table.
    first_row: int = 0

    def only(self, names: Iterable[str]) -> Source:
        """The same rows, with only these columns."""
        if isinstance(lazy := self.columns, LazyColumns):
            fetches = {name: lazy.fetches[name] for name in names}
            return replace(self, columns=replace(lazy, fetches=fetches))
        return replace(self, columns={name: self.columns[name] for name in names})

    def named(self, name: str, purpose: str = "") -> str:
        """A column's own name, whatever the case and spacing; or an error with the near match."""
        if (own := resolved(name, self.columns.keys())) not in self.columns:
            problem = f"There is no column {name!r} in {self.name}{purpose}"
            raise not_found(problem, name, list(self.columns))
        return own

    def cells(self, name: str, purpose: str = "") -> Cells:
        """The column of this name."""
        return self.columns[self.named(name, purpose)]

    def series(self, name: str, purpose: str = "") -> pl.Series:
        """The same, in polars' form."""
        return as_series(self.cells(name, purpose))

    def frame(self) -> pl.DataFrame:
        """All the columns."""
        return pl.DataFrame({name: as_series(cells) for name, cells in self.columns.items()})


def source_of(frame: pl.DataFrame, name: str = "the table", **habits: Any) -> Source:
    """A frame as a source."""
    return Source(frame.to_dict(), frame.height, name, **habits)


def common_type(types: Collection[pl.DataType]) -> pl.DataType | None:
    """The type that holds what one column has in several batches; or None, if they are unlike."""
    if len(types) == 1:
        return next(iter(types))
    if all(own in (pl.String, pl.Categorical, pl.Enum) for own in types):
        return pl.String()
    if all(own.is_numeric() for own in types) or all(
        own in (pl.Date, pl.Datetime) for own in types
    ):
        with suppress(pl.exceptions.PolarsError):
            samples = [pl.DataFrame(schema={"": own}) for own in sorted(types, key=str)]
            return pl.concat(samples, how="vertical_relaxed").dtypes[0]
    return None


def with_type(cells: pl.Series, dtype: pl.DataType) -> pl.Series:
    """The cells as that type. Blanks alone can take any."""
    if cells.dtype == dtype or cells.count():
        return cells.cast(dtype)
    return pl.Series(cells.name, dtype=dtype).clear(len(cells))


def as_series(cells: Cells) -> pl.Series:
    """Cells in polars' form."""
    if isinstance(cells, pl.Series):
        return cells
    attribute, values = cells.attribute, pl.Series(cells.attribute.name, cells.values)
    if attribute.ordered:
        return values
    return pl.Series(attribute.name, attribute.categories).gather(values.set(values < 0, None))
