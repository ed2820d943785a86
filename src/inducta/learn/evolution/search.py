"""One generation after another. Each follows from the state and the seed alone."""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.learn.evolution.breeding import FIRST_SPREAD, Genetic, Strategy
from inducta.learn.evolution.ranking import best_first
from inducta.learn.evolution.settings import SearchSettings
from inducta.model.evolution import Brood, Progress, Scored, State

# So many of the latest candidates are never proposed again.
_MEMORY = 10_000
_ROUNDS_OF_BREEDING = 3
# A population has converged once it is this alike, and has gained next to nothing for a while.
_ALIKE, _LEAST_WAIT, _LEAST_GAIN = 0.1, 30, 1e-6
_STRIDE = 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835  # 2**128 over the golden ratio


class Proposal(NamedTuple):
    """New candidates, and how they came about."""

    genes: Array
    spreads: Array
    digests: list[int]
    shares: Array
    broods: list[Brood]


class Search:
    """Proposes candidates, and takes in their scores."""

    def __init__(self, settings: SearchSettings, start: Array | None) -> None:
        self.settings, self._start, genome = settings, start, settings.genome
        self._breeder = (Strategy if settings.is_strategy else Genetic)(settings)
        self._random = np.random.default_rng(settings.seed)
        self._origin = self._random.bit_generator.state
        # Whole floats differ only in their high bits, which a product would push out.
        self._word = np.dtype(
            f"u{8 if genome.dtype == np.int64 else min(genome.dtype.itemsize, 4)}"
        )
        words = genome.n * genome.dtype.itemsize // self._word.itemsize
        self._mixers = np.random.PCG64(0).random_raw(words) | np.uint64(1)
        self._n_spreads = genome.n * settings.is_strategy
        widths = (len(settings.signs),), (), (self._n_spreads,)
        nobody = Scored(genome.sample(0, self._random), *(np.empty((0, *own)) for own in widths))
        self.state = State(nobody, nobody, Progress())
        # For each generation: the evaluations so far, the diversity, the best costs, the mean ones.
        self.history: list[tuple[float, ...]] = []
        self.remembered: dict[int, None] = {}

    def propose(self, improve: Callable[[Array], Array] | None = None) -> Proposal:
        """Candidates that were not scored lately: a population's worth, if so many can be found."""
        settings, (population, _, progress, _) = self.settings, self.state
        random, wanted = self._generator(progress.generation + 1), settings.population
        fresh = progress.starts[-1] > progress.generation
        shares = np.empty(0) if fresh else self._breeder.shares(population)
        genes, spreads, found, broods = [], [], dict[int, None](), []
        count = wanted + progress.spares
        for attempt in range(_ROUNDS_OF_BREEDING + 1):
            if not attempt and progress.generation < 0 and self._start is not None:
                children = self._start
            elif fresh or attempt == _ROUNDS_OF_BREEDING:
                children = settings.genome.sample(count, random)
            else:
                broods.append(self._breeder.breed(population, shares, count, random))
                children = broods[-1].children
            new = self._new(children, found, wanted)
            genes.append(children.take(new, axis=0))
            if len(broods) > attempt:
                spreads.append(broods[-1].spreads.take(new, axis=0))
            else:
                spreads.append(np.full((len(new), self._n_spreads), FIRST_SPREAD))
            if len(found) == wanted:
                break
            count = min(2 * (wanted - len(found)) * count // max(len(new), 1) + 2, 4 * wanted)
        proposal = Proposal(_joined(genes), _joined(spreads), list(found), shares, broods)
        if improve and found:
            improved, found = improve(proposal.genes), {}
            new = self._new(improved, found, wanted)
            return Proposal(improved[new], proposal.spreads[new], list(found), shares, broods)
        return proposal

    def after(self, children: Scored) -> tuple[State, tuple[float, ...]]:
        """The state once these have been scored, and its line of history. Nothing changes yet."""
        settings, (parents, best, progress, remembered) = self.settings, self.state
        generation, count = progress.generation + 1, len(children.genes)
        fresh = progress.starts[-1] == generation and count > 0
        kept = 0 if fresh else max(settings.n_elite, settings.n_survivors - count)
        # Children go first, so that a population drifts across a plateau.
        pool = children.joined(parents if kept >= len(parents.genes) else parents.take(slice(kept)))
        population = pool.take(best_first(pool.costs, pool.misses, settings.n_survivors))
        diversity = settings.genome.diversity(population.genes)

        improved, advanced, starts = progress.improved, progress.advanced, progress.starts
        if len(settings.signs) > 1:
            best = population
            leading = population.costs.min(0, where=population.misses[:, None] == 0, initial=np.inf)
            if not np.array_equal(np.sort(population.costs, 0), np.sort(parents.costs, 0)):
                improved = generation
        else:
            if not len(best.genes) or _lead(population, best) > 0:
                best, improved = population.take(slice(1)), generation
            if fresh or _lead(population, parents) > _LEAST_GAIN:
                advanced = generation
            leading = best.costs[0] + (np.nan if best.misses[0] else 0)
            waited = generation - advanced
            if diversity < _ALIKE and waited > max(_LEAST_WAIT, advanced - starts[-1]) and count:
                starts = (*starts, generation + 1)
        unscored = int(np.count_nonzero(children.misses == np.inf))
        progress = Progress(
            generation,
            progress.evaluations + count,
            progress.unscored + unscored,
            improved,
            advanced,
            starts,
            progress.spares,
        )
        costs = population.costs
        if population.misses[-1] == np.inf:
            costs = costs[population.misses < np.inf]
        means = [sum(own) / len(own) if own else np.nan for own in costs.T.tolist()]
        line = progress.evaluations, diversity, *leading.tolist(), *means
        return State(population, best, progress, remembered + count), line

    def accept(self, proposal: Proposal, children: Scored) -> None:
        """Move on to the next generation. The state changes last, so Ctrl-C leaves it whole."""
        state, line = self.after(children)
        if proposal.broods:  # next time, breed so many spares that one round will likely do
            size, bred = self.settings.population, sum(len(own.children) for own in proposal.broods)
            spares = min(bred - size - (size // 20 if len(proposal.broods) == 1 else 0), 2 * size)
            state = state._replace(progress=state.progress._replace(spares=max(spares, size // 10)))
        self.history[state.progress.generation :] = [line]
        self.remembered.update(dict.fromkeys(proposal.digests))
        if len(self.remembered) < 2 * (most := max(_MEMORY, self.settings.population)):
            self.state = state
            return
        latest = dict.fromkeys(islice(self.remembered, len(self.remembered) - most, None))
        latest.update(dict.fromkeys(self._digests(state.population.genes)))
        self.remembered, self.state = latest, state._replace(n_remembered=len(latest))

    def _generator(self, generation: int) -> np.random.Generator:
        """Each generation has its own stretch of the stream, so a checkpoint need not hold it."""
        stream = self._random.bit_generator
        stream.state = self._origin
        stream.advance(generation * _STRIDE % 2**128)  # type: ignore[attr-defined]
        return self._random

    def _digests(self, genes: Array) -> list[int]:
        words = np.packbits(genes, axis=1) if genes.dtype == np.uint8 else genes.view(self._word)
        digests: list[int] = np.dot(words, self._mixers[: words.shape[1]]).tolist()
        return digests

    def _new(self, genes: Array, found: dict[int, None], wanted: int) -> list[int]:
        """The rows that are neither remembered nor found yet. They join those found."""
        rows, remembered = (
            dict(zip(self._digests(genes), range(len(genes)), strict=True)),
            self.remembered,
        )
        new = [own for own in rows if own not in remembered and own not in found]
        del new[wanted - len(found) :]
        found.update(dict.fromkeys(new))
        return [rows[own] for own in new]


def _joined(parts: list[Array]) -> Array:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _lead(one: Scored, other: Scored) -> float:
    """By what share the first of one population is better than the first of another."""
    mine, theirs = one.misses.item(0), other.misses.item(0)
    if mine == theirs:
        mine, theirs = one.costs.item(0), other.costs.item(0)
    if not mine < theirs:
        return 0.0
    return 1.0 if theirs - mine == np.inf else (theirs - mine) / max(abs(mine), abs(theirs))
