"""From a population to children: by a genetic algorithm, or by an evolution strategy."""

from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.learn.evolution.crossover import CROSSOVERS, CUTS, cut_points
from inducta.learn.evolution.genomes import Bounded, Permutation, Reals, handed_out
from inducta.learn.evolution.mutation import MUTATIONS
from inducta.learn.evolution.selection import SELECTIONS, tournament
from inducta.learn.evolution.settings import SearchSettings
from inducta.model.evolution import Brood, Scored

FIRST_SPREAD = 0.2

# Inversion suits routes, and the others suit schedules and assignments.
_MOVES = ("inversion", "inversion", "insertion", "swap")


class Genetic:
    """Selection, crossover and mutation."""

    def __init__(self, settings: SearchSettings) -> None:
        self._settings, genome = settings, settings.genome
        self._genome, self._ranked_shares = genome, cache(self._shares_by_rank)
        crossover, self._mutation = settings.named("crossover"), settings.named("mutation")
        self._crossover = genome.crossovers[0] if crossover == "auto" else crossover
        usual = 0.5 if isinstance(genome, Permutation) else 1.0
        rate = usual if settings.crossover_rate is None else settings.crossover_rate
        self._crossover_rate = rate if self._crossover else 0.0

    def shares(self, population: Scored) -> Array:
        """Each candidate's chance to be a parent."""
        selection, count = self._settings.selection, len(population.genes)
        if not callable(selection) and selection != "roulette":
            return self._ranked_shares(count)
        scores = np.arange(count, 0.0, -1)
        if population.costs.shape[1] == 1 and not population.misses[0]:
            scores = np.where(population.misses, -np.inf, -population.costs[:, 0])
        shares = np.asarray((selection if callable(selection) else SELECTIONS[selection])(scores))
        if shares.shape != scores.shape or not (0 <= shares.min() < shares.sum() < np.inf):
            raise InputError("selection must give a share for each score, and none negative.")
        return shares / shares.sum()

    def breed(self, population: Scored, shares: Array, count: int, random: Generator) -> Brood:
        """At least so many children."""
        n_pairs, wheel = (count + 1) // 2, shares.cumsum()
        pairs = wheel.searchsorted(random.random((n_pairs, 2)) * wheel[-1], "right")
        couples = population.genes.take(pairs, axis=0)
        # The pairs are in random order, so those to cross may as well be the first.
        rate = self._crossover_rate
        crossed = n_pairs if rate == 1 else random.binomial(n_pairs, rate)
        cuts = self._cross(couples[:crossed], random) if crossed else None
        before = couples.reshape(2 * n_pairs, -1)
        children = self._mutated(before, random)
        if self._mutation == "auto" and isinstance(self._genome, Bounded):
            self._carry_on(children[::8], population.genes, shares, random)
        return Brood(pairs, cuts, crossed, before, children, np.empty((len(children), 0)))

    def _shares_by_rank(self, count: int) -> Array:
        scores, selection = np.arange(count, 0, -1), str(self._settings.selection)
        if selection == "tournament" and len(self._settings.signs) == 1:
            # A share of the population. Parents are kept, so it can afford to be large.
            size = 0.7 if isinstance(self._genome, Permutation) else 0.15
            return tournament(scores, max(round(count * size), 2))
        return SELECTIONS[selection](scores)

    def _cross(self, couples: Array, random: Generator) -> Array | None:
        """Put each couple's children in its place, and give any cuts."""
        crossover, cuts = self._crossover, None
        arguments = couples[:, 0], couples[:, 1], self._genome, random
        if callable(crossover):
            children = crossover(*map(handed_out, arguments[:2]), *arguments[2:])
            if not isinstance(children, tuple | list | np.ndarray) or len(children) != 2:
                raise InputError("crossover must give two arrays of children.")
            children = [self._checked(own, len(couples), "crossover") for own in children]
        elif crossover in CUTS:
            cuts = cut_points(couples[:, 0].shape, CUTS[crossover], random)
            children = CROSSOVERS[crossover](*arguments, points=cuts)
        else:
            children = CROSSOVERS[str(crossover)](*arguments)
        couples[:, 0], couples[:, 1] = children
        return cuts

    def _mutated(self, genes: Array, random: Generator) -> Array:
        mutation, genome, rate = self._mutation, self._genome, self._settings.mutation_rate
        if callable(mutation):
            return self._checked(
                mutation(handed_out(genes), genome, random), len(genes), "mutation"
            )
        name = genome.mutations[0] if mutation == "auto" else mutation
        if mutation == "auto" and isinstance(genome, Permutation):
            name = _MOVES[int(random.random() * len(_MOVES))]
        return MUTATIONS[name](genes, genome, random, rate=rate) if name else genes

    def _carry_on(self, children: Array, genes: Array, shares: Array, random: Generator) -> None:
        """Move children along the line from the population's mean to the parents', and beyond."""
        trend = (shares - 1 / len(shares)) @ genes
        children[:] = self._genome.mended(
            children + random.random((len(children), 1)) * (4 * trend)
        )

    def _checked(self, children: Any, count: int, origin: str) -> Array:
        children = self._genome.checked(children, f"What {origin} gives")
        if len(children) != count:
            raise InputError(f"{origin} got {count:,} rows, and gave {len(children):,}.")
        return children


class Strategy:
    """Each gene has a step size, which mutates first and is inherited with it (Schwefel)."""

    def __init__(self, settings: SearchSettings) -> None:
        assert isinstance(settings.genome, Reals)
        self._genome, self._recombines = settings.genome, bool(settings.named("crossover"))

    def shares(self, population: Scored) -> Array:
        """The survivors breed equally."""
        return np.full(len(population.genes), 1 / len(population.genes))

    def breed(self, population: Scored, shares: Array, count: int, random: Generator) -> Brood:
        """So many children, each from the mean of a pair; or without crossover, from one parent."""
        genome, n = self._genome, self._genome.n
        pairs = random.integers(len(shares), size=((count + 1) // 2, 2))
        genes, spreads = (own.take(pairs, axis=0) for own in (population.genes, population.spreads))
        if self._recombines:
            genes[:], spreads[:] = (own.mean(axis=1, keepdims=True) for own in (genes, spreads))
        genes, spreads = genes.reshape(-1, n), spreads.reshape(-1, n)
        shared = random.standard_normal((len(genes), 1)) / np.sqrt(2 * n)
        own = random.standard_normal(genes.shape) / np.sqrt(2 * np.sqrt(n))
        spreads = (spreads * np.exp(shared + own)).clip(1e-17, 1)
        children = genome.mended(
            genes + spreads * genome.span * random.standard_normal(genes.shape)
        )
        return Brood(pairs, None, len(pairs) * self._recombines, genes, children, spreads)
