"""Many lists of codes in two flat arrays: baskets, itemsets, or each item's baskets."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.core.kernel import kernel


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

    @property
    def owners(self) -> Array:
        """The list that each code is in."""
        return np.repeat(np.arange(self.size), self.lengths)

    def at(self, position: int) -> Array:
        """One list."""
        return self.codes[self.starts[position] : self.starts[position + 1]]

    def take(self, positions: Array) -> Lists:
        """Some of the lists."""
        starts = self.starts.take(positions)
        ends = starts_of(self.starts[1:].take(positions) - starts)
        taken = Lists(ends, np.empty(ends[-1], np.int32))
        _copy.sized(len(starts) + len(taken.codes) // 2)(self.codes, starts, taken)
        return taken

    def part(self, span: slice) -> Lists:
        """A run of the lists, without a copy of their codes."""
        starts = self.starts[span.start : span.stop + 1]
        return Lists(starts - starts[0], self.codes[starts[0] : starts[-1]])

    def tally(self, n_codes: int) -> Array:
        """How often each code occurs."""
        counts = np.zeros(n_codes, np.int64)
        _tally.sized(len(self.codes))(self.codes, counts)
        return counts

    def transposed(self, n_codes: int) -> Lists:
        """For each code, the lists that hold it, in order."""
        starts = starts_of(self.tally(n_codes))
        holders = np.empty(len(self.codes), np.int32)
        _transpose.sized(2 * len(self.codes))(self, starts.copy(), holders)
        return Lists(starts, holders)

    def series(self, labels: pl.Series) -> pl.Series:
        """A column of lists of labels. polars has no way of its own to make one from starts."""
        import nanoarrow

        if not len(self.codes):
            return pl.Series([[]] * self.size, dtype=pl.List(labels.dtype))
        (flat,) = nanoarrow.c_array_stream(_gathered(labels, self.codes))
        form = nanoarrow.large_list(flat.schema)
        return pl.Series(
            nanoarrow.c_array_from_buffers(form, self.size, [None, self.starts], children=[flat])
        )


def starts_of(lengths: Array) -> Array:
    """Where lists of these lengths start, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    starts[1:] = lengths
    np.cumsum(starts, out=starts)  # which is slow if it also has to widen
    return starts


def lists_of(lists: Sequence[Sequence[int]]) -> Lists:
    """Python's lists, as arrays."""
    lengths = np.fromiter(map(len, lists), np.int64)
    return Lists(starts_of(lengths), np.fromiter(chain.from_iterable(lists), np.int32))


def joined(parts: Sequence[Lists]) -> Lists:
    """All the lists of each, one after another."""
    lengths = np.concatenate([own.lengths for own in parts])
    return Lists(starts_of(lengths), np.concatenate([own.codes for own in parts]))


def grouped(owners: Array, codes: Array, n_lists: int) -> Lists:
    """Each owner's codes, sorted, and each only once."""
    pairs = np.left_shift(owners, 32, dtype=np.int64)
    pairs |= codes
    if not (pairs[1:] > pairs[:-1]).all():
        pairs.sort()
        pairs = pairs[np.append(True, pairs[1:] > pairs[:-1])]
    starts = pairs.searchsorted(np.arange(n_lists + 1, dtype=np.int64) << 32)
    return Lists(starts.astype(np.int64, copy=False), pairs.astype(np.int32))


def _gathered(labels: pl.Series, codes: Array) -> pl.Series:
    if labels.dtype != pl.Int32:
        return labels.gather(pl.Series(codes.view(np.uint32)))
    known, numbers = labels.to_numpy(writable=True), codes
    if (known != np.arange(len(known))).any():
        numbers = np.empty_like(codes)
        _gather.sized(len(codes) // 3)(known, codes, numbers)
    return pl.Series(numbers)


@kernel
def _gather(labels: Array, codes: Array, out: Array) -> None:
    """Six times as quick as polars, which checks each code first."""
    for i in range(len(codes)):
        out[i] = labels[np.uint32(codes[i])]


@kernel
def _copy(codes: Array, starts: Array, out: Lists) -> None:
    for i in range(len(starts)):
        source, first = np.uint64(starts[i]), np.uint64(out.starts[i])
        for at in range(out.starts[i + 1] - out.starts[i]):
            out.codes[first + np.uint64(at)] = codes[source + np.uint64(at)]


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
