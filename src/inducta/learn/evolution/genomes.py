"""The kinds of candidate. Each is an array of genes, and a population has one in each row."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from inducta.core.arrays import Array
from inducta.core.errors import InputError, check_range
from inducta.core.limits import MAX_GENES, check_limit


class Genome(ABC):
    """What candidates look like."""

    # The operators that suit it. The first of each is its default.
    crossovers: ClassVar[tuple[str, ...]] = ("uniform", "one-point", "two-point")
    mutations: ClassVar[tuple[str, ...]] = ("reset", "swap", "inversion")
    dtype: np.dtype[Any] = np.dtype(np.int64)

    def __init__(self, n: int) -> None:
        check_range("The number of genes", 0 if n is None else n, 1, whole=True)
        check_limit("genes", n, MAX_GENES, "Describe a candidate more briefly.")
        self.n = int(n)

    @abstractmethod
    def sample(self, count: int, random: Generator) -> Array:
        """So many random candidates."""

    @abstractmethod
    def holds(self, candidates: Array) -> Array:
        """Whether each candidate is one of this genome's."""

    def others(self, values: Array, places: Array, random: Generator) -> Array:
        """For genes at these places, random values that differ from theirs."""
        raise InputError(f"A gene of {self!r} cannot be reset by itself.")

    def mended(self, candidates: Array) -> Array:
        """Candidates, brought within any bounds."""
        return candidates

    def diversity(self, population: Array) -> float:
        """From 0 to 1: how far the candidates lie from the first, on average over their genes."""
        return np.count_nonzero(population != population[0]) / population.size

    def checked(self, given: Any, origin: str) -> Array:
        """Candidates from a user or a user's function, as a population."""
        try:
            rows = given if isinstance(given, np.ndarray) else [_genes(own) for own in given]
            candidates = np.asarray(rows)
            shaped = candidates.ndim == 2 and candidates.shape[1] == self.n
            sound = self.holds(candidates) if shaped else None
        except TypeError, ValueError:
            sound = None
        if sound is None:
            raise InputError(f"{origin} must be candidates of {self.n:,} genes each, for {self!r}.")
        if not sound.all():
            stray = np.array2string(candidates[sound.argmin()], threshold=30)
            raise InputError(f"{origin} must be candidates of {self!r}, and {stray} is not one.")
        return candidates.astype(self.dtype, order="C")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.n})"

    def identity(self) -> bytes:
        """All that tells it from another genome, for a checkpoint."""
        return repr(self).encode()


def handed_out(genes: Array) -> Array:
    """A copy for a user's code. Bits are held in bytes, on which its sums would wrap round."""
    return genes.astype(np.int64 if genes.dtype == np.uint8 else genes.dtype)


def _genes(candidate: Any) -> Any:
    return list(candidate) if isinstance(candidate, str) else candidate


class Bits(Genome):
    """`n` genes, each the integer 0 or 1."""

    dtype = np.dtype(np.uint8)
    mutations = ("flip", *Genome.mutations)

    def sample(self, count: int, random: Generator) -> Array:
        """So many random candidates."""
        return random.integers(2, size=(count, self.n), dtype=np.uint8)

    def holds(self, candidates: Array) -> Array:
        """Whether each candidate is one of this genome's."""
        return np.all((candidates == 0) | (candidates == 1), axis=1)

    def others(self, values: Array, places: Array, random: Generator) -> Array:
        """The other bits."""
        return 1 - values


class Symbols(Genome):
    """`n` genes from an alphabet: a string of letters, or a list of words or of numbers."""

    def __init__(self, n: int, alphabet: Iterable[Any]) -> None:
        super().__init__(n)
        symbols = list(alphabet) if isinstance(alphabet, Iterable) else []
        words = {isinstance(own, str) for own in symbols}
        if (
            len(words) != 1
            or np.array(symbols, object).ndim != 1
            or np.array(symbols).dtype == object
        ):
            raise InputError("An alphabet must be a string, or a list of words or of numbers.")
        self.alphabet = handed_out(np.unique(symbols))
        if len(self.alphabet) < 2:
            raise InputError("An alphabet needs at least two different symbols.")
        self.dtype = self.alphabet.dtype

    def sample(self, count: int, random: Generator) -> Array:
        """So many random candidates."""
        return self.alphabet.take(random.integers(len(self.alphabet), size=(count, self.n)))

    def holds(self, candidates: Array) -> Array:
        """Whether each candidate is one of this genome's."""
        return np.all(np.isin(candidates, self.alphabet), axis=1)

    def others(self, values: Array, places: Array, random: Generator) -> Array:
        """Other symbols."""
        steps = random.integers(1, len(self.alphabet), len(values))
        return self.alphabet.take(self.alphabet.searchsorted(values) + steps, mode="wrap")

    def diversity(self, population: Array) -> float:
        """The share of the genes that differ from the first candidate's."""
        return super().diversity(as_plain(population))

    def __repr__(self) -> str:
        return f"Symbols({self.n}, {self.alphabet.tolist()})"


