"""Statistical tests of whether a split is worth making, from its class counts by branch."""

import math

import numpy as np

from inducta.core.arrays import Array
from inducta.learn.tree.impurity import impurity
from inducta.model.steps import ChiSquared


def chi_squared(counts: Array) -> ChiSquared:
    """Pearson's test that the class is independent of the branch (Quinlan, 1986)."""
    from scipy.special import chdtrc

    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    statistic = float(((counts - expected) ** 2 / expected).sum())
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    return ChiSquared(statistic, freedom, float(chdtrc(freedom, statistic)))


def shortens_description(counts: Array) -> bool:
    """Fayyad and Irani's (1993) test: whether a cut saves more bits than it takes to state."""
    sets = [counts.sum(axis=0), *counts]
    n, n_left, n_right = (float(part.sum()) for part in sets)
    k, k_left, k_right = (int(np.count_nonzero(part)) for part in sets)
    whole, left, right = (impurity(part, "entropy") for part in sets)
    saved = n * whole - n_left * left - n_right * right
    coding = math.log2(3**k - 2) - (k * whole - k_left * left - k_right * right)
    return saved > math.log2(max(n - 1, 1)) + coding
