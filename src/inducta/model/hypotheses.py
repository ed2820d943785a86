"""Listing and counting the hypotheses of a version space, under a limit on the work.

Sets of negative rows are Python integers, with a bit for each.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.core.errors import LimitError
from inducta.core.limits import MAX_BOUNDARY, MAX_COUNTING
from inducta.model.version_space import (
    ANY,
    UNDECIDED,
    Hypothesis,
    VersionSpace,
    distinct_rows,
    needed,
)

_EVERY_QUESTION = 2**12
_CELLS_AT_A_TIME = 2**22


class Hypotheses:
    """What a version space holds."""

    def __init__(self, space: VersionSpace) -> None:
        self.space, self._all = space, (1 << len(space.negatives)) - 1
        self._options = [list(space.values(at)) for at in space.used_columns]
        # A step on many rows' bits costs as much as several on a few.
        self._steps = MAX_COUNTING // (1 + len(space.negatives) // 2000)

    @cached_property
    def size(self) -> int | None:
        """How many there are, or None past the limit. The one that covers nothing counts."""
        if self.space.collapsed:
            return 0
        if self._layers is None:
            return None
        counts = self._ends(object)
        for layer in reversed(self._layers):
            counts = counts[layer].sum(axis=1)
        return int(counts[0]) + (self.space.specific is None)

    def members(self) -> list[Hypothesis]:
        """All of them but the one that covers nothing, from the most specific. For small spaces."""
        if self.space.collapsed or self._layers is None:
            return []
        alive = [self._ends(bool)]
        for layer in reversed(self._layers):
            alive.insert(0, alive[0][layer].max(axis=1))
        paths: list[tuple[int, tuple[int, ...]]] = [(0, ())] * bool(alive[0][0])
        for layer, options, open_ in zip(self._layers, self._options, alive[1:], strict=True):
            paths = [
                (below, (*codes, code))
                for state, codes in paths
                for code, below in zip((ANY, *options), layer[state].tolist(), strict=True)
                if open_[below]
            ]
        return _sorted([self._widened(dict(enumerate(codes))) for _, codes in paths])

    @cached_property
    def general(self) -> list[Hypothesis] | None:
        """G, or None past the limit: the least sets of tests that rule out every negative row.

        A test is added for a row that is still covered, while each test so far is still the only
        one to rule out some row (Murakami and Uno, 2014).
        """
        tests = [
            (slot, code, rows) for slot, own in enumerate(self._excluded) for code, rows in own
        ]
        found, steps = [], 0
        pending = [(dict[int, int](), list[int](), self._all, tests)]
        while pending:
            chosen, critical, covered, free = pending.pop()
            if not covered:
                found.append(self._widened(chosen))
            row = covered & -covered
            later = [test for test in free if not test[2] & row]
            for slot, code, rows in (test for test in free if test[2] & row):
                kept = [own & ~rows for own in critical]
                if slot not in chosen and all(kept):
                    pending.append(
                        (chosen | {slot: code}, [*kept, covered & rows], covered & ~rows, later)
                    )
                later = [*later, (slot, code, rows)]
                steps += len(critical)
            steps += len(free)
            if steps > 10 * self._steps or len(found) > MAX_BOUNDARY:
                return None
        return _sorted(found)

    def shares(self, rows: Array) -> Array:
        """For each row, the share of the hypotheses that cover it."""
        if self._layers is None or not self.size:
            raise LimitError(
                "The version space is too tangled to count. Add rows, or leave out columns."
            )
        first, places = distinct_rows(
            rows if self.space.specific is None else self.space.differences(rows)
        )
        rows, shares = rows[first], np.empty(len(first))
        widest = max((len(layer) for layer in self._layers), default=1)
        for span in pieces(len(rows), _CELLS_AT_A_TIME // widest + 1):
            # Both counts are scaled at each layer, since they may pass the range of floats.
            total = self._ends(float)
            votes = np.repeat(total[:, None], span.stop - span.start, axis=1)
            for slot, layer in reversed(list(enumerate(self._layers))):
                codes, options = rows[span, slot], np.array(self._options[slot])
                option = options.searchsorted(codes).clip(0, len(options) - 1)
                asking = np.take_along_axis(votes, layer[:, 1 + option], axis=0) * (
                    options[option] == codes
                )
                total, votes = total[layer].sum(axis=1), votes[layer[:, 0]] + asking
                total, votes = total / (total.max() or 1), votes / (total.max() or 1)
            shares[span] = votes[0] * ((self.size - (self.space.specific is None)) / self.size)
        return shares.take(places)

    def question(self) -> list[int] | None:
        """The codes of the instance on which the hypotheses are most evenly divided, if any is."""
        space = self.space
        if space.collapsed or space.converged:
            return None
        choices = [
            options if space.specific is None else [options[0], int(not options[0])]
            for options in self._options
        ]
        best = np.array([own[0] for own in choices], np.int32)
        if self._layers is None:  # any test of S that may yet prove needless
            if space.specific is not None:
                slot = int(needed(space.differences(space.negatives)).argmin())
                best[slot] = choices[slot][1]
                return list(best.tolist())
            return [own[-1] for own in choices]
        every = prod(map(len, choices)) <= _EVERY_QUESTION
        while True:
            rows = (
                np.array(list(product(*choices)), np.int32)
                if every
                else np.array([best, *_neighbours(best, choices)])
            )
            distances = np.abs(self.shares(rows) - 0.5) + (space.verdicts(rows) != UNDECIDED)
            at = int(distances.argmin())
            if every or not at:
                return list(rows[at].tolist()) if distances[at] < 1 else None
            best = rows[at]

    @cached_property
    def _excluded(self) -> list[list[tuple[int, int]]]:
        """For each used column, each value that may be asked for, and the rows it rules out."""
        negatives = self.space.negatives

        def bits(flags: Array) -> int:
            return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")

        return [
            [(code, bits(negatives[:, slot] != code)) for code in own]
            for slot, own in enumerate(self._options)
        ]

    @cached_property
    def _layers(self) -> list[Array] | None:
        """A decision diagram, with a layer for each used column. A state is the rows still covered.

        Each layer has, for each state, the next state if the column is not tested, and then for
        each value that may be asked for. State 0 of the end is the one that covers none.
        """
        states, layers, steps = [self._all], [], 0
        # A row that no later column can rule out dooms a state, and all doomed states are one.
        reach = [0]
        for options in reversed(self._excluded):
            reach.insert(0, reach[0])
            for _, rows in options:
                reach[0] |= rows
        for options, later in zip(self._excluded, reach[1:], strict=True):
            if (steps := steps + len(states) * (len(options) + 1)) > self._steps:
                return None
            numbers = {0: 0}
            left = (
                own & ~rows if own >= 0 else own
                for own in states
                for _, rows in ((ANY, 0), *options)
            )
            layer = [
                numbers.setdefault(-1 if own < 0 or own & ~later else own, len(numbers))
                for own in left
            ]
            layers.append(np.array(layer).reshape(len(states), -1))
            states = list(numbers)
        return layers

    def _ends(self, dtype: type) -> Array:
        return np.array([1, 0], dtype)

    def _widened(self, codes: dict[int, int]) -> Hypothesis:
        by_column = {self.space.used_columns[slot]: code for slot, code in codes.items()}
        return tuple(by_column.get(at, ANY) for at in range(len(self.space.domains)))


def _sorted(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    return sorted(hypotheses, key=lambda own: (own.count(ANY), [code == ANY for code in own], own))


def _neighbours(codes: Array, choices: list[list[int]]) -> Iterator[Array]:
    for slot, own in enumerate(choices):
        for code in own:
            if code != codes[slot]:
                yield np.where(np.arange(len(codes)) == slot, np.int32(code), codes)
