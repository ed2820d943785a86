"""A table of any size, as pieces that can be read apart, each a batch of rows at a time."""

import os
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from inducta.data.names import wanted_names
from inducta.data.options import USUAL, FileOptions
from inducta.data.source import Source
from inducta.read.arff import looks_like_arff, read_arff
from inducta.read.c45 import read_c45
from inducta.read.delimited import Delimited
from inducta.read.excel import Sheet
from inducta.read.files import File, FilePath, name_of, sibling, suffix_of
from inducta.read.folders import files_in, is_many
from inducta.read.frames import from_frame
from inducta.read.scans import Scan, scan_parquet
from inducta.read.text import Text

type Opened = Source | Delimited | Sheet | Scan

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, eq=False)
class Piece:
    """A file, a frame, a partition of a Dask frame, or any of those opened."""

    origin: Any
    name: str
    options: FileOptions
    # The columns without which the job cannot be done, and some that it uses if they are there.
    needed: Collection[str] = ()
    optional: Collection[str] = ()
    # Whether the other columns are to be read too.
    every_column: bool = False
    alone: bool = True
    # Whether it lies in a folder named for a column's value, as in year=2024.
    keyed: bool = False

    def open(self) -> Opened:
        """Look at its start."""
        origin, needed = self.origin, () if self.every_column else self.needed
        if isinstance(origin, Path):
            origin = self._open_file(origin)
        if isinstance(origin, pl.LazyFrame):
            origin = Scan(origin)
        if isinstance(origin, Scan):
            return origin.only(needed, self.optional)
        if isinstance(origin, Delimited | Sheet):
            return origin
        return from_frame(origin.compute() if is_dask(origin) else origin, needed, self.optional)

    def batches(self, typed: bool = False) -> Iterator[Source]:
        """Its rows. If `typed`, the plain numbers in a long text are not kept as written."""
        opened = self.open()
        if isinstance(opened, Delimited):
            yield from opened.parts(typed and not (self.alone and opened.short))
        elif isinstance(opened, Sheet):
            yield opened.table()
        else:
            for part in opened.parts() if isinstance(opened, Scan) else [opened]:
                yield part if self.options == USUAL else replace(part, options=self.options)

    def slices(self) -> list[Piece]:
        """The same rows, in as many pieces as can be read apart."""
        if not self.is_parquet:
            return [self]
        opened = self.open()
        scans = opened.slices() if isinstance(opened, Scan) else [opened]
        return [replace(self, origin=own) for own in scans]

    @property
    def is_parquet(self) -> bool:
        """Whether it is a Parquet file, as far as is known without opening it."""
        if isinstance(self.origin, Path):
            return suffix_of(self.origin) in (".parquet", ".pq")
        return isinstance(self.origin, Scan) and self.origin.stored

    def _open_file(self, path: Path) -> Opened:
        if _is_c45(path):
            return read_c45(path, self.options.encoding)
        file = File(path, name=self.name)
        if self.is_parquet or (file.head.startswith(b"PAR1") and not file.head.isascii()):
            return scan_parquet(file, self.keyed)
        if file.head.startswith(_WORKBOOKS):
            return Sheet(b"".join(file.chunks()), file.name, self.options, self.needed)
        text = Text(file, self.options.encoding)
        if suffix_of(path) != ".arff":
            delimited = Delimited(text, self.options)
            if not looks_like_arff(delimited.sample):
                return delimited
        return read_arff(text.read(), file.name)


def pieces_of(table: Any, options: FileOptions, **columns: Any) -> list[Piece]:
    """The pieces of a file, a folder, a pattern or a frame. The keywords are `Piece`'s."""
    if is_dask(table):
        whole = Piece(table, "the table", options, alone=False, **columns)
        return [replace(whole, origin=own) for own in _narrowed(table, whole).to_delayed()]
    if not is_path(table):
        return [Piece(table, "the table", options, **columns)]
    if is_many(table):  # in full, since a cluster's workers have other working folders
        return [
            Piece(
                file.absolute(),
                str(file),
                options,
                alone=False,
                keyed=_is_keyed(file, table),
                **columns,
            )
            for file in files_in(table)
        ]
    path = Path(table) if str(table) == "-" else Path(table).expanduser().absolute()
    piece = Piece(path, name_of(table), options, **columns)
    return [replace(piece, origin=piece.open())]  # once, since a pipe cannot be opened again


def is_path(table: Any) -> bool:
    """Whether a table is given by the name of a file, a folder or a pattern."""
    return isinstance(table, str | os.PathLike)


def is_dask(table: Any) -> bool:
    """Whether a table is a Dask frame, or a partition of one."""
    return "dask" in sys.modules and hasattr(type(table), "__dask_graph__")


def is_streamed(table: Any) -> bool:
    """Whether a table has yet to be read or computed."""
    return is_path(table) or isinstance(table, pl.LazyFrame) or is_dask(table)


def name_of_table(table: Any) -> str:
    """What messages call a table."""
    return name_of(table) if is_path(table) else "the table"


def files_behind(path: FilePath) -> list[Path]:
    """The files that opening this path reads."""
    if is_many(path):
        return files_in(path)
    file = Path(path)
    return [file, sibling(file, ".names"), sibling(file, ".data")] if _is_c45(file) else [file]


def _is_c45(path: Path) -> bool:
    suffix = suffix_of(path)
    return suffix == ".names" or (suffix in (".data", ".test") and sibling(path, ".names").exists())


def _is_keyed(file: Path, folder: FilePath) -> bool:
    return "=" in str(file.parent).removeprefix(str(Path(folder).expanduser()))


def _narrowed(frame: Any, piece: Piece) -> Any:
    kept = wanted_names(list(frame.columns), piece.needed, piece.optional)
    return frame if piece.every_column else frame[kept]
