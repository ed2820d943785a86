"""A travelling salesman, with 2-opt as the hook that improves each child.

Usage: python salesman.py [TSPLIB file of type EUC_2D]
"""

import sys
from functools import partial
from pathlib import Path

import numba
import numpy as np

import inducta


def distances_in(path):
    """The rounded distance between each two cities of a file, or of 30 random ones."""
    cities = np.random.default_rng(0).uniform(0, 1000, (30, 2))
    if path:
        lines = Path(path).read_text().split("NODE_COORD_SECTION")[1].replace("EOF", "")
        cities = np.array(lines.split(), float).reshape(-1, 3)[:, 1:]
    return np.floor(np.linalg.norm(cities[:, None] - cities, axis=2) + 0.5)


@numba.njit
def two_opt(distances, nearest, tour):
    """Reverse parts of a tour while that joins a city to a near one and shortens the whole."""
    n, places, gained = len(tour), np.argsort(tour), True
    while gained:
        gained = False
        for a in range(n):
            for side in (1, -1):
                for c in nearest[a]:
                    b, d = tour[(places[a] + side) % n], tour[(places[c] + side) % n]
                    if distances[a, c] >= distances[a, b]:
                        break
                    if (
                        distances[a, c] + distances[b, d] < distances[a, b] + distances[c, d]
                        and c != a
                    ):
                        i, j = min(places[a], places[c]), max(places[a], places[c])
                        part = slice(i + 1, j + 1) if side == 1 else slice(i, j)
                        tour[part] = tour[part][::-1].copy()
                        places[tour[part]] = np.arange(n)[part]
                        gained = True
    # One form for each round trip, so that a repeat is known for one.
    tour = np.roll(tour, -places[0])
    return tour if tour[1] < tour[-1] else np.roll(tour[::-1], 1)


def solve(path=None, seed=0):
    """The shortest tour found."""
    distances = distances_in(path)
    return inducta.evolve(
        lambda tour: distances[tour, np.roll(tour, 1)].sum(),
        inducta.Permutation(len(distances)),
        direction="minimize",
        improve=partial(two_opt, distances, distances.argsort()[:, :16].copy()),
        crossover_rate=1,
        patience=len(distances) // 2,
        seed=seed,
    )


if __name__ == "__main__":
    print(solve(*sys.argv[1:]))
