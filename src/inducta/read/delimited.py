"""CSV and its relatives."""

import csv
import io
from collections.abc import Iterator
from typing import Any

import polars as pl

from inducta.core.errors import InputError, counted
from inducta.data.source import Source, source_of
from inducta.read.header import check_names

_SEPARATORS = ",;\t|"
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 20_000


def read_delimited(text: str, name: str) -> Source:
    """A table whose cells are all text, under the names in its first line."""
    sample = sample_of(text, name)
    dialect = dialect_of(sample)

    cells = _read_regular(text, sample, dialect)
    if cells is None:
        cells = pl.read_csv(_regularised(text, dialect, name), has_header=False, infer_schema=False)
    if all(column.has_nulls() for column in cells):
        cells = cells.filter(~pl.all_horizontal(pl.all().is_null()))
    if cells.is_empty():
        raise InputError(f"{name} is empty.")
    frame = check_names(cells.slice(1), cells.row(0), name)
    # Semicolons part the cells where the comma is taken for decimals.
    return source_of(frame, name, typed_by_hand=True, decimal_comma=dialect["delimiter"] == ";")


def sample_of(text: str, name: str) -> str:
    """The first lines, whole."""
    lines = io.StringIO(text[:_SAMPLE_CHARACTERS], newline="").readlines()
    if not lines:
        raise InputError(f"{name} is empty.")
    whole = len(lines) - (len(text) > _SAMPLE_CHARACTERS)
    return "".join(lines[: max(min(whole, _SAMPLE_LINES), 1)])


def dialect_of(sample: str) -> dict[str, Any]:
    """How cells are parted and quoted, as options of `csv.reader`."""
    from clevercsv import Detector

    found = Detector().detect(sample, delimiters=list(_SEPARATORS))
    # Ragged rows can leave no separator looking right. The error about them still needs one.
    delimiter = (found and found.delimiter) or max(_SEPARATORS, key=sample.count)
    return {
        "delimiter": delimiter,
        "quotechar": "'" if found and found.quotechar == "'" else '"',
        "escapechar": "\\" if found and found.escapechar == "\\" else None,
    }


def _read_regular(text: str, sample: str, dialect: dict[str, Any]) -> pl.DataFrame | None:
    """The cells, if the text follows RFC 4180 and every row is whole. Polars reads only that."""
    separator, quote = dialect["delimiter"], dialect["quotechar"]
    if dialect["escapechar"] or "\r" in sample.replace("\r\n", ""):
        return None
    quoted = quote in text
    if quoted and f"{separator} {quote}" in text:
        return None
    data = text.rstrip("\r\n").encode()
    try:
        cells = pl.read_csv(
            data, has_header=False, infer_schema=False, separator=separator, quote_char=quote
        )
    except pl.exceptions.PolarsError:
        return None
    if cells.to_series(-1).has_nulls():  # polars fills short rows with blanks, and does not say so
        within = (
            sum(c.str.count_matches(separator, literal=True).sum() for c in cells) if quoted else 0
        )
        if data.count(separator.encode()) - within != cells.height * (cells.width - 1):
            return None
    return cells


def numbered_rows(text: str, dialect: dict[str, Any], name: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the number of its first line."""
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text) + 2, 2**31 - 1)))
    # One more line, which an open quote swallows and so gives itself away.
    reader = csv.reader(io.StringIO(text + "\n\0", newline=""), skipinitialspace=True, **dialect)
    line = 1
    for row in reader:
        if row and row[-1].endswith("\n\0"):
            raise InputError(f"Line {line:,} of {name} opens a quote that is never closed.")
        if row != ["\0"] and any(cell.strip() for cell in row):
            yield line, row
        line = reader.line_num + 1


def _regularised(text: str, dialect: dict[str, Any], name: str) -> bytes:
    """The same rows in regular form, or an error that names the first line that has none."""
    regular = io.StringIO()
    writer, width, header_line = csv.writer(regular), 0, 0
    for line, row in numbered_rows(text, dialect, name):
        width, header_line = width or len(row), header_line or line
        if len(row) < width or any(cell.strip() for cell in row[width:]):
            raise InputError(
                f"Line {line:,} of {name} has {counted(len(row), 'cell')}, but the header, on "
                f"line {header_line:,}, has {width:,}."
            )
        writer.writerow(row[:width])
    if not width:
        raise InputError(f"{name} is empty.")
    return regular.getvalue().encode()
