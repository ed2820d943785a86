"""Estimating how well a learner does, by keeping rows from it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from statistics import fmean

from inducta.core.errors import InputError, check_range
from inducta.core.events import progress, without_notices
from inducta.data.dataset import Dataset
from inducta.data.folds import split_folds
from inducta.model.decider import Decider
from inducta.model.evaluation import Scores
from inducta.scoring.scores import score

Learner = Callable[[Dataset], Decider]

FOLDS = 5
# From here, a single fold already measures accuracy to a few tenths of a point.
LARGE = 100_000


@dataclass(frozen=True)
class Trial:
    """How one fold's model did, how large it was, and how long it took to learn."""

    scores: Scores
    size: int
    seconds: float


def cross_validated(learn: Learner, data: Dataset, folds: int, seed: int) -> Scores:
    """Every row's score from a model that did not see it."""
    trials = each_fold(learn, data, folds, seed)
    return replace(_pooled(trials, f"by {len(trials)}-fold cross-validation"), rows=len(data))


def estimated(learn: Learner, data: Dataset, folds: int | None, seed: int) -> Scores | None:
    """Cross-validation, or for a large table a hold-out. None if there is only one row."""
    if len(data) < 2:
        return None
    if folds is None and len(data) >= LARGE:
        return _pooled(each_fold(learn, data, FOLDS, seed, 1), "on a fifth of the rows, held out")
    return cross_validated(learn, data, FOLDS if folds is None else folds, seed)


def each_fold(
    learn: Learner, data: Dataset, folds: int, seed: int, used: int | None = None
) -> list[Trial]:
    """A trial on each fold, or on the first few."""
    check_range("folds", folds, 2, whole=True)
    check_range("seed", seed, 0, whole=True)
    if len(data) < 2:
        raise InputError("Cross-validation needs at least two rows.")
    trials, folds = [], min(folds, len(data))
    with without_notices(), progress("Measuring accuracy", used or folds) as report:
        for taught, held in islice(split_folds(data, folds, seed), used):
            start = time.perf_counter()
            model = learn(taught)
            seconds = time.perf_counter() - start
            trials.append(
                Trial(score(model, held.arranged_as(model.attributes), ""), model.size, seconds)
            )
            report(1)
    return trials


def _pooled(trials: list[Trial], method: str) -> Scores:
    parts = [trial.scores for trial in trials]
    # Each fold's model has probabilities of its own, so areas are averaged, not pooled.
    areas = [part.auc for part in parts if part.auc is not None]
    confusion = sum((part.confusion for part in parts[1:]), parts[0].confusion)
    rows = sum(part.rows for part in parts)
    return Scores(parts[0].classes, confusion, rows, fmean(areas) if areas else None, method)
