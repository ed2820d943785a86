"""The operators of the genetic algorithm, to call alone or to pass to `evolve` with other options.

A function of your own fits in the place of any, if it takes the same arguments:

    selection(scores) -> each candidate's share; higher scores are better
    crossover(first, second, genome, random) -> two arrays of children
    mutation(candidates, genome, random) -> an array of children

Arrays have a candidate in each row, and `random` is a NumPy generator.
"""

from inducta.learn.evolution.crossover import one_point, order, simulated_binary, two_point, uniform
from inducta.learn.evolution.mutation import (
    flip,
    gaussian,
    insertion,
    inversion,
    polynomial,
    reset,
    swap,
)
from inducta.learn.evolution.selection import rank, roulette, tournament, truncation

__all__ = [
    "flip",
    "gaussian",
    "insertion",
    "inversion",
    "one_point",
    "order",
    "polynomial",
    "rank",
    "reset",
    "roulette",
    "simulated_binary",
    "swap",
    "tournament",
    "truncation",
    "two_point",
    "uniform",
]
