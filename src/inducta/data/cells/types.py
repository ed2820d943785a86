"""Giving each column of hand-typed text the type that its cells show."""

from collections.abc import Callable, Collection
from dataclasses import replace

import polars as pl

from inducta.core.errors import AmbiguousError, listing
from inducta.core.events import notice
from inducta.data.cells.blanks import Parsed, blank_out, parsed, sample_of, tidy
from inducta.data.cells.dates import are_dates, parse_dates
from inducta.data.cells.numbers import are_numbers, parse_numbers, plain_numbers
from inducta.data.cells.percentages import percent_form
from inducta.data.cells.plain import plain_columns
from inducta.data.cells.spellings import usual_spellings
from inducta.data.encoding import kind_of
from inducta.data.options import Spellings
from inducta.data.schema import Kind, spell
from inducta.data.source import Cells, Source, Wording, as_series

# Each distinct word is looked at only once, unless there are more than this many.
_MOST_WORDS = 1_000_000


def infer_types(
    source: Source,
    categorical: Collection[str] = (),
    finish: Callable[[str, Cells], Cells] = lambda _, cells: cells,
    only_if_sure: bool = False,
) -> Source:
    """The source with types, blanks and one spelling of each word.

    Columns are taken one at a time and passed to `finish`, so that the raw ones need never be in
    memory together. With `only_if_sure`, one that is in any doubt stays as it was written.
    """
    columns, worded, blank_words, repairs = dict[str, Cells](), [], set[str](), list[Repair]()
    plain = plain_columns(source) if source.typed_by_hand else {}
    wordings = {}
    for name, cells in source.columns.items():
        written, dressed = cells, False
        if name in plain:
            cells = plain[name]
        elif isinstance(cells, pl.Series) and cells.dtype == pl.String:
            typed = None
            try:
                if source.typed_by_hand:
                    typed = _as_evident_type(cells, source, only_if_sure or name in categorical)
            except AmbiguousError:
                if not (only_if_sure or name in categorical):
                    raise
            if typed:
                repairs += _repairs(cells, typed)
                dressed = typed.repaired is not None
                cells, blank_words = typed.values, blank_words | typed.blank_words
            elif not only_if_sure and (source.typed_by_hand or source.options.spellings == "merge"):
                worded.append(name)
                continue
        if (dressed or source.workbook) and kind_of(cells) is Kind.NUMBER and cells is not written:
            form = percent_form(as_series(written), as_series(cells), source.workbook)
            wordings[name] = Wording(percent=form)
        columns[name] = finish(name, cells)
    report_repairs(repairs)

    for name in worded:
        cells, wordings[name] = _as_words(
            source.series(name), blank_words, source.options.spellings
        )
        columns[name] = finish(name, cells)
    ordered = {name: columns[name] for name in source.columns}
    return replace(source, columns=ordered, typed_by_hand=False, wordings=wordings)


# A column, one of its cells, and what that was read as.
Repair = tuple[str, str, str]


def as_ordered(cells: pl.Series, dates: bool, source: Source) -> Parsed:
    """Tidy cells as numbers or as dates, by the habits of their file."""
    if not dates:
        return parse_numbers(cells, source.marks)
    order = source.options.dates or source.date_orders.get(cells.name)
    values, source.date_orders[cells.name] = parse_dates(cells, order)
    return values


def report_repairs(repairs: Collection[Repair]) -> None:
    """Say how numbers and dates that were not plain were read."""
    for name, cell, value in list(repairs)[:5]:
        said = f"Column {name!r} has numbers or dates in another form"
        notice(f"In {name!r}, read {cell!r} as {value}, and so on.", in_report=f"{said}.")
    if others := [name for name, _, _ in repairs][5:]:
        notice(f"Read {listing(others)} likewise.")


def _repairs(cells: pl.Series, typed: Parsed) -> list[Repair]:
    at = typed.repaired
    return [] if at is None else [(cells.name, cells[at], spell(typed.values[at]))]


