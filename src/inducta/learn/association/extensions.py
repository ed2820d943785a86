"""One step down: the items that are frequent together with an itemset and the entry at its cursor.

Where items seldom meet, entries have lists of rows, and a step reads those rows. Once that would
cost more than intersecting every pair of entries, they get bitsets. Each function gives the work
that it did, or -1 if it needs more room.
"""

from typing import Any

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper
from inducta.learn.association.bitsets import draw, intersect, lay_out
from inducta.learn.association.rows import Rows
from inducta.learn.association.space import ALL, Space

# A tally counts baskets in its upper half, and rows in its lower.
_HALF = 32
# As measured: reading an item of a row costs as much as so many words, and so does starting a pair.
_WORDS_PER_ITEM = 12
_WORDS_PER_PAIR = 24
# And finding a row costs as much as so many of its items.
_ITEMS_PER_ROW = 10


@helper
def from_bitsets(
    state: Any, frame: Any, child: Any, entries: Array, words: Array, shifts: Array
) -> int:
    """Fill the child's entries by intersecting bitsets."""
    chosen, width, used = frame["cursor"] - 1, frame["width"], frame["used"]
    first = chosen + 1 if state["kind"] == ALL else frame["first"]
    state["words"] = used + (frame["end"] - first + 1) * width
    if state["words"] > len(words):
        return -1
    own, end, min_count = entries[chosen]["at"], child["end"], state["min_count"]
    for at in range(first, frame["end"]):
        other, new = entries[np.uint64(at)], entries[np.uint64(end)]
        if at == chosen:
            child["open"] = end
            continue
        if other["count"] == frame["count"]:
            count = child["count"]
        else:
            count = intersect(words, shifts, width, own, other["at"], used)
        if at < chosen and count == child["count"]:  # another branch finds this one's closure
            child["wanted"], end = False, child["first"]
            break
        new["item"], new["count"], new["at"] = other["item"], count, used
        frequent = count >= min_count
        end, used = end + frequent, used + frequent * width
    child["end"], child["width"], child["used"] = end, width, used
    work: int = (frame["end"] - first) * width
    return work


@helper
def from_list(data: Rows, space: Space, frame: Any, child: Any) -> int:
    """Fill the child's entries by reading the rows of the entry at the cursor."""
    state, chosen = space.state[0], space.entries[frame["cursor"] - 1]
    lists = space.lists if state["level"] else data.holders.codes
    rows = lists[chosen["at"] : chosen["at"] + chosen["n_rows"]]
    least = chosen["item"] + 1 if state["kind"] == ALL else 0
    width = lay_out(data.cells, rows, space.places, space.shifts)  # which also fetches the rows
    n_touched, n_read = _tally(data.cells, rows, least, space.tallies, space.touched)

    end, n_before, n_held = child["first"], 0, 0
    for item in space.touched[:n_touched]:
        count, n_rows = space.tallies[item] >> _HALF, space.tallies[item] & (1 << _HALF) - 1
        space.tallies[item] = 0
        before = item < chosen["item"]
        passed = item == chosen["item"] or space.on_path[item]
        if count >= state["min_count"] and not passed:
            new = space.entries[end]
            new["item"], new["count"], new["n_rows"] = item, count, n_rows
            end, n_before, n_held = end + 1, n_before + before, n_held + n_rows
            if before and count == child["count"]:  # another branch finds this one's closure
                child["wanted"] = False
    if not child["wanted"] or end == child["first"]:
        return n_read

    entries = space.entries[child["first"] : end]
    sort_entries(entries, False)
    child["open"], child["end"], child["width"] = child["first"] + n_before, end, 0
    if n_before == len(entries):
        return n_read
    pairs = len(entries) * (len(entries) - n_before) * (width + _WORDS_PER_PAIR)
    if pairs > _WORDS_PER_ITEM * (n_read // len(rows) + _ITEMS_PER_ROW) * n_held:
        state["lists"] = frame["used"] + n_held
        if state["lists"] > len(space.lists):
            return -1
        _deliver(data.cells, rows, entries, frame["used"], space.slots, space.lists)
        child["used"] = state["lists"]
    else:
        state["words"] = (len(entries) + 2) * width
        if state["words"] > len(space.words):
            return -1
        _draw_entries(data.cells, rows, entries, width, space)
        child["width"], child["used"] = width, (len(entries) + 1) * width
    for entry in entries:
        space.slots[entry["item"]] = 0
    return 8 * n_read


@helper
def sort_entries(entries: Array, by_count: bool) -> None:
    """Shell's sort, by item or by count. A kernel cannot allocate, as Numba's own sort does."""
    gap = 1
    while 9 * gap < len(entries):
        gap = 3 * gap + 1
    while gap:
        for i in range(gap, len(entries)):
            item, count = entries[i]["item"], entries[i]["count"]
            at, n_rows = entries[i]["at"], entries[i]["n_rows"]
            while i >= gap and (
                entries[i - gap]["count"] > count if by_count else entries[i - gap]["item"] > item
            ):
                entries[i] = entries[i - gap]
                i -= gap
            new = entries[i]
            new["item"], new["count"], new["at"], new["n_rows"] = item, count, at, n_rows
        gap //= 3


@helper
def _tally(
    cells: Array, rows: Array, least: int, tallies: Array, touched: Array
) -> tuple[int, int]:
    """Count some rows' items from `least` up. Gives how many were met, and how many were read."""
    n_touched = n_read = 0
    for row in rows:
        step, at = 1 - (np.int64(cells[np.uint32(row)]) << _HALF), row + 1
        while cells[np.uint64(at)] >= least:
            item = cells[np.uint64(at)]
            touched[np.uint64(n_touched)] = item
            n_touched += tallies[np.uint32(item)] == 0
            tallies[np.uint32(item)] += step
            at += 1
        n_read += at - row
    return n_touched, n_read


@helper
def _deliver(
    cells: Array, rows: Array, entries: Array, used: int, slots: Array, lists: Array
) -> None:
    """Give each entry its list of rows."""
    least = entries[0]["item"]
    for entry in entries:
        entry["at"] = slots[entry["item"]] = used
        used += entry["n_rows"]
    for row in rows:
        at = row + 1
        while cells[np.uint64(at)] >= least:
            item = cells[np.uint64(at)]
            if slots[np.uint32(item)]:
                lists[np.uint64(slots[np.uint32(item)])] = row
                slots[np.uint32(item)] += 1
            at += 1


@helper
def _draw_entries(cells: Array, rows: Array, entries: Array, width: int, space: Space) -> None:
    for i in range(len(entries)):
        entries[i]["at"] = space.slots[entries[i]["item"]] = (i + 1) * width
    for word in range((len(entries) + 1) * width):
        space.words[word] = 0
    draw(cells, rows, entries[0]["item"], space.places, space.slots, space.words)
