"""Learning a list of rules, from start to finish."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import check_choice, check_range
from inducta.core.events import notice
from inducta.data.dataset import Dataset
from inducta.data.folds import split_folds
from inducta.learn.rules.post_pruning import post_prune
from inducta.learn.tree.build import VALIDATION_PARTS, build_tree
from inducta.learn.tree.settings import PRESETS
from inducta.model.condition import Conjunction
from inducta.model.coverage import Coverage
from inducta.model.rule_steps import RuleStep
from inducta.model.rules import RuleList

Algorithm = Literal["auto", "post-prune"]


@dataclass(frozen=True)
class RuleSettings:
    """The options of `learn_rules`."""

    algorithm: Algorithm
    max_rules: int | None
    max_depth: int | None
    min_leaf: int | None
    balance: bool
    seed: int
    threads: int | None

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, get_args(Algorithm))
        for option, least in (("max_rules", 0), ("max_depth", 0), ("min_leaf", 1), ("seed", 0)):
            check_range(option, getattr(self, option), least, whole=True)


def build_rules(
    data: Dataset, settings: RuleSettings, held: Dataset | None, steps: list[RuleStep] | None
) -> RuleList:
    """Rules for some rows. Their working is added to `steps`, if there is such a list."""
    taught = data
    if held is None and len(data) > 1:
        taught, held = next(split_folds(data, VALIDATION_PARTS, settings.seed))
        notice(f"Held back {len(held):,} rows to prune on, and grew on {len(taught):,}.")
    growing = replace(
        PRESETS["id3"],
        discretise=None,
        max_depth=settings.max_depth,
        min_leaf=settings.min_leaf or 1,
        balance=settings.balance,
        threads=settings.threads,
    )
    tree, _ = build_tree(taught, growing)
    pruned = post_prune(tree, held or data, settings.threads, steps)[: settings.max_rules]
    rules, verdicts = [rule.conditions for rule in pruned], [rule.verdict for rule in pruned]
    return finished(data, rules, verdicts, tree.class_weights, settings)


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
    cells, shape = decided * data.n_classes + data.labels, (size + 1, data.n_classes)
    counts = np.bincount(cells, data.weights, shape[0] * shape[1]).reshape(shape).astype(np.float64)
    rows = np.bincount(decided, minlength=size + 1)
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
