"""Apriori's working. Items go in alphabetical order here, as they do in the books."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from inducta.core.limits import MAX_STEPS
from inducta.learn.association.apriori import Candidates, apriori
from inducta.learn.association.dividing import divide
from inducta.learn.association.miner import Miner
from inducta.learn.association.prefix_tree import PrefixTree
from inducta.learn.association.rows import make_rows
from inducta.learn.association.rules import RuleFinder
from inducta.model.association_steps import (
    AssociationStep,
    Items,
    RuleScan,
    RuleTrial,
    Scan,
    Trial,
)


def record(
    miner: Miner, min_count: int, max_length: int | None, finder: RuleFinder | None = None
) -> tuple[AssociationStep, ...]:
    """Run Apriori, and keep each scan; and for a finder of rules, each rule's confidence."""
    recorder, counts, search = _Recorder(miner, min_count), miner.counts, miner.search
    ranked = np.flatnonzero(counts >= min_count)
    rows = miner.baskets.parts.keep(make_rows, miner.n_items, ranked)
    limits = min_count, max_length, search.max_results, rows.threads_each(search.threads)
    tree = apriori(rows, ranked, counts[ranked], *limits, watch=recorder.watch)
    tree.counts[0] = len(miner.baskets)
    scans = tuple(recorder.scans.values())
    return (*scans, recorder.rules(tree, finder)) if finder else scans


class _Recorder:
    def __init__(self, miner: Miner, min_count: int) -> None:
        self._labels, self._min_count = miner.baskets.items.to_list(), min_count
        present, counts = np.flatnonzero(miner.counts).tolist(), miner.counts
        singles = tuple(Trial((self._labels[at],), int(counts[at])) for at in present[:MAX_STEPS])
        frequent = int(np.count_nonzero(counts >= min_count))
        self.scans = {1: Scan(1, min_count, singles, len(present), 0, frequent)}

    def watch(self, tree: PrefixTree, candidates: Candidates) -> None:
        if not len(candidates.counts):
            return
        length = tree.depth + 1
        scan = self.scans.get(length) or Scan(length, self._min_count, (), 0, 0, 0)
        shown = min(MAX_STEPS - len(scan.candidates), len(candidates.counts))
        trials = (self._trial(tree, candidates, at) for at in range(shown))
        self.scans[length] = replace(
            scan,
            candidates=(*scan.candidates, *trials),
            n_candidates=scan.n_candidates + len(candidates.counts),
            n_removed=scan.n_removed + int(np.count_nonzero(candidates.counts < 0)),
            n_frequent=scan.n_frequent
            + int(np.count_nonzero(candidates.counts >= self._min_count)),
        )

    def rules(self, tree: PrefixTree, finder: RuleFinder) -> RuleScan:
        terms, trials = finder.terms, []
        # Enough of the tree to fill the table, and no more.
        end = min(len(tree.counts), int(tree.levels[min(2, tree.depth + 1)]) + MAX_STEPS)
        levels = np.append(tree.levels[tree.levels < end], end)
        part = PrefixTree(
            tree.ranked, tree.ranks[:end], tree.parents[:end], tree.counts[:end], levels
        )
        sides = finder.sides(part)
        rules = divide(part, sides, Fraction(0), 0.0, terms.max_consequent, 2**30, 1)
        for whole, left, right in zip(*(nodes[:MAX_STEPS] for nodes in rules), strict=True):
            both, met = int(tree.counts[whole]), int(tree.counts[left])
            confident = Fraction(both, met) >= terms.min_confidence
            items = self._items(tree, left), self._items(tree, right)
            trials.append(RuleTrial(*items, both, met, confident))
        whole = end == len(tree.counts) and len(rules.wholes) <= MAX_STEPS
        return RuleScan(terms.min_confidence, tuple(trials), whole)

    def _trial(self, tree: PrefixTree, candidates: Candidates, at: int) -> Trial:
        last = self._labels[tree.ranked[candidates.ranks[at]]]
        items = (*self._items(tree, candidates.parents[at]), last)
        if candidates.counts[at] >= 0:
            return Trial(items, int(candidates.counts[at]))
        lacking = int(candidates.subsets[at].argmin())
        return Trial(items, None, items[:lacking] + items[lacking + 1 :])

    def _items(self, tree: PrefixTree, node: int) -> Items:
        items = []
        while node:
            items.append(self._labels[tree.ranked[tree.ranks[node]]])
            node = tree.parents[node]
        return tuple(reversed(items))
