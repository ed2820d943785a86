"""Ordered columns at one byte a cell, for tables that would not fit otherwise."""

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.core.errors import check_range
from inducta.core.kernel import kernel
from inducta.data.dataset import Column
from inducta.data.intervals import cuts_in, gaps_by_frequency, sorted_keys
from inducta.data.schema import BLANK_KEY, Attribute

MOST_BINS = 255
_BLANK_BIN = 255
_CHUNK = 1 << 16


class Binned(Column):
    """A column whose `values` number its bins. A bin's key is its upper end.

    So a threshold at such a key parts the bins just as it parts the numbers that were in them.
    """

    def __init__(
        self, attribute: Attribute, bins: Array, ends: Array, exact: bool, rows: Array | None = None
    ) -> None:
        # Folds share the table's bins, and keep only the numbers of their own rows.
        self.__dict__["attribute"] = attribute
        self._bins, self.ends, self.exact, self._rows = bins, ends, exact, rows
        self._keys = np.append(ends, np.full(_BLANK_BIN + 1 - len(ends), BLANK_KEY))

    def __replace__(self, /, attribute: Attribute) -> Binned:  # type: ignore[override]
        return Binned(attribute, self._bins, self.ends, self.exact, self._rows)

    @property
    def values(self) -> Array:
        """Each row's bin."""
        return self.values_at(slice(None))

    def values_at(self, rows: slice | Array) -> Array:
        """The bins of some rows."""
        return self._bins[rows] if self._rows is None else self._bins.take(self._rows[rows])

    def keys(self, rows: slice | Array = slice(None), out: Array | None = None) -> Array:
        """The keys of some rows, or of all."""
        return self._keys.take(self.values_at(rows), out=out, mode="clip")

    def known(self) -> Array:
        """Which rows are not blank."""
        known: Array = self.values != _BLANK_BIN
        return known

    def take(self, rows: slice | Array, places: Array | None = None) -> Column:
        """The same column, with only these rows."""
        bins = self.values_at(rows) if places is None else self._bins
        return Binned(self.attribute, bins, self.ends, self.exact, places)

    def distinct(self) -> Column:
        """The bins' ends, as a plain column."""
        return Column(self.attribute, self.attribute.numbers(self.ends))

    def end_between(self, low: Array, high: Array) -> Array:
        """For pairs of keys, the end of the bin that is midway between them."""
        places = self.ends.searchsorted(low) + self.ends.searchsorted(high) - 1
        return self.ends.take(places // 2)


def binned(column: Column, most: int | None) -> Column:
    """Any numbers in bins of about equal size; or if they have few values, with a bin for each."""
    check_range("bins", most, 2, MOST_BINS, whole=True)
    if most is None or not column.attribute.ordered:
        return column
    keys = sorted_keys(column)
    changes = keys[1:] != keys[:-1]
    exact = np.count_nonzero(changes) < most
    inner = keys[:-1][changes] if exact else cuts_in([column], [gaps_by_frequency(keys, most)])[0]
    ends = np.append(inner, keys[-1:])
    del keys, changes
    edges = np.append(ends, np.full(_BLANK_BIN + 1 - len(ends), BLANK_KEY - 1))
    bins, chunk = np.empty(len(column.values), np.uint8), np.empty(_CHUNK, np.int64)
    for rows in pieces(len(bins), _CHUNK):
        own = column.keys(rows, out=chunk[: rows.stop - rows.start])
        _find_bins.sized(4 * len(own))(own, edges, bins[rows])
    return Binned(column.attribute, bins, ends, bool(exact))


@kernel
def _find_bins(keys: Array, edges: Array, bins: Array) -> None:
    """Eight halvings without a branch, which is several times as quick as NumPy's search."""
    for row in range(len(keys)):
        at = 0
        for shift in range(7, -1, -1):
            at += int(edges[np.uint64(at + (1 << shift) - 1)] < keys[row]) << shift
        bins[row] = at
