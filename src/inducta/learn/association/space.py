"""The arrays in which a depth-first search keeps its state."""

from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.learn.association.bitsets import POWERS, most_words
from inducta.learn.association.rows import Rows

ALL, CLOSED, MAXIMAL = range(3)
KINDS = {"all": ALL, "closed": CLOSED, "maximal": MAXIMAL}

# An itemset on the way down, and the items that are frequent together with it.
FRAME = np.dtype(
    [
        ("count", "i8"),
        ("length", "i8"),
        # Its entries. Those before `open` belong to other branches, and only serve to show that
        # an itemset is not closed or not maximal. The rest are tried from the last to the first.
        ("first", "i8"),
        ("open", "i8"),
        ("cursor", "i8"),
        ("end", "i8"),
        ("width", "i8"),  # of the entries' bitsets, or 0 if they have lists of rows
        ("used", "i8"),  # where the entries' bitsets or lists end
        ("found", "i8"),  # how much had been found when the frame was opened
        ("wanted", "i8"),  # whether the itemset is a result
    ]
)
# An item, its count together with a frame's itemset, and where its rows are.
ENTRY = np.dtype([("item", "i4"), ("count", "i4"), ("at", "i8"), ("n_rows", "i8")])
# A node of the prefix tree, written after its descendants. One that is no result has count 0.
NODE = np.dtype([("item", "i4"), ("length", "i4"), ("count", "i4")])

GROWING = ("entries", "lists", "words", "found")
STATE = np.dtype(
    [
        *((name, "i8") for name in ("kind", "min_count", "max_length", "level", "n_found")),
        ("n_results", "i8"),
        *((name, "i8") for name in GROWING),  # the sizes that the next step needs
    ]
)


class Space(NamedTuple):
    """One thread's search. A kernel that needs more room says so in `state`, and returns."""

    state: Array
    frames: Array
    entries: Array
    lists: Array
    words: Array
    shifts: Array
    places: Array
    path: Array
    found: Array
    # By item, and all zero between steps, but for the marks of the items on the path.
    tallies: Array
    slots: Array
    on_path: Array
    touched: Array

    def enlarged(self) -> Space:
        """The same search, with the room that it asked for."""
        larger = {}
        for name in GROWING:
            old, needed = getattr(self, name), int(self.state[0][name])
            if needed > len(old):
                larger[name] = np.empty(max(needed, 4 * len(old)), old.dtype)
                larger[name].view(np.uint8)[: old.nbytes] = old.view(np.uint8)
        return self._replace(**larger)


def new_space(rows: Rows, kind: int, min_count: int, max_length: int | None) -> Space:
    """A search at the empty itemset, whose entries are the items."""
    n_items, longest = len(rows.counts), rows.longest
    space = Space(
        state=np.zeros(1, STATE),
        frames=np.zeros(longest + 2, FRAME),
        entries=np.zeros(2 * n_items + 1024, ENTRY),
        lists=np.empty(2**16, np.int32),
        words=np.empty(2**16, np.uint64),
        shifts=np.empty(most_words(rows), np.int64),
        places=np.empty(POWERS, np.int64),
        path=np.empty(longest + 1, np.int32),
        found=np.empty(2**20, NODE),
        tallies=np.zeros(n_items, np.int64),
        slots=np.zeros(n_items, np.int64),
        on_path=np.zeros(n_items, np.bool_),
        touched=np.empty(n_items + 1, np.int32),
    )
    state, entries = space.state[0], space.entries[:n_items]
    state["kind"], state["min_count"] = kind, min_count
    state["max_length"] = min(max_length or longest, longest)
    # Slot 0 is scratch, and no count equals the root's.
    space.frames[0]["end"], space.frames[0]["used"], space.frames[0]["count"] = n_items, 1, -1
    entries["item"], entries["count"] = np.arange(n_items), rows.counts
    entries["at"], entries["n_rows"] = rows.holders.starts[:-1], rows.holders.lengths
    return space
