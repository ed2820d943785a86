"""Dividing rows into folds."""

from collections.abc import Iterator

import numpy as np

from inducta.core.arrays import Array
from inducta.data.dataset import Dataset


def assign_folds(data: Dataset, folds: int, seed: int) -> Array:
    """Each row's fold. Every fold gets its share of each class.

    Rows are shuffled by a hash of their contents, so the folds hold the same rows whatever the
    order of the file's rows and columns.
    """
    digest = np.full(len(data), np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
    for column in sorted(data.columns, key=lambda column: column.attribute.name):
        _mix(digest, column.keys())
    if data.weights is not None:
        _mix(digest, data.weights)
    fold = np.empty(len(data), np.int32)
    fold[np.lexsort((digest, data.labels))] = np.arange(len(data)) % folds
    return fold


def split_folds(data: Dataset, folds: int, seed: int) -> Iterator[tuple[Dataset, Dataset]]:
    """For each fold in turn, the other rows and its own."""
    fold = assign_folds(data, folds, seed)
    for held in range(min(folds, len(data))):
        yield data.take(np.flatnonzero(fold != held)), data.take(np.flatnonzero(fold == held))


def _mix(digest: Array, values: Array) -> None:
    digest ^= values.view(np.uint64)
    for _ in range(2):
        digest ^= digest >> np.uint64(32)
        digest *= np.uint64(0x9E37_79B9_7F4A_7C15)  # 2**64 over the golden ratio
