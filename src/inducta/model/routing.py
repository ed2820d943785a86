"""Sending many rows to their leaves."""

from collections.abc import Mapping, Sequence

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import kernel
from inducta.core.threads import Workers
from inducta.data.dataset import Column
from inducta.data.schema import BLANK_KEY, UNSEEN_CODE, Attribute
from inducta.model.splits import Splits, branch_taken

# A node's branches are worked out in advance, and looked up: by the side of its one threshold, or
# by category. Only a node with many thresholds or very many categories is searched row by row.
_BY_SIDE, _BY_CATEGORY, _SEARCH, _LEAF = range(4)
_MOST_LOOKED_UP = 254

_STOP = np.dtype(
    [("cut", "i8"), ("lookup", "u8"), ("first_child", "u4"), ("slot", "u4"), ("mode", "u8")]
)
_CHUNK_CELLS = 2**19
_BATCH = 256


class Router:
    """A tree's splits, laid out so that a step down needs no guess from the processor."""

    def __init__(self, splits: Splits, attributes: Sequence[Attribute]) -> None:
        nodes = splits.nodes
        self._splits, self._used = splits, splits.used_columns
        n_categories = np.array([len(attribute.categories) for attribute in attributes] or [0])
        width = n_categories[nodes["column"]]
        mode = np.select(
            [
                nodes["n_children"] == 0,
                (width == 0) & (nodes["n_keys"] == 1),
                (width > 0) & (width <= _MOST_LOOKED_UP),
            ],
            [_LEAF, _BY_SIDE, _BY_CATEGORY],
            _SEARCH,
        )
        sizes = np.select([mode == _BY_SIDE, mode == _BY_CATEGORY], [3, width - UNSEEN_CODE])

        self._stops = np.zeros(len(nodes), _STOP)
        self._stops["mode"], self._stops["lookup"] = mode, np.cumsum(sizes) - sizes
        self._stops["slot"] = np.searchsorted(self._used, nodes["column"])
        leaf_numbers = np.cumsum(mode == _LEAF) - 1
        self._stops["first_child"] = np.where(mode == _LEAF, leaf_numbers, nodes["first_child"])
        self._lookup = np.zeros(sizes.sum(), np.uint8)
        _look_ahead.sized(10 * len(self._lookup))(splits, sizes, self._stops, self._lookup)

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
                batch = np.empty((2, _BATCH), np.uint32)
                for start in range(worker * chunk, n_rows, workers.count * chunk):
                    if workers.stopping:
                        return
                    rows = slice(start, min(start + chunk, n_rows))
                    for slot, position in enumerate(self._used):
                        columns[position].keys(rows, out=table[slot, : rows.stop - start])
                    descend = _descend.sized(20 * (rows.stop - start))
                    descend(self._splits, self._stops, self._lookup, table, batch, leaves[rows])

            workers.map(work, range(workers.count))
        return leaves


@kernel
def _look_ahead(splits: Splits, sizes: Array, stops: Array, lookup: Array) -> None:
    nodes, keys, branches = splits
    filled = 0
    for index in range(len(nodes)):
        by_side = stops[index]["mode"] == _BY_SIDE
        cut = stops[index]["cut"] = keys[nodes[index]["first_key"]] if by_side else 0
        for at in range(sizes[index]):
            key = (BLANK_KEY if at == 2 else cut + at) if by_side else at + UNSEEN_CODE
            lookup[filled] = branch_taken(nodes[index], keys, branches, key)
            filled += 1


@kernel
def _descend(
    splits: Splits, stops: Array, lookup: Array, table: Array, batch: Array, leaves: Array
) -> None:
    """A batch of rows moves down a level at a time, so that no step waits for the one before."""
    nodes, keys, branches = splits
    rows, reached = batch[0], batch[1]
    for start in range(0, len(leaves), _BATCH):
        count = min(_BATCH, len(leaves) - start)
        for i in range(count):
            rows[i], reached[i] = start + i, 0
        while count:
            moving = 0
            for i in range(count):
                row, stop = rows[i], stops[reached[i]]
                key = table[stop["slot"], row]
                if stop["mode"] == _SEARCH:
                    branch = branch_taken(nodes[reached[i]], keys, branches, key)
                else:
                    side = int(key > stop["cut"]) + int(key == BLANK_KEY)
                    at = side ^ ((side ^ (key - UNSEEN_CODE)) & -int(stop["mode"] == _BY_CATEGORY))
                    branch = lookup[stop["lookup"] + np.uint64(at)]
                child = np.uint32(stop["first_child"] + branch)
                leaves[row] = stops[child]["first_child"]
                rows[np.uint32(moving)], reached[np.uint32(moving)] = row, child
                moving += stops[child]["mode"] != _LEAF
            count = moving
