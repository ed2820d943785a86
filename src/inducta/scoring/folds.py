"""Estimating how well a learner does, by keeping rows from it."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from inducta.core.errors import InputError, check_range
from inducta.core.events import progress, without_notices
from inducta.core.threads import Workers
from inducta.data.dataset import Dataset
from inducta.data.folds import LARGE, split_folds
from inducta.data.matching import encoded_as
from inducta.model.evaluation import Estimate, Misses, Model, Scores, Size
from inducta.scoring.scores import pooled, score

# Gives a model, and any others of at most so many leaves or rules.
Learner = Callable[[Dataset], tuple[Model, Mapping[int, Model]]]

FOLDS = 5
_SMALL, _VISITS = 20_000, 20


@dataclass(frozen=True)
class Trial:
    """One fold's model, how it and those of other sizes did, and how long they took to learn."""

    model: Model
    scores: Scores | Misses
    by_size: Mapping[int, Scores | Misses]
    seconds: float


def cross_validated(
    learn: Learner, data: Dataset, folds: int, seed: int, threads: int | None
) -> Estimate:
    """Every row's score from a model that did not see it."""
    trials = each_fold(learn, data, folds, seed, threads)
    estimate = _estimate(trials, f"by {len(trials)}-fold cross-validation")
    return replace(estimate, scores=replace(estimate.scores, rows=len(data)))


def estimated(
    learn: Learner, data: Dataset, folds: int | None, seed: int, threads: int | None
) -> Estimate | None:
    """Cross-validation, or for a large table a hold-out. None if there is only one row."""
    if len(data) < 2:
        return None
    if folds is None and len(data) >= LARGE:
        return _estimate(
            each_fold(learn, data, FOLDS, seed, threads, 1), "on a fifth of the rows, held out"
        )
    return cross_validated(learn, data, FOLDS if folds is None else folds, seed, threads)


def each_fold(
    learn: Learner,
    data: Dataset,
    folds: int,
    seed: int,
    threads: int | None,
    used: int | None = None,
) -> list[Trial]:
    """A trial on each fold, or on the first few."""
    check_range("folds", folds, 2, whole=True)
    check_range("seed", seed, 0, whole=True)
    if len(data) < 2:
        raise InputError("Cross-validation needs at least two rows.")
    folds = min(folds, len(data))
    # A fit on a small table keeps only one thread busy, so there the folds go side by side.
    work = _VISITS * len(data) * len(data.columns) if len(data) < _SMALL else 0
    with (
        without_notices(),
        progress("Measuring accuracy", used or folds) as report,
        Workers(threads, work) as workers,
    ):

        def trial(fold: tuple[Dataset, Dataset]) -> Trial:
            start = time.perf_counter()
            model, others = learn(fold[0])
            seconds, rows = time.perf_counter() - start, encoded_as(fold[1], model.attributes)
            by_size = {size: score(own, rows, "") for size, own in others.items()}
            report(1)
            return Trial(model, score(model, rows, ""), by_size, seconds)

        parts = islice(split_folds(data, folds, seed), used)
        return workers.map(trial, parts) if workers.count > 1 else list(map(trial, parts))


def _estimate(trials: list[Trial], method: str) -> Estimate:
    shared = sorted(set(trials[0].by_size).intersection(*(trial.by_size for trial in trials)))
    sizes = (
        Size(size, pooled([trial.by_size[size] for trial in trials], method)) for size in shared
    )
    scores = pooled([trial.scores for trial in trials], method)
    return Estimate(scores, tuple(sizes), tuple(trial.model for trial in trials))
