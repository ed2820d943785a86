"""Crossover. Each takes two parents, or two arrays with a parent in each row, and gives two."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator, default_rng

from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.learn.evolution.genomes import Genome, as_plain

Children = tuple[Array, Array]
Seed = Generator | int


def one_point(
    first: Any, second: Any, genome: Genome | None = None, random: Seed = 0, *, points: Any = None
) -> Children:
    """Swap the genes after a cut. `points` is the number of genes before it, or else is random."""
    first, second = _parents(first, second)
    cuts = cut_points(first.shape, 1, random) if points is None else np.asarray(points)
    return _exchanged(first, second, np.arange(first.shape[-1]) >= cuts)


def two_point(
    first: Any, second: Any, genome: Genome | None = None, random: Seed = 0, *, points: Any = None
) -> Children:
    """Swap the genes between two cuts."""
    first, second = _parents(first, second)
    return _exchanged(first, second, _between(first.shape, points, random))


def uniform(first: Any, second: Any, genome: Genome | None = None, random: Seed = 0) -> Children:
    """Swap each gene, or not, on the toss of a coin."""
    first, second = _parents(first, second)
    return _exchanged(first, second, _coins(first.shape, default_rng(random)))


def simulated_binary(
    first: Any, second: Any, genome: Genome | None = None, random: Seed = 0, *, eta: float = 2
) -> Children:
    """Spread the children about their parents' mean (Deb and Agrawal). A high `eta` keeps close.

    Half the genes are spread, and each gene then goes to either child.
    """
    (first, second), random = _parents(first, second), default_rng(random)
    draws = random.random(first.shape, np.float32) * 2 + 1e-7
    spread = (np.minimum(draws, 1) / np.minimum(2.000001 - draws, 1)) ** (1 / (eta + 1))
    mixed, swapped = _coins((2, first.size), random).reshape(2, *first.shape)
    spread = ((spread - 1) * mixed + 1) * (swapped - np.float32(0.5))
    shift = (second - first) * (0.5 - spread)
    children = first + shift, second - shift
    return (genome.mended(children[0]), genome.mended(children[1])) if genome else children


def order(
    first: Any, second: Any, genome: Genome | None = None, random: Seed = 0, *, points: Any = None
) -> Children:
    """Keep one parent's genes between two cuts, and take the rest in the other's order (Davis).

    They are read and written from the second cut on, and round. The genes are 0 to n − 1.
    """
    first, second = _parents(first, second)
    shape, n = first.shape, first.shape[-1]
    points = np.broadcast_to(
        cut_points(shape, 2, random) if points is None else points, (*shape[:-1], 2)
    )
    cuts = np.tile(points.reshape(-1, 2), (2, 1))
    keepers, donors = np.vstack([first, second]), np.vstack([second, first])
    # Turned to start at the second cut, a child is the donor's genes and then the kept ones.
    starts = n * np.arange(len(cuts))[:, None]
    turned = np.arange(n) + cuts[:, 1:]
    turned += starts - n * (turned >= n)
    filled = np.arange(n) < n - (cuts[:, 1:] - cuts[:, :1])
    wanted = np.zeros(keepers.size + n, np.bool_)
    wanted[keepers.take(turned) + starts] = filled
    offered = donors.take(turned)
    keepers.ravel()[turned[filled]] = offered[wanted.take(offered + starts)]
    return keepers[: len(cuts) // 2].reshape(shape), keepers[len(cuts) // 2 :].reshape(shape)


def cut_points(shape: tuple[int, ...], count: int, random: Seed) -> Array:
    """For each pair, one inner cut; or two different ones in order, which may be at the ends."""
    n, draws = shape[-1], default_rng(random).random((count, *shape[:-1]))
    if count == 1:
        return (1 + draws[0] * (n - 1)).astype(np.int64)[..., None]
    one = (draws[0] * (n + 1)).astype(np.int64)
    other = (one + 1 + (draws[1] * n).astype(np.int64)) % (n + 1)
    return np.stack([np.minimum(one, other), np.maximum(one, other)], axis=-1)


def _parents(first: Any, second: Any) -> Children:
    first, second = (
        np.asarray(list(own) if isinstance(own, str) else own) for own in (first, second)
    )
    if first.shape != second.shape or not first.ndim:
        raise InputError(f"Parents must have one shape, not {first.shape} and {second.shape}.")
    dtype = np.result_type(first, second)
    return first.astype(dtype, copy=False), second.astype(dtype, copy=False)


def _between(shape: tuple[int, ...], points: Any, random: Seed) -> Array:
    cuts = cut_points(shape, 2, random) if points is None else np.asarray(points)
    places = np.arange(shape[-1])
    inside: Array = (places >= cuts[..., :1]) & (places < cuts[..., 1:])
    return inside


def _coins(shape: tuple[int, ...], random: Generator) -> Array:
    size = shape[-1] * (shape[0] if len(shape) > 1 else 1)
    words = random.bit_generator.random_raw(size // 64 + 1)
    return np.unpackbits(words.view(np.uint8), count=size).view(np.bool_).reshape(shape)


def _exchanged(first: Array, second: Array, swapped: Array) -> Children:
    one, other = as_plain(first), as_plain(second)
    if one.dtype.kind not in "iu":
        return np.where(swapped, second, first), np.where(swapped, first, second)
    differences = (one ^ other) * swapped  # a random choice for each gene would stall `where`
    return (one ^ differences).view(first.dtype), (other ^ differences).view(first.dtype)


CROSSOVERS: dict[str, Callable[..., Children]] = {
    "one-point": one_point,
    "two-point": two_point,
    "uniform": uniform,
    "simulated-binary": simulated_binary,
    "order": order,
}
CUTS = {"one-point": 1, "two-point": 2, "order": 2}
