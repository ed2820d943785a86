"""Choosing each split, from the root down, as the one whose rollout costs least."""

from dataclasses import dataclass

import numpy as np

from inducta.core.arrays import Array
from inducta.data.lists import starts_of
from inducta.learn.tree.impurity import TIE
from inducta.learn.tree.pricing import Prices
from inducta.learn.tree.ranking import Table
from inducta.learn.tree.rollouts import Known, Rollouts
from inducta.learn.tree.sprout import Sprout
from inducta.learn.tree.state import TRIAL

# A trial's two sides add up to this much less than the whole, so no cut is in two windows.
_GAP = 1e-7


_LEAF, _GREEDY = -2, -1
_DEEPEST = 10
_TURN = 2
# A trial is not charged for its choice of a subset, so with more values it would win by learning
# the rows by heart. Such a column is left to the greedy choice, which is charged.
_MOST_CATEGORIES = 16


@dataclass(frozen=True)
class Effort:
    """How hard to look at each node."""

    # Each column offers its best cut in each of so many windows.
    windows: int
    # The most of those to roll out.
    trials: int
    # The best of many trials is partly luck, so it must beat the greedy split by this many times
    # the square root of its cost.
    margin: float = 0.0
    # So many of the best have their windows divided again, so many times over.
    refined: int = 0
    rounds: int = 0
    # So many of the best are judged again by a search below them, with this effort.
    deepened: int = 0
    below: Effort | None = None


class Lookahead:
    """Advises a grower. Below a node where no split is found to pay, growth is plainly greedy."""

    def __init__(self, prices: Prices, effort: Effort, known: Known) -> None:
        self.prices, self._effort, self._known = prices, effort, known
        self.start()

    def with_effort(self, effort: Effort) -> Lookahead:
        """Another search of the same table, which shares what either finds."""
        return Lookahead(self.prices, effort, self._known)

    def start(self) -> None:
        """Begin a tree."""
        self._open, self._unsearched, self._best = {0}, [0], dict[int, np.void]()

    def reaches(self, index: int) -> bool:
        """Whether a node is to be searched."""
        return index in self._open

    def branch(self, sprout: Sprout, index: int) -> bool:
        """Make a better split than the greedy one, if there is one. Says whether it did."""
        if index not in self._open:
            return False
        if index not in self._best:
            self._search(sprout)
        best = self._best.pop(index)
        if best["column"] == _LEAF:
            self._open.remove(index)
        return bool(best["column"] >= 0 and sprout.branch_as(index, best))

    def descend(self, sprout: Sprout, index: int) -> None:
        """Pass the search on to a divided node's children, until enough have had it."""
        if index in self._open and sprout.node(index)["depth"] < _DEEPEST:
            self._open.update(sprout.children(index))
            self._unsearched += filter(sprout.size, sprout.children(index))

    def _search(self, sprout: Sprout) -> None:
        """All the nodes that are ready, since many small ones take no more calls than one."""
        rules = sprout.rules._replace(min_errors=self.prices.fixed)
        rollouts = Rollouts(
            sprout.measure, rules, sprout.n_classes, self.prices, sprout.workers, self._known
        )
        # A node that was split by hand may be divided already, and its rows out of order.
        ready = [index for index in self._unsearched if not sprout.children(index)]
        _, best = best_trials(rollouts, sprout.table, sprout.sapling.nodes[ready], self._effort)
        self._best, self._unsearched = dict(zip(ready, best, strict=True)), []


