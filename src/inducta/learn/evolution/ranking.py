"""Putting candidates in order. A cost is a score turned so that lower is better.

Feasible candidates come first, then the others by how far they miss, and last any scored NaN.
"""

import numpy as np

from inducta.core.arrays import Array


def best_first(costs: Array, misses: Array, wanted: int) -> Array:
    """The places of the best so many. Ties favour the earlier."""
    if costs.shape[1] == 1:
        if not misses.any():
            return costs[:, 0].argsort(kind="stable")[:wanted]
        return np.lexsort((costs[:, 0], misses))[:wanted]
    feasible, others = np.flatnonzero(misses == 0), np.flatnonzero(misses)
    others = others[misses[others].argsort(kind="stable")]
    return np.concatenate([feasible[_by_front(costs[feasible], wanted)], others])[:wanted]


def dominates(costs: Array) -> Array:
    """Whether each candidate is no worse than each other in any objective, and better in one."""
    no_worse = np.ones((len(costs), len(costs)), np.bool_)
    for objective in np.ascontiguousarray(costs.T):
        no_worse &= objective[:, None] <= objective
    return no_worse & ~no_worse.T


def _by_front(costs: Array, wanted: int) -> Array:
    """NSGA-II's order (Deb et al., 2002): front by front, and in each the least crowded first."""
    beats, fronts = dominates(costs), [np.empty(0, np.int64)]
    beaten_by = beats.sum(axis=0, dtype=np.int32)
    while sum(map(len, fronts)) < min(wanted, len(costs)):
        front = np.flatnonzero(beaten_by == 0)
        beaten_by -= beats[front].sum(axis=0, dtype=np.int32)
        beaten_by[front] = -1
        fronts.append(front[np.argsort(-_crowding_distances(costs[front]), kind="stable")])
    return np.concatenate(fronts)


def _crowding_distances(costs: Array) -> Array:
    distances = np.zeros(len(costs))
    for objective in costs.T.clip(-1e300, 1e300):
        order = objective.argsort(kind="stable")
        values = objective[order]
        distances[order[1:-1]] += (values[2:] - values[:-2]) / (values[-1] - values[0] or 1)
        distances[order[[0, -1]]] = np.inf
    return distances
