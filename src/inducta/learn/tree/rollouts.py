"""Judging splits by the trees that they lead to, and not by their own gain.

A rollout makes a trial split on a copy of a node's rows, grows greedily below it, and prunes. Many
rollouts lie side by side in one table, and so share each call of the growing kernel.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from inducta.core.arrays import Array, ranges
from inducta.core.threads import Workers
from inducta.data.lists import starts_of
from inducta.learn.tree import state
from inducta.learn.tree.cells import PLACE_MASK
from inducta.learn.tree.growth import (
    CELLS_PER_CALL,
    DESCEND,
    PLAIN_COST_OF_CELL,
    SCORE,
    WHOLE_STEP,
    advance,
)
from inducta.learn.tree.impurity import Measure
from inducta.learn.tree.pruning import least_costs
from inducta.learn.tree.ranking import Table
from inducta.learn.tree.state import NO_NODE, Rules, Sapling

# The least cost of each of some nodes. It may reorder their rows.
Solver = Callable[[Table, Array], Array]

_CELLS_AT_A_TIME = 2**19
_WORTH_KEEPING = 50


class Known:
    """The costs of the subtrees grown so far, at one set of prices. Trials often meet again."""

    def __init__(self, n_rows: int) -> None:
        self._marks = np.random.default_rng(0).integers(2**64, size=n_rows, dtype=np.uint64)
        self._costs: dict[int, float] = {}

    def costs(self, table: Table, nodes: Array) -> Array:
        """Each node's cost, or NaN."""
        return np.array([self._costs.get(key, np.nan) for key in self._keys(table, nodes)])

    def add(self, table: Table, nodes: Array, costs: Array) -> None:
        """Keep those that would take longer to grow again than to keep."""
        kept = (nodes["n_children"] > 0) & (nodes["end"] - nodes["start"] >= _WORTH_KEEPING)
        self._costs.update(zip(self._keys(table, nodes[kept]), costs[kept].tolist(), strict=True))

    def _keys(self, table: Table, nodes: Array) -> list[int]:
        """A node is known by its depth and by the sum of its rows' random marks (Zobrist, 1970)."""
        sums = np.zeros(table.lists.shape[1] + 1, np.uint64)
        self._marks.take(table.lists[0] & PLACE_MASK).cumsum(out=sums[1:])
        keys = sums[nodes["end"]] - sums[nodes["start"]] + nodes["depth"].astype(np.uint64)
        return keys.tolist()  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Rollouts:
    """How trees are grown below a trial. A tree costs its errors and the prices of its splits."""

    measure: Measure
    rules: Rules
    n_classes: int
    prices: Callable[[Array], Array]
    workers: Workers
    known: Known

    def weighed(self, table: Table, nodes: Array) -> Array:
        """The same nodes, with their weights and errors."""
        return self.run(table, state.new_sapling(nodes, 0), 0, DESCEND).nodes

    def score(self, table: Table, nodes: Array, trials: Array) -> None:
        """Set the gain of each node's trial."""
        trials["gain"] = -1
        self.run(table, state.new_sapling(nodes, 0)._replace(trials=trials), 0, SCORE)

    def greedy(self, table: Table, nodes: Array) -> Array:
        """A solver that grows each node greedily."""
        costs = self.known.costs(table, nodes)
        if len(new := np.flatnonzero(np.isnan(costs))):
            sapling = state.new_sapling(nodes[new], 8 * len(new) + table.lists.shape[1] // 16)
            sapling = self.run(table, sapling, 0, WHOLE_STEP | DESCEND)
            grown = sapling.nodes[: sapling.used[0]]
            least = least_costs(grown, self.prices(grown))
            self.known.add(table, grown, least)
            costs[new] = least[: len(new)]
        return costs

    def costs(
        self, table: Table, nodes: Array, trials: Array | None, solve: Solver | None = None
    ) -> Array:
        """Each node's cost with its trial split, if any. `solve` replaces greedy growth below."""

        def cost(span: slice) -> Array:
            copy, roots = _copied(table, nodes[span])
            if trials is None:
                return self.greedy(copy, roots)
            room = 2 * len(roots) + state.most_branches(table)
            sapling = self.run(
                copy, state.new_sapling(roots, room)._replace(trials=trials[span]), 0, WHOLE_STEP
            )
            roots, children = np.split(sapling.nodes[: sapling.used[0]], [len(roots)])
            own, split = roots["errors"].copy(), roots["n_children"] > 0
            if len(children):
                below = (solve or self.greedy)(copy, children).reshape(-1, 2).sum(axis=1)
                own[split] = np.minimum(own[split], self.prices(roots)[split] + below)
            return own

        cells = starts_of(nodes["end"] - nodes["start"]) * len(table.layout)
        count = max(cells[-1] // _CELLS_AT_A_TIME, 1 + (cells[-1] > _CELLS_AT_A_TIME // 8))
        edges = np.unique(cells.searchsorted(np.linspace(0, cells[-1], count + 1))).tolist()
        spans = [slice(*span) for span in pairwise(edges)]
        # A solver shares out its own work, and threads that wait for threads could wait for ever.
        return np.concatenate(self.workers.map(cost, spans, 0 if solve else int(cells[-1])))

    def run(self, table: Table, sapling: Sapling, index: int, phases: int) -> Sapling:
        """Take a chain of nodes through some phases."""
        nodes, n_columns, rules = sapling.nodes[: sapling.used[0]], len(table.layout), self.rules
        rules = rules.for_trials() if len(sapling.trials) else rules
        sizes = nodes["end"] - nodes["start"]
        scratch = state.new_scratch(table, self.n_classes, int(sizes.max()), None)
        work = PLAIN_COST_OF_CELL * int(sizes.sum()) * (3 if len(sapling.trials) else 2 * n_columns)
        while index != NO_NODE and not self.workers.stopping:
            if phases & WHOLE_STEP == WHOLE_STEP:
                sapling = state.with_room(sapling, len(scratch.cursors))
            index = advance.sized(work)(
                table, self.measure, rules, sapling, scratch,
                int(index), phases, 0, n_columns, CELLS_PER_CALL // n_columns + 1,
            )  # fmt: skip
        return sapling


def _copied(table: Table, nodes: Array) -> tuple[Table, Array]:
    """A table in which each node has a copy of its rows to itself."""
    sizes, roots = nodes["end"] - nodes["start"], nodes.copy()
    lists, starts = table.lists.take(ranges(nodes["start"], sizes), axis=1), starts_of(sizes)
    roots["start"], roots["end"] = starts[:-1], starts[1:]
    return table._replace(lists=lists, branch_of=np.empty_like(table.branch_of)), roots
