"""Running a search by evolution to its end."""

import math
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from inducta.api.evolution import Evolution
from inducta.api.evolved import Evolved
from inducta.api.result import with_notices
from inducta.api.running import Run
from inducta.core.errors import InputError, check_range, counted
from inducta.core.events import notice, progress
from inducta.learn.evolution.genomes import Genome
from inducta.learn.evolution.judging import Function, costs_and_misses
from inducta.model.evolution import Scored, State

_GENERATIONS, _PATIENCE, _GENERATIONS_TO_A_GOAL = 1000, 200, 10_000
_SECONDS_BETWEEN_CHECKPOINTS = 1.0
_IDLE_GENERATIONS = 20


@dataclass(frozen=True)
class _Limits:
    generations: float
    evaluations: float
    deadline: float
    good_cost: float | None
    patience: float

    def reached(self, state: State, idle: int) -> str | None:
        """Why the search is over, if it is."""
        progress, best = state.progress, state.best
        if progress.generation < 0:
            return None
        if self.good_cost is not None and not best.misses[0] and best.costs[0, 0] <= self.good_cost:
            return "fitness"
        if progress.generation >= self.generations:
            return "generations"
        if progress.evaluations >= self.evaluations:
            return "evaluations"
        if progress.generation - progress.improved >= self.patience:
            return "stagnation"
        if idle >= _IDLE_GENERATIONS:
            return "exhausted"
        return "time" if time.monotonic() >= self.deadline else None


@with_notices
def evolve(
    fitness: Function,
    genome: Genome,
    *,
    direction: str | Sequence[str],
    constraint: Function | None = None,
    generations: int | None = None,
    max_evaluations: int | None = None,
    max_seconds: float | None = None,
    stop_at: float | None = None,
    patience: int | None = None,
    threads: int | None = None,
    **options: Any,
) -> Evolved:
    """Search for the candidate with the best fitness. The other options are `Evolution`'s.

    With no limit given, it stops after 1,000 generations, or 200 with no gain. Ctrl-C stops it,
    and gives the best so far.

    Args:
        fitness: A function from a candidate, as a NumPy array, to its score or scores.
        constraint: A function whose value, or values, are at most 0 where a candidate is feasible.
        generations: The most generations after the first population.
        max_evaluations: The most candidates to score.
        max_seconds: The most time.
        stop_at: A fitness that is good enough.
        patience: The most generations in a row with no gain.
        threads: Call the functions on so many threads, in place of an executor. By default, on one.
    """
    functions = [fitness, constraint] if constraint is not None else [fitness]
    if not all(map(callable, functions)):
        raise InputError("fitness and constraint must be functions.")
    check_range("generations", generations, 0, whole=True)
    check_range("max_evaluations", max_evaluations, 1, whole=True)
    check_range("patience", patience, 1, whole=True)
    check_range("max_seconds", max_seconds, 0)
    check_range("stop_at", stop_at, -math.inf)
    if stop_at is not None and isinstance(direction, list | tuple) and len(direction) > 1:
        raise InputError("stop_at is for a single objective.")
    check_range("threads", threads, 1, whole=True)
    pool = ThreadPoolExecutor(threads) if (threads or 1) > 1 else None
    options["executor"] = options.get("executor") or pool
    run, counts_idle = Evolution(genome, direction=direction, **options)._run, generations is None
    if (generations, max_evaluations, max_seconds, patience) == (None,) * 4:
        usual = (_GENERATIONS, _PATIENCE) if stop_at is None else (_GENERATIONS_TO_A_GOAL, None)
        generations, patience = usual
    limits = _Limits(
        math.inf if generations is None else generations,
        max_evaluations or math.inf,
        time.monotonic() + (math.inf if max_seconds is None else max_seconds),
        None if stop_at is None else stop_at * run.search.settings.signs[0],
        patience or math.inf,
    )
    _check_same_problem(run, functions)
    try:
        result = _to_the_end(run, functions, limits, counts_idle)
    finally:
        if pool:
            pool.shutdown(wait=False, cancel_futures=True)
        run.save()
    _report(result)
    return result


def _to_the_end(run: Run, functions: list[Function], limits: _Limits, counts_idle: bool) -> Evolved:
    search, caller, results = run.search, run.caller, list[list[Any]]()
    began = saved = time.monotonic()
    idle, share = 0, 0.0

    def scored(count: int) -> Scored:
        breaches = caller.joined(results, 1) if len(functions) > 1 else None
        return run.scored(caller.joined(results, 0), breaches, count)

    try:
        with progress("Evolving", 1) as report:
            while not (stopped := limits.reached(search.state, idle)):
                candidates, done = run.proposed(), search.state.progress
                allowed = int(min(len(candidates), limits.evaluations - done.evaluations))
                for result in caller.each(functions, candidates[:allowed]) if allowed else ():
                    results.append(result)
                    if not caller.vectorized and time.monotonic() >= limits.deadline:
                        break
                count = allowed if caller.vectorized else len(results)
                if count < len(candidates):
                    return run.finished("time" if count < allowed else "evaluations", scored(count))
                children, results = scored(count), []
                run.advance(children)
                idle, now = 0 if count else idle + counts_idle, time.monotonic()
                if now - saved > _SECONDS_BETWEEN_CHECKPOINTS:
                    run.save()
                    saved, before = time.monotonic(), share
                    share = max(
                        done.generation / limits.generations if limits.generations else 0,
                        done.evaluations / limits.evaluations,
                        (now - began) / (limits.deadline - began),
                    )
                    report(
                        share - before, f"best {search.history[-1][2] * search.settings.signs[0]:g}"
                    )
    except KeyboardInterrupt:
        some = results and not caller.vectorized
        return run.finished("interrupted", scored(len(results)) if some else None)
    return run.finished(stopped)


def _check_same_problem(run: Run, functions: list[Function]) -> None:
    """Refuse a checkpoint whose best candidate now steadily gets another score."""
    best, caller = run.search.state.best.take(slice(1)), run.caller

    def again() -> Any:
        results = list(caller.each(functions, best.genes))
        breaches = caller.joined(results, 1) if len(functions) > 1 else None
        signs = run.search.settings.signs
        return np.append(*costs_and_misses(caller.joined(results, 0), breaches, 1, signs))

    if len(best.genes):
        now, kept = again(), np.append(best.costs, best.misses)
        if not np.allclose(now, kept, 1e-9, 1e-12, True) and np.array_equal(now, again()):
            raise InputError(
                f"The fitness or the constraint has changed since {run.checkpoint} was "
                "written. Name another checkpoint."
            )


def _report(result: Evolved) -> None:
    if unscored := result.state.progress.unscored:
        notice(f"The fitness was NaN for {counted(unscored, 'candidate')}, which ranked last.")
    if result.evaluations and not result.feasible:
        notice("No feasible candidate was found, so there is no best.")
    if result.stopped == "interrupted":
        notice("Interrupted. The result is the best so far.")
