"""Calling a user's functions on candidates, here or through an executor, and reading the scores."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError, counted
from inducta.core.threads import result_of
from inducta.learn.evolution.genomes import handed_out

Function = Callable[[Array], Any]

_MOST_PARTS = 16


@dataclass(frozen=True)
class Caller:
    """How the functions take candidates, and where they run."""

    vectorized: bool = False
    executor: Executor | None = None

    def each(self, functions: list[Function], genes: Array) -> Iterator[list[Any]]:
        """What the functions give for each candidate in turn; or if vectorised, for each part."""
        parts: Any = genes
        if self.vectorized:
            parts = (
                np.array_split(genes, min(_MOST_PARTS, len(genes))) if self.executor else [genes]
            )
        futures = []
        try:
            if self.executor:
                futures = [self.executor.submit(_call, functions, part) for part in parts]
            for at, part in enumerate(parts):
                try:
                    results = result_of(futures[at]) if futures else _call(functions, part)
                except Exception as error:
                    shown = np.array2string(part, threshold=200, separator=", ", floatmode="unique")
                    error.add_note(
                        f"The candidate{'s were' if self.vectorized else ' was'} {shown}"
                    )
                    error.__dict__["candidate"] = handed_out(part)
                    raise
                yield results
        finally:
            for future in futures:
                future.cancel()

    def joined(self, results: list[list[Any]], function: int) -> Any:
        """One function's results, with a row for each candidate."""
        own = [result[function] for result in results]
        if not self.vectorized:
            return own
        return own[0] if len(own) == 1 else [row for part in own for row in np.atleast_1d(part)]


def _call(functions: list[Function], genes: Array) -> list[Any]:
    # Each gets a copy, which it may change as it likes.
    return [function(handed_out(genes)) for function in functions]


def costs_and_misses(scores: Any, breaches: Any, count: int, signs: Array) -> tuple[Array, Array]:
    """Scores and the values of any constraints, checked, as a search holds them."""
    table = _numbers(scores, count, "score")
    if count and table.shape[1] != len(signs):
        raise InputError(
            f"Each candidate needs {counted(len(signs), 'score')}, one for each direction, "
            f"and has {table.shape[1]:,}."
        )
    costs, misses = table * signs, np.zeros(count)
    if breaches is not None and count:
        total = np.maximum(_numbers(breaches, count, "constraint value"), 0).sum(axis=1)
        if np.asarray(breaches[0]).dtype == np.bool_:
            raise InputError(
                "A constraint must give a number that is at most 0 where a candidate is feasible, "
                "not True or False."
            )
        misses = np.fmin(total, np.finfo(np.float64).max)
    unscored = np.isnan(costs)
    if unscored.any():
        misses[unscored.any(axis=1)] = np.inf
    return costs, misses


def _numbers(values: Any, count: int, noun: str) -> Array:
    """Numbers, with a row for each candidate."""
    try:
        given = np.asarray(list(values) if isinstance(values, Iterator) else values)
        if given.dtype.kind not in "biuf" and any(
            own is None or isinstance(own, str | complex) for own in given.ravel().tolist()
        ):
            raise TypeError
        table = given.astype(np.float64, copy=False)
    except TypeError, ValueError, OverflowError:
        raise InputError(
            f"Each {noun} must be a number, or NaN. These are {str(values)[:80]}"
        ) from None
    if table.shape[:1] != (count,):
        raise InputError(
            f"{counted(count, 'candidate needs', 'candidates need')} as many {noun}s, "
            f"not {len(table) if table.ndim else 1:,}."
        )
    return table.reshape(count, -1) if count else table.reshape(0, 1)
