"""Running the depth-first miner: sharing out the first items, and gathering what they lead to."""

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import Expected
from inducta.core.events import progress
from inducta.core.kernel import kernel
from inducta.core.limits import ITEMS_PER_RESULT
from inducta.core.threads import Workers
from inducta.data.lists import starts_of
from inducta.learn.association.depth_first import advance
from inducta.learn.association.prefix_tree import PrefixTree
from inducta.learn.association.rows import Rows
from inducta.learn.association.space import Space, new_space

_TASKS = 48
# A task starts with little, so that a small one never needs the compiler.
_FIRST_QUOTA, _LAST_QUOTA = 4_000, 2**24


class TooMany(Expected):
    """There would be more results than there is room for."""


def depth_first(
    rows: Rows,
    ranked: Array,
    kind: int,
    min_count: int,
    max_length: int | None,
    max_results: int,
    threads: int | None,
) -> PrefixTree:
    """The frequent itemsets of one kind."""
    # Equal shares of the rows, which are equal shares of the reading.
    shares = np.linspace(0, rows.holders.starts[-1], _TASKS + 1)
    edges = np.union1d(rows.holders.starts.searchsorted(shares), [0, len(ranked)]).tolist()
    tasks = iter(range(len(edges) - 1))  # each thread takes the next
    spans: dict[int, tuple[int, slice]] = {}

    with (
        Workers(threads, 4 * len(rows.cells)) as workers,
        progress("Finding itemsets", len(edges) - 1 or 1) as done,
    ):
        spaces = [new_space(rows, kind, min_count, max_length) for _ in range(workers.count)]
        states = [space.state[0] for space in spaces]

        def check_room() -> None:
            results, nodes = (sum(s[name] for s in states) for name in ("n_results", "n_found"))
            if workers.stopping or results > max_results or nodes > ITEMS_PER_RESULT * max_results:
                raise TooMany

        def work(worker: int) -> None:
            quota = _FIRST_QUOTA
            for task in tasks:
                root, start = spaces[worker].frames[0], int(states[worker]["n_found"])
                root["open"], root["cursor"] = edges[task], edges[task + 1]
                while not advance.sized(quota)(rows, spaces[worker], quota):
                    check_room()
                    spaces[worker], quota = spaces[worker].enlarged(), min(4 * quota, _LAST_QUOTA)
                check_room()
                spans[task] = worker, slice(start, int(states[worker]["n_found"]))
                done(1)

        workers.map(work, range(workers.count))
    return _gathered(ranked, spaces, [spans[task] for task in sorted(spans)])


def _gathered(ranked: Array, spaces: list[Space], spans: list[tuple[int, slice]]) -> PrefixTree:
    """The nodes that the tasks wrote, level by level."""
    sizes = np.zeros(len(spaces[0].frames), np.int64)
    sizes[0] = 1
    for space in spaces:
        found = space.found[: space.state[0]["n_found"]]
        _count_levels.sized(len(found))(found, sizes)
    levels = starts_of(sizes[sizes > 0])
    ranks, parents, counts = (np.zeros(levels[-1], np.int32) for _ in range(3))
    last = levels - 1
    last[0] = 0
    for worker, span in spans:
        found = spaces[worker].found[span]
        _place.sized(3 * len(found))(found, last, ranks, parents, counts)
    return PrefixTree(ranked, ranks, parents, counts, levels)


@kernel
def _count_levels(found: Array, sizes: Array) -> None:
    for node in found:
        sizes[np.uint32(node["length"])] += 1


@kernel
def _place(found: Array, last: Array, ranks: Array, parents: Array, counts: Array) -> None:
    """Read backwards, a node's parent is the last node that was placed on the level above."""
    for i in range(len(found) - 1, -1, -1):
        node = found[np.uint64(i)]
        length = np.uint32(node["length"])
        last[length] += 1
        at = np.uint64(last[length])
        ranks[at], parents[at], counts[at] = node["item"], last[length - 1], node["count"]
