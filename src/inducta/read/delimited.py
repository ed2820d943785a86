"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice, pairwise
from typing import Any

import numpy as np
import polars as pl

from inducta.core.arrays import pieces
from inducta.core.errors import InputError, counted
from inducta.core.events import Tally, announce, notice, tallying
from inducta.core.limits import MAX_CELL, MAX_LINE, check_limit
from inducta.core.threads import Workers
from inducta.data.cells.numbers import COMMA, POINT, marks_shown
from inducta.data.cells.plain import plain_columns
from inducta.data.options import FileOptions
from inducta.data.source import Source, source_of
from inducta.read.body import data_rows, is_note, without_foot
from inducta.read.header import Header, find_header
from inducta.read.text import Block, Text, count_of

_SEPARATORS = ",;\t|"
_FIRST_LINES, _FEWEST_LINES, _FIRST_BYTES, _DIALECT_CHARACTERS = 200, 12, 100_000, 20_000
_SEPARATOR_LINE = re.compile(rb'"?sep=([^\w\s"]|\t)"?[,;]*(\r\n?|\n)', re.IGNORECASE)


class Delimited:
    """A file whose first lines have been looked at."""

    def __init__(self, text: Text, options: FileOptions) -> None:
        self.text, self.name, self._options = text, text.name, options
        self._first = first = next(text.blocks())
        stated = _SEPARATOR_LINE.match(first.data)
        self._whole, self.short = first.last, first.last and len(first.data) < _FIRST_BYTES
        self._start = stated.end() if stated else 0
        self._lines = _first_lines(text, first, self._start)
        self.sample = "".join(self._lines)
        self.dialect = _dialect_of(self.sample, stated[1].decode() if stated else _SEPARATORS)

    def blocks(self, line: int | None) -> Iterator[Block]:
        """The text from one of the sample's lines, or from after all of those."""
        skipped = len(self._lines) if line is None else line - 1 - bool(self._start)
        start = self._start + len("".join(self._lines[:skipped]).encode())
        rest = () if self._whole else self.text.blocks(self.dialect["quotechar"])
        for block in rest or [self._first]:
            cut = max(start - block.offset, 0)
            yield replace(block, data=block.data[cut:], offset=block.offset + cut) if cut else block

    def first_rows(self, dialect: dict[str, Any]) -> list[tuple[int, list[str]]]:
        """The sample's rows that are not blank, each with the number of its first line."""
        return [(line + bool(self._start), row) for line, row in _rows(self._lines, dialect)]

    def rows(self, block: Block, dialect: dict[str, Any]) -> Iterator[tuple[int, list[str]]]:
        """The same for a block, within which the lines are numbered."""
        # One more line, which an open quote swallows and so gives itself away.
        lines = io.StringIO(self.text.decoded(block) + "\n\0", newline="")
        for line, row in _rows(lines, dialect):
            if row[-1].endswith("\n\0"):
                raise InputError(f"{self._place(block, line)} opens a quote that is never closed.")
            if row != ["\0"]:
                yield line, row

    def parts(self, typed: bool = False) -> Iterator[Source]:
        """The table, a block at a time. If `typed`, its plain numbers are not text."""
        header, rows = self._header, self._rows[self._header.first_row :]
        sample = {
            name: pl.Series(
                name, [row[at] if at < len(row) and row[at] else None for _, row in rows], pl.String
            )
            for at, name in enumerate(header.names[: None if typed else _FIRST_LINES])
        }
        given = {"point": POINT, "comma": COMMA, None: None}[self._options.decimal]
        separator = self.dialect["delimiter"]
        marks = given or (POINT if separator == "," else marks_shown(sample.values(), separator))
        habits: dict[str, Any] = {
            "typed_by_hand": True,
            "options": self._options,
            "marks": marks,
            "date_orders": {},
        }
        plain = plain_columns(Source(sample, len(rows), **habits)) if typed else {}
        schema = {name: plain[name].dtype if name in plain else pl.String for name in header.names}

        def part(block: Block) -> tuple[pl.DataFrame, Tally]:
            # A block is read ahead of its turn, so its notices wait to be given with its rows.
            with tallying() as said:
                frame = data_rows(self._frame(block, schema), header, self.name)
                if block.last:
                    frame = without_foot(frame, self.name, marks, whole=self._whole)
            return frame, said

        done, unused = 0, None
        with Workers(None, 0 if self._whole else len(self._first.data)) as workers:
            for frame, said in workers.stream(part, self.blocks(rows[0][0] if rows else None)):
                announce(said)
                empty = _empty_and_unnamed(frame, header)
                if late := (unused := empty if unused is None else unused) - empty:
                    raise InputError(
                        f"Column {header.names.index(min(late)) + 1} of {self.name} has no name, "
                        f"and is empty until after row {done:,}. Name it in the header."
                    )
                kept = frame.drop(pl.selectors.by_name(unused)) if unused else frame
                yield source_of(kept, self.name, first_row=done, **habits)
                done += frame.height

    @cached_property
    def _rows(self) -> list[tuple[int, list[str]]]:
        return self.first_rows(self.dialect)

    @cached_property
    def _header(self) -> Header:
        return find_header(self._rows, self._options.header, self.name)

    def _frame(self, block: Block, schema: dict[str, Any]) -> pl.DataFrame:
        as_text = dict.fromkeys(schema, pl.String)
        frame = self._read_regular(block.data, schema)
        if schema != as_text and (frame is None or self._may_have_codes(block.data, frame)):
            frame = self._read_regular(block.data, as_text)
        if frame is None:
            regular = self._regularised(block)
            frame = pl.read_csv(regular, has_header=False, schema=as_text, raise_if_empty=False)
        if len(block.data) > MAX_CELL:
            for column in frame.select(pl.col(pl.String).str.len_bytes().max().fill_null(0)):
                check_cell(column.item(), f"Column {column.name!r} of {self.name}")
        return frame

    def _read_regular(self, data: bytes, schema: dict[str, Any]) -> pl.DataFrame | None:
        """The cells, if the text follows RFC 4180 and every row is whole, as polars needs."""
        separator, quote = self.dialect["delimiter"], self.dialect["quotechar"]
        if self.dialect["escapechar"] or "\r" in self.sample.replace("\r\n", ""):
            return None
        quoted = ord(quote) in data
        if quoted and _has_space_before_quote(data, ord(separator), ord(quote)):
            return None
        form: dict[str, Any] = {"separator": separator, "quote_char": quote if quoted else None}
        try:
            cells = pl.read_csv(data, has_header=False, schema=schema, null_values="", **form)
        except pl.exceptions.PolarsError:
            return None
        if cells.to_series(
            -1
        ).has_nulls():  # polars fills short rows with blanks, and does not say so
            texts = cells.select(pl.col(pl.String)) if quoted else ()
            within = sum(own.str.count_matches(separator, literal=True).sum() for own in texts)
            ends = data[-1000:][len(data[-1000:].rstrip(b"\r\n")) :].count(b"\n")
            height = cells.height - max(ends - 1, 0)
            if count_of(ord(separator), data) - within != height * (cells.width - 1):
                return None
        return cells

    def _may_have_codes(self, data: bytes, frame: pl.DataFrame) -> bool:
        """Whether whole numbers that polars read had zeros in front that matter, as in 007."""
        whole = frame.select(pl.col(pl.Int64))
        # One that is shorter than all of the sample's is suspect. Otherwise it takes many.
        least = whole.min().row(0) if whole.width else ()
        shorter = any(
            len(str(own)) < self._widths.get(name, 0)
            for name, own in zip(whole.columns, least, strict=True)
        )
        start = data if self._whole else data[:_DIALECT_CHARACTERS]
        gap = re.escape(self.dialect["delimiter"].encode())
        if not (shorter or (least and re.search(rb'0(?<![^\n"%b]0)\d' % gap, start))):
            return False
        cells = self._read_regular(data, dict.fromkeys(frame.columns, pl.String))
        return cells is None or any(
            cells[name].str.contains(r"^0\d").any() for name in whole.columns
        )

    @cached_property
    def _widths(self) -> dict[str, int]:
        """The columns whose cells are all of one length in the sample."""
        columns = zip(*(row for _, row in self._rows[self._header.first_row :]), strict=False)
        lengths = ({len(cell) for cell in own if cell} for own in columns)
        return {
            name: min(own)
            for name, own in zip(self._header.names, lengths, strict=False)
            if len(own) == 1
        }

    def _regularised(self, block: Block) -> bytes:
        """The same rows in regular form, or an error that names the first line that has none."""
        header, regular = self._header, io.StringIO()
        width, named = (
            len(header.names),
            max(at for at, own in enumerate(header.written) if own or not at) + 1,
        )
        writer, rows = csv.writer(regular), list(self.rows(block, self.dialect))
        end = len(rows)
        while block.last and end > 1 and len(rows[end - 1][1]) < named and _is_foot(rows, end - 1):
            end -= 1
        if end < len(rows):
            notice(f"Left out {counted(len(rows) - end, 'line')} below the table in {self.name}.")
        for line, row in rows[:end]:
            if len(row) < named or any(cell.strip() for cell in row[width:]):
                raise InputError(
                    f"{self._place(block, line)} has {counted(len(row), 'cell')}, but the header, "
                    f"on line {header.line:,}, has {width:,}."
                )
            writer.writerow([*row[:width], *[""] * (width - len(row))])
        return regular.getvalue().encode()

    def _place(self, block: Block, line: int) -> str:
        return f"Line {self.text.line_at(block.offset) + line - 1:,} of {self.name}"


