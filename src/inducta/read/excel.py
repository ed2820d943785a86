"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import polars as pl

from inducta.core.errors import InputError, listing, not_found
from inducta.core.events import notice
from inducta.core.limits import MAX_CELLS, check_limit
from inducta.data.cells.blanks import blank_out
from inducta.data.cells.numbers import COMMA, POINT, marks_shown
from inducta.data.names import resolved
from inducta.data.options import FileOptions
from inducta.data.source import Source, source_of
from inducta.read.body import data_rows, without_foot
from inducta.read.files import File, check_unpacked
from inducta.read.header import find_header
from inducta.read.text import Text

_FIRST_ROWS = 200
# A sheet is plainly the one that is meant if it has so many times the cells of any other.
_LEAD = 4
_GROUPED = r"^-?[1-9]\d{0,2}\.\d\d0$"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)><[vfi]')


class Sheet:
    """A workbook's table, with every cell as text, so that it is read just as CSV is."""

    def __init__(
        self, data: bytes, name: str, options: FileOptions, needed: Collection[str]
    ) -> None:
        import fastexcel

        self.name, self._options = name, options
        with _reading(name):
            _check_size(data, name)
            book = fastexcel.read_excel(data)
            title, cells = _chosen(book, name, options.sheet, needed)
            numbers = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="float")
            self.cells = pl.DataFrame(list(map(_exact, cells, numbers.to_polars())))

    def table(self) -> Source:
        """The rows below the header."""
        cells, options = self.cells, self._options
        numbered = enumerate(cells.head(_FIRST_ROWS + (options.header or 0)).rows(), 1)
        rows = [(number, row) for number, row in numbered if any(row)]
        header = find_header(rows, options.header, self.name)
        start = rows[header.first_row][0] - 1 if header.first_row < len(rows) else rows[-1][0]
        frame = cells.slice(start).rename(dict(zip(cells.columns, header.names, strict=True)))
        shown = marks_shown(frame.head(_FIRST_ROWS), "")
        # A point is how a sheet's own numbers come, but those never end as 31.500 does.
        typed = frame.head(_FIRST_ROWS).select(pl.all().str.contains(_GROUPED).any()).row(0)
        usual = {mark: decimal for mark, decimal in shown.items() if mark != "."}
        usual |= {} if any(typed) else {".": True}
        marks = {"point": POINT, "comma": COMMA, None: usual}[options.decimal]
        frame = without_foot(data_rows(frame, header, self.name), self.name, marks, whole=True)
        kept = [own for own, cell in zip(frame, header.written, strict=True) if cell or own.count()]
        return source_of(
            pl.DataFrame(kept),
            self.name,
            typed_by_hand=True,
            workbook=True,
            options=options,
            marks=marks,
        )

    def as_text(self) -> Text:
        """The cells as CSV, for a reader that expects no header."""
        used = self.cells.select(own for own in self.cells if own.count())
        return Text(File(self.name, used.write_csv(include_header=False).encode()), "utf-8")


@contextmanager
def _reading(name: str) -> Iterator[None]:
    import fastexcel

    try:
        yield
    except BaseException as error:
        damaged = fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError
        if not isinstance(error, damaged) and type(error).__name__ != "PanicException":
            raise
        reason = (str(error) or "it is cut short").splitlines()[0]
        raise InputError(f"{name} is not a workbook that can be read: {reason}") from None


def _check_size(data: bytes, name: str) -> None:
    """A sheet takes memory for every cell up to its furthest, and running out would be fatal."""
    if not data.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_unpacked(sum(own.file_size for own in archive.infolist()), len(data), name)
    for entry in (own for own in archive.namelist() if re.search(r"worksheets/[^/]*\.xml$", own)):
        stated = re.findall(
            rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"', archive.open(entry).read(4096)
        )
        if not stated or _area(stated) > MAX_CELLS:  # mere formatting also counts there
            area = _area(_FILLED_CELL.findall(archive.read(entry)))
            check_limit("cells in a sheet", area, MAX_CELLS, f"Clear the far corner of {name}.")


def _area(places: list[tuple[bytes, bytes]]) -> int:
    widest = max((own for own, _ in places), key=lambda own: (len(own), own), default=b"")
    width = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(widest)))
    return width * max((int(row) for _, row in places), default=0)


def _chosen(
    book: Any, name: str, wanted: str | None, needed: Collection[str]
) -> tuple[str, pl.DataFrame]:
    """The sheet that was asked for, or alone has the needed columns, or is much the largest."""
    titles = book.sheet_names
    if wanted is not None:
        numbered = {str(number): title for number, title in enumerate(titles, 1)}
        title = resolved(str(wanted), titles)
        if title not in titles and title not in numbered:
            raise not_found(f"There is no sheet {wanted!r} in {name}", wanted, titles)
        titles = [title if title in titles else numbered[title]]
    loaded = [book.load_sheet(own, header_row=None, skip_rows=0, dtypes="string") for own in titles]
    shown = [
        own for own in loaded if own.height and (own.visible == "visible" or wanted is not None)
    ]
    sheets = {own.name: own.to_polars() for own in shown}
    if not sheets:
        raise InputError(
            f"{name} is empty." if wanted is None else f"Sheet {titles[0]!r} of {name} is empty."
        )

    def has_needed(cells: pl.DataFrame) -> bool:
        rows = ([cell for cell in row if cell] for row in cells.head(30).rows())
        return any(all(resolved(own, row) in row for own in needed) for row in rows)

    sizes = {title: sum(map(pl.Series.count, own)) for title, own in sheets.items()}
    fitting = [title for title, own in sheets.items() if has_needed(own)] or list(sheets)
    title, *rivals = sorted(fitting, key=lambda own: -sizes[own])
    if rivals and sizes[title] < _LEAD * sizes[rivals[0]]:
        raise InputError(f"{name} has several tables: {listing(fitting)}. Choose one with --sheet.")
    if others := [own for own in sheets if own != title]:
        notice(f"Read the sheet {title!r} of {name}, and not {listing(others)}. To choose: --sheet")
    return title, sheets[title]


def _exact(text: pl.Series, numbers: pl.Series) -> pl.Series:
    """As text, a sheet's numbers come rounded, and its dates with a time."""
    rounded = (text.cast(pl.Float64, strict=False) != numbers).fill_null(False)
    text = numbers.cast(pl.String).zip_with(rounded, text)
    return blank_out(text.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "$1"), [""])
