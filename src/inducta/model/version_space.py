"""A version space over conjunctions of attribute values.

It is held as S, which is a single hypothesis, and the negative rows that bound G. That takes time
linear in the rows, however large G is. `hypotheses.py` lists and counts on demand.

A value is a code: a category's or an interval's, or one past those for any other value.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from inducta.core.arrays import Array, pieces
from inducta.core.kernel import kernel
from inducta.data.dataset import Column
from inducta.data.schema import BLANK_CODE, BLANK_KEY, UNSEEN_CODE, Attribute, Kind, Value, spell
from inducta.model.condition import Condition, Conjunction

# In a hypothesis, any value. In a row it is a blank, which only that matches.
ANY = BLANK_CODE
YES, NO, UNDECIDED = 1, 0, 2

# A code, or ANY, for each attribute.
Hypothesis = tuple[int, ...]


@dataclass(frozen=True)
class Domain:
    """The values that hypotheses can tell apart in a column."""

    attribute: Attribute
    # The keys at which an ordered column is cut.
    cuts: tuple[int, ...] = ()

    @property
    def size(self) -> int:
        """The number of intervals; or of categories, and one for any other."""
        return len(self.cuts if self.attribute.ordered else self.attribute.categories) + 1

    def codes(self, column: Column) -> Array:
        """Each row's code."""
        if self.attribute.ordered:
            keys = column.keys()
            return np.where(keys == BLANK_KEY, ANY, np.searchsorted(self.cuts, keys)).astype(
                np.int32
            )
        unseen = column.values == UNSEEN_CODE
        return (
            np.where(unseen, np.int32(self.size - 1), column.values)
            if unseen.any()
            else column.values
        )

    def example(self, code: int, name: Value) -> Value:
        """A value that has this code: its name, or a number in its interval."""
        if not self.attribute.ordered:
            return name
        if code < len(self.cuts):
            return self.attribute.value(self.cuts[code])
        top = self.attribute.numbers(np.array(self.cuts[-1:]))
        step = 86_400e6 if self.attribute.kind is Kind.DATETIME else 1
        return self.attribute.value(
            int(self.attribute.keys(top + max(step, abs(top[0]) // 2**40))[0])
        )

    def condition(self, code: int) -> Condition:
        """The test for one value."""
        if self.attribute.ordered:
            return Condition(self.attribute, *(None, *self.cuts, None)[code : code + 2])  # type: ignore[arg-type]
        if code == self.size - 1:
            return Condition(self.attribute, excluded=tuple(range(code)))
        return Condition(self.attribute, codes=(code,))


@dataclass(frozen=True, eq=False)
class VersionSpace:
    """Every conjunction that covers the positive rows and none of the negative."""

    domains: tuple[Domain, ...]
    target: Attribute
    positive: Value
    # None until there is a positive row: the hypothesis that covers nothing.
    specific: Hypothesis | None
    # Enough of the negative rows to bound G, with only the codes that matter.
    negatives: Array
    # If no hypothesis fits: the names of a negative row, and of positive rows that imply it.
    conflict: tuple[str, ...] = ()
    weight_name: None = None

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        """What is known about each column."""
        return tuple(domain.attribute for domain in self.domains)

    @property
    def answers(self) -> tuple[Value, Value]:
        """What NO and YES are called."""
        others = [value for value in self.target.categories if value != self.positive]
        return others[0] if len(others) == 1 else f"not {spell(self.positive)}", self.positive

    @cached_property
    def used_columns(self) -> list[int]:
        """The columns that some hypothesis tests."""
        return [
            at
            for at in range(len(self.domains))
            if self.specific is None or self.specific[at] != ANY
        ]

    @property
    def collapsed(self) -> bool:
        """Whether no hypothesis fits."""
        return self.specific is not None and not self.differences(self.negatives).any(axis=1).all()

    @property
    def converged(self) -> bool:
        """Whether one hypothesis is left: each test in S alone rules out some negative row."""
        if self.specific is None or self.collapsed:
            return False
        return bool(needed(self.differences(self.negatives)).all())

    def values(self, column: int) -> Sequence[int]:
        """The codes that a hypothesis may ask for in a column."""
        return (
            range(self.domains[column].size) if self.specific is None else [self.specific[column]]
        )

    def conjunction(self, hypothesis: Hypothesis) -> Conjunction:
        """A hypothesis as conditions."""
        pairs = zip(self.domains, hypothesis, strict=True)
        return tuple(domain.condition(code) for domain, code in pairs if code != ANY)

    def rows(self, columns: Mapping[int, Column], n_rows: int) -> Array:
        """The codes of some rows, in the used columns."""
        codes = np.empty((n_rows, len(self.used_columns)), np.int32)
        for slot, at in enumerate(self.used_columns):
            codes[:, slot] = self.domains[at].codes(columns[at])
        return codes

    def differences(self, rows: Array) -> Array:
        """Which of S's tests each row fails."""
        assert self.specific is not None
        failed: Array = rows != np.array([code for code in self.specific if code != ANY], np.int32)
        return failed

    def verdicts(self, rows: Array) -> Array:
        """YES, NO or UNDECIDED for each row, as all the hypotheses have it.

        They all say no if the row fails every test of S that some negative row fails.
        """
        if self.specific is None:
            same = (((rows == own) | (rows == ANY)).all(axis=1) for own in self.negatives)
            return np.where(sum(same, np.zeros(len(rows), int)), NO, UNDECIDED)
        failed, bounds = _packed(self.differences(rows)), _packed(self.differences(self.negatives))
        first, places = distinct_rows(failed)
        failed, covered = failed[first], np.zeros(len(first), np.bool_)
        for span in pieces(len(failed), 2**27 // (bounds.size + 1) + 1):
            _holds_any.sized(failed[span].size * len(bounds))(failed[span], bounds, covered[span])
        return np.where(covered, NO, np.where(failed.any(axis=1), UNDECIDED, YES)).take(places)

    def updated(self, columns: Sequence[Array], positive: Array) -> VersionSpace:
        """The space that is left after more rows, given as the codes of every column."""
        specific, yes = self.specific, np.flatnonzero(positive)
        if len(yes):
            start = specific or tuple(int(column[yes[0]]) for column in columns)
            # S keeps a value for as long as every positive row has it.
            specific = tuple(
                code if code != ANY and (column[yes] == code).all() else ANY
                for code, column in zip(start, columns, strict=True)
            )
        narrower = replace(self, specific=specific)
        used, no = narrower.used_columns, np.flatnonzero(~positive)
        negatives = np.empty((len(self.negatives) + len(no), len(used)), np.int32, order="F")
        for slot, at in enumerate(used):
            negatives[:, slot] = np.append(
                self.negatives[:, self.used_columns.index(at)], columns[at][no]
            )
        if specific is None:
            return replace(narrower, negatives=np.unique(negatives, axis=0))
        failed = narrower.differences(negatives)
        # A row that fails a test which is needed anyway says nothing more.
        counts = failed.sum(axis=1)
        kept = np.flatnonzero((counts == 1) | ~failed[:, needed(failed)].any(axis=1))
        kept = kept[distinct_rows(_packed(failed[kept]))[0]]
        return replace(narrower, negatives=negatives[kept[np.argsort(counts[kept], kind="stable")]])


def needed(failed: Array) -> Array:
    """Which tests are the only one that some negative row fails."""
    alone: Array = failed[failed.sum(axis=1) == 1].any(axis=0)
    return alone


def distinct_rows(rows: Array) -> tuple[Array, Array]:
    """The first of each different row, and each row's place among those."""
    frame = (
        pl.DataFrame(rows, orient="row")
        if rows.shape[1]
        else pl.DataFrame({"": np.zeros(len(rows))})
    )
    firsts = frame.select(pl.int_range(pl.len()).alias("first"), pl.all()).select(
        pl.col("first").first().over(frame.columns)
    )
    first = firsts.to_series().to_numpy()
    is_first = first == np.arange(len(rows))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1).take(first)


def _packed(flags: Array) -> Array:
    """Each row of flags as words."""
    packed = np.zeros((len(flags), -(-flags.shape[1] // 64)), np.uint64)
    for at in range(flags.shape[1]):
        packed[:, at >> 6] |= flags[:, at].astype(np.uint64) << np.uint64(at & 63)
    return packed


@kernel
def _holds_any(sets: Array, parts: Array, found: Array) -> None:
    for row in range(len(sets)):
        for part in range(len(parts)):
            outside = np.uint64(0)
            for word in range(sets.shape[1]):
                outside |= parts[part, word] & ~sets[row, word]
            if not outside:
                found[row] = True
                break
