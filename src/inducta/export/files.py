"""Writing files whole or not at all, and frames in the format that an extension names."""

import gzip
import io
import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, cast

import polars as pl
from polars.io.plugins import register_io_source

from inducta.core.errors import InputError
from inducta.core.limits import check_limit
from inducta.data.cells.numbers import are_numbers

FRAME_FORMATS = (".csv", ".tsv", ".csv.gz", ".tsv.gz", ".parquet", ".xlsx", ".json", ".jsonl")

_ITEM_LISTS = (pl.List(pl.String), pl.List(pl.Int32), pl.List(pl.Int64))
# What a spreadsheet would run: = and anything, or + - @ and
# then more than signs, unless it is a number.
_FORMULA = r"^\s*(=(?s:.)|[+\-@](?s:.*)[\w(|!\"])"


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace a file in one step, so that a failure or Ctrl-C leaves it as it was."""
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file to write, which takes the place of any old one only when it is whole."""
    target = Path(path).expanduser()
    try:
        if target.exists() and not target.is_file():  # a pipe or a device cannot be replaced
            with target.open("wb") as file:
                yield file
            return
        target = target.resolve()
        partial = target.with_name(f".{secrets.token_hex(6)}.partial")
        try:
            with partial.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, partial)
                yield file
                file.flush()
                os.fsync(file.fileno())  # some disks say only now that they are full
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None


def format_of(path: Path, formats: Collection[str]) -> str:
    """Which of these extensions a file has."""
    for extension in formats:
        if path.name.lower().endswith(extension):
            return extension
    raise InputError(f"The extension of {path} must be one of {', '.join(formats)}.")


def frame_bytes(frame: pl.DataFrame, extension: str) -> bytes:
    """A frame as the contents of a file."""
    write_frames([frame], extension, file := io.BytesIO())
    return file.getvalue()


def write_frames(frames: Iterable[pl.DataFrame], extension: str, file: BinaryIO) -> None:
    """Batches of one table as a file, in which text stays text."""
    if extension.endswith(".gz"):
        with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
            write_frames(frames, extension.removesuffix(".gz"), cast(BinaryIO, packed))
    elif extension == ".parquet":
        _write_parquet(iter(frames), file)
    elif extension == ".xlsx":
        _write_excel(frames, file)
    elif extension == ".json":
        rows = (frame.write_json().encode()[1:-1] for frame in frames if frame.height)
        file.writelines(chain([b"[", next(rows, b"")], (b"," + own for own in rows), [b"]"]))
    elif extension == ".jsonl":
        file.writelines(frame.write_ndjson().encode() for frame in frames)
    else:
        file.writelines(csv_bytes(frames, "\t" if extension == ".tsv" else ","))


def _write_parquet(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    first = next(frames)
    batches = register_io_source(lambda *_: chain([first], frames), schema=first.schema)
    try:
        batches.sink_parquet(file)
    except pl.exceptions.ComputeError as error:  # which is what polars makes of a full disk
        raise OSError(str(error)) from None


def csv_bytes(frames: Iterable[pl.DataFrame], separator: str = ",") -> Iterator[bytes]:
    """Each batch as CSV, with a header above the first."""
    for at, frame in enumerate(frames):
        names, text = _defused(pl.Series(frame.columns)), io.BytesIO()
        columns = [_defused(own).alias(name) for own, name in zip(_flat(frame), names, strict=True)]
        pl.DataFrame(columns).write_csv(text, separator=separator, include_header=not at)
        yield text.getvalue()


def _lists_joined(frame: pl.DataFrame) -> pl.DataFrame:
    """Lists of items, parted by commas, and in quotes if they hold a comma or a quote."""
    text = pl.element().cast(pl.String)
    quoted = '"' + text.str.replace_all('"', '""', literal=True) + '"'
    item = pl.when(text.str.contains('[,"]')).then(quoted).otherwise(text)
    lists = [name for name, dtype in frame.schema.items() if dtype in _ITEM_LISTS]
    return frame.with_columns(frame[name].list.eval(item).list.join(", ") for name in lists)


def _flat(frame: pl.DataFrame) -> pl.DataFrame:
    """The frame, with text for what a cell of a sheet cannot hold."""

    def flat(column: pl.Series) -> pl.Series:
        if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
            cells = [None if cell is None else str(cell) for cell in column.to_list()]
            return pl.Series(column.name, cells, pl.String)
        return column.cast(pl.String) if column.dtype in (pl.Enum, pl.Categorical) else column

    return pl.DataFrame([flat(column) for column in _lists_joined(frame)])


def _defused(column: pl.Series) -> pl.Series:
    """An apostrophe before each would-be formula. Reading takes it off again."""
    if column.dtype != pl.String:
        return column
    risky = column.str.contains(_FORMULA)
    if not risky.any():
        return column
    risky &= column.cast(pl.Float64, strict=False).is_null()
    if not risky.any():
        return column
    risky &= ~are_numbers(column)
    return (
        ("'" + column.str.strip_chars_start())
        .zip_with(risky.fill_null(False), column)
        .alias(column.name)
    )


def _write_excel(frames: Iterable[pl.DataFrame], file: BinaryIO) -> None:
    from xlsxwriter import Workbook

    parts: list[pl.DataFrame] = []
    for frame in frames:
        rows = frame.height + sum(own.height for own in parts)
        check_limit("rows for Excel", rows, 1_048_575, "Write CSV or Parquet.")
        parts.append(_flat(frame))
    frame, contents = pl.concat(parts), io.BytesIO()
    check_limit("columns for Excel", frame.width, 16_384, "Write CSV or Parquet.")
    options = {"nan_inf_to_errors": True, "remove_timezone": True, "in_memory": True}
    with Workbook(contents, options | {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:
        sheet = book.add_worksheet()
        for position, column in enumerate(frame):
            sheet.write_string(0, position, column.name)
            write = sheet.write_string if column.dtype == pl.String else sheet.write
            for row, cell in enumerate(column.to_list(), 1):
                if cell is not None and write(row, position, cell):
                    raise InputError(f"Row {row:,} of {column.name!r} is too long for Excel.")
    file.write(contents.getbuffer())
