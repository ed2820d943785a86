"""Records of Apriori's working."""

from dataclasses import dataclass
from fractions import Fraction

from inducta.data.baskets import Item

Items = tuple[Item, ...]


@dataclass(frozen=True)
class Trial:
    """A candidate: its count, or else the rare subset that removed it."""

    items: Items
    count: int | None
    rare_subset: Items | None = None


@dataclass(frozen=True)
class Scan:
    """One length's candidates. Only the first are listed, if there are many."""

    length: int
    min_count: int
    candidates: tuple[Trial, ...]
    n_candidates: int
    n_removed: int
    n_frequent: int


@dataclass(frozen=True)
class RuleTrial:
    """A rule, and the fraction that is its confidence."""

    antecedent: Items
    consequent: Items
    count: int
    antecedent_count: int
    confident: bool


@dataclass(frozen=True)
class RuleScan:
    """The ways to divide the frequent itemsets into rules. Only the first are listed."""

    min_confidence: Fraction
    rules: tuple[RuleTrial, ...]
    whole: bool


AssociationStep = Scan | RuleScan
