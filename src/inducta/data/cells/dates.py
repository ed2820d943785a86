"""Dates and times, in the usual spellings."""

import polars as pl

from inducta.core.errors import AmbiguousError
from inducta.data.cells.blanks import Parsed, parsed
from inducta.data.options import DateOrder

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = r"(?:jan|feb)(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?"  # noqa: E501
_GAP = r"(?:st|nd|rd|th)?(?:[-/.,年月] ?| )"
_SPELLED = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<a>\d{{4}}|\d\d?|{_MONTH}){_GAP}(?P<b>\d\d?|{_MONTH}){_GAP}(?P<c>\d{{4}}|\d\d?)日?"
    r"(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?P<second>:\d\d(?:\.\d+)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?)? ?(?:UTC|GMT)?(?P<zone>Z|[+-]\d\d(?::?\d\d)?)?)?$"
)
# Versions, and digits in groups, such as telephone numbers.
_OTHER = r"^\d\.\d+\.\d\d?$|^\d\d?\.\d\.\d\d?$|^[\d ]+$"
_FIRST_OLD_YEAR = 50


def are_dates(cells: pl.Series) -> pl.Series:
    """Which cells have the shape of a date."""
    text = cells.str.normalize("NFKC")
    return (text.str.contains(_SPELLED) & ~text.str.contains(_OTHER)).fill_null(False)


def parse_dates(cells: pl.Series, order: DateOrder | None) -> tuple[Parsed, DateOrder | None]:
    """Tidy cells as dates, or as times if any has a time of day; and the order that they show."""
    plain = parsed(cells, _from_iso(cells.set(~_are_iso(cells), None)))
    if not len(plain.strays):
        return plain, order
    distinct = cells.drop_nulls().unique(maintain_order=True)
    text = distinct.str.normalize("NFKC").set(~are_dates(distinct), None)
    parts = text.str.extract_groups(_SPELLED).struct.unnest()
    order = order or _order_of(distinct, parts)
    values = cells.replace_strict(distinct, _from_iso(_as_iso(parts, order or "dmy")), default=None)
    changed = (values.is_not_null() & plain.values.is_null()).arg_true()
    return parsed(cells, values, changed[0] if len(changed) else None), order


def _are_iso(cells: pl.Series) -> pl.Series:
    """polars would take 01-02-03 for a day in the year 1."""
    return (cells.str.slice(4, 1) == "-").fill_null(False)


def _from_iso(cells: pl.Series) -> pl.Series:
    if not (cells.str.len_bytes() > len("2000-01-01")).any():
        return cells.str.to_date("%Y-%m-%d", strict=False)
    text = cells.str.replace("T", " ", literal=True)
    times = pl.Series(cells.name, [None] * len(cells), pl.Datetime("us"))
    for form in ("%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%d %H:%M:%S%.f%#z", "%Y-%m-%d"):
        if times.null_count() > cells.null_count():
            read = text.str.to_datetime(form, time_unit="us", strict=False)
            times = times.fill_null(read.dt.replace_time_zone(None))
    return times


def _as_iso(parts: pl.DataFrame, order: DateOrder) -> pl.Series:
    """A year of four digits, or a month's name, overrules the order."""
    a, b, c = (pl.col(name) for name in "abc")
    year_first = (a.str.contains(r"^\d{4}$")) | ((c.str.len_bytes() < 4) & (order == "ymd"))
    month_first = a.str.contains(r"\D") | (b.str.contains(r"^\d") & (order == "mdy"))
    year = pl.when(year_first).then(a).otherwise(c)
    month = pl.when(month_first & ~year_first).then(a).otherwise(b).str.to_lowercase().str.head(3)
    day = pl.when(year_first).then(c).when(month_first).then(b).otherwise(a)
    century = pl.when(year.cast(pl.Int32, strict=False) < _FIRST_OLD_YEAR).then(20).otherwise(19)
    digits = year.str.len_bytes()
    year = pl.when(digits == 4).then(year).when(digits == 2).then(century.cast(pl.String) + year)

    hour, half = pl.col("hour").cast(pl.Int32, strict=False), pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    rest = pl.col("second").fill_null(":00") + pl.col("zone").fill_null("")
    time = pl.format(" {}:{}{}", hour, "minute", rest).fill_null("")
    numbered = month.replace({name: str(at) for at, name in enumerate(_MONTHS, 1)})
    return parts.select(pl.format("{}-{}-{}{}", year, numbered, day, time)).to_series()


def _order_of(cells: pl.Series, parts: pl.DataFrame) -> DateOrder | None:
    """The one order that fits, or None if it makes no difference."""
    day_first, month_first = (_from_iso(_as_iso(parts, order)) for order in ("dmy", "mdy"))
    differ = ~day_first.eq_missing(month_first)
    if not differ.any() or 2 * max(day_first.count(), month_first.count()) < len(cells):
        return None
    only_day, only_month = (own.is_null() & differ for own in (month_first, day_first))
    # In 24/01/31 and 24/02/15, it is the last number that varies as days do.
    short = (parts["c"].str.len_bytes() == 2).all() and parts["c"].n_unique() > parts[
        "a"
    ].n_unique()
    if only_day.any() != only_month.any() and not (short and only_day.any()):
        return "dmy" if only_day.any() else "mdy"
    if only_day.any() and only_month.any():
        one, other = cells.filter(only_day)[0], cells.filter(only_month)[0]
        problem = f"{one!r} has the day first, and {other!r} the month"
    else:
        problem = f"dates such as {cells.filter(differ)[0]!r} can be read in more than one order"
    raise AmbiguousError(
        f"In column {cells.name!r}, {problem}. Give --dates dmy if the day comes first, --dates "
        f"mdy if the month does{', or --dates ymd' * bool(short)}."
    )
