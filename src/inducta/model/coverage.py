"""Which rows meet which conditions, as bitsets.

Each column is searched once, for the bitset of the rows at or below each key that a condition
names. A condition's own bitset is then the XOR of a few of those.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.core.bits import bit, lowest_bit, set_all
from inducta.core.kernel import helper, kernel
from inducta.core.threads import Workers
from inducta.data.dataset import Column
from inducta.data.lists import Lists, lists_of, starts_of
from inducta.data.schema import Attribute
from inducta.model.condition import TOP_KEY, Condition, Conjunction

_MOST_WORDS = 2**9
# So many words of bitsets at a time still fit in the processor's cache.
_CACHED_WORDS = 2**18


class _Plan(NamedTuple):
    # Each tested column's named keys, end to end, and where each column's start.
    keys: Array
    key_starts: Array
    # Each condition's flips, as places in `keys`.
    flips: Lists


class Coverage:
    """Conjunctions, made ready to test on many rows. Equal conditions are tested once."""

    def __init__(self, rules: Iterable[Conjunction], attributes: Sequence[Attribute]) -> None:
        numbers: dict[Condition, int] = {}
        # Each rule's conditions, as rows of `bitsets`.
        self.rules = lists_of(
            [[numbers.setdefault(own, len(numbers)) for own in rule] for rule in rules]
        )
        flips = [(condition.attribute.name, condition.flips()) for condition in numbers]
        named: dict[str, set[int]] = {}
        for name, own in flips:
            named.setdefault(name, {TOP_KEY}).update(own)
        self.used_columns = [at for at, own in enumerate(attributes) if own.name in named]
        names = [attributes[at].name for at in self.used_columns]
        pairs = ((name, key) for name in names for key in sorted(named[name]))
        places = {pair: at for at, pair in enumerate(pairs)}
        self._plan = _Plan(
            np.array([key for _, key in places], np.int64),
            starts_of(np.array([len(named[name]) for name in names], np.int64)),
            lists_of([[places[name, key] for key in own] for name, own in flips]),
        )

    def bitsets(self, columns: Mapping[int, Column], n_rows: int, threads: int | None) -> Array:
        """A row of words for each condition."""
        words = np.empty((self._plan.flips.size, -(-n_rows // 64)), np.uint64)

        def fill(rows: slice) -> None:
            words[:, rows.start // 64 : -(-rows.stop // 64)] = self._draw(columns, rows)

        with Workers(threads, n_rows) as workers:
            workers.map(fill, self._chunks(n_rows))
        return words

    def first_met(self, columns: Mapping[int, Column], n_rows: int, threads: int | None) -> Array:
        """The first conjunction that each row meets. The last must be one that all rows do."""
        found = np.empty(n_rows, np.int64)

        def fill(rows: slice) -> None:
            words = self._draw(columns, rows)
            work = (len(self.rules.codes) + 200) * words.shape[1]
            _first_met.sized(work)(
                self.rules, words, np.empty((2, words.shape[1]), np.uint64), found[rows]
            )

        with Workers(threads, n_rows) as workers:
            workers.map(fill, self._chunks(n_rows))
        return found

    def _chunks(self, n_rows: int) -> list[slice]:
        bitsets = len(self._plan.keys) + self._plan.flips.size + 1
        return pieces(n_rows, 64 * min(max(_CACHED_WORDS // bitsets, 32), _MOST_WORDS))

    def _draw(self, columns: Mapping[int, Column], rows: slice) -> Array:
        table = np.empty((len(self.used_columns), rows.stop - rows.start), np.int64)
        for slot, position in enumerate(self.used_columns):
            columns[position].keys(rows, out=table[slot])
        sizes, width = (len(self._plan.keys), self._plan.flips.size), -(-table.shape[1] // 64)
        below, words = (np.zeros((size, width), np.uint64) for size in sizes)
        _draw.sized(5 * table.size + below.size + 2 * words.size)(self._plan, table, below, words)
        return words


@kernel
def _draw(plan: _Plan, table: Array, below: Array, words: Array) -> None:
    for slot in range(len(table)):
        first, end = plan.key_starts[slot], plan.key_starts[slot + 1]
        for row in range(table.shape[1]):
            at, count, key = first, end - first, table[slot, row]
            while count > 1:
                half = count >> 1
                at += half * (plan.keys[np.uint64(at + half - 1)] < key)
                count -= half
            below[np.uint64(at), row >> 6] |= bit(row)
        for at in range(first + 1, end):
            _flip(below[at], below[at - 1])
    for condition in range(len(words)):
        for at in plan.flips.codes[plan.flips.starts[condition] : plan.flips.starts[condition + 1]]:
            _flip(words[condition], below[at])


@helper
def _flip(words: Array, where: Array) -> None:
    for i in range(len(words)):
        words[i] ^= where[i]


@kernel
def _first_met(rules: Lists, words: Array, spare: Array, found: Array) -> None:
    waiting, met = spare[0], spare[1]
    set_all(waiting, len(found))
    for rule in range(len(rules.starts) - 1):
        for i in range(len(met)):
            met[i] = waiting[i]
        for condition in rules.codes[rules.starts[rule] : rules.starts[rule + 1]]:
            own = words[condition]
            for i in range(len(met)):
                met[i] &= own[i]
        for i in range(len(met)):
            word = met[i]
            waiting[i] ^= word
            while word:
                found[np.uint64(64 * i + lowest_bit(word))] = rule
                word &= word - np.uint64(1)
