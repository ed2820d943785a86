"""Decision trees."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from inducta.api.readable import ReadableModel
from inducta.api.result import with_notices
from inducta.api.rules import Rules
from inducta.api.steps import Steps
from inducta.api.tables import Names, Table, names, training_rows, validation_rows
from inducta.core.errors import counted
from inducta.core.memory import Amount
from inducta.data.options import file_options
from inducta.data.targets import Task
from inducta.export.blocks import Block, Code
from inducta.export.pictures import dot_text, picture_bytes
from inducta.export.steps import working_blocks
from inducta.export.tree_text import tree_text
from inducta.learn.tree.build import build_tree
from inducta.learn.tree.by_hand import columns_named
from inducta.learn.tree.settings import (
    Algorithm,
    Criterion,
    Discretisation,
    Pruning,
    bins_to_read_in,
    settle,
)
from inducta.model.rules import rules_of
from inducta.model.tree import Tree


@dataclass(frozen=True, eq=False, repr=False)
class DecisionTree(ReadableModel):
    """A learned tree."""

    model: Tree

    @property
    def n_leaves(self) -> int:
        """The number of leaves."""
        return self.model.size

    @property
    def n_nodes(self) -> int:
        """The number of splits and leaves together."""
        return len(self.model.splits.nodes)

    def to_rules(self) -> Rules:
        """A rule for each leaf. They give the tree's answers."""
        return Rules(rules_of(self.model))

    def to_dot(self, max_depth: int | None = None) -> str:
        """The tree for Graphviz, to a depth; by default, as deep as is readable."""
        return dot_text(self.model, max_depth)

    def to_svg(self, max_depth: int | None = None) -> str:
        """The same, drawn as SVG."""
        return picture_bytes(self.to_dot(max_depth), "svg").decode()

    def to_png(self, max_depth: int | None = None) -> bytes:
        """The same, drawn as the contents of a PNG file."""
        return picture_bytes(self.to_dot(max_depth), "png")

    def _blocks(self) -> Iterable[Block]:
        return [Code(tree_text(self.model))]

    def _repr_html_(self) -> str:
        from inducta.export.render.html import html_drawing

        return html_drawing(self.to_svg())

    def __repr__(self) -> str:
        leaves = counted(self.n_leaves, "leaf", "leaves")
        return f"<DecisionTree for {self.target!r}: {leaves}, by {self.model.algorithm}>"


@with_notices
def learn_tree(
    table: Table,
    target: str | None = None,
    *,
    task: Task = "auto",
    algorithm: Algorithm = "auto",
    criterion: Criterion | None = None,
    max_depth: int | None = None,
    max_leaves: int | None = None,
    min_leaf: int | None = None,
    min_gain: float | None = None,
    significance: float | None = None,
    prune: Pruning | None = None,
    confidence: float | None = None,
    alpha: float | None = None,
    validation: Table | None = None,
    discretise: Discretisation | None = None,
    bins: int | None = None,
    cuts: Mapping[str, Sequence[Any]] | None = None,
    order: Names = (),
    split: str | Sequence[str | Sequence[Any]] = (),
    balance: bool = False,
    ignore: Names = (),
    categorical: Names = (),
    use: Names = (),
    weight: str | None = None,
    weight_kind: Literal["auto", "counts", "relative"] = "auto",
    steps: bool = False,
    other_sizes: bool = False,
    memory: Amount | None = None,
    seed: int = 0,
    threads: int | None = None,
    **reading: Any,
) -> DecisionTree:
    """Learn a decision tree. An option left as None takes the algorithm's own value.

    Further keywords are those of `read_table`.

    Args:
        table: A polars, pandas or Dask frame, an Arrow table, or a file, a folder or a pattern.
        target: The column to predict. By default, the last.
        task: Whether the target is a class or a quantity. By default, its values decide.
        algorithm: The method. `auto` searches for a small, accurate tree of two-way splits.
        criterion: How splits are compared.
        max_depth: The most tests on the way to a leaf.
        max_leaves: The most leaves. `auto` searches for the best tree of that size.
        min_leaf: The fewest rows in a leaf. In `c45`, two branches must have this many.
        min_gain: The least fall in entropy or Gini index for which a node is split.
        significance: Split only where a chi-squared test gives a p-value of at most this.
        prune: How the grown tree is cut back.
        confidence: For pruning by error estimate, 0.25 by default. Less prunes more.
        alpha: For cost-complexity pruning, the error rate that a leaf must save. By default,
            cross-validation chooses it.
        validation: A table to prune on. With `prune="validation"` alone, a third is held back.
        discretise: How `id3` and `cls` cut numbers into intervals.
        bins: Cut numbers at quantiles into at most so many bins, up to 255, so that a cell takes
            one byte. For `id3` and `cls`, the number of intervals, which is 5 with `discretise`.
        cuts: Your own cut points for `id3` and `cls`, by column.
        order: The columns that `cls` tests first. The others follow in the table's order.
        split: Splits fixed by hand: "Wind" for the root, "Weak/Outlook" below its branch Weak,
            with `*` for any branch. A tuple may stand for the parts.
        balance: Give each class the same total weight.
        ignore: Columns to leave out.
        categorical: Columns of numbers to treat as categories.
        use: Columns to keep, though they seem only to name the rows.
        weight: A column of rows' weights.
        weight_kind: Whether a weight of 3 counts as three rows, or is only relative to others.
        steps: Keep the working, in the model's `steps`.
        other_sizes: Keep smaller and larger parts of the tree that `auto` grew, in `other_sizes`.
        memory: Refuse a table that needs more than this, such as 4GB. By default, the machine's.
        seed: Decides which rows are held back, where some are.
        threads: The most threads to use. By default, one for each core.
    """
    order, split = names(order), (split,) if isinstance(split, str) else tuple(split)
    data = training_rows(
        table,
        target,
        ignore=ignore,
        categorical=categorical,
        use=use,
        mentioned=columns_named(split, order, cuts or ()),
        weight=weight,
        weight_kind=weight_kind,
        task=task,
        threads=threads,
        bins=bins_to_read_in({"algorithm": algorithm, "bins": bins}),
        memory=memory,
        **reading,
    )
    settings = settle(
        algorithm,
        data.regression,
        len(data),
        criterion=criterion,
        max_depth=max_depth,
        max_leaves=max_leaves,
        min_leaf=min_leaf,
        min_gain=min_gain,
        significance=significance,
        prune=prune,
        confidence=confidence,
        alpha=alpha,
        validation=validation,
        discretise=discretise,
        bins=bins,
        cuts=cuts or None,
        order=order,
        split=split,
        balance=balance,
        steps=steps,
        other_sizes=other_sizes,
        seed=seed,
        threads=threads,
    )
    held = None if validation is None else validation_rows(validation, data, file_options(reading))
    tree, working, others = build_tree(data, settings, held)
    shown = Steps(working.steps, partial(working_blocks, working)) if working else None
    return DecisionTree(
        tree, {size: DecisionTree(own) for size, own in others.items()}, steps=shown
    )
