"""Estimating how well a learner does, by keeping rows from it."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from inducta.core.errors import InputError, check_range
from inducta.core.events import progress, without_notices
from inducta.data.dataset import Dataset
from inducta.data.folds import LARGE, split_folds
from inducta.data.matching import encoded_as
from inducta.model.decider import Decider
from inducta.model.evaluation import Estimate, Misses, Scores, Size
from inducta.scoring.scores import pooled, score

# Gives a model, and any others of at most so many leaves or rules.
Learner = Callable[[Dataset], tuple[Decider, Mapping[int, Decider]]]

FOLDS = 5


@dataclass(frozen=True)
class Trial:
    """One fold's model, how it and those of other sizes did, and how long they took to learn."""

    model: Decider
    scores: Scores | Misses
    by_size: Mapping[int, Scores | Misses]
    seconds: float


def cross_validated(learn: Learner, data: Dataset, folds: int, seed: int) -> Estimate:
    """Every row's score from a model that did not see it."""
    trials = each_fold(learn, data, folds, seed)
    estimate = _estimate(trials, f"by {len(trials)}-fold cross-validation")
    return replace(estimate, scores=replace(estimate.scores, rows=len(data)))


def estimated(learn: Learner, data: Dataset, folds: int | None, seed: int) -> Estimate | None:
    """Cross-validation, or for a large table a hold-out. None if there is only one row."""
    if len(data) < 2:
        return None
    if folds is None and len(data) >= LARGE:
        return _estimate(each_fold(learn, data, FOLDS, seed, 1), "on a fifth of the rows, held out")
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
            model, others = learn(taught)
            seconds, rows = time.perf_counter() - start, encoded_as(held, model.attributes)
            by_size = {size: score(own, rows, "") for size, own in others.items()}
            trials.append(Trial(model, score(model, rows, ""), by_size, seconds))
            report(1)
    return trials


def _estimate(trials: list[Trial], method: str) -> Estimate:
    shared = sorted(set(trials[0].by_size).intersection(*(trial.by_size for trial in trials)))
    sizes = (
        Size(size, pooled([trial.by_size[size] for trial in trials], method)) for size in shared
    )
    scores = pooled([trial.scores for trial in trials], method)
    return Estimate(scores, tuple(sizes), tuple(trial.model for trial in trials))
