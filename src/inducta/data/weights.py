"""Rows' weights, and the rows that count at all."""

from dataclasses import replace

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError, check_choice, counted
from inducta.core.events import notice
from inducta.data.dataset import Column, Dataset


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


def weighted(data: Dataset, column: Column, weight_kind: str) -> Dataset:
    """The same rows, with a column's numbers as their weights."""
    check_choice("weight_kind", weight_kind, ("auto", "counts", "relative"))
    weights = weights_of(column)
    counts = _look_like_counts(weights) if weight_kind == "auto" else weight_kind == "counts"
    name = column.attribute.name
    return replace(data, weights=weights, weight_name=name, weights_count_rows=counts)
