"""Reading text cells as blanks, numbers, dates and truth values."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import polars as pl

from inducta.core.errors import counted, listing
from inducta.core.events import notice
from inducta.data.source import Source

ALWAYS_BLANK = ("", "?")
# Blank among numbers. Among words they may be meant: NA is Namibia, and None is no insurance.
BLANK_WORDS = (
    *("NA", "N/A", "n/a", "na", "#N/A", "<NA>", "NaN", "nan", "NAN"),
    *("NULL", "null", "Null", "None", "none", "\\N", "-", "--", "."),
)

_DECORATION = r"[$€£¥%\s'’]"
# With a true minus sign, and as accountants and SAP write it.
_NEGATIVE = r"^(?:−(.+)|\(([\d.,]+)\)|([\d.,]+)-)$"
_WITH_POINT = r"^[+-]?([1-9]\d{0,2}(,\d{3})+|\d*)(\.\d+)?([eE][+-]?\d+)?$"
_WITH_COMMA = r"^[+-]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d+)?([eE][+-]?\d+)?$"
_ISO_DATE = r"^\d{4}-\d\d-\d\d"
_SAMPLE = 200


@dataclass(frozen=True)
class Parsed:
    """A column's values, and the cells that could not be read as one. Those are now blank."""

    values: pl.Series
    blank_words: frozenset[str]
    strays: pl.Series

    def report(self, what: str) -> None:
        """Say which cells were lost, if any."""
        if len(self.strays):
            words = listing(self.strays.unique(maintain_order=True).to_list(), 3)
            notice(
                f"Column {self.values.name!r} holds {what}, so {words} was read as blank "
                f"in {counted(len(self.strays), 'row')}."
            )


def tidy(cells: pl.Series) -> pl.Series:
    """Cells without the spaces around them, or the apostrophe that stops a spreadsheet formula."""
    cells = cells.str.strip_chars()
    if cells.str.starts_with("'").any():
        cells = cells.str.replace(r"^'([=+\-@])", "$1")
    return _blank_out(cells, ALWAYS_BLANK)


def infer_types(source: Source, categorical: Collection[str] = ()) -> Source:
    """Give each column of hand-typed text the type that its cells show, and find the blanks."""
    if not source.typed_by_hand:
        return source
    columns, words, blank_words = dict(source.columns), {}, set[str]()
    for name, column in source.columns.items():
        if not isinstance(column, pl.Series) or column.dtype != pl.String:
            continue
        cells = tidy(column)
        parsed = _as_evident_type(cells, source.decimal_comma)
        if parsed and not (name in categorical and len(parsed.strays)):
            parsed.report("numbers" if parsed.values.dtype.is_numeric() else "dates")
            columns[name] = parsed.values
            blank_words |= parsed.blank_words
        else:
            words[name] = cells
    columns |= {name: _blank_out(cells, blank_words) for name, cells in words.items()}
    met = {
        name: tuple(word for word in sorted(blank_words) if word in cells)
        for name, cells in words.items()
        if columns[name].null_count() > cells.null_count()  # type: ignore[union-attr]
    }
    return replace(source, columns=columns, typed_by_hand=False, blank_words=met)


def parse_numbers(cells: pl.Series, decimal_comma: bool) -> Parsed:
    """Tidy cells as integers, or else floats."""
    numbers = _plain_numbers(cells)
    parsed = _parsed(cells, numbers)
    if not parsed.strays.str.contains(r"\d").any():
        return parsed
    bare = cells.str.replace_all(_DECORATION, "").str.replace(_NEGATIVE, "-${1}${2}${3}")
    point, comma = (bare.str.contains(form).sum() for form in (_WITH_POINT, _WITH_COMMA))
    if comma > point or (comma == point and decimal_comma):
        form, plain = _WITH_COMMA, bare.str.replace_many([".", ","], ["", "."])
    else:
        form, plain = _WITH_POINT, bare.str.replace_all(",", "", literal=True)
    # Digits that spaces keep apart are a number only if they come in threes.
    fits = bare.str.contains(form) & ~cells.str.contains(r"\d[\s'’]+(\d\d?(\D|$)|\d{4})")
    dressed = _parsed(cells, _plain_numbers(plain.set(~fits.fill_null(False), None)))
    return dressed if len(dressed.strays) < len(parsed.strays) else parsed


