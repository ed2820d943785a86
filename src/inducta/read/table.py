"""Opening a table, wherever it comes from."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from inducta.core.errors import InputError
from inducta.core.events import announce, tallying
from inducta.data.options import USUAL, FileOptions
from inducta.data.source import Source, source_of
from inducta.read.arff import looks_like_arff, read_arff
from inducta.read.c45 import read_c45
from inducta.read.delimited import Delimited
from inducta.read.excel import Sheet
from inducta.read.files import File, FilePath, sibling, suffix_of
from inducta.read.frames import from_frame
from inducta.read.text import Text

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_table(
    table: Any,
    options: FileOptions = USUAL,
    needed: Collection[str] = (),
    *,
    sought: Collection[str] = (),
    as_written: bool = False,
) -> Source:
    """Read a file, or "-" for standard input, or take a frame.

    If `needed` names columns, a frame's others may be left out. Those, or the ones that are
    `sought`, also tell a workbook's sheets apart.
    """
    if not isinstance(table, str | os.PathLike):
        source = from_frame(table, needed)
        return source if options == USUAL or source is table else replace(source, options=options)
    return whole_table(open_file(table, options, needed or sought), as_written)


def open_file(
    path: FilePath, options: FileOptions, needed: Collection[str] = ()
) -> Source | Delimited | Sheet:
    """The table in a file that declares its columns; or else its text, or its sheet."""
    if _is_c45(Path(path)):
        return read_c45(Path(path), options.encoding)
    file = File(path)
    if file.head.startswith(b"PAR1") and (
        not file.head.isascii() or suffix_of(file.path) == ".parquet"
    ):
        return replace(_read_parquet(file), options=options)
    if file.head.startswith(_WORKBOOKS):
        return Sheet(b"".join(file.chunks()), file.name, options, needed)
    text = Text(file, options.encoding)
    if suffix_of(file.path) != ".arff":
        delimited = Delimited(text, options)
        if not looks_like_arff(delimited.sample):
            return delimited
    return read_arff(text.read(), file.name)


def whole_table(opened: Source | Delimited | Sheet, as_written: bool = False) -> Source:
    """All the rows of an opened file."""
    if not isinstance(opened, Delimited):
        return opened.table() if isinstance(opened, Sheet) else opened
    unnamed = opened.unnamed
    for typed in (not as_written, False):
        with tallying() as said:
            parts = _alike(opened.parts(typed))
        if parts:
            break
    announce(said)
    frame = pl.concat([part.frame() for part in parts])
    frame = (
        frame.drop(name for name in unnamed if not frame[name].str.strip_chars().ne("").any())
        if unnamed
        else frame
    )
    return replace(parts[0], columns=frame.to_dict(), n_rows=frame.height)


def _alike(parts: Any) -> Sequence[Source]:
    """The parts; or none, if one has words where another has numbers."""
    kept: list[Source] = []
    for part in parts:
        if kept and part.frame().schema != kept[0].frame().schema:
            return []
        kept.append(part)
    return kept


def files_behind(path: Path) -> list[Path]:
    """The files that opening this path reads."""
    return [path, sibling(path, ".names"), sibling(path, ".data")] if _is_c45(path) else [path]


def _is_c45(path: Path) -> bool:
    suffix = suffix_of(path)
    return suffix == ".names" or (suffix in (".data", ".test") and sibling(path, ".names").exists())


def _read_parquet(file: File) -> Source:
    try:
        return source_of(pl.read_parquet(file.whole(), glob=False), file.name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(
            f"{file.name} is a damaged Parquet file: {str(error).splitlines()[0]}"
        ) from None
