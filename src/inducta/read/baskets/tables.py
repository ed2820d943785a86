"""Tables whose columns name the items: one-hot tables, and ordinary ones as `column=value`."""

import re
from itertools import pairwise

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.core.errors import InputError, listing
from inducta.core.events import notice
from inducta.data.baskets import Baskets, Reading, from_purchases, recoded
from inducta.data.cells.types import infer_types
from inducta.data.dataset import Column
from inducta.data.encoding import encode, kind_of
from inducta.data.identifiers import names_rows
from inducta.data.intervals import at_points, by_frequency
from inducta.data.schema import Kind, spell
from inducta.data.source import FILE_WEIGHTS, Source, as_series
from inducta.read.baskets.options import Options

_BINS = 5
_TRUE, _FALSE = {"1", "true", "t", "x"}, {"0", "false", "f"}
# In an ordinary table both answers matter, so these are flags only if the user says so.
_YES, _NO = {"yes", "y"}, {"no", "n"}
_BASKET = re.compile(
    r"(?i)^(invoice|order|transaction|trans|basket|receipt|ticket|bill|cart|member|t)"
    r"[\W_]*(id|no|nr|num|number|#|(?<!t))$"
)
_ITEM = re.compile(r"(?i)item|product|description|article|sku")


def read_columns(table: Source, options: Options) -> Baskets:
    """One basket on each row."""
    if options.layout is None:
        _refuse_order_lines(table)
    columns, names = _usable(infer_types(table, options.categorical), options)
    flags = _flags(columns, options, table.name)

    labels, owners, codes, cuts = list[str](), list[Array](), list[Array](), dict[str, list[str]]()
    for column in columns:
        name = column.attribute.name
        if name in flags:
            own, places = [name], flags[name].astype(np.int8) - 1
        else:
            values, places, points = _values(column, options)
            own = [f"{name}={value}" for value in values]
            cuts |= {name: points} if points else {}
        owners.append(np.flatnonzero(places >= 0))
        codes.append(places[owners[-1]].astype(np.int32) + len(labels))
        labels += own

    description = "a one-hot table" if flags else "a table, with items as column=value"
    if flags and (others := [c.attribute.name for c in columns if c.attribute.name not in flags]):
        description += f", with {listing(others)} as column=value"
    if cuts:
        description += f", and {listing(list(cuts), 4)} cut into intervals"
    reading = Reading("one-hot" if flags else "table", description, options.basket, cuts=cuts)
    items = recoded(pl.Series(labels, dtype=pl.String), np.concatenate(codes))
    return from_purchases(np.concatenate(owners), items, table.n_rows, reading, names)


def _usable(table: Source, options: Options) -> tuple[list[Column], pl.Series | None]:
    """The columns that give items, and one that names the baskets."""
    columns, names = [], None
    for name, cells in table.columns.items():
        kind = kind_of(cells)
        column = (
            encode(cells, Kind.CATEGORY if name in options.categorical else kind) if kind else None
        )
        if name == options.basket:
            names = as_series(cells)
            if names.is_duplicated().any():
                raise InputError(
                    f"{name!r} repeats, as in order lines. Name the item's column with --item."
                )
        elif column is None or name == FILE_WEIGHTS:
            notice(f"Set aside {name!r}, which cannot give items.")
        elif names_rows(column) and name not in options.categorical:
            notice(f"Set aside {name!r}, which only names the rows.")
            names = as_series(cells) if names is None else names
        else:
            columns.append(column)
    if not columns:
        raise InputError(f"No column of {table.name} is left to give items.")
    return columns, names


def _refuse_order_lines(table: Source) -> None:
    names = list(table.columns)
    basket = next(filter(_BASKET.search, names), None)
    if basket is None and len(names) == 2:
        first, second = (as_series(cells).head(1000) for cells in table.columns.values())
        plain = not (first.dtype.is_nested() or second.dtype.is_nested())
        worded = plain and not second.cast(pl.String).cast(pl.Float64, strict=False).count()
        if worded and first.n_unique() > 20 and second.n_unique() > 2:
            basket = names[0]
    others = [name for name in names if name != basket]
    if basket is not None and others and as_series(table.cells(basket)).is_duplicated().any():
        item = next(filter(_ITEM.search, others), others[0])
        raise InputError(
            f"{table.name} may hold order lines. If so, name the columns, as in --basket "
            f"{basket!r} --item {item!r}. If each row is a basket, give --layout table."
        )


def _flags(columns: list[Column], options: Options, name: str) -> dict[str, Array]:
    """If the table is one-hot, the rows in which each column's item is present."""
    if options.layout == "table":
        return {}
    stated = options.layout == "one-hot"
    true, false = (_TRUE | _YES, _FALSE | _NO) if stated else (_TRUE, _FALSE)
    flags, amounts = {}, {}
    for column in columns:
        attribute, values = column.attribute, column.values
        if attribute.name in options.categorical:
            continue
        if not attribute.ordered:
            words = [spell(value).strip().lower() for value in attribute.categories]
            if set(words) <= true | false:
                flags[attribute.name] = np.array([*(word in true for word in words), False])[values]
        elif attribute.kind is Kind.NUMBER:
            present = values > 0
            if not ((values < 0) | present & (values != 1)).any():
                flags[attribute.name] = present
            elif attribute.name not in (options.earlier.cuts if options.earlier else ()) and (
                stated or 2 * present.sum() <= len(values)
            ):
                amounts[attribute.name] = present

    def nearly_all(count: int) -> bool:
        return 2 * count > len(columns) > 1 and len(columns) - count <= max(len(columns) // 10, 1)

    if stated or nearly_all(len(flags)):
        return flags | amounts
    if nearly_all(len(flags) + len(amounts)):
        raise InputError(
            f"{name} may hold the amount of each item, or be an ordinary table. Give --layout "
            "one-hot or --layout table."
        )
    return {}


def _values(column: Column, options: Options) -> tuple[list[str], Array, list[str]]:
    """A column's values or intervals in words, each row's place among them, and any cut points."""
    attribute, bins = column.attribute, options.bins or _BINS
    if not attribute.ordered:
        return [spell(value) for value in attribute.categories], column.values, []
    keys, known = column.keys(), column.known()
    cuts = distinct = np.unique(keys[known])
    if options.earlier:
        if earlier := options.earlier.cuts.get(attribute.name):
            cuts = at_points(column, earlier)
    elif len(distinct) > bins:
        (cuts,) = by_frequency([column], bins)
    points, places = [spell(attribute.value(key)) for key in cuts.tolist()], cuts.searchsorted(keys)
    places[~known] = -1
    if cuts is distinct:
        return points, places, []
    inner = [f"over {low} to {high}" for low, high in pairwise(points)]
    return [f"up to {points[0]}", *inner, f"over {points[-1]}"], places, points
