"""Dividing rows into folds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.core.bits import GOLDEN
from inducta.data.dataset import Dataset

# From so many rows, a single fold already measures accuracy to a few tenths of a point.
LARGE = 100_000
# Rows that stay in the cache while every column is mixed in.
_CHUNK = 1 << 15


def split_folds(
    data: Dataset, folds: int, seed: int, first: int = 0
) -> Iterator[tuple[Dataset, Dataset]]:
    """For each fold in turn, the other rows and its own. Every fold gets its share of each class.

    Rows are shuffled by a hash of their contents, so the folds hold the same rows whatever the
    order of the file's rows and columns. A row that counts as several is dealt out as many.
    """
    repeats = data.repeats()
    places = _places(data, repeats, seed)
    if repeats is None:
        places = (places % folds).astype(np.min_scalar_type(folds))
    for fold in range(first, min(folds, data.n_cases)):
        if repeats is None:
            yield (
                data.take(np.flatnonzero(places != fold)),
                data.take(np.flatnonzero(places == fold)),
            )
        else:
            held = (repeats + (places - fold - 1) % folds) // folds
            yield _repeated(data, repeats - held), _repeated(data, held)


def _places(data: Dataset, repeats: Array | None, seed: int) -> Array:
    """Where each row comes once they are shuffled within their classes."""
    digest = np.full(len(data), np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
    columns = sorted(data.columns, key=lambda own: own.attribute.name)
    for rows in pieces(len(data), _CHUNK):
        for column in columns:
            _mix(digest[rows], column.keys(rows))
    if data.weights is not None and repeats is None:
        _mix(digest, data.weights)
    order, places = np.lexsort((digest, data.target.values)), digest.view(np.int64)
    places[order] = (
        np.arange(len(data)) if repeats is None else repeats[order].cumsum() - repeats[order]
    )
    return places


def _repeated(data: Dataset, repeats: Array) -> Dataset:
    return replace(data, weights=repeats.astype(np.float64)).take(np.flatnonzero(repeats))


def _mix(digest: Array, values: Array) -> None:
    digest ^= values.view(np.uint64)
    for _ in range(2):
        digest ^= digest >> np.uint64(32)
        digest *= GOLDEN
