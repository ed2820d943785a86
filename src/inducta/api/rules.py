"""Ordered lists of if-then rules."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from inducta.api.readable import ReadableModel
from inducta.api.result import with_notices
from inducta.api.steps import Steps
from inducta.api.tables import Names, Table, training_rows, validation_rows
from inducta.core.errors import counted
from inducta.data.options import file_options
from inducta.data.targets import Task
from inducta.export.blocks import Block, Code
from inducta.export.logic import rules_text
from inducta.export.rule_steps import rule_blocks
from inducta.learn.rules.build import build_rules
from inducta.learn.rules.settings import Algorithm, RuleSettings
from inducta.model.rule_steps import RuleStep
from inducta.model.rules import RuleList


@dataclass(frozen=True, eq=False, repr=False)
class Rules(ReadableModel):
    """Rules in order, of which the first that matches decides. `len` leaves out the default."""

    model: RuleList

    def __len__(self) -> int:
        return self.model.size

    def _blocks(self) -> Iterable[Block]:
        return [Code(rules_text(self.model))]

    def __repr__(self) -> str:
        return (
            f"<Rules for {self.target!r}: {counted(len(self), 'rule')}, by {self.model.algorithm}>"
        )


@with_notices
def learn_rules(
    table: Table,
    target: str | None = None,
    *,
    task: Task = "auto",
    algorithm: Algorithm = "auto",
    max_rules: int | None = None,
    validation: Table | None = None,
    max_depth: int | None = None,
    min_leaf: int | None = None,
    balance: bool = False,
    ignore: Names = (),
    categorical: Names = (),
    use: Names = (),
    weight: str | None = None,
    weight_kind: Literal["auto", "counts", "relative"] = "auto",
    steps: bool = False,
    other_sizes: bool = False,
    seed: int = 0,
    threads: int | None = None,
    **reading: Any,
) -> Rules:
    """Learn an ordered list of if-then rules. Options not described here are `learn_tree`'s.

    Args:
        algorithm: `auto` searches for a short, accurate list. `post-prune` grows a tree in full,
            and prunes each path as a rule.
        max_rules: The most rules, not counting the default.
        validation: A table to prune on, which selects `post-prune`. Without one, that holds
            back a third of the rows.
        max_depth: The most conditions in a rule.
        min_leaf: The fewest rows that a rule decides; in `post-prune`, that a leaf holds.
    """
    settings = RuleSettings(
        algorithm, max_rules, max_depth, min_leaf, balance, seed, threads, other_sizes
    )
    data = training_rows(
        table,
        target,
        ignore=ignore,
        categorical=categorical,
        use=use,
        weight=weight,
        weight_kind=weight_kind,
        task=task,
        threads=threads,
        **reading,
    )
    held = None if validation is None else validation_rows(validation, data, file_options(reading))
    records: list[RuleStep] = []
    model, others = build_rules(data, settings, held, records if steps else None)
    shown = Steps(records, partial(rule_blocks, records)) if steps else None
    return Rules(model, {size: Rules(own) for size, own in others.items()}, steps=shown)
