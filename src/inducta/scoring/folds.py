"""Estimating how well a learner does, by keeping rows from it."""

from collections.abc import Callable
from itertools import islice
from statistics import fmean

from inducta.core.errors import InputError, check_range
from inducta.core.events import progress, without_notices
from inducta.data.dataset import Dataset
from inducta.data.folds import split_folds
from inducta.model.evaluation import Scores
from inducta.model.tree import Tree
from inducta.scoring.scores import score

Learner = Callable[[Dataset], Tree]

FOLDS = 5
# From here, a single fold already measures accuracy to a few tenths of a point.
LARGE = 100_000


def cross_validated(learn: Learner, data: Dataset, folds: int, seed: int) -> Scores:
    """Every row's score from a model that did not see it."""
    check_range("folds", folds, 2, whole=True)
    check_range("seed", seed, 0, whole=True)
    if len(data) < 2:
        raise InputError("Cross-validation needs at least two rows.")
    folds = min(folds, len(data))
    return _over_folds(learn, data, folds, folds, seed, f"by {folds}-fold cross-validation")


def estimated(learn: Learner, data: Dataset, folds: int | None, seed: int) -> Scores | None:
    """Cross-validation, or for a large table a hold-out. None if there is only one row."""
    if len(data) < 2:
        return None
    if folds is None and len(data) >= LARGE:
        return _over_folds(learn, data, FOLDS, 1, seed, "on a fifth of the rows, held out")
    return cross_validated(learn, data, FOLDS if folds is None else folds, seed)


def _over_folds(
    learn: Learner, data: Dataset, folds: int, used: int, seed: int, method: str
) -> Scores:
    parts = []
    with without_notices(), progress("Measuring accuracy", used) as report:
        for taught, held in islice(split_folds(data, folds, seed), used):
            tree = learn(taught)
            parts.append(score(tree, held.arranged_as(tree.attributes), method))
            report(1)
    # Each fold's model has probabilities of its own, so areas are averaged, not pooled.
    areas = [part.auc for part in parts if part.auc is not None]
    confusion = sum((part.confusion for part in parts[1:]), parts[0].confusion)
    rows = sum(part.rows for part in parts)
    return Scores(parts[0].classes, confusion, rows, fmean(areas) if areas else None, method)
