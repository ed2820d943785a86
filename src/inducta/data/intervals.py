"""Cutting an ordered column into intervals, without regard to any target."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.data.dataset import Column
from inducta.data.matching import key_of
from inducta.data.schema import BLANK_KEY, Kind
from inducta.data.thresholds import roundest_between

_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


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


def by_frequency(columns: Sequence[Column], bins: int, weights: Array | None = None) -> list[Array]:
    """For each column, cuts that divide the rows as equally as ties allow."""

    def gaps(column: Column) -> Array:
        if weights is None:
            return gaps_by_frequency(sorted_keys(column), bins)
        keys = column.keys()
        order = np.argsort(keys, kind="stable")[: np.count_nonzero(column.known())]
        return gaps_by_frequency(keys[order], bins, np.append(0, weights[order].cumsum()))

    return cuts_in(columns, list(map(gaps, columns)))


def sorted_keys(column: Column) -> Array:
    """The keys that are not blank."""
    keys = column.keys()
    keys.sort()
    return keys[: keys.searchsorted(BLANK_KEY)]


def gaps_by_frequency(keys: Array, bins: int, below: Array | None = None) -> Array:
    """The sorted keys on each side of each such cut. `below` is the weight before each key."""
    if not len(keys) or keys[0] == keys[-1]:
        return np.empty((0, 2), np.int64)
    wanted = (len(keys) if below is None else below[-1]) * np.arange(1, bins) / bins
    places = wanted.astype(np.int64) if below is None else below.searchsorted(wanted, "right") - 1
    # Each cut goes to the nearer end of the run of equal keys in which it falls.
    first, end = (keys.searchsorted(keys.take(places, mode="clip"), side) for side in _SIDES)
    middle = (first + end if below is None else below[first] + below[end]) / 2
    cuts = np.unique(np.where((end == len(keys)) | ((wanted <= middle) & (first > 0)), first, end))
    return np.column_stack([keys[cuts - 1], keys[cuts]])


def cuts_in(columns: Sequence[Column], gaps: Sequence[Array]) -> list[Array]:
    """A round threshold in each gap of each column."""
    if not columns:
        return []
    counts = [len(own) for own in gaps]
    which = np.repeat(np.arange(len(columns)), counts)
    cuts = roundest_between(columns, which, *np.concatenate(gaps).T)
    return np.split(cuts, np.cumsum(counts)[:-1])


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