def parse_dates(cells: pl.Series) -> Parsed:
    """Tidy cells in ISO 8601 form as dates, or as times if any has a time of day."""
    if not (cells.str.len_bytes() > len("2000-01-01")).any():
        return _parsed(cells, cells.str.to_date("%Y-%m-%d", strict=False))
    text = cells.str.replace("T", " ", literal=True)
    times = pl.Series(cells.name, [None] * len(cells), pl.Datetime("us"))
    for form in ("%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%d %H:%M:%S%.f%#z", "%Y-%m-%d %H:%M", "%Y-%m-%d"):
        if times.null_count() > cells.null_count():
            read = text.str.to_datetime(form, time_unit="us", strict=False)
            times = times.fill_null(read.dt.replace_time_zone(None))
    return _parsed(cells, times)


def _as_evident_type(cells: pl.Series, decimal_comma: bool) -> Parsed | None:
    filled = cells.drop_nulls()
    sample = filled.gather_every(len(filled) // _SAMPLE + 1)
    sample = sample.filter(~sample.is_in(BLANK_WORDS))
    if sample.is_empty():
        sample = filled.filter(~filled.is_in(BLANK_WORDS)).head(_SAMPLE)
    if sample.is_empty():
        return None

    if sample.str.to_lowercase().is_in(["true", "false"]).all():
        truths = {"true": True, "false": False}
        parsed = _parsed(cells, cells.str.to_lowercase().replace_strict(truths, default=None))
        return None if len(parsed.strays) else parsed
    if 2 * sample.str.contains(_ISO_DATE).sum() > len(sample):
        parsed = parse_dates(cells)
    elif 2 * len(parse_numbers(sample, decimal_comma).strays) < len(sample):
        parsed = parse_numbers(cells, decimal_comma)
        if parsed.values.dtype.is_integer() and cells.str.contains(r"^0\d").any():
            return None  # codes, such as 007, whose zeros matter
    else:
        return None
    return parsed if _few_strays(parsed) else None


def _few_strays(parsed: Parsed) -> bool:
    """Whether the unread cells look like slips, and not like categories such as `5more`."""
    strays, values = parsed.strays, parsed.values
    if strays.is_empty():
        return True
    varied = values.n_unique() > 10
    if len(strays) == 1 and (varied or values.count() >= 10):
        return True
    if varied and 20 * len(strays) <= values.count() and strays.n_unique() <= 3:
        return True
    if varied:
        words = listing(strays.unique(maintain_order=True).to_list(), 3)
        notice(f"Column {values.name!r} is read as categories, since it also holds {words}.")
    return False


def _plain_numbers(cells: pl.Series) -> pl.Series:
    floats = cells.cast(pl.Float64, strict=False).fill_nan(None)
    head = floats.head(_SAMPLE)
    if (head == head.floor()).all():
        integers = cells.cast(pl.Int64, strict=False)
        if integers.null_count() == floats.null_count():
            return integers
    return floats


def _parsed(cells: pl.Series, values: pl.Series) -> Parsed:
    if values.null_count() == cells.null_count():
        return Parsed(values, frozenset(), cells.clear())
    unread = cells.filter(values.is_null()).drop_nulls()
    blank = unread.is_in(BLANK_WORDS)
    return Parsed(values, frozenset(unread.filter(blank).unique()), unread.filter(~blank))


def _blank_out(cells: pl.Series, words: Collection[str]) -> pl.Series:
    if not words:
        return cells
    blank = cells.is_in(list(words)).fill_null(False)
    return cells.set(blank, None) if blank.any() else cells
