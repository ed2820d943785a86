"""What a few more leaves or rules would buy, and how stable a tree's top splits are."""

from collections.abc import Iterator, Sequence
from typing import Any

from inducta.export.blocks import Block, Grid, Lines
from inducta.export.wording import percent, printable, quantity
from inducta.model.evaluation import Estimate, Misses, Model
from inducta.model.tree import Tree

_MOST_SIZES = 10


def estimate_blocks(model: Model, estimate: Estimate) -> Iterator[Block]:
    """Accuracy against size, and the folds that share each of the top splits."""
    parts = "leaves" if isinstance(model, Tree) else "rules"
    if sizes := estimate.sizes[-_MOST_SIZES:]:
        figures = [
            quantity(own.scores.rmse)
            if isinstance(own.scores, Misses)
            else percent(own.scores.accuracy)
            for own in sizes
        ]
        yield Lines(
            [f"Against size, on the same rows. --max-{parts} searches afresh for one size."]
        )
        header = [f"at most so many {parts}", *(f"{own.most:,}" for own in sizes)]
        yield Grid(header, [["RMSE" if model.regression else "accuracy", *figures]])
    yield from stability_blocks(model, estimate)


def stability_blocks(model: Model, estimate: Estimate) -> Iterator[Block]:
    """The folds that share each of a tree's top splits."""
    if splits := top_splits(model, estimate.models):
        folds = len(estimate.models)
        shared = [
            f"{printable(own['column'])} {own['place']} in {own['folds']} of {folds}"
            for own in splits
        ]
        yield Lines([f"Stability: the folds' trees test {'; '.join(shared)}."])


def estimate_record(model: Model, estimate: Estimate | None) -> dict[str, Any]:
    """The same figures for `--json`."""
    figure = "rmse" if model.regression else "accuracy"
    sizes = [
        {"size": own.most, figure: getattr(own.scores, figure)}
        for own in (estimate.sizes if estimate else ())
    ]
    return {"by_size": sizes, "stability": top_splits(model, estimate.models if estimate else ())}


def top_splits(model: Model, folds: Sequence[Model]) -> list[dict[str, Any]]:
    """The columns of a tree's first two levels, and how many folds test each as high up."""
    trees = [fold for fold in folds if isinstance(fold, Tree)]
    if not isinstance(model, Tree) or len(trees) < 2:
        return []
    levels = [_levels(tree) for tree in trees]
    return [
        {
            "column": name,
            "place": ("first", "in the top two levels")[level],
            "folds": sum(own.get(name, 2) <= level for own in levels),
        }
        for name, level in _levels(model).items()
    ]


def _levels(tree: Tree) -> dict[str, int]:
    levels: dict[str, int] = {}
    for _, depth, condition in tree.walk(max_depth=2):
        levels.setdefault(condition.attribute.name, depth - 1)
    return levels
