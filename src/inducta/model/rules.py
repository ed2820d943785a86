"""An ordered list of rules."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from inducta.core.arrays import Array
from inducta.data.dataset import Column
from inducta.model.condition import Conjunction
from inducta.model.coverage import Coverage
from inducta.model.decider import Decider
from inducta.model.tree import Tree


@dataclass(frozen=True, eq=False, kw_only=True)
class RuleList(Decider):
    """The first rule that a row meets decides. The last is the default, and has no conditions."""

    rules: tuple[Conjunction, ...]
    # Each rule's class.
    verdicts: Array
    # Whether the rules are a tree's paths, and so never overlap.
    disjoint: bool = False

    @property
    def size(self) -> int:
        """The number of rules before the default."""
        return len(self.rules) - 1

    @property
    def used_columns(self) -> list[int]:
        """The positions of the attributes that the rules test."""
        return self._coverage.used_columns

    @property
    def conjunctions(self) -> tuple[Conjunction, ...]:
        """The rules' conditions."""
        return self.rules

    @property
    def overlapping(self) -> bool:
        """Whether a row may meet several rules."""
        return not self.disjoint

    @cached_property
    def votes(self) -> Array:
        """The weights of the rows that each rule decides.

        A rule that was chosen on other rows may be outvoted by these. Its own class is then given
        a narrow lead, so that the likeliest class is always the one predicted.
        """
        votes, rules = self.counts * self.class_weights, np.arange(len(self.rules))
        outvoted = rules[votes.argmax(axis=1) != self.verdicts]
        votes[outvoted, self.verdicts[outvoted]] = 1.01 * votes[outvoted].max(axis=1)
        return votes

    def outcomes(
        self, columns: Mapping[int, Column], n_rows: int, threads: int | None = None
    ) -> Array:
        """The rule that decides each row."""
        return self._coverage.first_met(columns, n_rows, threads)

    def gains(self) -> Array:
        """Each rule's information about the target, shared equally among its columns."""
        votes, gains = self.trained_votes(), np.zeros(len(self.attributes))
        if self.regression:
            information = votes[:, 0] * (self.means - self.means[-1]) ** 2
        else:
            expected = np.outer(votes.sum(axis=1), votes.sum(axis=0) / votes.sum())
            ratios = np.divide(votes, expected, np.ones_like(votes), where=votes > 0)
            information = (votes * np.log2(ratios)).sum(axis=1)
        positions = {attribute.name: at for at, attribute in enumerate(self.attributes)}
        for rule, bits in zip(self.rules, information, strict=True):
            for condition in rule:
                gains[positions[condition.attribute.name]] += max(bits, 0) / len(rule)
        return gains

    @cached_property
    def _coverage(self) -> Coverage:
        return Coverage(self.rules, self.attributes)


def rules_of(tree: Tree) -> RuleList:
    """A rule for each leaf, in reading order. No row is left for the default."""
    leaves, paths = map(list, zip(*tree.paths(), strict=True))
    totals = tree.counts[tree.rows > 0].sum(axis=0)
    if tree.regression:
        weight, first, second = tree.trained_votes().sum(axis=0)
        totals = np.array(
            [
                weight,
                tree.means[0] + first / weight,
                max(second / weight - (first / weight) ** 2, 0),
            ]
        )
    shared = {field.name: getattr(tree, field.name) for field in fields(Decider)}
    shared |= {
        "rows": np.append(tree.rows[leaves], 0),
        "counts": np.vstack([tree.counts[leaves], totals]),
    }
    verdicts = np.append(tree.labels[leaves], (totals * tree.class_weights).argmax())
    if tree.regression:
        verdicts[:] = 0
    return RuleList(**shared, rules=(*paths, ()), verdicts=verdicts, disjoint=True)
