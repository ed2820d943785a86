"""Scoring a model on labelled rows."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.data.dataset import Dataset
from inducta.model.decider import Decider
from inducta.model.evaluation import Misses, Model, Scores
from inducta.model.version_space import VersionSpace


def score(
    model: Model | VersionSpace, data: Dataset, method: str, threads: int | None = None
) -> Scores | Misses:
    """How a model does on rows encoded as its own were. They may have further classes."""
    if isinstance(model, VersionSpace):
        return _concept_scores(model, data, method)
    rows = dict(enumerate(data.columns)), len(data), threads
    # A tree's or a list's rows are routed once, and share a few probabilities.
    if isinstance(model, Decider):
        outcomes = model.outcomes(*rows)
        predictions = (model.means if model.regression else model.labels).take(outcomes)
    else:
        outcomes, predictions = np.arange(len(data)), model.predictions(*rows)
    if data.regression:
        misses = predictions - data.target.values
        means = (
            float(np.average(own, weights=data.weights)) for own in (misses**2, np.abs(misses))
        )
        weight, mean, variance = data.summed(np.zeros(len(data), np.int64), 1)[0].tolist()
        return Misses(weight, mean, variance, next(means), next(means), len(data), method)
    n_classes = data.n_classes
    cells = data.labels.astype(np.int64) * n_classes + predictions
    confusion = np.bincount(cells, data.weights, n_classes**2).reshape(n_classes, n_classes)

    auc, occurring = None, np.flatnonzero(confusion.any(axis=1))
    if n_classes == 2 and len(occurring) == len(model.target.categories) == 2:
        shares = model.probabilities if isinstance(model, Decider) else model.shares(*rows)
        ranks = np.unique(shares[:, 1], return_inverse=True)[1]
        auc = _area(ranks.take(outcomes), data.labels, data.weights)
    return Scores(data.target.attribute.categories, confusion, len(data), auc, method)


def _concept_scores(space: VersionSpace, data: Dataset, method: str) -> Scores:
    """A row on which the hypotheses disagree counts as wrong."""
    if space.collapsed:
        raise InputError("No conjunction fits the training rows, so there is nothing to score.")
    verdicts = space.verdicts(space.rows(dict(enumerate(data.columns)), len(data)))
    actual = np.array([value == space.positive for value in data.target.attribute.categories])[
        data.labels
    ]
    confusion = np.bincount(3 * actual + verdicts, minlength=9).reshape(3, 3)
    return Scores((*space.answers, "undecided"), confusion, len(data), None, method)


def pooled(parts: Sequence[Any], method: str) -> Scores | Misses:
    """The scores of several folds together."""
    rows = sum(part.rows for part in parts)
    if isinstance(parts[0], Misses):
        weights = [part.weight for part in parts]
        mean = fmean([part.mean for part in parts], weights)
        variance = fmean([part.variance + (part.mean - mean) ** 2 for part in parts], weights)
        squared, mae = (
            fmean([getattr(part, name) for part in parts], weights) for name in ("squared", "mae")
        )
        return Misses(sum(weights), mean, variance, squared, mae, rows, method)
    # Each fold's model has probabilities of its own, so areas are averaged, not pooled.
    areas = [part.auc for part in parts if part.auc is not None]
    confusion = sum((part.confusion for part in parts[1:]), parts[0].confusion)
    return Scores(parts[0].classes, confusion, rows, fmean(areas) if areas else None, method)


def _area(ranks: Array, positive: Array, weights: Array | None) -> float:
    """AUC: the chance that a positive row outranks a negative one, with a tie worth a half."""
    by_rank = np.bincount(2 * ranks + positive, weights, 2 * ranks.max() + 2).astype(np.float64)
    negatives, positives = by_rank[::2], by_rank[1::2]
    beaten = np.cumsum(negatives) - negatives / 2
    return float(positives @ beaten / (positives.sum() * negatives.sum()))
