"""A search by evolution in which the caller does the scoring."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Any

from inducta.api.evolved import Evolved
from inducta.api.running import Run
from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.learn.evolution.genomes import (
    Bits,
    Genome,
    Integers,
    Permutation,
    Reals,
    Symbols,
    handed_out,
)
from inducta.learn.evolution.judging import Caller, Function
from inducta.learn.evolution.search import Search
from inducta.learn.evolution.settings import Algorithm, Operator, SearchSettings

__all__ = ["Bits", "Evolution", "Integers", "Permutation", "Reals", "Symbols"]

POPULATION = 64


class Evolution:
    """A search: `ask` for candidates, score them in any way, and `tell` it the scores.

    Args:
        genome: Bits, Symbols, Integers, Reals or Permutation.
        direction: "minimize" or "maximize"; or a list with one for each objective.
        algorithm: `auto` is a genetic algorithm. `comma` and `plus` are the evolution strategies
            (μ, λ) and (μ + λ), for Reals.
        population: The candidates in each generation, 64 by default.
        parents: A strategy's μ. By default, a seventh of the population.
        elite: How many of the best parents compete with their children. By default, all.
        selection: tournament, roulette, rank or truncation.
        crossover: one-point, two-point, uniform, simulated-binary, order or none. By default,
            the genome's own.
        crossover_rate: The chance that a pair of parents is crossed.
        mutation: flip, reset, gaussian, polynomial, swap, inversion, insertion or none.
        mutation_rate: The chance for each gene to change; or for a candidate, if genes move.
        start: Candidates for the first population. Random ones fill it up.
        improve: A function that repairs or improves each child before it is scored.
        vectorized: The functions take a whole population as one array.
        executor: A concurrent.futures executor, to spread the calls. For Dask, a client's
            `get_executor(pure=False)`.
        checkpoint: A JSON file that keeps the search. If it exists, the search goes on from it.
        steps: Keep the working of the first generations.
        seed: Decides every random choice.
    """

    def __init__(
        self,
        genome: Genome,
        *,
        direction: str | Sequence[str],
        algorithm: Algorithm = "auto",
        population: int = POPULATION,
        parents: int | None = None,
        elite: int | None = None,
        selection: Operator = "tournament",
        crossover: Operator | None = "auto",
        crossover_rate: float | None = None,
        mutation: Operator | None = "auto",
        mutation_rate: float | None = None,
        start: Any = None,
        improve: Function | None = None,
        vectorized: bool = False,
        executor: Executor | None = None,
        checkpoint: str | os.PathLike[str] | None = None,
        steps: bool = False,
        seed: int = 0,
    ) -> None:
        given = locals()
        settings = SearchSettings(
            **{own: given[own] for own in SearchSettings.__dataclass_fields__}
        )
        if start is not None and len(start := genome.checked(start, "start")) > population:
            raise InputError(
                f"start has {len(start):,} candidates, and population is {population:,}."
            )
        caller = Caller(vectorized, executor)
        self._run = Run(Search(settings, start), caller, improve, checkpoint, steps)

    def ask(self) -> Array:
        """The candidates to score, one in each row. Until `tell`, it gives the same again.

        They are all new, so in a very small genome there may be fewer than a population, or none.
        """
        return handed_out(self._run.proposed())

    def tell(self, scores: Any, constraints: Any = None) -> None:
        """Give each candidate's score, or row of scores; and any values of constraints."""
        run = self._run
        if not run.asked and not run.checkpoint:
            raise InputError("Call ask() for the candidates before each tell().")
        run.advance(run.scored(scores, constraints, len(run.proposed())))
        run.save()

    @property
    def result(self) -> Evolved:
        """The best so far, and the history."""
        return self._run.finished(None)

    def __repr__(self) -> str:
        return f"<Evolution of {self._run.search.settings.genome!r}: {repr(self.result)[10:]}"
