"""Measuring models and learners."""

from collections.abc import Callable
from inspect import signature
from typing import Any

from inducta.api.readable import ReadableModel
from inducta.api.tables import Table, names, training_rows
from inducta.data.dataset import Dataset
from inducta.data.matching import match_labelled
from inducta.export.blocks import plain_text
from inducta.export.scores import scores_blocks
from inducta.learn.tree.by_hand import columns_named
from inducta.model.evaluation import Scores
from inducta.read.table import open_table
from inducta.scoring.folds import FOLDS, Learner, cross_validated, estimated
from inducta.scoring.scores import score


class Evaluation(Scores):
    """`accuracy`, `baseline`, `auc`, `recall`, and `confusion` in the order of `classes`."""

    def __str__(self) -> str:
        return plain_text(scores_blocks(self))

    def __repr__(self) -> str:
        return f"<Evaluation: accuracy {self.accuracy:.4f} {self.method}>"


def evaluate(model: ReadableModel, table: Table, *, encoding: str | None = None) -> Evaluation:
    """Score a model on a table that has its target. Rows are weighted as in training."""
    own, source = model.model, open_table(table, encoding)
    data = match_labelled(source, own.attributes, own.used_columns, own.target, own.weight_name)
    return Evaluation(**vars(score(own, data, f"on {source.name}")))


def cross_validate(
    learner: Callable[..., ReadableModel],
    table: Table,
    target: str | None = None,
    *,
    folds: int = FOLDS,
    seed: int = 0,
    **options: Any,
) -> Evaluation:
    """Score a learner, such as `learn_tree`, on each fold after training on the others.

    Folds keep the classes' shares, and do not depend on the order of the rows. The other options
    are the learner's.
    """
    reading = signature(training_rows).parameters.keys() & options.keys()
    mentioned = columns_named(
        *(names(options.get(name) or ()) for name in ("split", "order", "cuts"))
    )
    data = training_rows(
        table, target, mentioned=mentioned, **{name: options[name] for name in reading}
    )
    scores = cross_validated(fitter(learner, data, seed, options), data, folds, seed)
    return Evaluation(**vars(scores))


def estimate(
    learner: Callable[..., ReadableModel],
    data: Dataset,
    folds: int | None,
    seed: int,
    options: dict[str, Any],
) -> Evaluation | None:
    """A learner's scores where there is no test file, in the way that suits the table's size."""
    scores = estimated(fitter(learner, data, seed, options), data, folds, seed)
    return Evaluation(**vars(scores)) if scores else None


def fitter(
    learner: Callable[..., ReadableModel], data: Dataset, seed: int, options: dict[str, Any]
) -> Learner:
    """A learner as a function from a fold to a plain model."""
    options = options | {"target": data.target.attribute.name} | ({"seed": seed} if seed else {})
    return lambda fold: learner(fold, **options).model
