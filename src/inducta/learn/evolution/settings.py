"""The options of a search, checked, with each operator found by its name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError, check_choice, check_range, listing
from inducta.core.limits import MAX_GENES, MAX_PARETO_POPULATION, check_limit
from inducta.learn.evolution.crossover import CROSSOVERS
from inducta.learn.evolution.genomes import Genome, Reals
from inducta.learn.evolution.mutation import MUTATIONS
from inducta.learn.evolution.selection import SELECTIONS

Algorithm = Literal["auto", "comma", "plus"]
Operator = str | Callable[..., Any]

_SIGNS = {"minimize": 1.0, "minimise": 1.0, "maximize": -1.0, "maximise": -1.0}


@dataclass(frozen=True, kw_only=True)
class SearchSettings:
    """The keywords of `Evolution`."""

    genome: Genome
    direction: str | Sequence[str]
    algorithm: Algorithm
    population: int
    parents: int | None
    elite: int | None
    selection: Operator
    crossover: Operator | None
    crossover_rate: float | None
    mutation: Operator | None
    mutation_rate: float | None
    seed: int

    def __post_init__(self) -> None:
        if not isinstance(self.genome, Genome):
            raise InputError("The genome must be Bits, Symbols, Integers, Reals or Permutation.")
        for direction in self.directions or [None]:
            check_choice("direction", direction, list(_SIGNS))
        check_choice("algorithm", self.algorithm, get_args(Algorithm))
        check_range("population", 0 if self.population is None else self.population, 2, whole=True)
        check_range("parents", self.parents, 1, self.population, whole=True)
        check_range("elite", self.elite, 0, self.population, whole=True)
        check_range("seed", self.seed, 0, whole=True)
        for option in ("crossover_rate", "mutation_rate"):
            check_range(option, getattr(self, option), 0, 1)
        advice = "Use a smaller population."
        check_limit("genes in a population", self.population * self.genome.n, MAX_GENES, advice)
        if len(self.signs) > 1:
            check_limit("candidates to compare", self.population, MAX_PARETO_POPULATION, advice)
        if not callable(self.selection):
            check_choice("selection", self.selection, list(SELECTIONS))
        self._check("crossover", CROSSOVERS, self.genome.crossovers)
        self._check("mutation", MUTATIONS, self.genome.mutations)
        if self.is_strategy:
            self._check_strategy()
        elif self.parents is not None:
            raise InputError("parents goes with the algorithms comma and plus.")

    @property
    def directions(self) -> list[Any]:
        """The direction of each objective."""
        several = isinstance(self.direction, list | tuple)
        return list(self.direction) if several else [self.direction]

    @cached_property
    def signs(self) -> Array:
        """What turns each score into a cost, and back."""
        return np.array([_SIGNS[own] for own in self.directions])

    @property
    def is_strategy(self) -> bool:
        """Whether this is an evolution strategy, and not a genetic algorithm."""
        return self.algorithm != "auto"

    @cached_property
    def n_survivors(self) -> int:
        """The size of the population that breeds."""
        return self.parents or max(self.population // 7, 1) if self.is_strategy else self.population

    @cached_property
    def n_elite(self) -> int:
        """How many of the best parents compete with their children for a place."""
        usual = 0 if self.algorithm == "comma" else self.n_survivors
        return usual if self.elite is None else self.elite

    def named(self, option: str) -> Operator | None:
        """The crossover or the mutation: a function, a name in its usual spelling, or None."""
        given = getattr(self, option)
        if not isinstance(given, str):
            return given or None
        return (
            None
            if given == "none"
            else given.lower().replace("_", "-").replace("sbx", "simulated-binary")
        )

    def _check(self, option: str, known: Mapping[str, Any], suited: Sequence[str]) -> None:
        name = self.named(option)
        if name not in (None, "auto") and not callable(name):
            check_choice(option, name, list(known))
            if name not in suited:
                raise InputError(
                    f"The {option} {name!r} does not suit {self.genome!r}. Those that do: "
                    f"{listing(suited)}."
                )

    def _check_strategy(self) -> None:
        if not isinstance(self.genome, Reals):
            raise InputError(f"An evolution strategy is for Reals, not {self.genome!r}.")
        rates = (self.crossover_rate, self.mutation_rate)
        usual = self.selection == "tournament" and self.mutation == "auto" and rates == (None, None)
        if not usual or self.named("crossover") not in (None, "auto"):
            raise InputError(
                "An evolution strategy has its own selection and mutation, and its crossover is "
                "auto or none."
            )
