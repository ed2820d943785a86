"""The depth-first miner, after Eclat (Zaki, 2000) and LCM (Uno, Kiyomi and Arimura, 2004).

A *perfect extension* of an itemset is an item that all of its baskets hold. It needs no search:
among all itemsets it doubles what has been found, and a closed or maximal one takes it in.

Closed and maximal itemsets are recognised as Bron and Kerbosch recognise maximal cliques, by
carrying along the items of other branches. So no branch needs another's results.
"""

from typing import Any

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, kernel
from inducta.learn.association.bitsets import intersect
from inducta.learn.association.extensions import from_bitsets, from_list, sort_entries
from inducta.learn.association.rows import Rows
from inducta.learn.association.space import ALL, MAXIMAL, Space


@kernel
def advance(rows: Rows, space: Space, quota: int) -> bool:
    """Search on for about `quota` units of work. Gives whether the root's range is finished."""
    state, frames, entries = space.state[0], space.frames, space.entries
    while quota > 0:
        frame = frames[state["level"]]
        finished = frame["cursor"] == frame["open"]
        if finished and state["level"] == 0:
            return True
        entry = entries[frame["cursor"] - 1]
        perfect = not finished and entry["count"] == frame["count"]
        copied = state["n_found"] - frame["found"] if perfect else 0
        state["found"] = state["n_found"] + copied + frame["length"] + 1
        state["entries"] = frame["end"] + len(space.slots)
        if state["found"] > len(space.found) or state["entries"] > len(entries):
            return False

        if finished:
            _close(state, frames, space.path, space.on_path, space.found)
            continue
        if perfect:
            _double(state, frame, entry, space.found)
            quota -= copied
        else:
            child = frames[state["level"] + 1]
            child["count"], child["length"] = entry["count"], frame["length"] + 1
            child["first"] = child["open"] = child["end"] = frame["end"]
            child["found"], child["wanted"] = state["n_found"], True
            space.path[frame["length"]] = entry["item"]
            if state["kind"] != ALL or child["length"] < state["max_length"]:
                if frame["width"]:
                    work = from_bitsets(state, frame, child, entries, space.words, space.shifts)
                else:
                    work = from_list(rows, space, frame, child)
                if work < 0:
                    return False
                quota -= work
            if child["wanted"] and state["kind"] != ALL:
                _take_in(state, child, entries, space.path, space.words, space.shifts)
            if child["length"] <= state["max_length"] and (
                child["wanted"] or child["open"] < child["end"]
            ):
                child["cursor"] = child["end"]
                state["level"] += 1
                for at in range(frame["length"], child["length"]):
                    space.on_path[space.path[at]] = True
        frame["cursor"] -= 1
        quota -= 8
    return False


@helper
def _close(state: Any, frames: Array, path: Array, on_path: Array, found: Array) -> None:
    """Leave a frame, and write its itemset if that is a result or leads to one."""
    frame, above = frames[state["level"]], frames[state["level"] - 1]
    written = frame["wanted"] or state["n_found"] > frame["found"]
    count = frame["count"] * frame["wanted"]
    for length in range(frame["length"], above["length"], -1):
        on_path[path[length - 1]] = False
        if written:
            _write(found, state["n_found"], path[length - 1], length, count)
            state["n_found"] += 1
            count = 0
    state["n_results"] += frame["wanted"]
    state["level"] -= 1


@helper
def _double(state: Any, frame: Any, entry: Any, found: Array) -> None:
    """Below a perfect extension lies a copy of what lies below the frame so far."""
    end = state["n_found"]
    for at in range(frame["found"], state["n_found"]):
        node = found[np.uint64(at)]
        _write(found, end, node["item"], node["length"] + 1, node["count"])
        end += node["length"] < state["max_length"]
    _write(found, end, entry["item"], frame["length"] + 1, entry["count"])
    state["n_results"] += end + 1 - state["n_found"]
    state["n_found"] = end + 1


@helper
def _write(found: Array, at: int, item: int, length: int, count: int) -> None:
    node = found[np.uint64(at)]
    node["item"], node["length"], node["count"] = item, length, count


@helper
def _take_in(
    state: Any, frame: Any, entries: Array, path: Array, words: Array, shifts: Array
) -> None:
    """Add the perfect extensions to an itemset, and decide whether it is a result."""
    kept = frame["open"]
    for at in range(frame["open"], frame["end"]):
        if entries[at]["count"] == frame["count"]:
            path[frame["length"]] = entries[at]["item"]
            frame["length"] += 1
        else:
            entries[kept] = entries[at]
            kept += 1
    frame["end"] = kept
    if frame["width"]:
        sort_entries(entries[frame["open"] : kept], True)
    if state["kind"] == MAXIMAL:
        frame["wanted"] = frame["first"] == kept
        if frame["width"] and frame["open"] < kept:
            _look_ahead(state, frame, entries, path, words, shifts)


@helper
def _look_ahead(
    state: Any, frame: Any, entries: Array, path: Array, words: Array, shifts: Array
) -> None:
    """If all the open items are frequent together, nothing less is maximal (Bayardo, 1998)."""
    width, source, count = frame["width"], entries[frame["open"]]["at"], 0
    for at in range(frame["open"], frame["end"]):
        count, source = intersect(words, shifts, width, source, entries[at]["at"], 0), 0
        if count < state["min_count"]:
            return
    for at in range(frame["open"], frame["end"]):
        path[frame["length"]] = entries[at]["item"]
        frame["length"] += 1
    frame["count"], frame["end"], frame["wanted"] = count, frame["open"], True
    for at in range(frame["first"], frame["open"]):
        together = intersect(words, shifts, width, 0, entries[at]["at"], frame["used"])
        if together >= state["min_count"]:
            frame["wanted"] = False
            return
