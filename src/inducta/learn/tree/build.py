"""Learning a tree, from start to finish: discretise, grow, prune."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from inducta.core.arrays import Array
from inducta.core.errors import not_found
from inducta.core.events import notice
from inducta.core.kernel import expect
from inducta.core.limits import MAX_ROWS, check_limit
from inducta.data.dataset import Dataset
from inducta.data.folds import split_folds
from inducta.data.names import resolved
from inducta.data.schema import Attribute
from inducta.learn.tree import cost_complexity, pruning
from inducta.learn.tree.by_hand import Plan
from inducta.learn.tree.compact import Compact
from inducta.learn.tree.discretise import intervals_of
from inducta.learn.tree.draft import Draft
from inducta.learn.tree.error_pruning import prune_and_raise, prune_by_error
from inducta.learn.tree.grower import Grower
from inducta.learn.tree.growth import PLAIN_COST_OF_CELL
from inducta.learn.tree.leaks import report_leak
from inducta.learn.tree.lookahead import Lookahead
from inducta.learn.tree.pricing import TINY, Prices
from inducta.learn.tree.recorder import Recorder
from inducta.learn.tree.settings import Settings
from inducta.learn.tree.sizing import Sizes
from inducta.model.decider import ladder
from inducta.model.steps import Discretised, Working
from inducta.model.tree import Tree

# Without validation rows of the user's, one row in this many is held back to prune on.
_VALIDATION_PARTS = 3
# Roughly how often each cell is visited.
_PASSES, _PASSES_IN_A_SEARCH = 4, 200


class Built(NamedTuple):
    """A tree, and what else was asked for: its steps, and trees of other sizes."""

    tree: Tree
    working: Working | None
    others: dict[int, Tree]


def build_tree(data: Dataset, settings: Settings, validation: Dataset | None = None) -> Built:
    """Learn a tree. `validation` has the same columns as `data`."""
    check_limit("rows", len(data), MAX_ROWS, "Learn from a sample.")
    if settings.order:
        order = _column_order(data, settings)
        data = data.arranged_as(order)
        validation = validation and validation.arranged_as(order)
    if settings.prune == "validation" and validation is None and len(data) > 1:
        data, validation = hold_back(data, settings.seed)

    passes = _PASSES_IN_A_SEARCH if settings.searches and len(data) >= TINY else _PASSES
    expect(PLAIN_COST_OF_CELL * passes * len(data) * len(data.columns))
    recorder = Recorder(data, settings) if settings.steps else None
    builder = _Builder(settings, data.class_weights(settings.balance))
    others = {}
    if settings.searches:
        unlimited = replace(builder, settings=replace(settings, max_leaves=None, collapse=False))
        compact = Compact(data, builder.class_weights, settings, unlimited.grow)
        draft, grown = compact.build(recorder)
        if settings.other_sizes:
            wanted = ladder(draft.n_leaves)
            sizes = Sizes(grown, Prices(0.0), wanted[-1])
            others = {size: sizes.tree(size) for size in wanted}
    else:
        draft = builder.prune(builder.grow(data, recorder), data, validation, recorder)
    report_leak(draft, data)
    tree, *rest = (
        own.finished(data, builder.class_weights, settings.algorithm)
        for own in (draft, *others.values())
    )
    return Built(
        tree, recorder.working() if recorder else None, dict(zip(others, rest, strict=True))
    )


def hold_back(data: Dataset, seed: int) -> tuple[Dataset, Dataset]:
    """Rows to grow on, and rows to prune on."""
    taught, held = next(split_folds(data, _VALIDATION_PARTS, seed))
    notice(f"Held back {len(held):,} rows to prune on, and grew on {len(taught):,}.")
    return taught, held


@dataclass(frozen=True)
class _Builder:
    settings: Settings
    class_weights: Array

    def grow(
        self, data: Dataset, recorder: Recorder | None = None, lookahead: Lookahead | None = None
    ) -> Draft:
        weights = data.counts_with(self.class_weights)
        cuts = intervals_of(data, weights, self.settings) if self.settings.discretise else {}
        for position, (method, keys) in cuts.items():
            attribute = data.attributes[position]
            if recorder:
                recorder.add(
                    Discretised(attribute, method, tuple(map(attribute.value, keys.tolist())))
                )
        intervals = {position: keys for position, (_, keys) in cuts.items()}
        plan = Plan(self.settings.split, data.attributes) if self.settings.split else None
        draft = Grower(
            data, weights, self.settings, intervals, plan, recorder, None, lookahead
        ).grow()
        if plan:
            plan.report_unapplied()
        if recorder:
            recorder.grown(draft)
        return pruning.collapse(draft, recorder) if self.settings.collapse else draft

    def prune(
        self, draft: Draft, data: Dataset, validation: Dataset | None, recorder: Recorder | None
    ) -> Draft:
        settings = self.settings
        if settings.prune == "error" and settings.quinlan:
            weights = data.counts_with(self.class_weights)
            return prune_and_raise(draft, data, weights, settings.confidence, recorder)
        if settings.prune == "error":
            return prune_by_error(draft, settings.confidence, recorder)
        if settings.prune == "cost-complexity":
            alpha = settings.alpha
            if alpha is None:
                choice = cost_complexity.choose_alpha(
                    draft, data, self.class_weights, self.grow, settings.seed
                )
                alpha = choice.alpha
                if recorder:
                    recorder.add(choice)
            return cost_complexity.prune_at(draft, alpha, recorder)
        if validation is not None:
            return pruning.reduced_error(draft, data, validation, self.class_weights, recorder)
        return draft


def _column_order(data: Dataset, settings: Settings) -> list[Attribute]:
    """The columns that the user listed, followed by the rest."""
    names = [attribute.name for attribute in data.attributes]
    order = [resolved(name, names) for name in settings.order]
    for name in order:
        if name not in names:
            raise not_found(f"There is no usable column {name!r} to put in order", name, names)
    return [data.attributes[names.index(name)] for name in dict.fromkeys([*order, *names])]
