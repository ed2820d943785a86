"""Scoring a model on labelled rows."""

import numpy as np

from inducta.core.arrays import Array
from inducta.data.dataset import Dataset
from inducta.model.decider import Decider
from inducta.model.evaluation import Scores


def score(model: Decider, data: Dataset, method: str) -> Scores:
    """How a model does on rows encoded as its own were. They may have further classes."""
    outcomes = model.outcomes(dict(enumerate(data.columns)), len(data))
    n_classes = data.n_classes
    cells = data.labels.astype(np.int64) * n_classes + model.labels[outcomes]
    confusion = np.bincount(cells, data.weights, n_classes**2).reshape(n_classes, n_classes)

    auc, occurring = None, np.flatnonzero(confusion.any(axis=1))
    if n_classes == 2 and len(occurring) == len(model.target.categories) == 2:
        auc = area_under_curve(model.probabilities[outcomes, 1], data.labels == 1, data.weights)
    return Scores(data.target.attribute.categories, confusion, len(data), auc, method)


def area_under_curve(scores: Array, positive: Array, weights: Array | None) -> float:
    """The chance that a positive row outscores a negative one, with a tie worth a half."""
    distinct, ranks = np.unique(scores, return_inverse=True)
    by_rank = np.bincount(2 * ranks + positive, weights, 2 * len(distinct)).astype(np.float64)
    negatives, positives = by_rank[::2], by_rank[1::2]
    beaten = np.cumsum(negatives) - negatives / 2
    return float(positives @ beaten / (positives.sum() * negatives.sum()))