def best_trials(
    rollouts: Rollouts, table: Table, nodes: Array, effort: Effort
) -> tuple[Array, Array]:
    """Each node's least cost, and the trial that gives it."""
    nodes = rollouts.weighed(table, nodes)
    least, chosen = rollouts.costs(table, nodes, None), np.zeros(len(nodes), TRIAL)
    chosen["column"] = np.where(least < nodes["errors"], _GREEDY, _LEAF)
    # No split can cost less than its price, and at the last level the greedy one is the best.
    hopeful = np.flatnonzero(
        (least > rollouts.prices(nodes)) & (nodes["depth"] + 1 < rollouts.rules.max_depth)
    )
    owners, trials, costs = hopeful[:0], chosen[:0], least[:0]

    offers = _windows(table, effort.windows)
    if rollouts.rules.penalise_cuts:
        layout = table.layout[offers["column"]]
        offers = offers[layout["categorical"] * layout["n_values"] <= _MOST_CATEGORIES]
    new_owners, new, most = (
        np.repeat(hopeful, len(offers)),
        np.tile(offers, len(hopeful)),
        effort.trials,
    )
    for _ in range(effort.rounds + 1):
        if len(new):
            rollouts.score(table, nodes.take(new_owners), new)
        if not len(kept := _most_promising(new_owners, new, most)):
            break
        costs = np.append(costs, rollouts.costs(table, nodes.take(new_owners[kept]), new[kept]))
        owners, trials = np.append(owners, new_owners[kept]), np.append(trials, new[kept])
        best = _first_of_each(owners, costs, effort.refined)
        new_owners, new, most = (
            np.repeat(owners[best], 4),
            _quartered(trials[best]),
            4 * effort.refined,
        )

    if (below := effort.below) and len(owners):
        # Neighbouring cuts lead to like trees, so columns take turns.
        turns = _places(owners << 32 | trials["column"], costs) // _TURN
        best = _first_of_each(
            owners, _places(owners, costs) + turns * effort.deepened / 2, effort.deepened
        )
        costs[best] = rollouts.costs(
            table,
            nodes.take(owners[best]),
            trials[best],
            lambda copy, children: best_trials(rollouts, copy, children, below)[0],
        )
    best = _first_of_each(owners, costs, 1)
    # Squared errors are counted in units of their variance.
    unit = least[owners[best]] / nodes["weight"][owners[best]] * 8 if len(table.targets) else 1
    best = best[
        costs[best] + effort.margin * np.sqrt(costs[best] * unit) < least[owners[best]] * (1 - TIE)
    ]
    least[owners[best]], chosen[owners[best]] = costs[best], trials[best]
    return least, chosen


def _windows(table: Table, most: int) -> Array:
    """For each column, trials that divide its cuts among them by the weight on their left."""
    counts = np.where(
        table.layout["n_values"] <= 2, 1, np.minimum(2 * table.layout["n_values"], most)
    )
    trials = np.zeros(counts.sum(), TRIAL)
    trials["column"] = np.repeat(np.arange(len(counts)), counts)
    place, count = (
        np.arange(len(trials)) - starts_of(counts)[trials["column"]],
        counts[trials["column"]],
    )
    trials["left"], trials["right"] = (
        place / count,
        1 - (place + 1) / count + _GAP * (place + 1 < count),
    )
    return trials


def _quartered(trials: Array) -> Array:
    parts, width = np.repeat(trials, 4), np.repeat(1 - trials["left"] - trials["right"], 4) / 4
    place = np.tile(np.arange(4), len(trials))
    parts["left"] += width * place
    parts["right"] += width * (3 - place)
    return parts


def _most_promising(owners: Array, trials: Array, most: int) -> Array:
    """Each node's best trials by gain, which is halved for each better one in the same column."""
    valid = np.flatnonzero(trials["gain"] >= 0)
    owners, gains = owners[valid], trials["gain"][valid]
    places = _places(owners << 32 | trials["column"][valid], -gains)
    return valid[_first_of_each(owners, -gains * 0.5**places, most)]


def _first_of_each(owners: Array, keys: Array, most: int) -> Array:
    """Each owner's entries of least key, in order."""
    places = _places(owners, keys)
    chosen = np.flatnonzero(places < most)
    return chosen[np.lexsort((places[chosen], owners[chosen]))]


def _places(groups: Array, keys: Array) -> Array:
    """Each key's place in its group. Keys that differ only by rounding keep their order."""
    order = np.lexsort((keys.astype(np.float32), groups))
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - groups[order].searchsorted(groups[order])
    return places
