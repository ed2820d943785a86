"""Opening a table, wherever it comes from."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

import polars as pl

from inducta.core.errors import InputError
from inducta.data.source import Source, source_of
from inducta.read.arff import looks_like_arff, read_arff
from inducta.read.c45 import read_c45
from inducta.read.delimited import read_delimited
from inducta.read.excel import read_excel
from inducta.read.files import decode, read_bytes, sibling, suffix_of
from inducta.read.frames import from_frame

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_table(table: Any, encoding: str | None = None, needed: Collection[str] = ()) -> Source:
    """Read a file, or "-" for standard input, or take a frame.

    If `needed` names columns, a frame's others may be left out.
    """
    if not isinstance(table, str | os.PathLike):
        return from_frame(table, needed)
    path = Path(table)
    name = "standard input" if str(table) == "-" else str(table)
    if _is_c45(path):
        return read_c45(path, encoding)

    data = read_bytes(table)
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or suffix_of(path) == ".parquet"):
        return _read_parquet(data, name)
    if data.startswith(_WORKBOOKS):
        return read_excel(data, name)

    text = decode(data, encoding, name)
    if suffix_of(path) == ".arff" or looks_like_arff(text):
        return read_arff(text, name)
    return read_delimited(text, name)


def files_behind(path: Path) -> list[Path]:
    """The files that opening this path reads."""
    return [path, sibling(path, ".names"), sibling(path, ".data")] if _is_c45(path) else [path]


def _is_c45(path: Path) -> bool:
    suffix = suffix_of(path)
    return suffix == ".names" or (suffix in (".data", ".test") and sibling(path, ".names").exists())


def _read_parquet(data: bytes, name: str) -> Source:
    try:
        return source_of(pl.read_parquet(data), name)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(
            f"{name} is a damaged Parquet file: {str(error).splitlines()[0]}"
        ) from None
