"""New rows, read with the types and categories that a model was trained on."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from inducta.core.errors import InputError, listing, not_found
from inducta.core.events import counted_notice, notice
from inducta.core.threads import Workers
from inducta.data.cells.blanks import ALWAYS_BLANK, BLANK_WORDS, tidy
from inducta.data.cells.numbers import parse_numbers
from inducta.data.cells.percentages import as_in_training
from inducta.data.cells.spellings import known_spellings, report_merged
from inducta.data.cells.types import as_ordered
from inducta.data.dataset import Column, Dataset
from inducta.data.encoding import encode, factorise, holds_text, kind_of, numbers_of
from inducta.data.names import resolved
from inducta.data.schema import BLANK_CODE, UNSEEN_CODE, Attribute, Kind, Value, spell
from inducta.data.source import Cells, Source, as_series, source_of
from inducta.data.weights import usable_rows, weights_of

_NEEDED = ", and the model needs it"


def match_columns(
    source: Source, attributes: Mapping[int, Attribute], threads: int | None = None
) -> dict[int, Column]:
    """The source's columns of these names. A notice counts the values that are new."""
    source = renamed(source, [own.name for own in attributes.values()])
    found = [(source.cells(wanted.name, _NEEDED), wanted) for wanted in attributes.values()]
    texts = sum(holds_text(cells) for cells, _ in found)
    with Workers(threads, texts * source.n_rows // 10) as workers:
        columns = workers.map(lambda pair: match(*pair, source), found)
    unseen = {
        column.attribute.name: int(np.count_nonzero(column.values == UNSEEN_CODE))
        for column, (cells, _) in zip(columns, found, strict=True)
        if not column.attribute.ordered and column is not cells
    }
    if total := sum(unseen.values()):
        names = listing([name for name, count in unseen.items() if count])
        end = f" a value that training never saw, in {names}."
        counted_notice("", total, ("cell holds", "cells hold"), end)
    return dict(zip(attributes, columns, strict=True))


def renamed(source: Source, names: Collection[str]) -> Source:
    """The columns of these names, for which others may stand that differ in case or spacing."""
    if all(name in source.columns for name in names):
        return source
    spare, columns = source.columns.keys() - set(names), {}
    for name in names:
        own = name if name in source.columns else resolved(name, spare)
        if own not in source.columns:
            problem = f"There is no column {name!r} in {source.name}{_NEEDED}"
            raise not_found(problem, name, list(source.columns))
        columns[name] = source.columns[own]
    return replace(source, columns=columns)


def match_labelled(
    source: Source,
    attributes: Sequence[Attribute],
    needed: Sequence[int],
    target: Attribute,
    weight_name: str | None,
    threads: int | None = None,
) -> Dataset:
    """Rows with their classes, to score or prune on. Columns that are not needed come back blank.

    Classes that training never saw are added after the known ones.
    """
    cells = as_series(source.cells(target.name, ", and it is the target"))
    labels = match(cells, target, source) if target.ordered else _classes(cells, target, source)
    if target.ordered and np.isinf(labels.values).any():
        raise InputError(f"The target, {target.name!r}, is infinite in some rows of {source.name}.")
    weights = None
    if weight_name is not None and resolved(weight_name, source.columns) in source.columns:
        weights = weights_of(
            match(source.cells(weight_name), Attribute(weight_name, Kind.NUMBER), source)
        )
    matched = match_columns(
        source, {position: attributes[position] for position in needed}, threads
    )
    columns = tuple(
        matched.get(position) or _all_blank(attribute, len(cells))
        for position, attribute in enumerate(attributes)
    )
    return usable_rows(Dataset(columns, labels, weights, weight_name), source.name)


def encoded_as(data: Dataset, attributes: Sequence[Attribute]) -> Dataset:
    """Rows of a table, with the columns that a model of that table has, in its order and types."""
    columns, source = data.arranged_as(attributes).columns, Source({}, len(data))
    return replace(
        data, columns=tuple(match(*pair, source) for pair in zip(columns, attributes, strict=True))
    )


def _classes(cells: pl.Series, target: Attribute, source: Source) -> Column:
    by_hand = source.typed_by_hand and cells.dtype == pl.String
    values, codes = factorise(tidy(cells) if by_hand else cells)
    known = _codes_for(values, target, replace(source, typed_by_hand=True))
    new = [value for value, code in zip(values, known, strict=True) if code == UNSEEN_CODE]
    if new and not any(code >= 0 for code in known):
        raise InputError(
            f"The classes in {source.name}, {listing(new)}, are not the model's, "
            f"{listing(target.categories)}."
        )
    if new:
        notice(f"{source.name} has classes that training never saw: {listing(new)}.")
    recoded = np.array([*known, BLANK_CODE], np.int32)
    recoded[recoded == UNSEEN_CODE] = len(target.categories) + np.arange(len(new))
    return Column(replace(target, categories=(*target.categories, *new)), recoded[codes])


def match(cells: Cells, attribute: Attribute, source: Source) -> Column:
    """One column, encoded as the attribute is."""
    if isinstance(cells, Column) and cells.attribute == attribute:
        return cells
    if isinstance(cells, pl.Series):
        if cells.null_count() == len(cells):
            return _all_blank(attribute, len(cells))
        if kind_of(cells) is None:
            raise InputError(f"Column {cells.name!r} of {source.name} holds {cells.dtype} values.")
    if attribute.ordered:
        numbers = _ordered(as_series(cells), attribute, source)
        return Column(attribute, numbers_of(numbers, attribute.kind))
    own = encode(cells, Kind.CATEGORY)
    if own.attribute == attribute:
        return own
    codes = [*_codes_for(own.attribute.categories, attribute, source), BLANK_CODE]
    return Column(attribute, np.array(codes, np.int32).take(own.values))


def key_of(attribute: Attribute, value: Any) -> int:
    """The key of one value that a user gave in an option."""
    cell = pl.Series(attribute.name, [value])
    return int(match(cell, attribute, source_of(cell.to_frame(), "the options")).keys()[0])


def _all_blank(attribute: Attribute, n_rows: int) -> Column:
    if not attribute.ordered:
        return Column(attribute, np.broadcast_to(np.int8(BLANK_CODE), n_rows))
    blank = numbers_of(pl.Series([None], dtype=pl.Float64), _as_number(attribute.kind))
    return Column(attribute, np.broadcast_to(blank, n_rows))


def _as_number(kind: Kind) -> Kind:
    return kind if kind is Kind.INTEGER else Kind.NUMBER


def _ordered(series: pl.Series, attribute: Attribute, source: Source) -> pl.Series:
    """The column as numbers or as dates, whichever the attribute holds."""
    dates = attribute.kind in (Kind.DATE, Kind.DATETIME)
    what = "dates" if dates else "numbers"
    if series.dtype in (pl.String, pl.Categorical, pl.Enum):
        cells = tidy(series.cast(pl.String))
        parsed = as_ordered(cells, dates, source)
        if len(parsed.strays) > parsed.values.count():
            row = source.first_row + (cells.index_of(parsed.strays[0]) or 0)
            raise InputError(
                f"Column {series.name!r} should hold {what}, but row {row + 1:,} of {source.name} "
                f"has {parsed.strays[0]!r}."
            )
        parsed.report_strays(what)
        if attribute.percent and not dates:
            return as_in_training(cells, parsed.values, source.workbook, attribute.percent)
        return parsed.values
    if series.dtype.is_float() and not series.is_not_nan().any():  # pandas' empty column
        return series.cast(pl.Int32, strict=False).cast(pl.Date) if dates else series
    if dates != (series.dtype in (pl.Date, pl.Datetime)):
        raise InputError(
            f"Column {series.name!r} should hold {what}, but in {source.name} it is {series.dtype}."
        )
    return series


def _codes_for(values: Sequence[Value], attribute: Attribute, source: Source) -> list[int]:
    """Each value's code. One that is not a category as it stands may be one in another type."""
    codes = [attribute.codes.get(value, UNSEEN_CODE) for value in values]
    missed = [at for at, code in enumerate(codes) if code == UNSEEN_CODE]
    if not missed:
        return codes
    known, by_hand = attribute.categories, source.typed_by_hand
    spelled, categories = (
        pl.Series([spell(value) for value in own], dtype=pl.String)
        for own in ([values[at] for at in missed], known)
    )
    # A frame's text is matched just as the exported SQL matches it.
    blanks = (*ALWAYS_BLANK, *attribute.blanks)
    if by_hand or not attribute.holds_text:
        spelled, categories, blanks = tidy(spelled), tidy(categories), (*BLANK_WORDS, *blanks)
    elif attribute.trimmed:
        spelled = spelled.str.strip_chars(" ")
    readings, meanings = spelled, categories
    types = {type(value) for value in (*known[:1], values[missed[0]])}
    if bool in types:
        readings, meanings = spelled.str.to_lowercase(), categories.str.to_lowercase()
    elif types & {int, float} and known and not isinstance(known[0], str):
        readings, meanings = parse_numbers(spelled, source.marks).values, pl.Series(known)
    elif types & {int, float}:
        # Another reader has made numbers of the text, so 7 may be 007, if nothing else can be.
        readings, meanings = pl.Series([values[at] for at in missed]), _sole_numbers(categories)
    lookup = dict(zip(meanings.to_list(), range(len(known)), strict=True))
    lookup.pop(None, None)
    exact: dict[Any, int] = dict(zip(categories.to_list(), range(len(known)), strict=True))
    exact |= {other: attribute.codes[own] for other, own in attribute.spellings}
    if attribute.holds_text and (by_hand or source.options.spellings == "merge"):
        new = pl.Series(attribute.name, sorted(set(spelled.drop_nulls()) - exact.keys()), pl.String)
        strays = known_spellings(new, categories.drop_nulls(), source.options.spellings)
        exact |= {other: exact[own] for other, own in strays.items()}
        report_merged(attribute.name, strays)
    for at, text, reading in zip(missed, spelled.to_list(), readings.to_list(), strict=True):
        blank = text is None or text in blanks
        fallback = lookup.get(reading, BLANK_CODE if blank else UNSEEN_CODE)
        codes[at] = fallback if text is None else exact.get(text, fallback)
    return codes


def _sole_numbers(categories: pl.Series) -> pl.Series:
    numbers = categories.cast(pl.Float64, strict=False)
    return numbers.set(numbers.is_duplicated(), None)
