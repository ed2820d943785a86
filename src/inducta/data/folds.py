"""Dividing rows into folds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from inducta.core.arrays import Array
from inducta.data.dataset import Dataset

# From so many rows, a single fold already measures accuracy to a few tenths of a point.
LARGE = 100_000


def split_folds(data: Dataset, folds: int, seed: int) -> Iterator[tuple[Dataset, Dataset]]:
    """For each fold in turn, the other rows and its own. Every fold gets its share of each class.

    Rows are shuffled by a hash of their contents, so the folds hold the same rows whatever the
    order of the file's rows and columns. A row that counts as several is dealt out as many.
    """
    digest = np.full(len(data), np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
    for column in sorted(data.columns, key=lambda column: column.attribute.name):
        _mix(digest, column.keys())
    repeats = data.repeats()
    if data.weights is not None and repeats is None:
        _mix(digest, data.weights)
    order, places = np.lexsort((digest, data.target.values)), np.empty(len(data), np.int64)
    places[order] = (
        np.arange(len(data)) if repeats is None else repeats[order].cumsum() - repeats[order]
    )

    for fold in range(min(folds, data.n_cases)):
        if repeats is None:
            held = places % folds == fold
            yield data.take(np.flatnonzero(~held)), data.take(np.flatnonzero(held))
        else:
            held = (repeats + (places - fold - 1) % folds) // folds
            yield _repeated(data, repeats - held), _repeated(data, held)


def _repeated(data: Dataset, repeats: Array) -> Dataset:
    return replace(data, weights=repeats.astype(np.float64)).take(np.flatnonzero(repeats))


def _mix(digest: Array, values: Array) -> None:
    digest ^= values.view(np.uint64)
    for _ in range(2):
        digest ^= digest >> np.uint64(32)
        digest *= np.uint64(0x9E37_79B9_7F4A_7C15)  # 2**64 over the golden ratio
