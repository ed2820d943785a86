"""Dividing frequent itemsets into rules."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, kernel
from inducta.core.threads import Workers
from inducta.data.lists import Lists
from inducta.learn.association.prefix_tree import PrefixTree, child_of
from inducta.learn.association.search import TooMany
from inducta.model.measures import Tallies

_RULES_AT_A_TIME = 2**22


class Division(NamedTuple):
    """Rules, as the nodes of their whole itemsets and of their sides."""

    wholes: Array
    antecedents: Array
    consequents: Array

    def take(self, chosen: Array) -> Division:
        """Some of the rules."""
        return Division(*(nodes.take(chosen) for nodes in self))

    def tallies(self, tree: PrefixTree) -> Tallies:
        """The rules' counts."""
        both, antecedent, consequent = (tree.counts.take(nodes) for nodes in self)
        return Tallies(both, antecedent, consequent, int(tree.counts[0]))


class _Nodes(NamedTuple):
    ranks: Array
    parents: Array
    first_children: Array
    counts: Array
    subsets: Lists
    may_assume: Array
    may_conclude: Array


class _Bar(NamedTuple):
    numerator: int
    denominator: int
    min_lift: float
    max_consequent: int


def divide(
    tree: PrefixTree,
    sides: tuple[Array, Array],
    min_confidence: Fraction,
    min_lift: float,
    max_consequent: int | None,
    room: int,
    threads: int | None,
) -> Division:
    """The rules that meet the thresholds, and whose sides are among the nodes in two masks."""
    subsets = tree.subsets(threads)
    nodes = _Nodes(tree.ranks, tree.parents, tree.first_children, tree.counts, subsets, *sides)
    longest = int(min(max_consequent or tree.depth, tree.depth))
    bar, sizes = _Bar(*min_confidence.as_integer_ratio(), min_lift, longest), list[int]()

    def work(span: tuple[int, int, int]) -> Array:
        first, end, each = span
        stack, size = np.zeros((4, tree.depth + 1), np.int64), 2**16
        while sum(sizes) <= room and size <= 8 * max(room, 2**16):
            out = np.empty((3, size), np.int32)
            found = _divide.sized(10 * (end - first) * each)(nodes, bar, first, end, stack, out)
            if found >= 0:
                sizes.append(found)
                return out[:, :found]
            size *= 8
        raise TooMany

    def each(length: int) -> int:
        return length if longest == 1 else 1 << length

    spans = [
        (span.start, span.stop, each(length))
        for length in range(2, tree.depth + 1)
        for span in tree.pieces(length, min(_RULES_AT_A_TIME // each(length) + 1, 2**16 // length))
    ]
    with Workers(threads, len(subsets.codes)) as workers:
        pieces = workers.map(work, spans)
    if sum(sizes) > room:
        raise TooMany
    return Division(*np.concatenate([np.empty((3, 0), np.int32), *pieces], axis=1))


@kernel
def _divide(nodes: _Nodes, bar: _Bar, first: int, end: int, stack: Array, out: Array) -> int:
    """Gives the number of rules, or -1 if they do not fit.

    Items move from the antecedent to the consequent, one at a time. That can only lower the
    confidence, so a rule that fails has no descendants worth trying.
    """
    antecedents, consequents, positions, items = stack[0], stack[1], stack[2], stack[3]
    starts, shorter = nodes.subsets
    found = 0
    for whole in range(first, end):
        length, node, count = (
            starts[whole + 1] - starts[whole],
            whole,
            np.int64(nodes.counts[whole]),
        )
        for position in range(length - 1, -1, -1):
            items[position], node = nodes.ranks[node], nodes.parents[node]
        moved, antecedents[0], positions[0], start = 0, whole, 0, found
        while moved >= 0:
            position = positions[moved]
            if position == length:
                moved -= 1
                continue
            positions[moved] += 1
            left = shorter[starts[antecedents[moved]] + position - moved]
            if not left or count * bar.denominator < np.int64(nodes.counts[left]) * bar.numerator:
                continue
            right = 1 + items[position]
            if moved:
                right = child_of(
                    nodes.first_children, nodes.ranks, consequents[moved], items[position]
                )
            if _is_wanted(nodes, bar, count, left, right):
                if found == out.shape[1]:
                    return -1
                out[0, found], out[1, found], out[2, found] = whole, left, right
                found += 1
            if moved + 1 < bar.max_consequent:
                moved += 1
                antecedents[moved], consequents[moved], positions[moved] = left, right, position + 1
        # So that of a rule and its mirror image, the one with more confidence comes first.
        for i in range((found - start) // 2):
            for side in (1, 2):
                one, other = start + i, found - 1 - i
                out[side, one], out[side, other] = out[side, other], out[side, one]
    return found


@helper
def _is_wanted(nodes: _Nodes, bar: _Bar, count: Any, left: int, right: int) -> bool:
    if not (nodes.may_assume[left] and nodes.may_conclude[right]):
        return False
    # One division of whole numbers rounds as the threshold did, so a lift that equals it passes.
    independent = np.int64(nodes.counts[left]) * nodes.counts[right]
    return bool(bar.min_lift == 0 or count * nodes.counts[0] / independent >= bar.min_lift)
