"""Rows among a table's data that are no data: blank rows, repeated headers, totals and notes."""

import math
import re
from collections.abc import Callable, Sequence

import polars as pl

from inducta.core.errors import AmbiguousError
from inducta.core.events import counted_notice, notice
from inducta.data.cells.blanks import SPACES, sample_of, tidy
from inducta.data.cells.dates import are_dates
from inducta.data.cells.numbers import Marks, are_numbers, parse_numbers
from inducta.read.header import Header

_TOTAL = (
    r"(?i)^((\S+ ){0,3}(sub-?)?totals?|total \S+|sum|summe|gesamt(summe)?|totale|totaal|итого"
    r"|合计|总计|合計|総計|average|mean):?$"
)
_NOTE = re.compile(
    r"(?i)[*#©]|```|\(?\d[\d,]* (rows?|records?)\b|(sources?|notes?)\s*:"
    r"|(generated|exported|printed|created|copyright|confidential|end of|page \d)\b"
)
_MOST_AT_THE_END = 20


def data_rows(frame: pl.DataFrame, header: Header, name: str) -> pl.DataFrame:
    """The rows that are not blank, nor the header again, nor marked as totals."""
    frame = frame.filter(~_in_every(frame, _is_blank)) if frame.width else frame
    for rows, why in (
        (_repeats(frame, header), "repeated the header"),
        (_marked_totals(frame), "held totals"),
    ):
        if rows is not None and rows.any():
            end = f" of {name} that {why}."
            counted_notice("Left out ", int(rows.sum()), ("row", "rows"), end)
            return data_rows(frame.filter(~rows), header, name)
    return frame


def _is_blank(column: pl.Series) -> pl.Series:
    if column.dtype != pl.String:
        return column.is_null()
    return column.str.strip_chars(SPACES).fill_null("") == ""


def _in_every(frame: pl.DataFrame, test: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """The rows that pass a test in all columns. Numbers are quickest, and one is often enough."""
    first, *others = sorted(frame, key=lambda own: own.dtype == pl.String)
    passing = test(first)
    for column in others:
        if not passing.any():
            break
        passing &= test(column)
    return passing


def _repeats(frame: pl.DataFrame, header: Header) -> pl.Series | None:
    written = {own: cell for own, cell in zip(header.names, header.written, strict=True) if cell}
    if len(written) < 2 or any(frame[own].dtype != pl.String for own in written):
        return None

    def is_name(column: pl.Series) -> pl.Series:
        return column.str.strip_chars(SPACES).eq_missing(written[column.name])

    rows = _in_every(named := frame[list(written)], is_name)
    # Where every name is also a value elsewhere, as in a table of ticks, these rows are data.
    return rows if rows.any() and any(is_name(own).sum() == rows.sum() for own in named) else None


def _marked_totals(frame: pl.DataFrame) -> pl.Series | None:
    """Rows with a label such as Subtotal, and a gap where the other rows have none."""
    gapped = [own for own in frame if 0 < own.null_count() < frame.height // 2]
    for column in (own for own in frame[:, :3] if gapped and own.dtype == pl.String):
        if (labelled := column.str.strip_chars().str.contains(_TOTAL).fill_null(False)).any():
            for gaps in (own.is_null() for own in gapped):
                if (
                    gaps.filter(labelled).all()
                    and gaps.filter(~labelled).sum() <= 2 + len(gaps) // 100
                ):
                    return (
                        labelled if labelled.sum() > 1 or not gaps.filter(~labelled).any() else None
                    )
    return None


def is_note(cells: Sequence[object]) -> bool:
    """Whether a row has only a remark, such as those below a table."""
    filled = [str(cell).strip() for cell in cells if cell is not None and str(cell).strip()]
    return len(filled) == 1 and bool(_NOTE.match(filled[0]))


def without_foot(frame: pl.DataFrame, name: str, marks: Marks, whole: bool) -> pl.DataFrame:
    """The rows above any totals and notes. Unless they are the `whole` table, sums are larger."""
    height, totals = frame.height, False
    while frame.height > max(height - _MOST_AT_THE_END, 2) and frame.width > 1:
        last, above = frame.row(-1), frame.head(-1)
        if _is_total(last, above, marks, whole):
            totals = True
        elif not _is_remark(last, above):
            break
        frame = above
    if count := height - frame.height:
        rows = "the last row" if count == 1 else f"{count:,} rows"
        notice(f"Left out {rows} of {name}, as {'totals' if totals else 'notes'}.")
    return frame


def _filled(frame: pl.DataFrame) -> pl.Series:
    return frame.select(pl.sum_horizontal(pl.all().is_not_null())).to_series()


def _holds_figures(column: pl.Series) -> bool:
    if column.dtype != pl.String:
        return True
    sample = sample_of(column)
    return 2 * (are_numbers(sample) | are_dates(sample)).sum() > len(sample)


def _is_remark(row: Sequence[object], above: pl.DataFrame) -> bool:
    """A lone cell that reads as a note, or is a sentence in a column of figures."""
    filled = [at for at, cell in enumerate(row) if cell is not None]
    if len(filled) != 1 or not isinstance(cell := row[filled[0]], str):
        return False
    if is_note(row):
        return not above.to_series(filled[0]).str.starts_with(cell[0]).mean() > 0.5  # type: ignore[operator]
    return bool(re.search(r"[^\W\d]{2} \w", cell)) and _holds_figures(above.to_series(filled[0]))


def _is_total(row: Sequence[object], above: pl.DataFrame, marks: Marks, whole: bool) -> bool:
    """Whether a row is labelled as totals, or has gaps, and its figures bear that out."""
    cells = tidy(pl.Series([None if cell is None else str(cell) for cell in row], dtype=pl.String))
    if not (cells.has_nulls() or cells.str.contains(_TOTAL).any()):
        return False
    numbers, filled = are_numbers(cells), _filled(above.tail(100))
    words, figures = (own.arg_true() for own in (cells.is_not_null() & ~numbers, numbers))
    if figures.is_empty() or len(words) > 1:
        return False
    sums = (_is_sum(above.to_series(at), cells[at], marks, whole) for at in figures.head(20))
    if words.is_empty():
        return (filled > cells.count()).all() and all(sums)
    if words[0] > figures[0] or not re.match(_TOTAL, cells[words[0]]):
        return False
    gaps = 2 * (filled > cells.count()).sum() > len(filled)
    return gaps or _holds_figures(above.to_series(words[0])) or any(sums)


def _is_sum(column: pl.Series, cell: str, marks: Marks, whole: bool) -> bool:
    try:
        cells = tidy(column.cast(pl.String)).append(pl.Series([cell]))
        numbers = parse_numbers(cells, marks).values.cast(pl.Float64)
    except AmbiguousError:
        return False
    total, terms = numbers[-1], numbers.head(-1)
    if total is None or (terms != 0).sum() < 3:
        return False
    return math.isclose(total, terms.sum(), rel_tol=1e-4) if whole else total > abs(terms).sum()
