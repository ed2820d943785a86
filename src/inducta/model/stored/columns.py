"""The stored form of what trees and rules share: columns, and their outcomes' counts."""

import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from inducta.data.schema import BLANK_KEY, Attribute, Kind, Percent
from inducta.model.decider import Decider
from inducta.model.stored.parts import FORMAT, VERSION, Header, Index, require

Weight = Annotated[float, Meta(ge=0, le=1e150)]

# Python's dates run from the year 1 to 9999.
_DAYS = (-719_162, 2_932_896)
_RANGES: dict[Kind, tuple[float, float]] = {
    Kind.NUMBER: (-sys.float_info.max, sys.float_info.max),
    Kind.INTEGER: (-BLANK_KEY, BLANK_KEY - 1),
    Kind.DATE: _DAYS,
    Kind.DATETIME: (_DAYS[0] * 86_400e6, _DAYS[1] * 86_400e6),
}


class StoredColumn(Struct, omit_defaults=True):
    """An attribute."""

    name: str
    kind: Kind
    categories: list[str | bool | int | float] = []
    blanks: list[str] = []
    spellings: dict[str, str] = {}
    percent: Percent | None = None


class Outcome(Struct, gc=False):
    """A leaf's or a rule's training rows."""

    rows: Index
    counts: list[float]


class DeciderFile(Header):
    """The fields before a tree's nodes, or a list's rules."""

    algorithm: str
    target: StoredColumn
    columns: list[StoredColumn]
    weight: str | None
    class_weights: list[Weight]


def stored_fields(model: Decider, kind: str) -> tuple[Any, ...]:
    """The values of a `DeciderFile`."""
    target, *columns = map(stored_column, (model.target, *model.attributes))
    weights = model.class_weights.tolist()
    return FORMAT, VERSION, kind, model.algorithm, target, columns, model.weight_name, weights


def loaded_fields(file: DeciderFile, outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """The fields of a `Decider`, checked."""
    target, *attributes = map(loaded_column, (file.target, *file.columns))
    n_classes = len(target.categories)
    require(len({column.name for column in attributes}) == len(attributes), "names are repeated")
    if target.kind is Kind.NUMBER:
        sound = all(len(own.counts) == 3 and own.counts[0] > 0 <= own.counts[2] for own in outcomes)
        require(sound and file.class_weights == [1], "a leaf lacks its weight, mean or variance")
    else:
        require(n_classes and not target.ordered, "the target has no classes")
        weighed = len(file.class_weights) == n_classes and min(file.class_weights) > 1e-150
        require(weighed, "the class weights do not fit the classes")
        sound = all(
            len(own.counts) == n_classes
            and 0 <= min(own.counts) <= max(own.counts) <= 1e150
            and max(own.counts) > 1e-150
            for own in outcomes
        )
        require(sound, "the counts of a leaf or a rule do not fit the classes")
    require(any(own.rows for own in outcomes), "it has no training rows")
    return {
        "attributes": tuple(attributes),
        "target": target,
        "rows": np.array([own.rows for own in outcomes], np.int64),
        "counts": np.array([own.counts for own in outcomes], np.float64),
        "class_weights": np.array(file.class_weights, np.float64),
        "algorithm": file.algorithm,
        "weight_name": file.weight,
    }


def stored_thresholds(attribute: Attribute, keys: Sequence[int]) -> list[int | float]:
    """The numbers that an ordered column's keys stand for."""
    numbers: list[int | float] = attribute.numbers(np.array(keys, np.int64)).tolist()
    return numbers


def loaded_thresholds(attribute: Attribute, cuts: Sequence[float], place: str) -> list[int]:
    """The keys of some thresholds, which must rise, and lie in the range of the column's kind."""
    least, most = _RANGES[attribute.kind]
    sound = all(least <= cut <= most for cut in cuts) and all(a < b for a, b in pairwise(cuts))
    require(sound, f"the thresholds of {place} are out of order or out of range")
    numbers = np.array(cuts, np.int64 if attribute.kind is Kind.INTEGER else np.float64)
    keys: list[int] = attribute.keys(numbers).tolist()
    return keys


def stored_column(own: Attribute) -> StoredColumn:
    """An attribute, ready to write."""
    categories: list[Any] = list(own.categories)
    wording = list(own.blanks), dict(own.spellings), own.percent
    return StoredColumn(own.name, own.kind, categories, *wording)


def loaded_column(column: StoredColumn) -> Attribute:
    """A file's attribute, checked."""
    values = column.categories
    sound = len(set(values)) == len(values) and len(set(map(type, values))) <= 1
    require(sound, f"the categories of {column.name!r} are repeated, or of mixed types")
    require(set(column.spellings.values()) <= set(values), "a spelling has no category")
    wording = tuple(column.blanks), tuple(column.spellings.items()), column.percent
    return Attribute(column.name, column.kind, tuple(values), *wording)
