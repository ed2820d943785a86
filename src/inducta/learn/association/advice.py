"""Why there are no rules, with thresholds that have been tried and give some."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

from inducta.core.errors import counted
from inducta.learn.association.rules import RuleFinder
from inducta.learn.association.search import TooMany
from inducta.model.measures import Tallies

_ROOM = 1_000_000


def why_no_rules(finder: RuleFinder) -> str:
    """A notice for a request that found nothing."""
    terms, floor, unsure = finder.terms, finder.floor, Fraction(0)
    commonest = _best(finder, 1, sort_by="support")
    if commonest and terms.keep == "useful":
        count = int(commonest.both[0])
        return (
            f"No rule stands out from chance in {counted(commonest.n_baskets, 'basket')}, allowing "
            "for their sizes and the number of rules tried. More baskets, broader items or --then "
            "would help. To see rules without that test: --keep all --min-count "
            f"{max(count // 2, min(count, 2))} --min-confidence {terms.min_confidence}"
        )

    tips = [f"--min-count {commonest.both[0]}"] if commonest else []
    if surest := _best(finder, floor, sort_by="confidence", min_confidence=unsure):
        tips.append(f"--min-confidence {surest.both[0]}/{surest.antecedent[0]}")
    if terms.min_lift and (strongest := _best(finder, floor, sort_by="lift", min_lift=0.0)):
        tips.append(f"--min-lift {math.floor(strongest.lift()[0] * 1000) / 1000}")
    if not tips:
        rule = _best(finder, 1, sort_by="support", min_confidence=unsure, min_lift=0.0)
        if not rule:
            return "There are no rules: no basket holds two items that could form one."
        both, lift = rule.both[0], " --min-lift 0" if terms.min_lift else ""
        tips.append(f"--min-count {both} --min-confidence {both}/{rule.antecedent[0]}{lift}")
    return f"No rule meets the thresholds. The highest that gives one is {', or '.join(tips)}"


def _best(finder: RuleFinder, floor: int, **changes: Any) -> Tallies | None:
    """The best rule on changed terms, if it is soon found."""
    terms = replace(finder.terms, keep="all", top=1, **changes)
    search = replace(finder.search, algorithm="auto", max_results=_ROOM)
    try:
        found = RuleFinder(finder.miner.baskets, search, terms).best(terms, floor)
    except TooMany:
        return None
    return found.rules.tallies(found.tree) if len(found) else None
