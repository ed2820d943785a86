"""Giving a table's columns their roles: target, weight, attribute, or set aside."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.core.errors import InputError, check_choice, counted, listing
from inducta.core.events import notice
from inducta.core.limits import MAX_CLASSES, check_limit
from inducta.core.threads import Workers
from inducta.data.cells.types import infer_types
from inducta.data.dataset import Column, Dataset
from inducta.data.encoding import encode, holds_text, kind_of
from inducta.data.schema import Attribute, Kind
from inducta.data.source import FILE_WEIGHTS, Cells, Source, Wording

Task = Literal["auto", "classification", "regression"]

_FEW_VALUES, _MOST_CLASS_NUMBERS = 20, 64
_LARGEST_TARGET = 1e100
# In fewer rows than this, words may well all differ by chance.
_FEW_ROWS = 10
_ID_LIKE = re.compile(
    r"(?i:^$|^unnamed|^id[\W_]|^row ?(id|names?|num(ber)?)$"
    r"|(^|[\W_])(id|uid|no|nr|num|number|idx|index|key|row|#)[\W_]*$"
    r"|(customer|user|client|patient|order|record|case|account|employee|student)(id|no|number)$)"
    r"|[a-z](ID|Id|No|Nr|Number|Key)$"
)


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


def prepare(source: Source, roles: Roles, threads: int | None = None) -> Dataset:
    """The rows and columns to learn from."""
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
    categorical = set(roles.categorical)
    source = replace(source, columns={name: source.cells(name) for name in wanted})
    source = infer_types(source, categorical)

    task = "classification" if target in categorical else roles.task
    labels = _worded(target_column(source.cells(target), target, task), source)
    columns, row_names = _attributes(
        source, names, categorical, {*roles.use, *roles.categorical}, threads
    )
    data = Dataset(columns, labels, row_names=row_names)
    if weight is not None:
        if kind_of(source.cells(weight)) is not Kind.NUMBER:
            raise InputError(f"The weights, in {weight!r}, must be numbers.")
        data = _weighted(data, encode(source.cells(weight), Kind.NUMBER), roles.weight_kind)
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
    data = Dataset(tuple(filter(None, columns.values())), target)
    if weights is not None:
        column = Column(Attribute("sample_weight", Kind.NUMBER), weights)
        data = _weighted(data, column, weight_kind)
    return usable_rows(data, source.name)


def usable_rows(data: Dataset, name: str) -> Dataset:
    """Only the rows that have a class and some weight."""
    usable = data.target.known()
    if not usable.any():
        raise InputError(f"The target, {data.target.attribute.name!r}, is blank in all of {name}.")
    if blank := len(data) - int(np.count_nonzero(usable)):
        notice(f"Left out {counted(blank, 'row')} of {name} where the target is blank.")
    if data.weights is not None:
        usable &= data.weights > 0
        if not usable.any():
            raise InputError(f"All the weights in {name} are zero.")
    return data if usable.all() else data.take(np.flatnonzero(usable))


def weights_of(column: Column) -> Array:
    """A column's numbers, checked for use as weights."""
    weights = column.values.astype(np.float64)
    bad = np.flatnonzero(~(column.known() & np.isfinite(weights) & (weights >= 0)))
    if len(bad):
        value = weights[bad[0]] if column.known()[bad[0]] else "a blank"
        raise InputError(
            f"Weights must be finite and not negative, but row {bad[0] + 1:,} of "
            f"{column.attribute.name!r} has {value}."
        )
    return weights


def _look_like_counts(weights: Array) -> bool:
    """Whether weights say how often each row occurred. A survey's are whole too, but far larger."""
    return bool((weights == np.floor(weights)).all() and ((weights > 0) & (weights < 100)).any())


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


def target_column(cells: Cells, name: str, task: str) -> Column:
    """The target as classes, or as numbers if the task is regression or seems to be."""
    check_choice("task", task, get_args(Task))
    kind = kind_of(cells)
    if kind is None:
        raise InputError(f"The target, {name!r}, holds lists or other objects, not classes.")
    numeric = kind in (Kind.NUMBER, Kind.INTEGER)
    if task == "regression" and not numeric:
        raise InputError(f"Regression needs numbers, and {name!r} holds other values.")
    if numeric and task != "classification":
        numbers = encode(cells, Kind.NUMBER)
        numbers = replace(numbers, values=numbers.values.astype(np.float64, copy=False))
        if task == "regression" or _looks_like_quantity(numbers.values[numbers.known()]):
            if (np.abs(numbers.values) > _LARGEST_TARGET).any():
                raise InputError(f"The target, {name!r}, is infinite or above 1e100 in some rows.")
            if task == "auto":
                notice(f"Took {name!r} for a quantity. If it holds classes: --task classification")
            return numbers
    labels = encode(cells, Kind.CATEGORY)
    classes = labels.attribute.categories
    if not numeric and kind is not Kind.CATEGORY and task == "auto" and len(classes) > _FEW_VALUES:
        raise InputError(
            f"The target, {name!r}, has {len(classes):,} different dates. Choose another with "
            "--target, or make each a class with --task classification."
        )
    check_limit("classes", len(classes), MAX_CLASSES, f"Is {name!r} the right target?")
    return labels


def _looks_like_quantity(numbers: Array) -> bool:
    """Many values, unless they number classes: from 0 or 1 up, with no gap and no thin tail."""
    if len(np.unique(numbers[:10_000])) > _MOST_CLASS_NUMBERS:
        return True
    values, counts = np.unique(numbers, return_counts=True)
    if len(values) <= _FEW_VALUES:
        return len(values) > 5 and 4 * len(values) > 3 * len(numbers)
    numbered = (
        values[0] in (0, 1) and (np.diff(values) == 1).all() and len(values) <= _MOST_CLASS_NUMBERS
    )
    return not (numbered and 10 * counts.min() >= counts.max() and counts.mean() >= 5)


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
    source: Source, names: list[str], categorical: set[str], kept: set[str], threads: int | None
) -> tuple[tuple[Column, ...], Column | None]:
    """The columns to learn from, and the first of those that only name the rows."""
    columns = _encoded(source, names, categorical, threads)
    if nested := [name for name, column in columns.items() if not column]:
        notice(f"Set aside {listing(nested)}: only numbers, dates and categories can be used.")

    usable, naming = [], []
    for name, column in columns.items():
        if column and name not in kept and names_rows(column):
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


def names_rows(column: Column) -> bool:
    """All-distinct text, or all-distinct whole numbers under a name such as `id`."""
    attribute, n_rows = column.attribute, len(column.values)
    id_like = _ID_LIKE.search(attribute.name)
    if attribute.ordered:
        if not id_like or attribute.kind not in (Kind.NUMBER, Kind.INTEGER):
            return False
    elif 2 * len(attribute.categories) < n_rows or (n_rows < _FEW_ROWS and not id_like):
        return False
    values = column.values[column.known()]
    filled = len(values) > max(n_rows // 2, 2)
    return (
        bool(filled and (values == np.floor(values)).all()) and pl.Series(values).is_unique().all()
    )


def _weighted(data: Dataset, column: Column, weight_kind: str) -> Dataset:
    check_choice("weight_kind", weight_kind, ("auto", "counts", "relative"))
    weights = weights_of(column)
    counts = _look_like_counts(weights) if weight_kind == "auto" else weight_kind == "counts"
    name = column.attribute.name
    return replace(data, weights=weights, weight_name=name, weights_count_rows=counts)
