"""The best part of a tree for each number of leaves (Bohanec and Bratko, 1994)."""

import numpy as np

from inducta.core.arrays import Array
from inducta.learn.tree.cost_complexity import price_limits
from inducta.learn.tree.draft import Draft
from inducta.learn.tree.pricing import Prices

# Splits so far down the weakest-link order are not worth weighing.
_CHOICE = 4


class Sizes:
    """The subtrees of a tree of two-way splits, up to `most` leaves, or as few as it can have."""

    def __init__(self, draft: Draft, prices: Prices, most: int) -> None:
        most = max(most, int(draft.nodes["by_hand"].sum()) + 1)
        self._draft = _with_strongest(draft, _CHOICE * most + 16)
        nodes, self._children = (
            self._draft.nodes,
            self._draft.nodes[["first_child", "n_children"]].tolist(),
        )
        own, as_leaf = prices(nodes), np.where(nodes["by_hand"], np.inf, nodes["errors"])
        # For each node, its least cost with 1, 2, ... leaves.
        self._costs = [as_leaf[at : at + 1] for at in range(len(nodes))]
        for at in np.flatnonzero(nodes["n_children"])[::-1].tolist():
            first = self._children[at][0]
            few, many = sorted(self._costs[first : first + 2], key=len)
            costs = np.full(len(few) + len(many), np.inf)
            for size, cost in enumerate(few, 1):
                part = costs[size : size + len(many)]
                np.minimum(part, many + (cost + own[at]), out=part)
            costs[0] = as_leaf[at]
            self._costs[at] = costs[:most]

    def cost(self, most: int) -> float:
        """The least cost with at most so many leaves."""
        return float(self._costs[0][self._best_size(most) - 1])

    def tree(self, most: int) -> Draft:
        """The smallest subtree that has that cost."""
        draft, pending = self._draft.copy(), [(0, self._best_size(most))]
        while pending:
            node, size = pending.pop()
            if size == 1:
                draft.nodes["n_children"][node] = 0
                continue
            first = self._children[node][0]
            left, right = self._costs[first : first + 2]
            sizes = np.arange(max(size - len(right), 1), min(len(left), size - 1) + 1)
            on_left = int(sizes[_first_least(left[sizes - 1] + right[size - sizes - 1])])
            pending += [(first, on_left), (first + 1, size - on_left)]
        return draft.compacted()

    def _best_size(self, most: int) -> int:
        costs = self._costs[0]
        return _first_least(costs[: max(most, int(np.isfinite(costs).argmax()) + 1)]) + 1


def price_for(draft: Draft, leaves: int) -> float:
    """The price of a leaf, in errors, at which a tree is pruned to about so many."""
    limits = np.sort(price_limits(draft)[draft.nodes["n_children"] > 0])[::-1]
    near = limits[max(leaves - 2, 0) : leaves]
    near = near[np.isfinite(near)]
    return float(near.mean() * draft.nodes[0]["weight"]) if len(near) else 0.0


def _with_strongest(draft: Draft, n_splits: int) -> Draft:
    limits, draft = price_limits(draft), draft.copy()
    order = np.argsort(-np.where(draft.nodes["n_children"], limits, -1), kind="stable")
    draft.nodes["n_children"][order[n_splits:]] = 0
    return draft.compacted()


def _first_least(costs: Array) -> int:
    return int((costs <= costs.min() * (1 + 1e-10)).argmax())
