"""The arrays that the growing kernel works on."""

from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.learn.tree.cells import LANES
from inducta.learn.tree.ranking import NARROW, Table
from inducta.model.splits import NODE_FIELDS

NO_NODE = -1

GROWING_NODE = np.dtype(
    [
        *NODE_FIELDS,
        ("start", "i4"),  # the span of each list that holds the node's rows
        ("end", "i4"),
        ("depth", "i4"),
        ("next", "i4"),  # the node to visit once this one's subtree is done
        ("weight", "f8"),
        ("errors", "f8"),  # the weight outside the majority class
        ("by_hand", "i8"),  # fixed by the user, or above such a node, and so never pruned
    ],
    align=True,
)

CANDIDATE = np.dtype(
    [
        ("n_branches", "i8"),  # 0 where the column offers no split
        ("gain", "f8"),  # in cost, less the penalty
        ("penalty", "f8"),
        ("split_cost", "f8"),  # the node's weight times the split information
        ("blank", "i8"),
        ("n_keys", "i8"),
        ("last_left", "i8"),  # the highest rank on a threshold's left
        ("low", "i8"),  # the values on each side of it: rows if wide, and ranks if narrow
        ("high", "i8"),
    ]
)

# A split to try at a node: the best in a column, among those that leave these shares of the
# node's weight on each side. Scoring it sets its gain, which is negative if there is no such split.
TRIAL = np.dtype([("column", "i8"), ("left", "f8"), ("right", "f8"), ("gain", "f8")])


class Rules(NamedTuple):
    """The settings that the kernel follows."""

    max_depth: int
    min_leaf: float
    min_gain: float
    multiway: bool
    empty_branches: bool
    in_order: bool
    gain_ratio: bool
    # Charge a two-way split the bits that it takes to name it among those tried (Quinlan, 1996).
    penalise_cuts: bool
    # C4.5's own rules for small branches and for attributes with very many values.
    quinlan: bool
    # Score every column in full, even one that cannot win.
    score_all: bool
    # A node with no more errors than this is not worth a split.
    min_errors: float
    # At the depth limit, nothing follows that purer branches would help, so count errors instead.
    end_by_errors: bool

    def for_trials(self) -> Rules:
        """The rules under which a split that is asked for is made, whatever its gain."""
        return self._replace(gain_ratio=False, penalise_cuts=False)


class Sapling(NamedTuple):
    """A growing tree. `used` has the numbers of nodes and of keys so far.

    Each of the first nodes is bound to the trial at its own position, if there is one.
    """

    nodes: Array
    keys: Array
    branches: Array
    used: Array
    trials: Array


class Counts(NamedTuple):
    """Class counts at the node in hand. Only the entries for its own `classes` mean anything."""

    classes: Array
    total: Array
    left: Array
    ahead: Array
    lanes: Array
    # For a numeric target, what turns it into a share of class 1.
    scale: Array


class Groups(NamedTuple):
    """A categorical column at the node in hand. A group is the cells of one category."""

    starts: Array
    weights: Array
    shares: Array
    scores: Array
    order: Array
    ranks: Array
    branch_by_rank: Array


class Tallies(NamedTuple):
    """Where narrow columns are counted, and turned into cells. `counts` is zero between uses."""

    counts: Array
    starts: Array
    cells: Array
    weights: Array


class Scratch(NamedTuple):
    """One thread's working memory."""

    counts: Counts
    groups: Groups
    tallies: Tallies
    candidates: Array
    cursors: Array
    spare: Array


def most_branches(table: Table) -> int:
    """The most branches, or keys, that one split can add."""
    layout = table.layout
    return int(layout["n_values"][layout["categorical"] == 1].max(initial=1)) + 1


def new_scratch(table: Table, n_classes: int, n_rows: int, candidates: Array | None) -> Scratch:
    """Working memory for nodes of up to `n_rows` rows. Threads on one node share `candidates`."""
    groups = most_branches(table)
    # Wide enough for any one column, and otherwise small enough to stay in the cache.
    width = min(int(table.offsets[-1]), max(NARROW + 1, 2**15 // n_classes))
    cells = min((NARROW + 1) * n_classes, n_rows) + 1
    if len(table.targets):
        cells = 2 * min(max(groups, NARROW + 1), n_rows) + 1

    total, left, ahead = np.zeros((3, n_classes))

    def integers(size: int) -> Array:
        return np.zeros(size, np.int64)

    return Scratch(
        counts=Counts(
            integers(n_classes), total, left, ahead, np.zeros(LANES * n_classes), np.zeros(2)
        ),
        groups=Groups(
            integers(groups + 1), *np.zeros((2, groups)), *np.zeros((4, groups), np.int64)
        ),
        tallies=Tallies(
            np.zeros((n_classes, width)), integers(NARROW + 1), integers(cells), np.zeros(cells)
        ),
        candidates=np.zeros(len(table.layout), CANDIDATE) if candidates is None else candidates,
        cursors=integers(groups),
        spare=np.empty(n_rows + 1, np.int64),
    )


def new_sapling(roots: Array, capacity: int) -> Sapling:
    """Nodes to be grown one after another, with room for so many more."""
    size = len(roots) + capacity
    arrays = np.zeros(size, GROWING_NODE), np.zeros(size, np.int64), np.zeros(size, np.int32)
    sapling = Sapling(*arrays, np.array([len(roots), 0], np.int64), np.empty(0, TRIAL))
    sapling.nodes[: len(roots)].view(np.uint8)[:] = roots.view(np.uint8)
    sapling.nodes["next"][: len(roots)] = np.append(np.arange(1, len(roots)), NO_NODE)
    return sapling


def with_room(sapling: Sapling, extra: int) -> Sapling:
    """The same tree, with room for this many more nodes and keys."""

    def fitted(array: Array, used: int) -> Array:
        if used + extra <= len(array):
            return array
        larger = np.zeros(2 * (used + extra), array.dtype)
        larger[:used].view(np.uint8)[:] = array[:used].view(np.uint8)
        return larger

    n_nodes, n_keys = sapling.used.tolist()
    return Sapling(
        fitted(sapling.nodes, n_nodes),
        fitted(sapling.keys, n_keys),
        fitted(sapling.branches, n_keys),
        sapling.used,
        sapling.trials,
    )