def _as_evident_type(raw: pl.Series, source: Source, exactly: bool) -> Parsed | None:
    """Truth values, numbers or dates. Unless it must be exactly so, a few strays become blank."""
    if (sample := sample_of(raw)).is_empty():
        return None
    if sample.str.to_lowercase().is_in(["true", "false"]).all():
        cells, truths = tidy(raw), {"true": True, "false": False}
        typed = parsed(cells, cells.str.to_lowercase().replace_strict(truths, default=None))
        return None if len(typed.strays) else typed

    def most(fitting: pl.Series) -> bool:
        return 2 * int(fitting.sum()) > len(sample)

    numeric = most(plain_numbers(sample).is_not_null())
    if not (numeric or most(sample.str.contains(r"\d"))):
        return None
    numeric = numeric or most(are_numbers(sample))
    if not (numeric or most(are_dates(sample))):
        return None
    typed = as_ordered(cells := tidy(raw), not numeric, source)
    if typed.values.dtype.is_integer() and _has_codes(cells):
        return None
    if len(typed.strays) and (exactly or not _few_strays(typed)):
        return None
    typed.report_strays("numbers" if numeric else "dates")
    return typed


def _has_codes(cells: pl.Series) -> bool:
    """Whether zeros in front matter, as in 007: many cells have them, or all are of one length."""
    if not (padded := cells.str.contains(r"^0\d").sum()):
        return False
    lengths = cells.filter(cells.str.contains(r"^\d")).str.len_bytes()
    return 20 * int(padded) >= len(lengths) or lengths.n_unique() == 1


def _few_strays(typed: Parsed) -> bool:
    """Whether the unread cells look like slips, and not like categories such as `5more`."""
    strays, values = typed.strays, typed.values
    if len(strays) == 1 and values.count() >= 4:
        return True
    if 20 * len(strays) <= values.count() and values.n_unique() > max(10, strays.n_unique()):
        return True
    if values.count() > len(strays):
        words = listing(strays.unique(maintain_order=True).str.head(40).to_list(), 3)
        notice(f"Column {values.name!r} is read as categories, since it also holds {words}.")
    return False


def distinct_of(cells: pl.Series) -> pl.Series:
    """A column's values. In a long one, the streaming engine finds them on every core."""
    if len(cells) < _MOST_WORDS:
        return cells.unique().drop_nulls()
    return cells.to_frame().lazy().unique().collect(engine="streaming").to_series().drop_nulls()


def _as_words(
    cells: pl.Series, blank_words: Collection[str], mode: Spellings
) -> tuple[pl.Series, Wording]:
    """Tidy words, and what an export must know to take the raw ones for the same."""
    if len(cells) > _MOST_WORDS and cells.gather_every(len(cells) // 1000).is_unique().all():
        return blank_out(tidy(cells), blank_words), Wording()
    raw = distinct_of(cells)
    tidied = tidy(raw)
    words, met = blank_out(tidied, blank_words), tidied.filter(tidied.is_in(list(blank_words)))

    def counts() -> pl.Series:
        tally = cells.rename("cell").value_counts()
        each = raw.replace_strict(tally["cell"], tally["count"])
        sums = pl.DataFrame({"word": words, "count": each}).group_by("word").sum()
        return distinct.replace_strict(sums["word"], sums["count"])

    distinct = words.unique().drop_nulls()
    if merged := usual_spellings(distinct, counts, mode):
        words = words.replace(merged)
    if not words.equals(raw):
        cells = cells.replace_strict(raw, words, default=None)
    # SQL trims only plain spaces.
    pairs = pl.DataFrame({"raw": raw.str.strip_chars(" "), "word": words})
    others = pairs.filter(pl.col("raw") != pl.col("word")).unique().sort("raw").rows()
    blanks = {*met, *pairs.filter(pl.col("word").is_null())["raw"]} - {"", "?"}
    return cells, Wording(tuple(sorted(blanks)), tuple(others))
