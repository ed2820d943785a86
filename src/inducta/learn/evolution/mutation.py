"""Mutation. Each takes a candidate, or an array with one in each row, and gives a changed copy.

`rate` is the chance for each gene, by default one over their number. For the mutations that move
genes, it is the chance for each candidate, by default 1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator, default_rng

from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.learn.evolution.crossover import Seed
from inducta.learn.evolution.genomes import Bits, Bounded, Genome

_WIDEST, _NARROWEST = 0.3, 0.002


def flip(
    candidates: Any, genome: Genome | None = None, random: Seed = 0, *, rate: float | None = None
) -> Array:
    """Turn some bits over."""
    return reset(candidates, genome or Bits(np.shape(candidates)[-1]), random, rate=rate)


def reset(candidates: Any, genome: Genome, random: Seed = 0, *, rate: float | None = None) -> Array:
    """Give some genes another value, at random."""
    return _changed(candidates, genome, default_rng(random), rate, genome.others)


def gaussian(
    candidates: Any,
    genome: Genome,
    random: Seed = 0,
    *,
    rate: float | None = None,
    scale: float | None = None,
) -> Array:
    """Add normal noise to some genes. `scale` is its spread, as a share of a gene's range.

    By default each change draws its own, so that some leap to another valley and some refine.
    """

    def steps(count: int, random: Generator) -> Array:
        spread: Any = scale
        if spread is None:
            spread = _WIDEST * (_NARROWEST / _WIDEST) ** random.random(count)
        return random.standard_normal(count) * spread

    return _nudged(candidates, genome, default_rng(random), rate, steps)


def polynomial(
    candidates: Any, genome: Genome, random: Seed = 0, *, rate: float | None = None, eta: float = 20
) -> Array:
    """Move some genes by Deb's polynomial distribution. A high `eta` keeps them close."""

    def steps(count: int, random: Generator) -> Array:
        draws = random.uniform(-1, 1, count)
        return np.copysign(1 - np.abs(draws) ** (1 / (eta + 1)), draws)

    return _nudged(candidates, genome, default_rng(random), rate, steps)


def swap(
    candidates: Any, genome: Genome | None = None, random: Seed = 0, *, rate: float | None = None
) -> Array:
    """Exchange two genes."""

    def sources(places: Array, one: Array, other: Array) -> Array:
        return places + (other - one) * ((places == one).view(np.int8) - (places == other))

    return _moved(candidates, genome, default_rng(random), rate, sources)


def inversion(
    candidates: Any, genome: Genome | None = None, random: Seed = 0, *, rate: float | None = None
) -> Array:
    """Reverse a run of genes."""

    def sources(places: Array, one: Array, other: Array) -> Array:
        inside = (places >= np.minimum(one, other)) & (places <= np.maximum(one, other))
        return np.where(inside, one + other - places, places)

    return _moved(candidates, genome, default_rng(random), rate, sources)


def insertion(
    candidates: Any, genome: Genome | None = None, random: Seed = 0, *, rate: float | None = None
) -> Array:
    """Take out one gene, and put it back elsewhere."""

    def sources(places: Array, one: Array, other: Array) -> Array:
        inside = (places >= np.minimum(one, other)) & (places <= np.maximum(one, other))
        return np.where(places == other, one, places + inside * np.sign(other - one))

    return _moved(candidates, genome, default_rng(random), rate, sources)


def _copy(candidates: Any, genome: Genome | None) -> Array:
    genes = list(candidates) if isinstance(candidates, str) else candidates
    return np.array(genes, genome.dtype if genome and genome.dtype != np.uint8 else None, order="C")


def _changed(
    candidates: Any,
    genome: Genome,
    random: Generator,
    rate: float | None,
    change: Callable[[Array, Array, Generator], Array],
) -> Array:
    """Only the genes that change are visited, since they are few."""
    children = _copy(candidates, genome)
    genes, count = (
        children.ravel(),
        random.binomial(children.size, 1 / genome.n if rate is None else rate),
    )
    chosen = random.choice(len(genes), count, replace=False, shuffle=False)
    genes[chosen] = change(genes.take(chosen), chosen % genome.n, random)
    return children


def _nudged(
    candidates: Any,
    genome: Genome,
    random: Generator,
    rate: float | None,
    steps: Callable[[int, Generator], Array],
) -> Array:
    if not isinstance(genome, Bounded):
        raise InputError(f"This mutation is for Reals and Integers, not {genome!r}.")

    def change(values: Array, places: Array, random: Generator) -> Array:
        moves = steps(len(values), random) * genome.span.take(places)
        if genome.dtype.kind == "i":
            moves = np.copysign(np.ceil(np.abs(moves)), moves)
        return genome.mended(values + moves, places)

    return _changed(candidates, genome, random, rate, change)


def _moved(
    candidates: Any,
    genome: Genome | None,
    random: Generator,
    rate: float | None,
    sources: Callable[[Array, Array, Array], Array],
) -> Array:
    """Rearrange each candidate, given two of its places: `sources` says where genes come from."""
    genes = _copy(candidates, genome)
    n = genes.shape[-1]
    draws = random.random((3, genes.size // n, 1))
    one = (draws[0] * n).astype(np.int32)
    gaps = (1 + draws[1] * (n - 1)).astype(np.int32) * (draws[2] < (1 if rate is None else rate))
    places = sources(np.arange(n, dtype=np.int32), one, (one + gaps) % n)
    children = genes.take(places + n * np.arange(len(one))[:, None]).reshape(genes.shape)
    return genome.mended(children) if genome else children


MUTATIONS = {
    own.__name__: own for own in (flip, reset, gaussian, polynomial, swap, inversion, insertion)
}
