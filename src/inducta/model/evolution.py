"""The state of a search by evolution, and the record of one generation."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array


class Scored(NamedTuple):
    """Candidates, with a row of each array for each."""

    genes: Array
    # The scores, turned so that lower is better, with a column for each objective.
    costs: Array
    # How far each is from feasible: 0 if it is, and infinity if its score is NaN.
    misses: Array
    # An evolution strategy's step size for each gene. Otherwise it has no columns.
    spreads: Array

    def take(self, rows: Array | slice) -> Scored:
        """Only these candidates."""
        if isinstance(rows, slice):
            return Scored(*[own[rows] for own in self])
        return Scored(*[own.take(rows, axis=0) for own in self])

    def joined(self, other: Scored) -> Scored:
        """These candidates, and then the others."""
        return Scored(*map(np.concatenate, zip(self, other, strict=True)))


class Progress(NamedTuple):
    """The counts of a search. The first population is generation 0."""

    generation: int = -1
    evaluations: int = 0
    unscored: int = 0
    # The generations in which the best ever, and the best since the last fresh start, improved.
    improved: int = 0
    advanced: int = 0
    # The first generation of each fresh start.
    starts: tuple[int, ...] = (0,)
    # The children to breed beyond a population, since some will be repeats.
    spares: int = 0


class State(NamedTuple):
    """All that the next generation follows from. Populations have their best first."""

    population: Scored
    best: Scored
    progress: Progress
    # How much of the search's memory of candidates belongs to this state.
    n_remembered: int = 0


class Brood(NamedTuple):
    """One round of breeding. Children 2i and 2i + 1 come from pair i."""

    # Places in the population, with a row for each pair.
    pairs: Array
    # Each pair's cuts, if the crossover has any; and how many pairs, from the first, were crossed.
    cuts: Array | None
    crossed: int
    before_mutation: Array
    children: Array
    spreads: Array


@dataclass(frozen=True, eq=False)
class Generation:
    """A population with its chances to breed, its children, and the scores of those kept."""

    number: int
    parents: Scored
    shares: Array
    broods: tuple[Brood, ...]
    scored: Scored
