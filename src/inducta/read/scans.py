"""Tables that polars reads on demand: Parquet files, and users' lazy frames."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import polars as pl

from inducta.core.arrays import pieces
from inducta.core.errors import InputError
from inducta.core.limits import MAX_COLUMNS, check_limit
from inducta.data.names import wanted_names
from inducta.data.source import Source, source_of
from inducta.read.files import File

BATCH_ROWS, _BATCH_CELLS = 2**20, 2**23


@dataclass(frozen=True, eq=False)
class Scan:
    """A table that has not been read yet."""

    frame: pl.LazyFrame
    name: str = "the table"
    # Whether it is a file, of which any rows or columns can be read without the others.
    stored: bool = False
    first_row: int = 0

    @cached_property
    def schema(self) -> pl.Schema:
        """The columns' names and types."""
        with self._reading():
            schema = self.frame.collect_schema()
        check_limit("columns", len(schema), MAX_COLUMNS, f"Keep fewer in {self.name}.")
        return schema

    @cached_property
    def n_rows(self) -> int:
        """The number of rows, which a file states."""
        with self._reading():
            return int(self.frame.select(pl.len()).collect().item())

    def only(self, needed: Collection[str], optional: Collection[str]) -> Scan:
        """The same rows, with only the columns that a job wants."""
        if len(kept := wanted_names(self.schema, needed, optional)) == len(self.schema):
            return self
        return replace(self, frame=self.frame.select(pl.selectors.by_name(kept)))

    def slices(self) -> list[Scan]:
        """A file's rows, a batch at a time."""
        spans = pieces(self.n_rows, self._batch_rows) if self.stored else []
        if len(spans) < 2:
            return [self]
        return [replace(self, frame=self.frame[span], first_row=span.start) for span in spans]

    def parts(self) -> Iterator[Source]:
        """The table, a batch at a time. One without rows still has its columns."""
        if self.stored:
            yield from (own.whole() for own in self.slices())
            return
        done = 0
        with self._reading():
            for frame in self.frame.collect_batches(chunk_size=self._batch_rows):
                yield source_of(frame, self.name, first_row=done)
                done += frame.height
        if not done:
            yield source_of(self.schema.to_frame(), self.name)

    def whole(self) -> Source:
        """All the rows."""
        with self._reading():
            return source_of(self.frame.collect(), self.name, first_row=self.first_row)

    def column(self, name: str) -> pl.Series:
        """One column."""
        with self._reading():
            return self.frame.select(pl.selectors.by_name(name)).collect().to_series()

    @property
    def _batch_rows(self) -> int:
        return min(BATCH_ROWS, _BATCH_CELLS // max(len(self.schema), 1))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            damaged = f"{self.name} is a damaged Parquet file"
            problem = damaged if self.stored else "The lazy frame cannot be computed"
            raise InputError(f"{problem}: {str(error).partition('\n')[0]}") from None


def scan_parquet(file: File, keyed: bool) -> Scan:
    """A Parquet file. If `keyed`, folders with names such as year=2024 give columns too."""
    whole = file.whole()
    place = whole.absolute() if isinstance(whole, Path) else whole
    return Scan(pl.scan_parquet(place, glob=False, hive_partitioning=keyed), file.name, True)
