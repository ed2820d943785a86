"""CART's cost-complexity pruning: each leaf has a price, alpha, chosen by cross-validation."""

import math
from collections.abc import Callable
from itertools import islice

import numpy as np

from inducta.core.arrays import Array
from inducta.core.events import progress, without_notices
from inducta.core.kernel import helper, kernel
from inducta.data.dataset import Dataset
from inducta.data.folds import LARGE, split_folds
from inducta.learn.tree.draft import Draft
from inducta.learn.tree.pruning import held_out_errors, prune_by_cost
from inducta.learn.tree.recorder import Recorder
from inducta.model.steps import AlphaStep

FOLDS = 5
_NONE = -1


def prune_at(draft: Draft, alpha: float, recorder: Recorder | None) -> Draft:
    """The smallest subtree with the least error rate plus alpha for each leaf."""
    costs = draft.nodes["errors"] + alpha * draft.nodes[0]["weight"]
    return prune_by_cost(draft, costs, "errors plus the price of the leaves", recorder)


def choose_alpha(
    draft: Draft,
    data: Dataset,
    class_weights: Array,
    grow: Callable[[Dataset], Draft],
    seed: int,
    margin: float = 1.0,
) -> AlphaStep:
    """The price that gives the smallest tree within so many standard errors of the best."""
    limits = price_limits(draft)
    prices = np.unique(np.append(limits[np.isfinite(limits)], 0.0))
    # Each tree of the sequence is tried at the geometric middle of the prices that give it.
    # At the last price, no split can pay.
    root = draft.nodes[0]
    last = 2 * root["errors"] / root["weight"] if data.regression else 1.0
    trials = np.append(np.sqrt(prices[:-1]) * np.sqrt(prices[1:]), last)

    errors, weight = np.zeros(len(trials)), 0.0
    used = FOLDS if len(data) < LARGE else 1
    with without_notices(), progress("Choosing the size", used) as report:
        for taught, held in islice(split_folds(data, FOLDS, seed), used):
            weight += held.class_totals() @ class_weights
            if len(taught):
                tree = grow(taught)
                costs = held_out_errors(tree, taught, held, class_weights)
                errors += _total_over_leaves(tree, price_limits(tree), costs, trials)
            report(1)

    rates = (errors / weight).clip(0, None if data.regression else 1)
    n = (data.class_totals().sum() if data.weights_count_rows else len(data)) * used / FOLDS
    # Squared errors are taken to be those of normal noise.
    least = rates.min()
    standard_error = (
        least * math.sqrt(2 / n) if data.regression else math.sqrt(least * (1 - least) / n)
    )
    chosen = np.flatnonzero(rates <= (least + margin * standard_error) * (1 + 1e-10))[-1]
    leaves = _total_over_leaves(draft, limits, np.ones(len(limits)), trials).astype(np.int64)
    table = zip(trials.tolist(), leaves.tolist(), rates.tolist(), strict=True)
    return AlphaStep(tuple(table), standard_error, margin, float(trials[chosen]))


def price_limits(draft: Draft) -> Array:
    """For each node, the alpha from which it is no longer split. 0 for a leaf."""
    nodes = draft.nodes
    limits, leaves = np.zeros((2, len(nodes)))
    links = np.full((3, len(nodes)), _NONE)
    _weakest_links.sized(20 * len(nodes))(nodes, limits, leaves, links)
    # Rounded, so that equal prices are equal whatever the order of the sums behind them.
    unit = nodes[0]["errors"] or 1.0
    rounded: Array = (limits / unit).round(12) * unit / nodes[0]["weight"]
    return rounded


def _total_over_leaves(draft: Draft, limits: Array, costs: Array, prices: Array) -> Array:
    """At each price, the sum of some costs over the leaves of the tree pruned at that price."""
    change = np.bincount(draft.parents()[1:], costs[1:], len(costs)) - costs
    split = np.flatnonzero(draft.nodes["n_children"])
    split = split[np.argsort(-limits[split], kind="stable")]
    totals = costs[0] + np.concatenate(([0], np.cumsum(change[split])))
    at_prices: Array = totals[(-limits[split]).searchsorted(-prices)]
    return at_prices


@kernel
def _weakest_links(nodes: Array, limits: Array, leaves: Array, links: Array) -> None:
    """Find the whole weakest-link sequence in one pass up the tree, and one down.

    A split pays while the errors it saves, per leaf it adds, exceed the price. Splits below it
    that pay better than that stand or fall with it, so they are taken into its account, dearest
    first. The rest wait in a heap, which is merged into its parent's.
    """
    heaps = links[2]
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if not node["n_children"]:
            continue
        saved, added, heap = node["errors"], node["n_children"] - 1.0, _NONE
        for child in range(node["first_child"], node["first_child"] + node["n_children"]):
            saved -= nodes[child]["errors"]
            heap = _merge(heap, heaps[child], limits, links)
        while heap != _NONE and limits[heap] * added > saved and not node["by_hand"]:
            saved += limits[heap] * leaves[heap]
            added += leaves[heap]
            heap = _merge(links[0, heap], links[1, heap], limits, links)
        limits[index] = math.inf if node["by_hand"] else max(saved, 0.0) / added
        leaves[index] = added
        heaps[index] = _merge(heap, index, limits, links)

    for index in range(len(nodes)):
        node = nodes[index]
        for child in range(node["first_child"], node["first_child"] + node["n_children"]):
            limits[child] = min(limits[child], limits[index])


@helper
def _merge(one: int, other: int, limits: Array, links: Array) -> int:
    """Merge two skew heaps of nodes, which have the highest limit on top."""
    root = last = _NONE
    while one != _NONE or other != _NONE:
        if one == _NONE or (other != _NONE and limits[other] > limits[one]):
            one, other = other, one
        if last == _NONE:
            root = one
        else:
            links[0, last] = one
        if other == _NONE:
            break
        last, one = one, links[1, one]
        links[1, last] = links[0, last]
    return root
