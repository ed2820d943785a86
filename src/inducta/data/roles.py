"""Giving a table's columns their roles: target, weight, attribute, or set aside."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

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

    def as_named_in(self, source: Source) -> Roles:
        """The same, with the source's own names."""
        lists = {
            own: list(map(source.named, getattr(self, own)))
            for own in ("ignore", "categorical", "use")
        }
        target, weight = (
            own if own is None else source.named(own) for own in (self.target, self.weight)
        )
        return replace(self, target=target, weight=weight, **lists)  # type: ignore[arg-type]


def prepare(
    source: Source,
    roles: Roles,
    threads: int | None = None,
    bins: int | None = None,
    memory: float | None = None,
) -> Dataset:
    """The rows and columns to learn from. With `bins`, each ordered one takes a byte a row."""
    roles = roles.as_named_in(source)
    weight = roles.weight
    if weight is None and FILE_WEIGHTS in source.columns and FILE_WEIGHTS not in roles.ignore:
        weight = FILE_WEIGHTS
        notice(f"The rows are weighted as {source.name} says. To undo that: --ignore {weight}")
    names = [name for name in source.columns if name not in (*roles.ignore, weight)]
    target = _target_name(source, roles, names, weight)
    if not source.n_rows:
        raise InputError(f"There are no rows in {source.name}, only the names of the columns.")

    names.remove(target)
    wanted = [*names, target] + ([] if weight is None else [weight])
    categorical, kept = set(roles.categorical), {*roles.use, *roles.categorical}
    source, on_disk = source.only(wanted), isinstance(source.columns, LazyColumns)
    if on_disk or memory:
        check_fits(source, bool(bins), memory or machine_memory())

    numbered = set[str]()

    def compact(name: str, cells: Cells) -> Cells:
        """Each column as soon as it is read, so that the raw ones are never held together."""
        if (
            not (on_disk or bins is not None)
            or name in (target, weight)
            or not (kind := kind_of(cells))
        ):
            return cells
        if name not in kept and many_names(cells):
            numbered.add(name)
            return Column(
                Attribute(name, Kind.NUMBER), np.arange(1, source.n_rows + 1, dtype=np.uint32)
            )
        column = encode(cells, Kind.CATEGORY if name in categorical else kind)
        return (
            binned(column, bins)
            if bins is not None and (name in kept or not names_rows(column))
            else column
        )

    source = infer_types(source, categorical, compact)

    task = "classification" if target in categorical else roles.task
    labels = _worded(target_column(source.cells(target), target, task), source)
    columns, row_names = _attributes(source, names, categorical, kept, numbered, threads)
    data = Dataset(columns, labels, row_names=row_names)
    if weight is not None:
        if kind_of(source.cells(weight)) is not Kind.NUMBER:
            raise InputError(f"The weights, in {weight!r}, must be numbers.")
        data = weighted(data, encode(source.cells(weight), Kind.NUMBER), roles.weight_kind)
        if (
            roles.weight_kind == "auto"
            and data.weights is not None
            and not (data.weights % 1).any()
        ):
            kinds = ("counts", "relative") if data.weights_count_rows else ("relative", "counts")
            notice(
                f"The weights are taken as {kinds[0]}. If they are not: --weight-kind {kinds[1]}"
            )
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


def _target_name(source: Source, roles: Roles, names: list[str], weight: str | None) -> str:
    if roles.target is None:
        if not names:
            raise InputError(f"No column of {source.name} is left to be the target.")
        notice(f"The target is the last column, {names[-1]!r}. Choose another with --target.")
        return names[-1]
    if roles.target not in names:
        other = "the weight" if roles.target == weight else "ignored"
        raise InputError(f"Column {roles.target!r} cannot be both the target and {other}.")
    return roles.target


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
    """A column that knows the other spellings of its blanks and its categories."""
    if not any(wording := source.wordings.get(column.attribute.name, Wording())):
        return column
    return replace(column, attribute=replace(column.attribute, **wording._asdict()))


def _attributes(
    source: Source,
    names: list[str],
    categorical: set[str],
    kept: set[str],
    numbered: set[str],
    threads: int | None,
) -> tuple[tuple[Column, ...], Column | None]:
    """The columns to learn from, and the first of those that only name the rows."""
    columns = _encoded(source, names, categorical, threads)
    if nested := [name for name, column in columns.items() if not column]:
        notice(f"Set aside {listing(nested)}: only numbers, dates and categories can be used.")

    usable, naming = [], []
    for name, column in columns.items():
        if column and name not in kept and (name in numbered or names_rows(column)):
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
