"""`auto`: the prices and the budget of the search for a short, accurate list of rules."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inducta.core.events import progress
from inducta.core.limits import MAX_STEPS
from inducta.data.dataset import Dataset
from inducta.learn.rules.bins import Binning
from inducta.learn.rules.conjunctions import MOST_CONDITIONS, new_desk
from inducta.learn.rules.listing import Judge, Listing
from inducta.learn.rules.search import Search
from inducta.learn.rules.settings import RuleSettings
from inducta.learn.tree.pricing import TINY, caution, size_allowance
from inducta.model.condition import Conjunction, merged
from inducta.model.decider import ladder
from inducta.model.rule_steps import Move, RuleStep
from inducta.model.tree import Tree

# Each rule's conditions, and its class.
Found = tuple[Sequence[Conjunction], Sequence[int]]

# In errors. A condition costs more where a tree's leaves are left with more.
_PER_RULE, _PER_CONDITION, _PER_NOISE = 0.5, 0.5, 0.3
# A rule says more than a leaf does, and so gets this share of a tree's allowance for size.
_ALLOWANCE = 0.3
# In visits to a cell: what may go on shaking the list, and at most how often.
_SHAKING, _SHAKES = 50e6, 60


def search_rules(
    data: Dataset, tree: Tree, settings: RuleSettings, budget: float, steps: list[RuleStep] | None
) -> tuple[Found, dict[int, Found]]:
    """The best list, and any of other sizes. The tree shows how noisy the rows are."""
    judge, spent = _judge(data, tree, settings), 0.0
    binning = Binning(data, judge.weights, tree)

    def log(move: str, listing: Listing) -> None:
        if steps is not None and len(steps) < MAX_STEPS:
            conditions = sum(int((rule.draft.columns >= 0).sum()) for rule in listing.rules)
            steps.append(Move(move, len(listing.rules), conditions, listing.errors, listing.cost))

    with progress("Searching for rules", 1) as report:

        def spend(work: int) -> bool:
            nonlocal spent
            # How long a descent takes is not known, so the bar slows as it goes.
            report(math.exp(-spent / 4e8) - math.exp(-(spent + work) / 4e8))
            spent += work
            return spent < budget

        longest = MOST_CONDITIONS if settings.max_depth is None else settings.max_depth
        search = Search(
            binning.bins,
            new_desk(binning.bins),
            judge,
            min(longest, MOST_CONDITIONS),
            math.inf if settings.max_rules is None else settings.max_rules,
            np.random.default_rng(settings.seed),
            spend,
        )
        log("start", best := judge.listing(()))
        best = search.descend(best, False, log)
        for _ in range(_SHAKES if judge.weights.sum() >= TINY else 0):
            if spent > min(_SHAKING, budget):
                break
            tried = search.descend(search.shaken(best), True)
            if tried.cost < best.cost - 1e-9:
                log("shake, and descend again", tried)
            best = min(tried, best, key=lambda own: own.cost)
        others = _other_sizes(search, best) if settings.other_sizes else {}

    def found(listing: Listing) -> Found:
        drafts = (zip(rule.draft.columns, rule.draft.masks, strict=True) for rule in listing.rules)
        rules = [
            merged(binning.condition(*slot) for slot in draft if slot[0] >= 0) for draft in drafts
        ]
        return rules, listing.verdicts[:-1].tolist()

    return found(best), {size: found(others[size]) for size in sorted(others)}


def _judge(data: Dataset, tree: Tree, settings: RuleSettings) -> Judge:
    counts = data.counts_with(tree.class_weights)
    weights = np.ones(len(data)) if counts is None else counts
    total, votes = float(weights.sum()), tree.votes * weights.sum() / tree.votes.sum()
    noise = math.sqrt((total - votes.max(axis=1).sum()).clip(0) / tree.size)
    allowance = _ALLOWANCE * size_allowance(total, total - votes.sum(axis=0).max())
    care = caution(total)
    per_condition = _PER_CONDITION * max(care, 0.2) + _PER_NOISE * care * max(noise - 1, 0)
    if settings.max_rules is not None:  # the user has set the size
        allowance, per_condition = 0.0, min(per_condition, (per_condition + _PER_CONDITION) / 2)
    labels, min_rows = data.labels.astype(np.int64), settings.min_leaf or 0
    return Judge(labels, weights, data.n_classes, _PER_RULE, per_condition, allowance, min_rows)


def _other_sizes(search: Search, best: Listing) -> dict[int, Listing]:
    """Shorter lists by dropping rules, and a few longer ones by adding them at lower prices."""
    sizes, others, listing = ladder(len(best.rules)), {}, best
    for size in reversed([size for size in sizes if size <= len(best.rules)]):
        while len(listing.rules) > size:
            listing = search.judge.shortened(listing)
        others[size] = listing
    lenient = replace(search.judge, allowance=0.0, per_condition=search.judge.per_condition / 2)
    listing = lenient.listing(best.rules, best.first)
    for size in [size for size in sizes if len(best.rules) < size <= 64][:4]:
        listing = others[size] = replace(search, judge=lenient, max_rules=size).descend(
            listing, False
        )
    return others
