"""Ranking each column once, before the tree grows.

A narrow column, of at most 255 values, becomes a byte a row, and is tallied afresh at each node. A
wide one becomes a sorted list of cells, which stays sorted as it is divided among the children.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array, frozen
from inducta.core.kernel import helper, kernel
from inducta.core.threads import Workers
from inducta.data.binning import Binned
from inducta.data.dataset import Column, Dataset
from inducta.data.schema import BLANK_CODE, BLANK_KEY, Kind
from inducta.learn.tree.cells import CLASS_SHIFT, RANK_SHIFT, sort_by

NARROW = 255
# C4.5 does not count a cut between numbers this close among those that a column offers.
CLOSE = 1e-5
_SLOT_BITS = 13
_SLOTS = 1 << _SLOT_BITS
_CHUNK = 1 << 16

LAYOUT = np.dtype(
    [
        ("wide", "i8"),
        ("slot", "i8"),  # its row of `lists`, or its column of `ranks`
        ("categorical", "i8"),
        ("n_values", "i8"),  # also the rank of a blank
        ("first_number", "i8"),  # its part of `numbers`
        ("end_number", "i8"),
    ]
)


class Table(NamedTuple):
    """The rows as the kernels see them. A node owns the same span of each list."""

    layout: Array
    # List 0 has the rows in their own order; the others are the wide columns.
    lists: Array
    ranks: Array
    # Where each narrow column's ranks begin, if all of them were laid end to end.
    offsets: Array
    weights: Array
    # Each row's target, if that is a number.
    targets: Array
    # For C4.5 only: the distinct numbers of each column in which some are very close.
    numbers: Array
    # The branch that each row takes at the node that it has reached.
    branch_of: Array


@dataclass(frozen=True)
class _Narrow:
    # Gives the bytes of some rows.
    codes: Callable[[slice], Array]
    rank_of_code: Array
    n_values: int
    distinct: Array | None = None


def rank_columns(
    data: Dataset, weights: Array | None, quinlan: bool, workers: Workers
) -> tuple[Table, list[Array | None]]:
    """The table to grow on, and for each narrow, ordered column, the key of each rank."""
    n = len(data)
    narrowed = workers.map(_narrow, data.columns, n)
    narrow = [column for column in narrowed if column]
    wide = [index for index, column in enumerate(narrowed) if not column]

    layout = np.zeros(len(narrowed), LAYOUT)
    layout["categorical"] = [not attribute.ordered for attribute in data.attributes]
    layout["wide"][wide] = 1
    layout["slot"][wide] = np.arange(1, len(wide) + 1)
    layout["slot"][layout["wide"] == 0] = np.arange(len(narrow))
    layout["n_values"][layout["wide"] == 0] = [column.n_values for column in narrow]

    lists = np.empty((len(wide) + 1, n), np.int64)
    np.left_shift(data.labels, CLASS_SHIFT, out=lists[0], dtype=np.int64)
    lists[0] |= np.arange(n)
    if wide:
        layout["n_values"][wide] = _sort_columns(data, wide, lists, workers)

    table = Table(
        layout=layout,
        lists=lists,
        ranks=_interleave(narrow, n, workers),
        offsets=np.cumsum([0] + [column.n_values + 1 for column in narrow], dtype=np.int64),
        weights=np.empty(0) if weights is None else np.array(weights, np.float64),
        targets=frozen(np.asarray(data.target.values if data.regression else (), np.float64)),
        numbers=_close_numbers(data, layout, workers) if quinlan else np.empty(0),
        branch_of=np.empty(n, np.uint16),
    )
    return table, [column.distinct if column else None for column in narrowed]


def _close_numbers(data: Dataset, layout: Array, workers: Workers) -> Array:
    """Room for every column's numbers. What is never written to takes no memory."""
    numbers = np.empty(int(layout["n_values"].sum()))
    layout["first_number"] = layout["end_number"] = layout["n_values"].cumsum() - layout["n_values"]

    def fill(position: int) -> None:
        column, own = data.columns[position], layout[position]
        column = column.distinct() if isinstance(column, Binned) else column
        if column.attribute.kind is Kind.NUMBER and column.values.dtype.kind == "f":
            distinct = np.unique(column.values[column.known()]).astype(np.float64)
            if (distinct[:-1] + CLOSE >= distinct[1:]).any():
                own["end_number"] += len(distinct)
                numbers[own["first_number"] : own["end_number"]] = distinct

    workers.map(fill, range(len(layout)), len(data))
    return numbers


def _narrow(column: Column) -> _Narrow | None:
    """The column as a byte a row, if it has few enough values."""
    if not column.attribute.ordered:
        n_values = len(column.attribute.categories)
        if n_values > NARROW:
            return None
        rank_of_code = np.minimum(np.arange(NARROW + 1), n_values)  # a blank's -1 wraps to 255
        return _Narrow(
            lambda rows: column.values[rows].astype(np.uint8),
            rank_of_code.astype(np.uint8),
            n_values,
        )
    if isinstance(column, Binned):
        rank_of_code = np.minimum(np.arange(NARROW + 1), len(column.ends)).astype(np.uint8)
        return _Narrow(column.values_at, rank_of_code, len(column.ends), column.ends)

    n = len(column.values)
    codes, keys = np.empty(n, np.uint8), np.empty(min(n, _CHUNK), np.int64)
    found, slots = np.full(NARROW + 1, BLANK_KEY), np.full(_SLOTS, -1, np.int16)
    count = start = 0
    while start < n:
        # The first chunk is short, since that is all it takes to tell that a column is wide.
        rows = slice(start, min(start + (_CHUNK if start else 4 * NARROW), n))
        chunk = column.keys(rows, out=keys[: rows.stop - start])
        count = _code_keys.sized(len(chunk))(chunk, codes[rows], found, slots, count)
        if count < 0:
            return None
        start = rows.stop
    distinct = np.sort(found[:count])
    distinct = distinct[distinct != BLANK_KEY]
    if len(distinct) > NARROW:
        return None
    return _Narrow(
        codes.__getitem__, distinct.searchsorted(found).astype(np.uint8), len(distinct), distinct
    )