def as_plain(genes: Array) -> Array:
    """Letters as the integers behind them, which NumPy handles many times faster."""
    return genes.view(np.uint32) if genes.dtype == "U1" else genes


class Bounded(Genome):
    """Numbers between bounds, each of which is one number or one for each gene."""

    crossovers = ("simulated-binary", *Genome.crossovers)
    mutations = ("gaussian", "polynomial", *Genome.mutations)
    _LARGEST: ClassVar[float]

    def __init__(self, n: int, low: Any, high: Any) -> None:
        super().__init__(n)
        try:
            lows, highs = (np.broadcast_to(np.array(own, np.float64), n) for own in (low, high))
        except TypeError, ValueError:
            raise InputError(f"low and high must each be a number, or {n:,} of them.") from None
        if not (np.maximum(np.abs(lows), np.abs(highs)) <= self._LARGEST).all():
            raise InputError(f"low and high must be finite, and within ±{self._LARGEST:g}.")
        if (lows > highs).any():
            at = (lows > highs).argmax()
            raise InputError(f"low, {lows[at]:g}, is above high, {highs[at]:g}.")
        self.low, self.high = lows.astype(self.dtype), highs.astype(self.dtype)
        if (self.low != lows).any() or (self.high != highs).any():
            raise InputError("The bounds of Integers must be whole numbers.")
        self.span = highs - lows
        self._per_span = 1 / np.where(self.span > 0, self.span, 1) / n

    def holds(self, candidates: Array) -> Array:
        """Whether each candidate is one of this genome's."""
        return np.all(self.mended(candidates) == candidates, axis=1)

    def mended(self, candidates: Array, places: Array | slice = slice(None)) -> Array:
        """Candidates, or genes at some places, brought within the bounds."""
        whole = self.dtype.kind == "i" and candidates.dtype.kind == "f"
        within: Array = np.maximum(np.rint(candidates) if whole else candidates, self.low[places])
        return np.minimum(within, self.high[places], out=within).astype(self.dtype, copy=False)

    def diversity(self, population: Array) -> float:
        """The mean distance of the genes from the first candidate's, as a share of their range."""
        return float((np.abs(population - population[0]) @ self._per_span).sum()) / len(population)

    def identity(self) -> bytes:
        """All that tells it from another genome, for a checkpoint."""
        return super().identity() + self.low.tobytes() + self.high.tobytes()

    def __repr__(self) -> str:
        low, high = (
            own[0].item() if (own == own[0]).all() else "[...]" for own in (self.low, self.high)
        )
        return f"{type(self).__name__}({self.n}, {low}, {high})"


class Integers(Bounded):
    """`n` whole numbers from `low` to `high`, both included. A bound may be a list, by gene."""

    _LARGEST = 1e15

    def sample(self, count: int, random: Generator) -> Array:
        """So many random candidates."""
        return random.integers(self.low, self.high, (count, self.n), endpoint=True)

    def others(self, values: Array, places: Array, random: Generator) -> Array:
        """Other numbers within the bounds, where there are any."""
        low, size = self.low[places], self.high[places] - self.low[places] + 1
        drawn: Array = low + (values - low + random.integers(1, np.maximum(size, 2))) % size
        return drawn


class Reals(Bounded):
    """`n` numbers from `low` to `high`. A bound may be a list, by gene."""

    dtype = np.dtype(np.float64)
    _LARGEST = 1e150

    def sample(self, count: int, random: Generator) -> Array:
        """So many random candidates."""
        return self.mended(self.low + self.span * random.random((count, self.n)))

    def others(self, values: Array, places: Array, random: Generator) -> Array:
        """Numbers from anywhere within the bounds."""
        return self.mended(
            self.low[places] + self.span[places] * random.random(len(places)), places
        )


class Permutation(Genome):
    """An order of the integers from 0 to n − 1."""

    crossovers = ("order",)
    mutations = ("inversion", "swap", "insertion")

    def sample(self, count: int, random: Generator) -> Array:
        """So many random candidates."""
        return random.permuted(np.tile(np.arange(self.n), (count, 1)), axis=1)

    def holds(self, candidates: Array) -> Array:
        """Whether each candidate is one of this genome's."""
        return np.all(np.sort(candidates, axis=1) == np.arange(self.n), axis=1)
