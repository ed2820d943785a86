"""The most valuable load that fits, with a hook that repairs each child.

Usage: python knapsack.py [file: "n capacity", then "value weight" for each item]
"""

import sys
from pathlib import Path

import numpy as np

import inducta


def solve(path=None, seed=0):
    """The best load found, from a file's items or from 40 random ones."""
    capacity, (values, weights) = 500, np.random.default_rng(0).integers(1, 100, (2, 40))
    if path:
        n, capacity, *numbers = map(int, Path(path).read_text().split())
        values, weights = np.reshape(numbers[: 2 * n], (n, 2)).T
    order = np.argsort(-values / weights)  # the most value for its weight first

    def repair(loads):
        """Keep each load's best items for as long as they fit."""
        loads[:, order] &= (loads * weights)[:, order].cumsum(axis=1) <= capacity
        return loads

    return inducta.evolve(
        lambda loads: loads @ values,
        inducta.Bits(len(values)),
        direction="maximize",
        improve=repair,
        vectorized=True,
        seed=seed,
    )


if __name__ == "__main__":
    print(solve(*sys.argv[1:]))
