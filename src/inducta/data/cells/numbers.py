"""Numbers, however they are dressed."""

from collections.abc import Iterable, Mapping

import polars as pl

from inducta.core.errors import AmbiguousError
from inducta.data.cells.blanks import SAMPLE, Parsed, parsed

# For each mark, whether it is decimal in a number such as 1,234. One that is left out is in doubt.
Marks = Mapping[str, bool]
POINT: Marks = {".": True, ",": False}
COMMA: Marks = {".": False, ",": True}

_CODES = r"USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|(?:US|R|A|C)\$|kr\.?|zł|Kč|[円元]"
_DECORATION = rf"^(?:{_CODES}) |^(?:US|R|A|C)\$|(?:{_CODES})$|[\p{{Sc}}%\s'’]"
# With a true minus sign, and as accountants and SAP write it.
_NEGATIVE = r"^(?:−(.+)|\(([\d.,]+)\)|([\d.,]+)-)$"
_WITH_POINT = r"^[+-]?([1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3}|\d*)(\.\d+)?([eE][+-]?\d+)?$"
_WITH_COMMA = r"^[+-]?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d+)?([eE][+-]?\d+)?$"
# Digits that spaces keep apart are a number only if they come in threes.
_BADLY_SPACED = r"\d[\s'’]+(\d\d?(\D|$)|\d{4})"


def parse_numbers(cells: pl.Series, marks: Marks = POINT) -> Parsed:
    """Tidy cells as integers, or else floats. The column settles its own mark, if it can."""
    plain = parsed(cells, plain_numbers(cells))
    doubtful = not marks.get(".") and plain.values.dtype.is_float()
    if not (doubtful or (len(plain.strays) and plain.strays.str.contains(r"\d").any())):
        return plain
    bare, point, comma = _forms(cells)
    lead = int(point.sum()) - int(comma.sum())
    either = point & comma & bare.str.contains("[.,]")
    if either.any() and not lead:
        lead = 1 if _means_point(cells.filter(either), marks) else -1
    by_comma = comma & (~point | (lead < 0))
    text = bare.str.replace_many([".", ","], ["", "."]).zip_with(
        by_comma, bare.str.replace_all(",", "", literal=True).zip_with(point, cells)
    )
    values = plain_numbers(text)
    changed = ((text != cells) & values.is_not_null()).arg_true()
    return parsed(cells, values, changed[0] if len(changed) else None)


def marks_shown(columns: Iterable[pl.Series], separator: str) -> Marks:
    """What a file's first rows show; or failing that, what goes with its separator."""
    cells = pl.concat([pl.Series(dtype=pl.String), *columns]).drop_nulls()
    _, point, comma = _forms(cells)
    points, commas = (point & ~comma).any(), (comma & ~point).any()
    if separator == "," or points != commas:
        return COMMA if commas and not points and separator != "," else POINT
    # Semicolons part the cells where the comma is taken for decimals.
    return {",": True} if separator == ";" else {".": True}


def plain_numbers(cells: pl.Series) -> pl.Series:
    """The cells that a program would write as numbers. The others are null."""
    floats = cells.cast(pl.Float64, strict=False).fill_nan(None)
    head = floats.head(SAMPLE)
    if (head == head.floor()).all():
        integers = cells.cast(pl.Int64, strict=False)
        if integers.null_count() == floats.null_count():
            return integers
    return floats


def are_numbers(cells: pl.Series) -> pl.Series:
    """Which cells are numbers, with either mark."""
    bare, point, comma = _forms(cells)
    return (point | comma) & bare.str.contains(r"\d").fill_null(False)


def _forms(cells: pl.Series) -> tuple[pl.Series, pl.Series, pl.Series]:
    """Cells without their signs of money and the like; and which fit each decimal mark."""
    # Only full-width forms are narrowed: the same step would make 102 of 10².
    narrow = cells
    if (wide := cells.str.contains("[\uff01-\uffe6]").fill_null(False)).any():
        narrow = cells.str.normalize("NFKC").zip_with(wide, cells)
    bare = narrow.str.replace_all(_DECORATION, "").str.replace(_NEGATIVE, "-${1}${2}${3}")
    whole = ~narrow.str.contains(_BADLY_SPACED)
    point, comma = (
        (whole & bare.str.contains(form)).fill_null(False) for form in (_WITH_POINT, _WITH_COMMA)
    )
    return bare, point, comma


def _means_point(doubtful: pl.Series, marks: Marks) -> bool:
    mark = "," if doubtful.str.contains("[,\uff0c]").any() else "."
    if mark in marks:
        return marks[mark] == (mark == ".")
    if doubtful.str.contains("[$£¥]").any():
        return True
    raise AmbiguousError(
        f"In column {doubtful.name!r}, the {mark!r} in {doubtful[0]!r} may be a decimal mark or "
        "part thousands. Say which the decimal mark is: --decimal point or --decimal comma."
    )
