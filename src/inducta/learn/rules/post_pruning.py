"""Rule post-pruning (Mitchell, 1997): each path of a tree loses the conditions that do not help."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.core.bits import bitsets_of, count_bits, set_all, weigh_bits
from inducta.core.events import progress
from inducta.core.kernel import helper, kernel
from inducta.core.limits import MAX_STEPS
from inducta.core.threads import Workers
from inducta.data.dataset import Dataset
from inducta.data.lists import Lists
from inducta.model.condition import Condition, Conjunction, merged
from inducta.model.coverage import Coverage
from inducta.model.rule_steps import Round, RuleOrder, RulePruning, RuleStep, Score
from inducta.model.tree import Tree

# Paths are taken in batches whose bitsets have about this many words.
_WORDS_AT_A_TIME = 2**22
_RULES_PER_CALL = 32
_TIE = 1e-12
_NO_LIMIT = 2**62


class _Rows(NamedTuple):
    """The validation rows, as a bitset for each condition and for each class."""

    conditions: Array
    classes: Array
    weights: Array
    n_rows: int


class _Rules(NamedTuple):
    paths: Lists
    verdicts: Array
    # For each condition of each path: whether it is still there, and the score without it.
    kept: Array
    without: Array
    # For each path: the rows right and matched, before the last round.
    scores: Array


@dataclass(frozen=True)
class Pruned:
    """A path after pruning."""

    number: int
    conditions: Conjunction
    verdict: int
    score: Score


def post_prune(
    tree: Tree, held: Dataset, threads: int | None, steps: list[RuleStep] | None
) -> list[Pruned]:
    """The tree's paths, pruned on the held rows, sorted, and without duplicates."""
    paths, labels = zip(*_paths(tree), strict=True)
    weights = held.weights_with(tree.class_weights)
    weights = np.array(() if weights is None else weights, np.float64)
    classes, pruned = bitsets_of(held.labels, held.n_classes), list[Pruned]()
    recorded: list[RuleStep] = []
    with progress("Pruning the rules", len(paths)) as done:
        for batch in pieces(len(paths), _WORDS_AT_A_TIME // (2 * classes.shape[1]) + 1):
            coverage = Coverage(paths[batch], held.attributes)
            conditions = coverage.bitsets(dict(enumerate(held.columns)), len(held), threads)
            pruner = _Pruner(
                _Rows(conditions, classes, weights, len(held)), coverage.rules, labels[batch]
            )
            shown = 0 if steps is None else min(MAX_STEPS - len(recorded), batch.stop - batch.start)
            for at in range(shown):
                verdict = tree.target.categories[labels[batch.start + at]]
                rounds = tuple(pruner.rounds(at, paths[batch.start + at]))
                recorded.append(RulePruning(batch.start + at + 1, verdict, rounds))
            pruner.finish(shown, threads)
            pruned += pruner.results(paths[batch], batch.start + 1)
            done(batch.stop - batch.start)

    distinct: dict[tuple[frozenset[object], int], Pruned] = {}
    for rule in sorted(pruned, key=_rank):
        tests = frozenset(map(_as_learned, rule.conditions))
        distinct.setdefault((tests, rule.verdict), rule)
    rules = list(distinct.values())
    if steps is not None:
        names = tree.target.categories
        listed = tuple(
            (r.number, r.conditions, names[r.verdict], r.score) for r in rules[:MAX_STEPS]
        )
        steps += [*recorded, RuleOrder(listed, len(pruned), len(pruned) - len(rules))]
    return rules


def _paths(tree: Tree) -> Iterator[tuple[Conjunction, int]]:
    """Each leaf's tests, one by one, and its class."""
    path: Conjunction = ()
    if tree.size == 1:
        yield path, int(tree.labels[0])
    for node, depth, condition in tree.walk():
        path = (*path[: depth - 1], condition)
        if (leaf := tree.leaf_numbers[node]) >= 0:
            yield path, int(tree.labels[leaf])


def _as_learned(own: Condition) -> tuple[object, ...]:
    """A test, less its way with what training never met, which depends on where it stood."""
    return own.attribute.name, own.low, own.high, own.codes, own.takes_blank and own.blank_learned


def _rank(rule: Pruned) -> tuple[float, float]:
    """By accuracy, then by coverage. The sort keeps the tree's order in what ties are left."""
    right, matched = rule.score.right, rule.score.matched
    return (-round(right / matched, 12), -round(matched, 9)) if matched else (1, 0)


class _Pruner:
    def __init__(self, rows: _Rows, paths: Lists, verdicts: Sequence[int]) -> None:
        n_tests = len(paths.codes)
        state = np.ones(n_tests, np.bool_), np.zeros((n_tests, 2)), np.zeros((paths.size, 2))
        self._rows, self._rules = rows, _Rules(paths, np.array(verdicts, np.int64), *state)

    def rounds(self, rule: int, path: Conjunction) -> Iterator[Round]:
        """Prune one rule a round at a time, and read the state after each."""
        rules = self._rules
        own = slice(*rules.paths.starts[rule : rule + 2])
        while True:
            before = np.flatnonzero(rules.kept[own])
            self._advance(slice(rule, rule + 1), 1)
            dropped = next(iter(np.flatnonzero(~rules.kept[own][before]).tolist()), None)
            without = tuple(Score(*pair) for pair in rules.without[own][before].tolist())
            yield Round(
                tuple(path[at] for at in before),
                Score(*rules.scores[rule].tolist()),
                without,
                dropped,
            )
            if dropped is None:
                return

    def finish(self, first: int, threads: int | None) -> None:
        """Prune the rules from this one on."""
        spans = pieces(self._rules.paths.size, _RULES_PER_CALL, first)
        with Workers(threads, self._rows.conditions.size) as workers:
            workers.map(lambda span: self._advance(span, _NO_LIMIT), spans)

    def results(self, paths: Sequence[Conjunction], first_number: int) -> Iterator[Pruned]:
        """The rules as they now stand."""
        kept, scores = iter(self._rules.kept.tolist()), self._rules.scores.tolist()
        for at, (path, verdict) in enumerate(
            zip(paths, self._rules.verdicts.tolist(), strict=True)
        ):
            conditions = merged([condition for condition in path if next(kept)])
            yield Pruned(first_number + at, conditions, verdict, Score(*scores[at]))

    def _advance(self, span: slice, max_rounds: int) -> None:
        width, starts = self._rows.classes.shape[1], self._rules.paths.starts
        work = 20 * width * int(starts[span.stop] - starts[span.start])
        spare = np.empty((3, width), np.uint64)
        _advance.sized(work)(self._rows, self._rules, span.start, span.stop, max_rounds, spare)


@kernel
def _advance(
    rows: _Rows, rules: _Rules, first: int, end: int, max_rounds: int, spare: Array
) -> None:
    """In each round, drop the condition whose removal most raises a rule's accuracy."""
    for rule in range(first, end):
        start, stop = rules.paths.starts[rule], rules.paths.starts[rule + 1]
        tests, kept, without = (
            rules.paths.codes[start:stop],
            rules.kept[start:stop],
            rules.without[start:stop],
        )
        for _ in range(max_rounds):
            right, matched = _score(
                rows, tests, kept, rows.classes[rules.verdicts[rule]], spare, without
            )
            rules.scores[rule, 0], rules.scores[rule, 1] = right, matched
            dropped = _best_removal(kept, without, right / matched) if matched else -1
            if dropped < 0:
                break
            kept[dropped] = False


@helper
def _score(
    rows: _Rows, tests: Array, kept: Array, of_class: Array, spare: Array, without: Array
) -> tuple[float, float]:
    """A rule's rows right and matched. Removing a test adds the rows that fail only that one."""
    none, one, added = spare[0], spare[1], spare[2]
    set_all(none, rows.n_rows)
    for i in range(len(one)):
        one[i] = 0
    for at in range(len(tests)):
        if kept[at]:
            passes = rows.conditions[tests[at]]
            for i in range(len(one)):
                one[i], none[i] = one[i] & passes[i] | none[i] & ~passes[i], none[i] & passes[i]
    right, matched = _weigh(none, of_class, rows.weights)
    for at in range(len(tests)):
        if kept[at]:
            passes = rows.conditions[tests[at]]
            for i in range(len(one)):
                added[i] = one[i] & ~passes[i]
            more_right, more_matched = _weigh(added, of_class, rows.weights)
            without[at, 0], without[at, 1] = right + more_right, matched + more_matched
    return right, matched


@helper
def _weigh(words: Array, of_class: Array, weights: Array) -> tuple[float, float]:
    if len(weights):
        right = matched = 0.0
        for i in range(len(words)):
            right += weigh_bits(words[i] & of_class[i], 64 * i, weights)
            matched += weigh_bits(words[i], 64 * i, weights)
        return right, matched
    n_right = n_matched = 0
    for i in range(len(words)):
        n_right += count_bits(words[i] & of_class[i])
        n_matched += count_bits(words[i])
    return float(n_right), float(n_matched)


@helper
def _best_removal(kept: Array, without: Array, accuracy: float) -> int:
    """Ties go to coverage, and then to the test nearest the root. -1 if none is a gain."""
    best = -1
    for at in range(len(kept)):
        if kept[at]:
            own = without[at, 0] / without[at, 1]
            wider = best >= 0 and own > accuracy - _TIE and without[at, 1] > without[best, 1]
            if own > accuracy + _TIE or wider:
                best, accuracy = at, own
    return best
