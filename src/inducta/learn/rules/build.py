"""Learning a list of rules, from start to finish."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError
from inducta.data.dataset import Dataset
from inducta.data.folds import LARGE, split_folds
from inducta.learn.rules.compact import search_rules
from inducta.learn.rules.post_pruning import post_prune
from inducta.learn.rules.settings import RuleSettings
from inducta.learn.tree.build import build_tree, hold_back
from inducta.learn.tree.settings import PRESETS
from inducta.model.condition import Conjunction
from inducta.model.coverage import Coverage
from inducta.model.rule_steps import RuleStep
from inducta.model.rules import RuleList

_ENOUGH_ROWS = 20_000
# In visits to a cell. On a large table, it follows what growing one whole tree takes elsewhere.
_BUDGET, _EFFORT = 5e9, 40


def build_rules(
    data: Dataset, settings: RuleSettings, held: Dataset | None, steps: list[RuleStep] | None
) -> tuple[RuleList, dict[int, RuleList]]:
    """Rules, and any lists of other sizes. The working is added to `steps`, if that is a list."""
    if data.regression:
        raise InputError(
            "Rules are for classes, and the target is taken for a quantity. Learn a tree, or if "
            "its values are classes, give --task classification."
        )
    if settings.algorithm == "post-prune" or held is not None:
        return _post_pruned(data, settings, held, steps), {}
    growing = replace(
        PRESETS["auto"], looks_ahead=False, balance=settings.balance, threads=settings.threads
    )
    sample = _sample(data, settings.seed)
    tree = build_tree(sample, growing).tree
    budget = _EFFORT * len(data) * (len(data.columns) + 8) if len(data) >= LARGE else _BUDGET
    best, others = search_rules(sample, tree, settings, budget, steps)
    finish = partial(finished, data, class_weights=tree.class_weights, settings=settings)
    return finish(*best), {size: finish(*own) for size, own in others.items()}


def _sample(data: Dataset, seed: int) -> Dataset:
    """Enough rows to find rules in, with each class's share."""
    parts = len(data) // _ENOUGH_ROWS
    return data if parts < 2 else next(split_folds(data, parts, seed))[1]


def _post_pruned(
    data: Dataset, settings: RuleSettings, held: Dataset | None, steps: list[RuleStep] | None
) -> RuleList:
    taught = data
    if held is None and len(data) > 1:
        taught, held = hold_back(data, settings.seed)
    growing = replace(
        PRESETS["id3"],
        discretise=None,
        max_depth=settings.max_depth,
        min_leaf=settings.min_leaf or 1,
        balance=settings.balance,
        threads=settings.threads,
    )
    tree = build_tree(taught, growing).tree
    pruned = post_prune(tree, held or data, settings.threads, steps)[: settings.max_rules]
    rules, verdicts = [rule.conditions for rule in pruned], [rule.verdict for rule in pruned]
    return finished(
        data, rules, verdicts, tree.class_weights, replace(settings, algorithm="post-prune")
    )


def finished(
    data: Dataset,
    rules: Sequence[Conjunction],
    verdicts: Sequence[int],
    class_weights: Array,
    settings: RuleSettings,
) -> RuleList:
    """The model, with a default for the rows that are left, and each rule's rows counted."""
    # A rule without conditions is a default already, and nothing after it is ever reached.
    size = next((at for at, rule in enumerate(rules) if not rule), len(rules))
    blanks = {column.attribute.name for column in data.columns if not column.known().all()}

    def spelled_out(rule: Conjunction) -> Conjunction:
        """Away from its place in the tree, a test may meet blanks that it never met there."""
        return tuple(
            replace(own, blank_learned=True) if own.attribute.name in blanks else own
            for own in rule
        )

    listed = (*map(spelled_out, rules[:size]), ())
    coverage = Coverage(listed, data.attributes)
    decided = coverage.first_met(dict(enumerate(data.columns)), len(data), settings.threads)
    counts, rows = data.summed(decided, size + 1), np.bincount(decided, minlength=size + 1)
    counts[rows == 0] = counts.sum(axis=0)
    return RuleList(
        attributes=data.attributes,
        target=data.target.attribute,
        rows=rows,
        counts=counts,
        class_weights=class_weights,
        algorithm=settings.algorithm,
        weight_name=data.weight_name,
        rules=listed,
        verdicts=np.array([*verdicts, (counts[-1] * class_weights).argmax()][: size + 1], np.int64),
    )
