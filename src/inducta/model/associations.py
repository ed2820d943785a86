"""Frequent itemsets and association rules, stored by column."""

from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from inducta.core.arrays import Array
from inducta.data.baskets import Reading
from inducta.data.lists import Lists
from inducta.model.measures import Measure, Tallies

ItemsetKind = Literal["all", "closed", "maximal"]
Keep = Literal["useful", "all"]


@dataclass(frozen=True, eq=False)
class ItemsetTable:
    """Itemsets, each as sorted positions in `items`, and the baskets that hold each."""

    items: pl.Series
    sets: Lists
    counts: Array
    n_baskets: int
    reading: Reading
    # How far the search went.
    min_count: int
    max_length: int | None
    kind: ItemsetKind = "all"

    def take(self, positions: Array) -> ItemsetTable:
        """Some of the itemsets."""
        return replace(self, sets=self.sets.take(positions), counts=self.counts[positions])


@dataclass(frozen=True, eq=False)
class RuleTable:
    """Rules, from best to worst. Each side is a position in `sides`."""

    sides: ItemsetTable
    antecedents: Array
    consequents: Array
    counts: Array
    keep: Keep
    sort_by: Measure
    # Whether each pair stands for its mirror image too.
    both_ways: bool = False

    def tallies(self) -> Tallies:
        """The counts from which the measures follow."""
        sides = (self.sides.counts.take(side) for side in (self.antecedents, self.consequents))
        return Tallies(self.counts, next(sides), next(sides), self.sides.n_baskets)

    def take(self, chosen: Array | slice) -> RuleTable:
        """Some of the rules."""
        return replace(
            self,
            antecedents=self.antecedents[chosen],
            consequents=self.consequents[chosen],
            counts=self.counts[chosen],
        )
