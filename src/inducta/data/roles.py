"""Giving a table's columns their roles: target, weight, attribute, or set aside."""

from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.core.errors import InputError, listing
from inducta.core.events import notice
from inducta.core.limits import MAX_CLASSES, check_limit
from inducta.core.memory import machine_memory
from inducta.core.threads import Workers
from inducta.data.binning import binned
from inducta.data.cells.types import infer_types
from inducta.data.dataset import Column, Dataset
from inducta.data.encoding import encode, holds_text, kind_of
from inducta.data.footprint import check_fits
from inducta.data.identifiers import many_names, names_rows
from inducta.data.schema import Attribute, Kind
from inducta.data.source import FILE_WEIGHTS, Cells, LazyColumns, Source, Wording
from inducta.data.targets import target_column
from inducta.data.weights import usable_rows, weighted


@dataclass(frozen=True)
class Roles:
    """What the user has said about the columns."""

    target: str | None = None
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    use: Sequence[str] = ()
    weight: str | None = None
    weight_kind: str = "auto"
    task: str = "auto"

    def settled(self, source: Source) -> Roles:
        """The same, with the source's own names, and with any target or weight that it implies."""
        ignore, categorical, use = (
            tuple(map(source.named, own)) for own in (self.ignore, self.categorical, self.use)
        )
        target, weight = (
            own if own is None else source.named(own) for own in (self.target, self.weight)
        )
        if weight is None and FILE_WEIGHTS in source.columns and FILE_WEIGHTS not in ignore:
            weight = FILE_WEIGHTS
            notice(f"The rows are weighted as {source.name} says. To undo that: --ignore {weight}")
        left = [name for name in source.columns if name not in (*ignore, weight)]
        if target is None:
            if not left:
                raise InputError(f"No column of {source.name} is left to be the target.")
            target = left[-1]
            notice(f"The target is the last column, {target!r}. Choose another with --target.")
        elif target not in left:
            other = "the weight" if target == weight else "ignored"
            raise InputError(f"Column {target!r} cannot be both the target and {other}.")
        task = "classification" if target in categorical else self.task
        return Roles(target, ignore, categorical, use, weight, self.weight_kind, task)

    def keeps(self, name: str) -> bool:
        """Whether a column is to be used even if it seems only to name the rows."""
        return name in self.use or name in self.categorical


@dataclass(frozen=True)
class _Compactor:
    """Encodes each attribute as soon as it is read, so that raw ones are never held together."""

    roles: Roles
    bins: int | None
    # The columns of names that were replaced by the rows' numbers.
    numbered: set[str] = field(default_factory=set)

    def __call__(self, name: str, cells: Cells) -> Cells:
        roles, kind = self.roles, kind_of(cells)
        if name in (roles.target, roles.weight) or not kind:
            return cells
        if isinstance(cells, pl.Series) and not roles.keeps(name) and many_names(cells):
            self.numbered.add(name)
            numbers = np.arange(1, len(cells) + 1, dtype=np.uint32)
            return Column(Attribute(name, Kind.NUMBER), numbers)
        column = encode(cells, Kind.CATEGORY if name in roles.categorical else kind)
        if self.bins is None or (not roles.keeps(name) and names_rows(column)):
            return column
        return binned(column, self.bins)


def prepare(
    source: Source,
    roles: Roles,
    threads: int | None = None,
    bins: int | None = None,
    memory: float | None = None,
) -> Dataset:
    """The rows and columns to learn from. With `bins`, each ordered one takes a byte a row."""
    roles = roles.settled(source)
    target, weight = str(roles.target), roles.weight
    if not source.n_rows:
        raise InputError(f"There are no rows in {source.name}, only the names of the columns.")
    names = [name for name in source.columns if name not in (*roles.ignore, weight, target)]
    on_disk = isinstance(source.columns, LazyColumns)
    source = source.only([*names, target] + ([] if weight is None else [weight]))
    if on_disk or memory:
        check_fits(source, bool(bins), memory or machine_memory())

    compact = _Compactor(roles, bins)
    if on_disk or bins is not None:
        source = infer_types(source, roles.categorical, compact)
    else:
        source = infer_types(source, roles.categorical)
    labels = _worded(target_column(source.cells(target), target, roles.task), source)
    columns, row_names = _attributes(source, names, roles, compact.numbered, threads)
    data = Dataset(columns, labels, row_names=row_names)
    if weight is not None:
        data = _weighted(data, source.cells(weight), weight, roles.weight_kind)
    return usable_rows(data, source.name)


