"""What to mine, checked. Thresholds become fractions, so that they are compared exactly."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, get_args

from inducta.core.errors import InputError, check_choice, check_range
from inducta.core.limits import MAX_RESULTS
from inducta.model.associations import Keep
from inducta.model.measures import Measure

Algorithm = Literal["auto", "apriori"]
# 0.25, "25%" or "1/4".
type Share = float | str | Fraction

TOP = 30
CLASSICAL_CONFIDENCE = Fraction(1, 2)
# Which keeps a count times a denominator within 64 bits.
_FINEST = 10**9


@dataclass(frozen=True)
class Search:
    """The options of any search for itemsets."""

    min_support: Share | None = None
    min_count: int | None = None
    max_length: int | None = None
    exclude: Sequence[Any] = ()
    algorithm: Algorithm = "auto"
    max_results: int = MAX_RESULTS
    threads: int | None = None

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, get_args(Algorithm))
        for option in ("min_count", "max_length", "threads"):
            check_range(option, getattr(self, option), 1, whole=True)
        check_range("max_results", self.max_results, 1, 2**31 - 2, whole=True)
        if self.min_support is not None and self.min_count is not None:
            raise InputError("Give min_support or min_count, not both.")
        self.least_count(1)

    def least_count(self, n_baskets: int) -> int | None:
        """The fewest baskets that an itemset must be in, if the user has said."""
        if self.min_support is None:
            return None if self.min_count is None else int(self.min_count)
        support = exact_share("min_support", self.min_support, " For a count, use min_count.")
        return max(math.ceil(support * n_baskets), 1)


@dataclass(frozen=True)
class Terms:
    """Which rules are wanted."""

    keep: Keep
    top: int | None
    sort_by: Measure
    min_confidence: Fraction
    min_lift: float
    max_consequent: int | None
    significance: float
    # Each side holds at least one of `given` or `then`, and none of the others.
    given: Sequence[Any]
    then: Sequence[Any]
    not_given: Sequence[Any]
    not_then: Sequence[Any]

    @property
    def both_ways(self) -> bool:
        """Whether a pair's mirror image is left out for no other reason than that it is one."""
        sides = self.given, self.then, self.not_given, self.not_then
        return self.keep == "useful" and not (self.min_confidence or any(map(len, sides)))


def settle_terms(
    search: Search,
    keep: Keep | None,
    top: int | None,
    sort_by: str,
    min_confidence: Share | None,
    min_lift: float | None,
    max_consequent: int | None,
    significance: float,
    sides: Sequence[Sequence[Any]],
) -> Terms:
    """Fill in the defaults: the classical rules for one who sets thresholds, or else the useful."""
    thresholds = (search.min_support, search.min_count, min_confidence)
    if keep is None:
        keep = "all" if top is None and any(t is not None for t in thresholds) else "useful"
    measure: Any = str(sort_by).replace("-", "_")
    check_choice("keep", keep, get_args(Keep))
    check_choice("sort_by", measure, get_args(Measure))
    check_range("top", top, 1, whole=True)
    check_range("min_lift", min_lift, 0)
    check_range("max_consequent", max_consequent, 1, whole=True)
    check_range("significance", significance, 1e-30, 1)
    check_range("max_length", search.max_length, 2, whole=True)

    if min_confidence is not None:
        confidence = exact_share("min_confidence", min_confidence)
    else:
        confidence = CLASSICAL_CONFIDENCE if keep == "all" else Fraction(0)
    if keep == "useful":
        top, max_consequent = top or TOP, 1
    lift = float(min_lift or 0)
    return Terms(keep, top, measure, confidence, lift, max_consequent, significance, *sides)


def exact_share(option: str, given: Share, advice: str = "") -> Fraction:
    """The fraction that a user meant: 7/100 for 0.07, and 5/6 for the float nearest to that."""
    text = str(given).strip()
    try:
        share = Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError, ZeroDivisionError:
        share = Fraction(-1)
    if not 0 <= share <= 1:
        raise InputError(
            f"{option} must be a share from 0 to 1, such as 0.25, 25% or 1/4, not {text}.{advice}"
        )
    return share.limit_denominator(_FINEST)
