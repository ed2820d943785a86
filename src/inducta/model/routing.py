"""Sending many rows to their leaves."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, kernel
from inducta.core.threads import Workers
from inducta.data.dataset import Column
from inducta.data.schema import BLANK_KEY, UNSEEN_CODE, Attribute
from inducta.model.splits import Splits, branch_taken

# Where each value leads from a node is worked out in advance, and looked up: by its side of the
# one threshold, or by its category. Nodes with many thresholds, or with categories past these
# limits, are searched row by row.
_MOST_CATEGORIES = 1_000
_MOST_LOOKUPS = 2**24

_STOP = np.dtype([("cut", "i8"), ("lookup", "i8"), ("slot", "u4"), ("category_mask", "i4")])
_CHUNK_CELLS = 2**19
_BATCH = 256


class _Map(NamedTuple):
    stops: Array
    lookup: Array
    # What stands for each node in `lookup`: its own index if its branches are looked up, ~leaf
    # for a leaf, and ~(n_leaves + index) if it is searched.
    codes: Array
    n_leaves: int


class Router:
    """A tree's splits, laid out so that a step down needs no guess from the processor."""

    def __init__(self, splits: Splits, attributes: Sequence[Attribute]) -> None:
        nodes = splits.nodes
        self._splits, self._used = splits, splits.used_columns
        is_leaf, categorical = nodes["n_children"] == 0, nodes["categorical"] > 0
        n_categories = np.array([len(attribute.categories) for attribute in attributes] or [0])
        sizes = np.where(categorical, n_categories[nodes["column"]] - UNSEEN_CODE, 3)
        sizes[is_leaf | (sizes > _MOST_CATEGORIES) | (~categorical & (nodes["n_keys"] != 1))] = 0
        sizes[categorical & (np.cumsum(sizes) > _MOST_LOOKUPS)] = 0

        stops, index = np.zeros(len(nodes), _STOP), np.arange(len(nodes))
        stops["lookup"] = np.cumsum(sizes) - sizes - UNSEEN_CODE * categorical
        stops["slot"] = np.searchsorted(self._used, nodes["column"])
        stops["category_mask"][categorical] = -1
        leaves_so_far = np.cumsum(is_leaf)
        n_leaves = int(leaves_so_far[-1])
        codes = np.where(is_leaf, -leaves_so_far, np.where(sizes, index, ~(n_leaves + index)))
        self._map = _Map(stops, np.empty(sizes.sum(), np.int32), codes, n_leaves)
        _look_ahead.sized(10 * len(self._map.lookup))(splits, sizes, self._map)

    def route(
        self, columns: Mapping[int, Column], n_rows: int, threads: int | None = None
    ) -> Array:
        """The number of each row's leaf. `columns` has at least those that the tree tests."""
        leaves = np.zeros(n_rows, np.int64)
        if not self._used:
            return leaves
        with Workers(threads, n_rows) as workers:
            rounds = -(-n_rows * len(self._used) // (_CHUNK_CELLS * workers.count)) or 1
            chunk = max(-(-n_rows // (rounds * workers.count)), min(n_rows, 1024), 1)

            def work(worker: int) -> None:
                table = np.empty((len(self._used), chunk), np.int64)
                batch = np.empty(_BATCH, np.uint32)
                for start in range(worker * chunk, n_rows, workers.count * chunk):
                    if workers.stopping:
                        return
                    rows = slice(start, min(start + chunk, n_rows))
                    for slot, position in enumerate(self._used):
                        columns[position].keys(rows, out=table[slot, : rows.stop - start])
                    descend = _descend.sized(20 * (rows.stop - start))
                    descend(self._splits, self._map, table, batch, leaves[rows])

            workers.map(work, range(workers.count))
        return leaves


@kernel
def _look_ahead(splits: Splits, sizes: Array, plan: _Map) -> None:
    nodes, keys, branches = splits
    filled = 0
    for index in range(len(nodes)):
        node = nodes[index]
        by_side = sizes[index] and not node["categorical"]
        cut = plan.stops[index]["cut"] = keys[node["first_key"]] if by_side else BLANK_KEY
        for at in range(sizes[index]):
            key = (BLANK_KEY if at == 2 else cut + at) if by_side else at + UNSEEN_CODE
            child = node["first_child"] + branch_taken(node, keys, branches, key)
            plan.lookup[filled] = plan.codes[child]
            filled += 1


@kernel
def _descend(splits: Splits, plan: _Map, table: Array, batch: Array, leaves: Array) -> None:
    """Take the rows to their leaves a batch at a time. Until then, `leaves` holds their codes."""
    nodes, keys, branches = splits
    for start in range(0, len(leaves), _BATCH):
        end, count = min(start + _BATCH, len(leaves)), 1
        for row in range(start, end):
            leaves[row] = plan.codes[0]
        while count:
            count = 0
            for row in range(start, end):
                code = leaves[row]
                while ~code >= plan.n_leaves:
                    index = ~code - plan.n_leaves
                    key = table[plan.stops[index]["slot"], row]
                    branch = branch_taken(nodes[index], keys, branches, key)
                    code = leaves[row] = plan.codes[nodes[index]["first_child"] + branch]
                batch[count] = row
                count += code >= 0
            _look_up(plan.stops, plan.lookup, table, batch, count, leaves)
        for row in range(start, end):
            leaves[row] = ~leaves[row]


@helper
def _look_up(
    stops: Array, lookup: Array, table: Array, rows: Array, count: int, codes: Array
) -> None:
    """Move rows down a level at a time, so that no step waits for the one before it.

    Unsigned indexes spare the check for a negative one.
    """
    while count:
        moving = 0
        for i in range(count):
            row = rows[np.uint64(i)]
            stop = stops[np.uint64(codes[row])]
            key = table[stop["slot"], row]
            side = int(key > stop["cut"]) + int(key == BLANK_KEY)
            code = lookup[np.uint64(stop["lookup"] + side + (key & stop["category_mask"]))]
            codes[row], rows[np.uint64(moving)] = code, row
            moving += code >= 0
        count = moving