@kernel
def _code_keys(keys: Array, codes: Array, found: Array, slots: Array, count: int) -> int:
    """Number keys in the order that they appear. Gives how many there are, or -1 if too many."""
    for i in range(len(keys)):
        key = keys[i]
        folded = (key ^ (key >> 32)) & 0xFFFF_FFFF
        slot = ((folded ^ (folded >> 15)) * 0x4F1B_BCDD >> (32 - _SLOT_BITS)) & (_SLOTS - 1)
        while slots[slot] >= 0 and found[slots[slot] & NARROW] != key:
            slot = (slot + 1) & (_SLOTS - 1)
        if slots[slot] < 0:
            if count == len(found):
                return -1
            slots[slot], found[count] = count, key
            count += 1
        codes[i] = slots[slot]
    return count


def _interleave(narrow: list[_Narrow], n: int, workers: Workers) -> Array:
    """The narrow columns' ranks, row by row, so that one read from memory serves them all."""
    ranks = np.empty((n, len(narrow)), np.uint8)
    chunk = max(min(2**19 // (len(narrow) + 1), -(-n // workers.count)), 2**12)

    def fill(start: int) -> None:
        rows = slice(start, start + chunk)
        for slot, column in enumerate(narrow):
            codes = column.codes(rows)
            _put_ranks.sized(len(codes))(codes, column.rank_of_code, ranks[rows], slot)

    workers.map(fill, range(0, n, chunk), chunk)
    return ranks


@kernel
def _put_ranks(codes: Array, rank_of_code: Array, ranks: Array, slot: int) -> None:
    for row in range(len(codes)):
        ranks[row, slot] = rank_of_code[codes[row]]


def _sort_columns(data: Dataset, wide: list[int], lists: Array, workers: Workers) -> list[int]:
    """Fill the lists of the wide columns, and give each one's number of values.

    Sorting plain integers is several times as fast as argsort, so each key gives up its lowest
    bits to a tag that holds the class and the row. The few keys that this confuses are put in
    order afterwards.
    """
    n = len(data)
    row_bits = (n - 1).bit_length()
    tag_bits = row_bits + (data.n_classes - 1).bit_length()
    tags = np.left_shift(data.labels, row_bits, dtype=np.int64) | np.arange(n)
    buffers = [np.empty(n, np.int64) for _ in range(workers.count)]

    def sort(slot: int) -> int:
        column, cells = data.columns[wide[slot]], lists[slot + 1]
        if not column.attribute.ordered:
            n_values = len(column.attribute.categories)
            cells[:] = column.values
            cells[cells == BLANK_CODE] = n_values
            cells <<= RANK_SHIFT
            cells |= lists[0]
            cells.sort()
            return n_values
        keys = column.keys(out=buffers.pop())
        lossy = _tag_keys.sized(n)(keys, tags, tag_bits, cells)
        cells.sort()
        n_values = _rank_cells.sized(2 * n)(cells, keys, row_bits, tag_bits, lossy)
        buffers.append(keys)
        return n_values

    return workers.map(sort, range(len(wide)), 5 * n)


@kernel
def _tag_keys(keys: Array, tags: Array, tag_bits: int, tagged: Array) -> bool:
    """Put each row's tag in place of its key's lowest bits. Says whether any of them was set."""
    mask, lost = (1 << tag_bits) - 1, 0
    for row in range(len(keys)):
        lost |= keys[row] & mask
        tagged[row] = (keys[row] & ~mask) | tags[row]
    return bool(lost)


@kernel
def _rank_cells(cells: Array, keys: Array, row_bits: int, tag_bits: int, lossy: bool) -> int:
    """Turn sorted, tagged keys into cells. Gives the number of distinct values but blank."""
    row_mask, tag_mask = (1 << row_bits) - 1, (1 << tag_bits) - 1
    rank, previous, unsure_until = -1, BLANK_KEY + 1, 0
    for i in range(len(cells)):
        key = cells[i] & ~tag_mask
        if lossy and i >= unsure_until:
            end = i + 1
            while end < len(cells) and cells[end] & ~tag_mask == key:
                end += 1
            if end > i + 1:
                unsure_until = end
                _settle(cells[i:end], keys, row_mask)
        if i < unsure_until:
            key = keys[cells[i] & row_mask]
        rank += key != previous
        previous = key
        label = (cells[i] & tag_mask) >> row_bits
        cells[i] = (rank << RANK_SHIFT) | (label << CLASS_SHIFT) | (cells[i] & row_mask)
    return int(rank + (previous != BLANK_KEY))


@helper
def _settle(run: Array, keys: Array, row_mask: int) -> None:
    """Sort a run of tagged keys by their whole keys. Most runs are true ties, and need nothing."""
    for i in range(1, len(run)):
        if keys[run[i] & row_mask] != keys[run[0] & row_mask]:
            sort_by(run, keys, row_mask)
            return
