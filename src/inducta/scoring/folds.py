"""Estimating how well a learner does, by keeping rows from it."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from inducta.core.errors import InputError, check_range
from inducta.core.events import progress, without_notices
from inducta.core.parts import HERE, Crew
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


@dataclass(frozen=True)
class Validation:
    """How rows are kept back, and where the fits run. Without `folds`, the size decides."""

    folds: int | None
    seed: int
    threads: int | None = None
    crew: Crew = HERE

    def estimate(self, learn: Learner, data: Dataset) -> Estimate:
        """Every row's score from a model that did not see it; or in a large table, a fifth's."""
        if self.folds is None and len(data) >= LARGE:
            return _estimate(self.trials(learn, data, 1), "on a fifth of the rows, held out")
        trials = self.trials(learn, data)
        estimate = _estimate(trials, f"by {len(trials)}-fold cross-validation")
        return replace(estimate, scores=replace(estimate.scores, rows=len(data)))

    def trials(self, learn: Learner, data: Dataset, used: int | None = None) -> list[Trial]:
        """A trial on each fold, or on the first few."""
        check_range("folds", self.folds, 2, whole=True)
        check_range("seed", self.seed, 0, whole=True)
        if len(data) < 2:
            raise InputError("Cross-validation needs at least two rows.")
        folds, crew, trials = min(self.folds or FOLDS, len(data)), self.crew, []
        # A fit on a small table keeps only one thread busy, so there the folds go side by side.
        work = _VISITS * len(data) * len(data.columns) if len(data) < _SMALL else 0
        with (
            progress("Measuring accuracy", used or folds) as done,
            Workers(self.threads, work) as workers,
        ):
            if crew.remote:  # the table travels once, and each task takes its own fold from it
                table = crew.given(data)
                jobs = [(table, crew.given(fold)) for fold in range(used or folds)]
                results = crew.run(partial(_nth_trial, learn, folds, self.seed), jobs)
            else:
                parts = islice(split_folds(data, folds, self.seed), used)
                results = workers.stream(partial(_trial, learn, self.threads), parts)
            for trial in results:
                trials.append(trial)
                done(1)
        return trials


def _nth_trial(learn: Learner, folds: int, seed: int, data: Dataset, fold: int) -> Trial:
    return _trial(learn, None, next(split_folds(data, folds, seed, fold)))


def _trial(learn: Learner, threads: int | None, fold: tuple[Dataset, Dataset]) -> Trial:
    with without_notices():
        start = time.perf_counter()
        model, others = learn(fold[0])
        seconds, rows = time.perf_counter() - start, encoded_as(fold[1], model.attributes)
        by_size = {size: score(own, rows, "", threads) for size, own in others.items()}
        return Trial(model, score(model, rows, "", threads), by_size, seconds)


def _estimate(trials: list[Trial], method: str) -> Estimate:
    shared = sorted(set(trials[0].by_size).intersection(*(trial.by_size for trial in trials)))
    sizes = (
        Size(size, pooled([trial.by_size[size] for trial in trials], method)) for size in shared
    )
    scores = pooled([trial.scores for trial in trials], method)
    return Estimate(scores, tuple(sizes), tuple(trial.model for trial in trials))
