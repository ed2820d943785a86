"""`inducta tree`."""

from typing import Any

from inducta.api.trees import learn_tree
from inducta.cli.help import options_of
from inducta.cli.learning import Lesson, RunOptions, TableOptions
from inducta.core.errors import InputError
from inducta.data.names import resolved
from inducta.learn.tree.by_hand import columns_named
from inducta.learn.tree.settings import Algorithm, Criterion, Discretisation, Pruning


@options_of(learn_tree)
def tree(
    file: str,
    /,
    *,
    table: TableOptions | None = None,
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
    validation: str | None = None,
    discretise: Discretisation | None = None,
    bins: int | None = None,
    cuts: tuple[str, ...] = (),
    order: tuple[str, ...] = (),
    split: tuple[str, ...] = (),
    balance: bool = False,
    memory: str | None = None,
    run: RunOptions | None = None,
) -> None:
    """Learn a decision tree, and measure it on rows that it did not see.

    Args:
        file: CSV, Parquet, Excel, ARFF or C4.5; a folder or a pattern; or - for standard input.
        cuts: Your own cut points for id3 and cls, as COLUMN=30,45. Repeat it for each column.
        order: The columns that cls tests first, as height,hair,eyes.
        split: Fix a split by hand: Wind for the root, Weak/Outlook below its branch Weak, with
            * for any branch. Repeat it for each split.
    """
    lesson = Lesson(file, table, run, validation)
    order = tuple(name for given in order for name in _listed(given, lesson.source.columns))
    points = dict(map(cut_points, cuts))
    options: dict[str, Any] = {
        "algorithm": algorithm,
        "criterion": criterion,
        "max_depth": max_depth,
        "max_leaves": max_leaves,
        "min_leaf": min_leaf,
        "min_gain": min_gain,
        "significance": significance,
        "prune": prune,
        "confidence": confidence,
        "alpha": alpha,
        "discretise": discretise,
        "bins": bins,
        "cuts": points,
        "order": order,
        "split": split,
        "balance": balance,
        "memory": memory,
    }
    lesson.teach(
        learn_tree, options, ("tree", "leaf", "leaves"), columns_named(split, order, points)
    )


def _listed(given: str, columns: Any) -> list[str]:
    return (
        [given]
        if resolved(given, columns) in columns
        else [name.strip() for name in given.split(",")]
    )


def cut_points(given: str) -> tuple[str, list[str]]:
    """A column and its points, from age=30,45."""
    column, equals, points = given.rpartition("=")
    if not equals:
        raise InputError(f"--cuts takes a column and its points, as in age=30,45, not {given!r}.")
    return column, points.split(",")