def check_cell(size: int, place: str) -> None:
    """Refuse a cell that is too long to be meant."""
    check_limit("bytes in a cell", size, MAX_CELL, f"{place} may have a quote that is not closed.")


def _empty_and_unnamed(frame: pl.DataFrame, header: Header) -> set[str]:
    """Such as a separator at the end of each line leaves."""
    unnamed = (own for own, cell in zip(header.names, header.written, strict=True) if not cell)
    return {own for own in unnamed if not frame[own].cast(pl.String).str.strip_chars().ne("").any()}


def _first_lines(text: Text, first: Block, start: int) -> list[str]:
    stream, lines, size = io.BytesIO(first.data), list[bytes](), 0
    stream.seek(start)
    # Latin-1 maps each byte to one character, so this only finds the line ends.
    for line in islice(io.TextIOWrapper(stream, "latin-1", newline=""), _FIRST_LINES):
        lines.append(line.encode("latin-1"))
        if (size := size + len(line)) > _FIRST_BYTES and (
            len(lines) >= _FEWEST_LINES or size > 50 * _FIRST_BYTES
        ):
            break
    return io.StringIO(text.decoded(Block(b"".join(lines), start, False)), newline="").readlines()


def _dialect_of(sample: str, separators: str) -> dict[str, Any]:
    """How cells are parted and quoted, as options of `csv.reader`."""
    lines, found = sample[:_DIALECT_CHARACTERS], None
    if len(sample) > len(lines):
        lines = lines[: lines.rfind("\n") + 1] or lines
    # The import takes a third of a small job's time, so it waits until there is a choice to make.
    if sum(mark in lines for mark in f"{separators}'\\") > 1:
        from clevercsv import Detector

        found = Detector().detect(lines, delimiters=list(separators))
    # Ragged rows can leave no separator looking right. The error about them still needs one.
    delimiter = (found and found.delimiter) or max(separators, key=lines.count)
    return {
        "delimiter": delimiter,
        "quotechar": "'" if found and found.quotechar == "'" else '"',
        "escapechar": "\\" if found and found.escapechar == "\\" else None,
    }


def _rows(lines: Iterable[str], dialect: dict[str, Any]) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE))
    reader, line = csv.reader(lines, skipinitialspace=True, **dialect), 1
    for row in reader:
        if any(map(str.strip, row)):
            yield line, row
        line = reader.line_num + 1


def _is_foot(rows: list[tuple[int, list[str]]], at: int) -> bool:
    """Whether a short row at the end is a note or a total, and not a row that was cut off."""
    short = rows[max(at - 5, 0) : at + 1]
    gap = any(b[0] > a[0] + 1 and len(b[1]) < len(short[0][1]) for a, b in pairwise(short))
    return gap or is_note(rows[at][1][:1]) or rows[at][1][0].lower().startswith("total")


def _has_space_before_quote(data: bytes, separator: int, quote: int) -> bool:
    """In pieces that stay in the cache. Python's own search takes several times as long."""
    if b" " not in data:
        return False
    runs = (
        np.frombuffer(data, np.uint8)[own.start : own.stop + 2]
        for own in pieces(len(data), 100_000)
    )
    return any(
        ((own[:-2] == separator) & (own[1:-1] == 32) & (own[2:] == quote)).any() for own in runs
    )
