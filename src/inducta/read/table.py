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
    contents, name = open_file(table, encoding), name_of(table)
    if isinstance(contents, str):
        return read_delimited(contents, name)
    return read_excel(contents, name) if isinstance(contents, bytes) else contents


def open_file(file: str | os.PathLike[str], encoding: str | None) -> Source | str | bytes:
    """The table in a file that declares its columns; or else its text, or a workbook's bytes."""
    path, name = Path(file), name_of(file)
    if _is_c45(path):
        return read_c45(path, encoding)

    data = read_bytes(file)
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or suffix_of(path) == ".parquet"):
        return _read_parquet(data, name)
    if data.startswith(_WORKBOOKS):
        return data

    text = decode(data, encoding, name)
    return read_arff(text, name) if suffix_of(path) == ".arff" or looks_like_arff(text) else text


def name_of(file: str | os.PathLike[str]) -> str:
    """What messages call a file."""
    return "standard input" if str(file) == "-" else str(file)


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
