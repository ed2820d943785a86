"""`inducta tree`."""

from pathlib import Path
from typing import Any, Literal

from inducta.api.scoring import estimate, evaluate
from inducta.api.tables import training_rows
from inducta.api.trees import DecisionTree, learn_tree, validation_rows
from inducta.cli.help import options_of
from inducta.cli.results import REPORT_FORMATS, check_destinations, deliver
from inducta.core.errors import InputError, counted
from inducta.export.files import format_of
from inducta.export.scores import scores_record
from inducta.export.wording import printable
from inducta.learn.tree.by_hand import columns_named
from inducta.learn.tree.settings import Algorithm, Criterion, Discretisation, Pruning
from inducta.model.evaluation import Scores
from inducta.read.table import open_table


@options_of(learn_tree)
def tree(
    file: str,
    /,
    *,
    target: str | None = None,
    test: str | None = None,
    save: Path | None = None,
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
    ignore: tuple[str, ...] = (),
    categorical: tuple[str, ...] = (),
    use: tuple[str, ...] = (),
    weight: str | None = None,
    weight_kind: Literal["auto", "counts", "relative"] = "auto",
    encoding: str | None = None,
    folds: int | None = None,
    steps: bool = False,
    output: Path | None = None,
    json: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> None:
    """Learn a decision tree, and measure it on rows that it did not see.

    Args:
        file: CSV, TSV, Parquet, Excel, ARFF or C4.5, gzipped or not; - for standard input.
        test: A file to measure accuracy on. Without one, some rows are held back in turn.
        save: Write the model to this JSON file.
        cuts: Your own cut points for id3 and cls, as COLUMN=30,45. Repeat it for each column.
        order: The columns that cls tests first, as height,hair,eyes.
        split: Fix a split by hand: Wind for the root, Weak/Outlook below its branch Weak, with
            * for any branch. Repeat it for each split.
        folds: The number of folds for cross-validation, 5 by default.
        steps: Show the working.
        output: Write the result to a .txt or .json file, in place of printing it.
        json: Print the result as one JSON object.
    """
    check_destinations([save, output], [file, test, validation])
    if output:
        format_of(output, REPORT_FORMATS)
    if test and folds is not None:
        raise InputError("Give --test or --folds, not both: each is a way to measure accuracy.")
    source = open_table(file, encoding)
    test_rows = open_table(test, encoding) if test else None
    order = tuple(name for given in order for name in _listed(given, source.columns))
    points = dict(map(_cut_points, cuts))
    data = training_rows(
        source,
        target,
        ignore=ignore,
        categorical=categorical,
        use=use,
        mentioned=columns_named(split, order, points),
        weight=weight,
        weight_kind=weight_kind,
        encoding=encoding,
        threads=threads,
    )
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
        "validation": validation and validation_rows(validation, data, encoding),
        "discretise": discretise,
        "bins": bins,
        "cuts": points,
        "order": order,
        "split": split,
        "balance": balance,
        "threads": threads,
    }
    model = learn_tree(data, steps=steps, seed=seed, **options)
    scores = (
        evaluate(model, test_rows)
        if test_rows
        else estimate(learn_tree, data, folds, seed, options)
    )
    if save:
        model.save(save)
    deliver(
        lambda: _text(model, len(data), scores),
        lambda: _record(model, len(data), scores),
        json,
        output,
    )


def _listed(given: str, columns: Any) -> list[str]:
    return [given] if given in columns else [name.strip() for name in given.split(",")]


def _cut_points(given: str) -> tuple[str, list[str]]:
    column, equals, points = given.rpartition("=")
    if not equals:
        raise InputError(f"--cuts takes a column and its points, as in age=30,45, not {given!r}.")
    return column, points.split(",")


def _text(model: DecisionTree, rows: int, scores: Scores | None) -> str:
    title = (
        f"Tree for {printable(model.target)}, by {model.model.algorithm}, from "
        f"{counted(rows, 'row')}: {counted(model.n_leaves, 'leaf', 'leaves')}"
    )
    parts = [model.steps, title, model, scores or "One row is too few to measure accuracy."]
    return "\n\n".join(str(part) for part in parts if part is not None)


def _record(model: DecisionTree, rows: int, scores: Scores | None) -> dict[str, Any]:
    return {
        "rows": rows,
        "target": model.target,
        "algorithm": model.model.algorithm,
        "size": model.n_leaves,
        "nodes": model.n_nodes,
        **scores_record(scores),
        "tree": str(model),
        "steps": None if model.steps is None else str(model.steps),
    }
