"""Cutting an ordered column into the intervals that best tell the classes apart."""

import numpy as np

from inducta.core.arrays import Array
from inducta.data.dataset import Column, Dataset
from inducta.learn.tree.grower import Grower
from inducta.learn.tree.settings import Settings
from inducta.learn.tree.stopping import shortens_description


def by_entropy(column: Column, target: Column, weights: Array | None) -> Array:
    """Fayyad and Irani's cuts: a tree on the one column, for as long as each cut pays its way."""
    rows = np.flatnonzero(column.known())
    if not len(rows):
        return np.empty(0, np.int64)
    data = Dataset((column.take(rows),), target.take(rows))
    weights = None if weights is None else weights[rows]
    grower = Grower(data, weights, Settings("cart", threads=1), accept=shortens_description)
    return np.sort(grower.grow().structure().keys)