def every_column(
    source: Source,
    target: Column,
    categorical: Sequence[str],
    weights: Array | None,
    weight_kind: str,
    threads: int | None,
    bins: int | None = None,
) -> Dataset:
    """Rows to learn from, with classes and weights given apart, and nothing set aside."""
    for name in categorical:
        source.cells(name)
    check_limit("classes", len(target.attribute.categories), MAX_CLASSES, "Is y the right target?")
    columns = _encoded(source, list(source.columns), set(categorical), threads)
    if nested := [name for name, column in columns.items() if not column]:
        raise InputError(
            f"Only numbers, dates and categories can be used, and not {listing(nested)}."
        )
    usable = filter(None, columns.values())
    data = Dataset(tuple(binned(own, bins) for own in usable), target)
    if weights is not None:
        column = Column(Attribute("sample_weight", Kind.NUMBER), weights)
        data = weighted(data, column, weight_kind)
    return usable_rows(data, source.name)


def _weighted(data: Dataset, cells: Cells, name: str, weight_kind: str) -> Dataset:
    if kind_of(cells) is not Kind.NUMBER:
        raise InputError(f"The weights, in {name!r}, must be numbers.")
    data = weighted(data, encode(cells, Kind.NUMBER), weight_kind)
    if weight_kind == "auto" and data.weights is not None and not (data.weights % 1).any():
        taken, other = ("counts", "relative") if data.weights_count_rows else ("relative", "counts")
        notice(f"The weights are taken as {taken}. If they are not: --weight-kind {other}")
    return data


def _encoded(
    source: Source, names: list[str], categorical: set[str], threads: int | None
) -> dict[str, Column | None]:
    """Each column, or None if it holds lists or the like."""

    def encoded(name: str) -> Column | None:
        cells = source.cells(name)
        kind = kind_of(cells)
        column = encode(cells, Kind.CATEGORY if name in categorical else kind) if kind else None
        return column and _worded(column, source)

    texts = sum(holds_text(source.cells(name)) for name in names)
    with Workers(threads, texts * source.n_rows // 10) as workers:
        return dict(zip(names, workers.map(encoded, names), strict=True))


def _worded(column: Column, source: Source) -> Column:
    """A column that knows how it was written."""
    if not any(wording := source.wordings.get(column.attribute.name, Wording())):
        return column
    return replace(column, attribute=replace(column.attribute, **wording._asdict()))


def _attributes(
    source: Source, names: list[str], roles: Roles, numbered: set[str], threads: int | None
) -> tuple[tuple[Column, ...], Column | None]:
    """The columns to learn from, and the first of those that only name the rows."""
    columns = _encoded(source, names, set(roles.categorical), threads)
    if nested := [name for name, column in columns.items() if not column]:
        notice(f"Set aside {listing(nested)}: only numbers, dates and categories can be used.")

    usable, naming = [], []
    for name, column in columns.items():
        if column and not roles.keeps(name) and (name in numbered or names_rows(column)):
            naming.append(column)
            notice(f"Set aside {name!r}, which only names the rows. To keep it: --use {name!r}")
        elif column:
            usable.append(column)
    if not any(column.known().any() for column in usable):
        why = "the others are blank, ignored or only name the rows"
        if not names:
            why = (
                "no other was found or left. Cells must be parted by commas, semicolons, tabs or |"
            )
        raise InputError(
            f"There is no column in {source.name} to learn from, but the target: {why}."
        )
    return tuple(usable), naming[0] if naming else None
