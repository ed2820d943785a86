"""A table as a byte a cell, on which a condition is a set of one column's bins."""

from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.data.dataset import Column, Dataset
from inducta.data.intervals import by_frequency
from inducta.data.schema import BLANK_KEY, Attribute
from inducta.model.condition import Condition
from inducta.model.tree import Tree

WIDTH = 256
_QUANTILES = 64


class Bins(NamedTuple):
    """Each row's bin in each column. A column's blanks are in the bin after its `sizes`."""

    codes: Array
    sizes: Array
    ordered: Array


class Binning:
    """Numbers are cut at quantiles, and wherever a tree found an exact threshold worth having."""

    def __init__(self, data: Dataset, weights: Array, tree: Tree) -> None:
        self._attributes, nodes = data.attributes, tree.splits.nodes
        # For each column, its thresholds; or the categories with bins, before one for the rest.
        self._edges: list[Array] = []
        codes, sizes = np.empty((len(data), len(data.columns)), np.uint8), []
        numeric = [own for own in data.columns if own.attribute.ordered]
        quantiles = iter(by_frequency(numeric, _QUANTILES, weights))
        for at, column in enumerate(data.columns):
            if column.attribute.ordered:
                own = nodes[(nodes["column"] == at) & (nodes["n_keys"] > 0)]
                found = tree.splits.keys[own["first_key"][: WIDTH - _QUANTILES - 2]]
                edges, keys = np.union1d(next(quantiles), found), column.keys()
                size, bins = len(edges) + 1, edges.searchsorted(keys)
                bins[keys == BLANK_KEY] = size
            else:
                edges, size, bins = _commonest(column, weights)
            codes[:, at] = bins
            self._edges.append(edges)
            sizes.append(size)
        ordered = np.array([attribute.ordered for attribute in data.attributes])
        self.bins = Bins(codes, np.array(sizes, np.int64), ordered)

    def condition(self, column: int, mask: Array) -> Condition:
        """The test that the bins in a mask pass."""
        attribute: Attribute = self._attributes[column]
        edges, size = self._edges[column], self.bins.sizes[column]
        passing, blank = np.flatnonzero(mask[:size]), bool(mask[size])
        if not len(passing):
            return Condition(attribute, takes_values=False, takes_blank=blank)
        if attribute.ordered:
            low = int(edges[passing[0] - 1]) if passing[0] else None
            high = int(edges[passing[-1]]) if passing[-1] < len(edges) else None
            return Condition(attribute, low, high, takes_blank=blank)
        named = np.full(len(attribute.categories), size > len(edges) and mask[len(edges)])
        named[edges] = mask[: len(edges)]
        codes, others = (tuple(np.flatnonzero(own).tolist()) for own in (named, ~named))
        negated = len(codes) > max(len(others), 3)
        return Condition(
            attribute, codes=codes, excluded=others if negated else None, takes_blank=blank
        )


def _commonest(column: Column, weights: Array) -> tuple[Array, int, Array]:
    known, count = column.known(), len(column.attribute.categories)
    totals = np.bincount(column.values[known], weights[known], count)
    kept = np.sort(np.argsort(-totals, kind="stable")[: WIDTH - 2])
    size = len(kept) + (count > len(kept))
    bin_of = np.append(np.full(count, len(kept)), size)
    bin_of[kept] = np.arange(len(kept))
    return kept, size, bin_of[column.values]
