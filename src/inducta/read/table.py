"""Opening a table, wherever it comes from."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

import polars as pl

from inducta.core.errors import InputError
from inducta.core.events import announce, tallying
from inducta.core.spool import Spool
from inducta.data.cells.numbers import COMMA, POINT
from inducta.data.names import check_same_columns
from inducta.data.options import USUAL, FileOptions
from inducta.data.source import LazyColumns, Source, common_type, with_type
from inducta.read.pieces import Piece, name_of_table, pieces_of
from inducta.read.scans import Scan

# The bytes of a table that stay in memory while it waits to be encoded.
HELD = 256_000_000
# Reading one column of a file means reading the description of all, so that must be the lesser job.
_ROWS_FOR_EACH_COLUMN = 5_000


def open_table(
    table: Any,
    options: FileOptions = USUAL,
    needed: Collection[str] = (),
    *,
    sought: Collection[str] = (),
    lazily: bool = False,
) -> Source:
    """Read a file, a folder, a pattern or "-" for standard input, or take a frame.

    If `needed` names columns, the others may be left out. Those, or the ones that are `sought`,
    also tell a workbook's sheets apart. `lazily` leaves a large table's columns on disk.
    """
    if isinstance(table, Source):
        return table
    pieces = pieces_of(table, options, needed=needed or sought, every_column=not needed)
    return whole_table(pieces, name_of_table(table), lazily=lazily)


def whole_table(
    pieces: Sequence[Piece], name: str, *, as_written: bool = False, lazily: bool = False
) -> Source:
    """All the rows of some pieces, whose columns must have the same names."""
    if all(piece.is_parquet for piece in pieces):
        scans = [own for piece in pieces if isinstance(own := piece.open(), Scan)]
        rows, width = sum(scan.n_rows for scan in scans), len(scans[0].schema)
        large = lazily and 8 * rows * width > HELD
        if large and rows > _ROWS_FOR_EACH_COLUMN * width:
            return _Stack(name).of_scans(scans, pieces[0].options)
        if len(scans) == 1 and not large:
            return replace(scans[0].whole(), options=pieces[0].options)
    for typed in (not as_written, False):
        stack = _Stack(name, HELD if lazily else math.inf, typed)
        with tallying() as said:
            source = stack.of_batches(own for piece in pieces for own in piece.batches(typed))
        if source:
            break
    announce(said)
    assert source
    return source if lazily and stack.spilled else replace(source, columns=dict(source.columns))


class _Stack:
    """Batches of rows, put one below another."""

    def __init__(self, name: str, room: float = 0, typed: bool = False) -> None:
        self._name, self._spool, self._typed, self._n_rows = name, Spool(room), typed, 0
        self._fetches: dict[str, list[Callable[[], pl.Series]]] = {}
        self._types: dict[str, pl.DataType] = {}

    @property
    def spilled(self) -> bool:
        """Whether some of the rows are on disk."""
        return self._spool.full

    def of_batches(self, batches: Iterator[Source]) -> Source | None:
        """The table; or None, if text was taken for numbers in one batch and not in another."""
        whole, second = next(batches), next(batches, None)
        if second is None:
            return whole
        for batch in chain([whole, second], batches):
            if not self._add_batch(batch):
                return None
            whole = _with_habits(whole, batch)
        return self._finished(whole)

    def of_scans(self, scans: Sequence[Scan], options: FileOptions) -> Source:
        """The table, of which nothing has been read."""
        for scan in scans:
            self._add(scan, scan.schema, {own: partial(scan.column, own) for own in scan.schema})
        return self._finished(Source({}, 0, options=options))

    def _add_batch(self, batch: Source) -> bool:
        columns = {name: batch.series(name) for name in batch.columns}
        types = {name: own.dtype for name, own in columns.items() if own.count()}
        return self._add(
            batch, types, {name: self._spool.put(own) for name, own in columns.items()}
        )

    def _add(
        self,
        part: Source | Scan,
        types: Mapping[str, pl.DataType],
        fetches: Mapping[str, Callable[[], pl.Series]],
    ) -> bool:
        check_same_columns(self._fetches, fetches, part.name)
        for name, own in types.items():
            known = self._types.get(name, own)
            if both := common_type({known, own} - {pl.Null()} or {own}):
                self._types[name] = both
            elif self._typed:
                return False
            else:
                raise InputError(
                    f"Column {name!r} is {own} in {part.name}, but {known} in the files before it."
                )
        for name, fetch in fetches.items():
            self._fetches.setdefault(name, []).append(fetch)
        self._n_rows += part.n_rows
        return True

    def _finished(self, like: Source) -> Source:
        fetches = {
            name: partial(_joined, own, self._types.get(name))
            for name, own in self._fetches.items()
        }
        columns = LazyColumns(fetches, self._types)
        return replace(like, columns=columns, n_rows=self._n_rows, name=self._name)


def _joined(fetches: Iterable[Callable[[], pl.Series]], dtype: pl.DataType | None) -> pl.Series:
    parts = [fetch() for fetch in fetches]
    return pl.concat([with_type(own, dtype or parts[0].dtype) for own in parts])


def _with_habits(whole: Source, batch: Source) -> Source:
    """What the files so far say about their text."""
    if not batch.typed_by_hand or (whole.typed_by_hand and whole.marks == batch.marks):
        return whole
    if whole.typed_by_hand and (whole.marks, batch.marks) in ((POINT, COMMA), (COMMA, POINT)):
        raise InputError(f"{whole.name} and {batch.name} differ in their decimal marks.")
    surer = whole.typed_by_hand and len(whole.marks) >= len(batch.marks)
    return whole if surer else batch
