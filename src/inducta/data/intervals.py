"""Cutting an ordered column into intervals, without regard to any target."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.data.dataset import Column
from inducta.data.matching import key_of
from inducta.data.schema import Kind
from inducta.data.thresholds import roundest_between


def by_width(column: Column, bins: int) -> Array:
    """Cuts that divide the range of the finite values equally."""
    attribute, numbers = column.attribute, column.values[column.known()].astype(np.float64)
    numbers = numbers[np.isfinite(numbers)]
    if not len(numbers) or numbers.min() == numbers.max():
        return np.empty(0, np.int64)
    share = np.arange(1, bins) / bins
    cuts = numbers.min() * (1 - share) + numbers.max() * share
    if attribute.kind is Kind.NUMBER:
        cuts = np.array([float(f"{cut:.15g}") for cut in cuts])  # 0.3, not 0.30000000000000004
    else:
        cuts = np.floor(cuts)
    return np.unique(attribute.keys(cuts))


def by_frequency(column: Column, bins: int, weights: Array | None = None) -> Array:
    """Cuts that divide the rows as equally as ties allow."""
    rows = np.flatnonzero(column.known())
    keys, ranks = np.unique(column.keys(rows), return_inverse=True)
    if len(keys) < 2:
        return np.empty(0, np.int64)
    below = np.cumsum(np.bincount(ranks, None if weights is None else weights[rows]))
    wanted = below[-1] * np.arange(1, bins) / bins
    nearest = np.unique(((below[:-2] + below[1:-1]) / 2).searchsorted(wanted))
    return roundest_between([column], np.zeros_like(nearest), keys[nearest], keys[nearest + 1])


def at_points(column: Column, points: Sequence[Any]) -> Array:
    """The user's own cuts."""
    attribute = column.attribute
    if not attribute.ordered:
        raise InputError(
            f"Cut points need numbers or dates, and {attribute.name!r} has categories."
        )
    keys = np.array([key_of(attribute, point) for point in points], np.int64)
    if not np.isfinite(attribute.numbers(keys)).all():
        raise InputError(f"The cut points of {attribute.name!r} must not be blank or infinite.")
    return np.unique(keys)
