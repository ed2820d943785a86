"""How models did, in a report."""

from collections.abc import Iterator

import polars as pl

from inducta.core.errors import counted
from inducta.export.blocks import Grid, Heading
from inducta.export.render.html import Page, Part
from inducta.export.scores import comparison_blocks, confusion_grid, score_lines
from inducta.export.wording import percent, printable, quantity, value_text
from inducta.model.evaluation import Misses, Scores


def score_sentence(scores: Scores | Misses) -> str:
    """The main figure, beside its baseline."""
    method = printable(scores.method)
    if isinstance(scores, Misses):
        return (
            f"Its typical error (RMSE) is {quantity(scores.rmse)} {method}; always answering the "
            f"mean gives {quantity(scores.baseline)}."
        )
    return (
        f"It is right {percent(scores.accuracy)} of the time {method}; always answering "
        f"{value_text(scores.majority)} is right {percent(scores.baseline)} of the time."
    )


def score_parts(scores: Scores | Misses) -> Iterator[Part]:
    """The figures, and for classes the confusion matrix."""
    yield Heading("Accuracy")
    yield Grid(["", "", ""], score_lines(scores), remarks=1)
    if isinstance(scores, Scores):
        yield Heading("Confusion matrix")
        yield confusion_grid(scores)


def comparison_page(frame: pl.DataFrame, target: str, rows: int, folds: int) -> Page:
    """The learners, best first."""
    name, figure, spread, *_ = frame.row(0)
    measure = "R²" if "r2" in frame.columns else "accuracy"
    answer = (
        f"Of {counted(frame.height, 'learner')}, {name} has the highest {measure}: {figure:.1%}, "
        f"which varies by about {100 * spread:.1f} points between folds."
    )
    _, *blocks = comparison_blocks(frame, target, rows, folds)
    title = f"Learners for {printable(target)}, on {folds} folds of {counted(rows, 'row')}"
    return Page(title, answer, blocks)
