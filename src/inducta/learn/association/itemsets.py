"""Finding frequent itemsets, and saying what to try when there are none or too many."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from inducta.core.errors import counted
from inducta.core.events import notice
from inducta.learn.association.miner import Miner
from inducta.learn.association.search import TooMany
from inducta.learn.association.space import KINDS
from inducta.model.associations import ItemsetKind, ItemsetTable

# Without a threshold, there are at most this many.
_DEFAULT_SIZE = 1_000
_MOST_GAPS = 8


def find_itemsets(miner: Miner, kind: ItemsetKind) -> ItemsetTable:
    """The itemsets of one kind, shortest first."""
    search = miner.search
    min_count = search.least_count(len(miner.baskets)) or _default_count(miner, kind)
    try:
        tree = miner.mine(min_count, search.max_length, search.max_results, KINDS[kind])
    except TooMany:
        tree = None
    if tree is None:
        advice = _other_kind(miner, kind, min_count) or "--max-length also gives fewer."
        raise miner.limit_error("itemset", min_count, partial(_size, miner, kind), advice)

    wanted = tree.counts > 0
    wanted[0] = False
    if min_count > miner.highest_count:
        notice(
            f"No item is in {counted(min_count, 'basket')}. The highest threshold that gives "
            f"something is --min-count {miner.highest_count}."
        )
    elif not wanted.any():
        notice(f"Every {kind} itemset is longer than --max-length {search.max_length}.")
    items = miner.baskets.items
    if items.dtype == pl.Int32 and 0 <= items[0] <= items[-1] < _MOST_GAPS * len(items):
        # Numbered items serve as their own codes, and so reach the frame without a copy.
        tree = replace(tree, ranked=items.to_numpy().astype(np.int64)[tree.ranked])
        items = pl.int_range(items[-1] + 1, dtype=pl.Int32, eager=True).alias(items.name)
    return replace(miner.table(tree, wanted, min_count, search.max_length), items=items, kind=kind)


def _size(miner: Miner, kind: ItemsetKind, room: int, min_count: int) -> int:
    tree = miner.mine(min_count, miner.search.max_length, room, KINDS[kind])
    return int(np.count_nonzero(tree.counts[1:]))


def _default_count(miner: Miner, kind: ItemsetKind) -> int:
    room = min(_DEFAULT_SIZE, miner.search.max_results)
    fitting = miner.lowest_fitting(partial(_size, miner, kind, room), too_low=1)
    count = fitting[0] if fitting else max(miner.highest_count, 1)
    notice(f"No threshold was given, so the minimum count is {count:,}. Set it with --min-count.")
    return count


def _other_kind(miner: Miner, kind: ItemsetKind, min_count: int) -> str:
    if kind != "all" and len(miner.baskets.parts) > 1:
        return f"In parts, the {kind} itemsets are picked from all. A larger --memory avoids that."
    if kind == "maximal":
        return ""
    if kind == "closed":
        return "There are fewer with --kind maximal."
    direct = Miner(miner.baskets, replace(miner.search, algorithm="auto"))
    try:
        size = _size(direct, "closed", miner.search.max_results // 20, min_count)
    except TooMany:
        return "There are fewer with --kind closed, --kind maximal or --max-length."
    return f"--kind closed gives {counted(size, 'itemset')}, and --kind maximal no more."
