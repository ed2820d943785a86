"""Many lists of codes in two flat arrays: baskets, itemsets, or each item's baskets."""

from typing import NamedTuple

import numpy as np
import polars as pl

from inducta.core.arrays import Array, ranges
from inducta.core.kernel import kernel
from inducta.core.threads import Workers

_CELLS_AT_A_TIME = 2**19


class Lists(NamedTuple):
    """List `i` is `codes[starts[i] : starts[i + 1]]`."""

    starts: Array  # int64
    codes: Array  # int32

    @property
    def size(self) -> int:
        """The number of lists."""
        return len(self.starts) - 1

    @property
    def lengths(self) -> Array:
        """Each list's length."""
        return np.diff(self.starts)

    def at(self, position: int) -> Array:
        """One list."""
        return self.codes[self.starts[position] : self.starts[position + 1]]

    def take(self, positions: Array) -> "Lists":
        """Some of the lists."""
        starts = self.starts[positions]
        lengths = self.starts[positions + 1] - starts
        return Lists(starts_of(lengths), self.codes[ranges(starts, lengths)])

    def tally(self, n_codes: int) -> Array:
        """How often each code occurs."""
        counts = np.zeros(n_codes, np.int64)
        _tally.sized(len(self.codes) // 3)(self.codes, counts)
        return counts

    def transposed(self, n_codes: int) -> "Lists":
        """For each code, the lists that hold it, in order."""
        starts = starts_of(self.tally(n_codes))
        holders = np.empty(len(self.codes), np.int32)
        _transpose.sized(len(self.codes))(self, starts.copy(), holders)
        return Lists(starts, holders)

    def series(
        self, labels: pl.Series, threads: int | None = None, positions: Array | None = None
    ) -> pl.Series:
        """All or some of the lists, as labels. It is quick where those of a length lie together."""
        if positions is not None:
            return self.series(labels, threads).rechunk().gather(positions)
        # Without pyarrow, polars makes lists from a flat array only by giving it a shape.
        lengths = self.lengths
        breaks = self.starts.searchsorted(np.arange(0, len(self.codes), _CELLS_AT_A_TIME))
        edges = np.union1d(np.flatnonzero(lengths[1:] != lengths[:-1]) + 1, [*breaks, self.size])

        def piece(span: tuple[int, int]) -> pl.Series:
            first, end = span
            codes = self.codes[self.starts[first] : self.starts[end]]
            flat = labels.gather(pl.Series(codes.view(np.uint32)))
            return flat.reshape((end - first, -1)).arr.to_list()

        with Workers(threads, len(self.codes) // 4) as workers:
            pieces = workers.map(piece, zip(edges.tolist(), edges[1:].tolist(), strict=False))
        return pl.concat(pieces) if pieces else pl.Series(dtype=pl.List(labels.dtype))


def starts_of(lengths: Array) -> Array:
    """Where lists of these lengths start, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def grouped(owners: Array, codes: Array, n_lists: int) -> Lists:
    """Each owner's codes, sorted, and each only once."""
    pairs = owners.astype(np.int64) << 32 | codes
    if not (pairs[1:] > pairs[:-1]).all():
        pairs.sort()
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
    starts = pairs.searchsorted(np.arange(n_lists + 1, dtype=np.int64) << 32)
    return Lists(starts.astype(np.int64, copy=False), pairs.astype(np.int32))


@kernel
def _tally(codes: Array, counts: Array) -> None:
    for code in codes:
        counts[np.uint32(code)] += 1


@kernel
def _transpose(lists: Lists, filled: Array, holders: Array) -> None:
    for holder in range(len(lists.starts) - 1):
        for code in lists.codes[lists.starts[holder] : lists.starts[holder + 1]]:
            holders[np.uint64(filled[np.uint32(code)])] = holder
            filled[np.uint32(code)] += 1
