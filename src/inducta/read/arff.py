"""Weka's ARFF: dense and sparse rows, dates, and rows' weights."""

import re

import polars as pl

from inducta.core.errors import InputError
from inducta.core.limits import MAX_CELLS, check_limit
from inducta.data.names import distinct_names
from inducta.data.source import FILE_WEIGHTS, Source, source_of
from inducta.read.declared import Declared, as_declared, categories, cells_by_column

# As in Weka, commas and spaces both part tokens. A stray quote is a token, so that it is noticed.
_TOKEN = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|%.*|[{}'"]|[^\s,{}'"%][^\s,{}%]*"""
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# Java's date patterns, and their strptime forms.
_DATE_PARTS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"},
    **{"dd": "%d", "d": "%d", "EEE": "%a", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I"},
    **{"mm": "%M", "ss": "%S", "SSS": "%3f", "a": "%p", "Z": "%z", "XXX": "%:z"},
}


def looks_like_arff(text: str) -> bool:
    """Whether the first thing after any comments is `@relation`."""
    return bool(re.match(r"(?:\s|%[^\n]*+)*+@relation\b", text, re.IGNORECASE))


def read_arff(text: str, name: str) -> Source:
    """The rows, with the declared types. Nominal columns keep the declared order of values."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    columns, first_row = _read_header(lines, name)

    tokens = pl.Series(lines[first_row:], dtype=pl.String).str.extract_all(_TOKEN)
    if text.find("%", sum(map(len, lines[:first_row]))) >= 0:
        tokens = tokens.list.filter(~pl.element().str.starts_with("%"))
    filled = tokens.list.len() > 0
    rows, numbers = tokens.filter(filled), filled.arg_true() + first_row + 1

    if (rows.list.last() == "}").any():
        rows, columns = _without_braces(rows, numbers, columns, name)
    by_column = cells_by_column(rows, numbers, len(columns), name)
    names = distinct_names([column.name for column in columns])
    typed = [
        as_declared(_values(cells), column, numbers, name).alias(new)
        for cells, column, new in zip(by_column, columns, names, strict=True)
    ]
    return source_of(pl.DataFrame(typed), name)


def _read_header(lines: list[str], name: str) -> tuple[list[Declared], int]:
    """The columns, and the index of the line after `@data`."""
    statements: list[tuple[int, list[str]]] = []
    for number, line in enumerate(lines, 1):
        tokens = [token for token in re.findall(_TOKEN, line) if not token.startswith("%")]
        keyword = tokens[0].lower() if tokens else "@relation"
        if keyword == "@data":
            if not statements:
                raise InputError(f"{name} declares no @attribute before its @data.")
            return [
                _declaration(words, f"Line {at:,} of {name}") for at, words in statements
            ], number
        if keyword == "@attribute":
            statements.append((number, tokens[1:]))
        elif statements and "{" in statements[-1][1] and "}" not in statements[-1][1]:
            statements[-1][1].extend(tokens)
        elif keyword not in ("@relation", "@end"):
            raise InputError(
                f"Line {number:,} of {name} begins with {tokens[0]!r}, where @attribute or @data "
                "should be."
            )
    raise InputError(f"{name} has no @data line.")


def _declaration(tokens: list[str], place: str) -> Declared:
    if len(tokens) < 2:
        raise InputError(f"{place} declares an attribute without a name or a type.")
    name, kind, rest = _unquoted(tokens[0]), tokens[1].lower(), tokens[2:]
    if kind == "{" and rest[-1:] == ["}"]:
        return categories(name, [_unquoted(token) for token in rest[:-1]])
    if kind in ("numeric", "real", "integer"):
        return Declared(name, pl.Float64())
    if kind == "string":
        return Declared(name, pl.String())
    if kind == "date":
        form = _date_form(_unquoted(rest[0]) if rest else "yyyy-MM-dd'T'HH:mm:ss", place)
        return Declared(name, pl.Datetime("us") if re.search("%[HI]", form) else pl.Date(), form)
    problem = "a list of values that is never closed" if kind == "{" else f"the type {kind!r}"
    raise InputError(f"{place} gives {name!r} {problem}, which cannot be read.")


def _date_form(pattern: str, place: str) -> str:
    def translated(part: re.Match[str]) -> str:
        if not part[2]:
            return part[0].strip("'").replace("%", "%%")
        if part[0] not in _DATE_PARTS:
            raise InputError(f"{place} has {part[0]!r} in a date's form, which cannot be read.")
        return _DATE_PARTS[part[0]]

    return re.sub(r"('[^']*'|%)|([a-zA-Z])\2*", translated, pattern)


def _without_braces(
    rows: pl.Series, numbers: pl.Series, columns: list[Declared], name: str
) -> tuple[pl.Series, list[Declared]]:
    """Sparse rows made dense, and any weights made a first column."""
    check_limit("cells", len(rows) * len(columns), MAX_CELLS, f"Take fewer rows of {name}.")
    omitted = [_omitted(column) for column in columns]
    dense, weights = [], []
    for row, number in zip(rows.to_list(), numbers, strict=True):
        weighted = len(row) > 3 and row[-3] == "{" and row[-1] == "}"
        weights.append(row[-2] if weighted else None)
        cells = row[:-3] if weighted else row
        if cells[0] == "{":
            places, values = cells[1:-1:2], cells[2:-1:2]
            known = all(place.isdecimal() and int(place) < len(columns) for place in places)
            if cells[-1] != "}" or len(places) != len(values) or not known:
                raise InputError(
                    f"Line {number:,} of {name} should be pairs of a column's number, from 0 to "
                    f"{len(columns) - 1:,}, and a value, in braces."
                )
            cells = omitted.copy()
            for place, value in zip(places, values, strict=True):
                cells[int(place)] = value
        dense.append(cells)
    if any(weights):
        dense = [[weight or "1", *cells] for weight, cells in zip(weights, dense, strict=True)]
        columns = [Declared(FILE_WEIGHTS, pl.Float64()), *columns]
    return pl.Series(dense, dtype=pl.List(pl.String)), columns


def _omitted(column: Declared) -> str:
    """What a sparse row means by leaving a column out: zero, or the first nominal value."""
    if isinstance(column.dtype, pl.Enum) and len(column.dtype.categories):
        return "'" + re.sub(r"['\\]", r"\\\g<0>", column.dtype.categories[0]) + "'"
    return "0" if column.dtype == pl.Float64 else "?"


def _values(tokens: pl.Series) -> pl.Series:
    quoted = tokens.filter(tokens.str.contains("^['\"]")).unique()
    meanings = {"?": None} | {token: _unquoted(token) for token in quoted}
    return tokens.replace(meanings)


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])
