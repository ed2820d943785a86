"""Measuring models and learners."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import signature
from typing import Any

from inducta.api.concepts import Concept
from inducta.api.predictor import Predictor
from inducta.api.tables import Table, names, training_rows
from inducta.data.dataset import Dataset
from inducta.data.matching import match_labelled
from inducta.data.options import FILE_OPTIONS, file_options
from inducta.data.source import Source
from inducta.distributed.cluster import crew_for
from inducta.export.render.plain import plain_text
from inducta.export.scores import scores_blocks
from inducta.learn.tree.by_hand import columns_named
from inducta.learn.tree.settings import bins_to_read_in
from inducta.model.evaluation import Estimate, Misses, Model, Scores, Size
from inducta.model.version_space import VersionSpace
from inducta.read.table import open_table
from inducta.scoring.folds import FOLDS, Learner, Validation
from inducta.scoring.scores import score


@dataclass(frozen=True, repr=False)
class Evaluation:
    """How a model did. `print` shows it.

    For classes: `accuracy`, `baseline`, `auc`, `recall`, and `confusion` in the order of `classes`.
    For a quantity: `rmse`, `mae`, `r2`, and the RMSE of the mean as `baseline`.
    """

    estimate: Estimate

    @property
    def scores(self) -> Scores | Misses:
        """All the figures."""
        return self.estimate.scores

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "estimate").scores, name)

    def _repr_html_(self) -> str:
        from inducta.export.render.html import html_fragment

        return html_fragment(scores_blocks(self.scores))

    def __str__(self) -> str:
        return plain_text(scores_blocks(self.scores))

    def __repr__(self) -> str:
        return f"<Evaluation: {' '.join(str(self).splitlines()[0].split())}>"


def evaluate(
    model: Predictor | Concept, table: Table, *, threads: int | None = None, **reading: Any
) -> Evaluation:
    """Score a model on a table that has its target. Rows are weighted as in training."""
    others = {size: own.model for size, own in model.other_sizes.items()}
    source = open_table(table, file_options(reading), sought=[model.target], lazily=True)
    return Evaluation(on_table(model.model, others, source, threads))


def on_table(
    model: Model | VersionSpace, others: Mapping[int, Model], source: Source, threads: int | None
) -> Estimate:
    """The scores of a model, and of any others whose columns the table has."""
    others = {
        size: own
        for size, own in others.items()
        if all(own.attributes[at].name in source.columns for at in own.used_columns)
    }
    needed = sorted({at for own in (model, *others.values()) for at in own.used_columns})
    data = match_labelled(
        source, model.attributes, needed, model.target, model.weight_name, threads
    )
    sizes = tuple(Size(size, score(own, data, "", threads)) for size, own in others.items())
    return Estimate(score(model, data, f"on {source.name}", threads), sizes, ())


def cross_validate(
    learner: Callable[..., Predictor],
    table: Table,
    target: str | None = None,
    *,
    folds: int = FOLDS,
    seed: int = 0,
    client: Any = None,
    **options: Any,
) -> Evaluation:
    """Score a learner, such as `learn_tree`, on each fold after training on the others.

    Folds keep the classes' shares, and do not depend on the order of the rows. The other options
    are the learner's. With a Dask `client`, each fold is a task on its cluster.
    """
    reading = {*signature(training_rows).parameters, *FILE_OPTIONS} & options.keys()
    mentioned = columns_named(
        *(names(options.get(name) or ()) for name in ("split", "order", "cuts"))
    )
    validation = Validation(folds, seed, options.get("threads"), crew_for(client))
    own: dict[str, Any] = {name: options[name] for name in reading} | {
        "bins": bins_to_read_in(options)
    }
    data = training_rows(table, target, mentioned=mentioned, **own)
    return Evaluation(validation.estimate(fitter(learner, data, seed, options), data))


def fitter(
    learner: Callable[..., Predictor], data: Dataset, seed: int, options: dict[str, Any]
) -> Learner:
    """A learner as a function from a fold to a plain model."""
    options = options | {"target": data.target.attribute.name} | ({"seed": seed} if seed else {})
    return lambda fold: plain_models(learner(fold, **options))


def plain_models(learned: Predictor) -> tuple[Model, dict[int, Model]]:
    """What lies behind a model, and behind those of other sizes."""
    return learned.model, {size: own.model for size, own in learned.other_sizes.items()}
