"""Standard problems, as costs to minimise over a whole population. No optimum is at the centre."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from benchmarks.timing import data_file
from examples.evolution.salesman import distances_in


@dataclass(frozen=True)
class Problem:
    """A cost, over `n` genes from `low` to `high`. Symbols are their numbers, for every tool."""

    kind: str  # bits, symbols, integers, reals or permutation
    n: int
    low: float
    high: float
    cost: Callable[[np.ndarray], np.ndarray]


def problems() -> dict[str, Problem]:
    """The problems by name."""
    random = np.random.default_rng(1)
    shift, bits = random.uniform(-0.6, 0.6, 30), random.integers(2, size=200)
    letters, whole = random.integers(20, size=50), random.integers(-80, 80, 30)
    values, sizes = random.integers(1, 1000, (2, 100))
    distances = distances_in(data_file("tsp/berlin52.tsp"))
    times, lateness = random.integers(1, 100, 40), random.integers(1, 10, 40)
    due = random.integers(0, 1500, 40)

    def reals(bound: float, cost: Callable[[np.ndarray], np.ndarray], n: int = 30) -> Problem:
        return Problem("reals", n, -bound, bound, lambda x: cost(x - bound * shift[:n]))

    def knapsack(x: np.ndarray) -> np.ndarray:
        over = x @ sizes - sizes.sum() // 3
        return np.where(over > 0, over, -(x @ values))

    def tardiness(x: np.ndarray) -> np.ndarray:
        return (lateness[x] * np.maximum(times[x].cumsum(-1) - due[x], 0)).sum(-1)

    return {
        "OneMax": Problem("bits", 200, 0, 1, lambda x: (x != bits).sum(-1)),
        "LeadingOnes": Problem("bits", 60, 0, 1, lambda x: -(x == bits[:60]).cumprod(-1).sum(-1)),
        "Knapsack": Problem("bits", 100, 0, 1, knapsack),
        "String": Problem("symbols", 50, 0, 19, lambda x: (x != letters).sum(-1)),
        "Integer sphere": Problem("integers", 30, -100, 100, lambda x: ((x - whole) ** 2).sum(-1)),
        "Sphere": reals(5.12, lambda z: (z * z).sum(-1)),
        "Rastrigin": reals(5.12, lambda z: (z * z - 10 * np.cos(2 * np.pi * z) + 10).sum(-1)),
        "Ackley": reals(32, _ackley),
        "Rosenbrock": reals(2.048, lambda z: _rosenbrock(z + 1), 10),
        "Salesman": Problem(
            "permutation", 52, 0, 51, lambda x: distances[x, np.roll(x, 1, -1)].sum(-1)
        ),
        "Tardiness": Problem("permutation", 40, 0, 39, tardiness),
    }


def _ackley(z: np.ndarray) -> np.ndarray:
    bowl, ripples = np.sqrt((z * z).mean(-1)), np.cos(2 * np.pi * z).mean(-1)
    return 20 + np.e - 20 * np.exp(-0.2 * bowl) - np.exp(ripples)


def _rosenbrock(z: np.ndarray) -> np.ndarray:
    return (100 * (z[..., 1:] - z[..., :-1] ** 2) ** 2 + (1 - z[..., :-1]) ** 2).sum(-1)
