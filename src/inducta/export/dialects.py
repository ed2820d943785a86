"""What each database needs, so that it compares values exactly as `predict` does."""

import math
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache, lru_cache

from sqlglot import exp

from inducta.core.errors import InputError, check_choice
from inducta.data.schema import Attribute, Kind, Value, spell

_EXACT = 2**53


@dataclass(frozen=True)
class Dialect:
    """A database. In each form, {} is the column."""

    # sqlglot's name for it.
    name: str
    # As a 64-bit float, and NULL for NaN, which most databases take to be above every number.
    number: str
    text: str
    # Without spaces around it, and in a form in which case and accents matter.
    trimmed: str = "TRIM({})"
    exact: str = "{}"
    day: str = "CAST({} AS DATE)"
    moment: str = "CAST({} AS TIMESTAMP)"

    @cache  # noqa: B019 (there are only a few dialects)
    def column(self, name: str) -> str:
        """A column's name, quoted."""
        # SQLite takes an unknown name in double quotes for a string, and in backticks for an error.
        quoting = "mysql" if self.name == "sqlite" else self.name
        return exp.to_identifier(_checked(name), quoted=True).sql(quoting)

    def value(self, attribute: Attribute) -> str:
        """A column, in the form in which it is compared."""
        column, kind = self.column(attribute.name), attribute.kind
        if attribute.holds_text:
            text = self.text.format(column)
            return self.exact.format(self.trimmed.format(text) if attribute.trimmed else text)
        if kind in (Kind.DATE, Kind.DATETIME):
            return (self.day if kind is Kind.DATE else self.moment).format(column)
        as_floats = all(
            type(own) is float or (type(own) is int and abs(own) < _EXACT)
            for own in attribute.categories
        )
        return self.number.format(column) if kind is not Kind.INTEGER and as_floats else column

    def literal(self, value: Value) -> str:
        """A value to compare a column with."""
        if isinstance(value, date):
            form, text = self.day, f"'{value}'"
            if isinstance(value, datetime):
                form, text = self.moment, f"'{value.isoformat(' ', 'microseconds')}'"
            return text if self.name == "sqlite" else form.format(text)
        if isinstance(value, float) and value.is_integer() and abs(value) < _EXACT:
            return spell(value)
        return self.result(value)

    def result(self, value: Value) -> str:
        """A value to give as an answer."""
        if isinstance(value, bool):
            return str(int(value)) if self.name == "tsql" else str(value).upper()
        if isinstance(value, float):
            return _sqlite_float(value) if self.name == "sqlite" else self._float(value)
        if isinstance(value, str):
            return "N" * (self.name == "tsql") + _quoted(value, self.name)
        return str(value)

    def _float(self, value: float) -> str:
        """Without an exponent it would be a decimal, which some databases round badly."""
        return repr(value) if "e" in repr(value) or self.name == "postgres" else f"{value!r}e0"


_DIALECTS = {
    "sqlite": Dialect(
        "sqlite",
        "CAST(NULLIF({}, '') AS REAL)",
        "{}",
        day="DATE({})",
        moment="REPLACE(NULLIF({}, ''), 'T', ' ')",
    ),
    "duckdb": Dialect("duckdb", "NULLIF({}::DOUBLE, 'NaN')", "{}::TEXT", "TRIM({}, ' ')"),
    "postgres": Dialect("postgres", "NULLIF({}::FLOAT8, 'NaN')", "{}::TEXT"),
    "mysql": Dialect(
        "mysql",
        "{}",
        "CONVERT({} USING utf8mb4)",
        exact="CAST({} AS BINARY)",
        moment="CAST({} AS DATETIME(6))",
    ),
    "bigquery": Dialect(
        "bigquery",
        "IF(IS_NAN({0}), NULL, CAST({0} AS FLOAT64))",
        "CAST({} AS STRING)",
        "TRIM({}, ' ')",
    ),
    "snowflake": Dialect(
        "snowflake", "NULLIF({}::DOUBLE, 'NaN'::DOUBLE)", "{}::TEXT", moment="{}::TIMESTAMP_NTZ"
    ),
    "sqlserver": Dialect(
        "tsql",
        "CAST({} AS FLOAT)",
        "CAST({} AS NVARCHAR(MAX))",
        exact="{} COLLATE Latin1_General_BIN2",
        moment="CAST({} AS DATETIME2)",
    ),
}
_OTHER_NAMES = {"postgresql": "postgres", "tsql": "sqlserver", "mssql": "sqlserver"}


def dialect_named(name: str) -> Dialect:
    """The dialect of a database, by any of its usual names."""
    plain = "".join(filter(str.isalnum, str(name).lower()))
    plain = _OTHER_NAMES.get(plain, plain)
    check_choice("dialect", plain, list(_DIALECTS))
    return _DIALECTS[plain]


@lru_cache(2**14)
def _quoted(text: str, dialect: str) -> str:
    return exp.Literal.string(_checked(text)).sql(dialect)


def _checked(text: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {text!r}.")
    return text


def _sqlite_float(value: float) -> str:
    """SQLite may read a long decimal a bit off, so that is written as exact arithmetic."""
    decimal = Decimal(repr(value))
    places = -int(decimal.as_tuple().exponent)
    digits = int(decimal.scaleb(places))
    if abs(digits) < _EXACT and 0 <= places <= 22:
        return repr(value) if places <= 4 else f"({digits} / 1e{places})"
    fraction, exponent = math.frexp(value)
    steps, rest = divmod(abs(exponent - 53), 62)
    scaling = (" * " if exponent > 53 else " / ").join(map(str, ["", *[2**62] * steps, 2**rest]))
    return f"(CAST({int(fraction * _EXACT)} AS REAL){scaling})"
