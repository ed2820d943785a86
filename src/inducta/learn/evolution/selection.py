"""Selection. Each takes scores, of which higher is better, and gives each one's chance to breed."""

from typing import Any

import numpy as np

from inducta.core.arrays import Array


def tournament(scores: Any, size: int = 2) -> Array:
    """The chance to be the best of `size` candidates drawn at random, with replacement."""
    count = len(scores)
    return _by_rank(scores, np.diff((np.arange(count + 1) / count) ** size))


def rank(scores: Any) -> Array:
    """In proportion to rank: 1 for the worst, 2 for the next, and so on."""
    return _by_rank(scores, np.arange(1.0, len(scores) + 1))


def truncation(scores: Any, share: float = 0.25) -> Array:
    """Equal for the best `share` of the candidates, and at least two; and none for the others."""
    count = len(scores)
    return _by_rank(scores, 1.0 * (np.arange(count) >= count - max(round(share * count), 2)))


def roulette(scores: Any) -> Array:
    """In proportion to the score; or if any is negative, to its lead over the worst."""
    scores = np.asarray(scores, np.float64)
    finite = np.isfinite(scores)
    slices = np.where(finite, scores / 2 - scores.min(where=finite, initial=0) / 2, 0)
    if not slices.any() or (scores == np.inf).any():
        return rank(scores)
    slices /= slices.max()
    shares: Array = slices / slices.sum()
    return shares


def _by_rank(scores: Any, weights: Array) -> Array:
    """Weights from the worst to the best, as shares in the scores' order. Ties favour the first."""
    shares = np.empty(len(weights))
    shares[np.argsort(-np.asarray(scores, np.float64), kind="stable")] = weights[::-1]
    return shares / weights.sum()


SELECTIONS = {
    "tournament": tournament,
    "roulette": roulette,
    "rank": rank,
    "truncation": truncation,
}
