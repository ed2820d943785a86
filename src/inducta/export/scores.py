"""Scores, as text and as JSON."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from inducta.core.errors import counted
from inducta.export.blocks import Block, Code, Grid, Lines
from inducta.export.wording import amount, percent, printable, quantity, value_text
from inducta.model.evaluation import Misses, Scores

# A matrix of more classes is too wide to read, so each class's worst confusion stands for its row.
_WIDEST_MATRIX = 30


def scores_blocks(scores: Scores | Misses) -> Iterator[Block]:
    """Accuracy beside the baseline, and the confusion matrix with each class's recall."""
    lines = score_lines(scores)
    width = max(6, *(len(figure) for _, figure, _ in lines))
    yield Code("\n".join(f"{a:<10}{b:>{width}}  {c}".rstrip() for a, b, c in lines))
    if isinstance(scores, Scores):
        yield confusion_grid(scores)


def score_lines(scores: Scores | Misses) -> list[tuple[str, str, str]]:
    """Each figure's name, its value, and how it was found."""
    how = f"{printable(scores.method)} ({counted(scores.rows, 'row')})"
    if isinstance(scores, Misses):
        mean = f"by always answering the mean, {quantity(scores.mean)}"
        return [
            ("RMSE", quantity(scores.rmse), how),
            ("Baseline", quantity(scores.baseline), mean),
            ("R2", f"{scores.r2:.3f}", ""),
        ]
    return [
        ("Accuracy", percent(scores.accuracy), how),
        (
            "Baseline",
            percent(scores.baseline),
            f"by always answering {value_text(scores.majority)}",
        ),
        *([] if scores.auc is None else [("AUC", f"{scores.auc:.3f}", "")]),
    ]


def confusion_grid(scores: Scores) -> Grid:
    """A row for each class that occurs or was predicted."""
    confusion, names = scores.confusion, [value_text(value) for value in scores.classes]
    shown = np.flatnonzero(confusion.any(axis=0) | confusion.any(axis=1)).tolist()
    recalls = scores.recall
    recall = [percent(recalls[value]) if value in recalls else "" for value in scores.classes]
    if len(shown) <= _WIDEST_MATRIX:
        rows = [[names[k], *map(amount, confusion[k, shown]), recall[k]] for k in shown]
        shares = (confusion / np.maximum(confusion.sum(axis=1), 1e-300)[:, None])[
            np.ix_(shown, shown)
        ]
        header = ["actual \\ predicted", *(names[k] for k in shown), "recall"]
        return Grid(header, rows, shades=shares.tolist())
    wrong = confusion * (1 - np.eye(len(names)))
    worst = [names[line.argmax()] if line.any() else "" for line in wrong]
    rows = [[names[k], worst[k], amount(confusion[k].sum()), recall[k]] for k in shown]
    return Grid(["actual", "most mistaken for", "rows", "recall"], rows, labels=2)


def comparison_blocks(frame: pl.DataFrame, target: str, rows: int, folds: int) -> Iterator[Block]:
    """Each learner's accuracy with its spread, its size and its time."""
    yield Lines(
        [f"Learners for {printable(target)}, on the same {folds} folds of {counted(rows, 'row')}"]
    )
    lines = [
        [name, f"{accuracy:.1%}", f"{100 * spread:.1f}", f"{size:,.1f}", f"{seconds:.3f}"]
        for name, accuracy, spread, size, seconds in frame.rows()
    ]
    yield Grid(frame.columns, lines)
    yield Lines(
        [
            "Spread: the standard deviation between folds, in points.",
            "Size: leaves, rules or weights.",
        ]
    )


def scores_record(scores: Scores | Misses | None) -> dict[str, Any]:
    """The same figures for `--json`. All are null where nothing could be scored."""
    if isinstance(scores, Misses):
        figures = {
            name: getattr(scores, name)
            for name in ("accuracy", "rmse", "mae", "r2", "baseline", "method")
        }
        return figures | {"rows_scored": scores.rows}
    recall = scores.recall if scores else {}
    return {
        "accuracy": scores and scores.accuracy,
        "baseline": scores and scores.baseline,
        "auc": scores and scores.auc,
        "method": scores and scores.method,
        "rows_scored": scores and scores.rows,
        "classes": scores and scores.classes,
        "confusion": scores and scores.confusion.tolist(),
        "recall": scores and [recall.get(value) for value in scores.classes],
    }
