"""Comparing the learners."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from inducta.api.neural import learn_network, learn_perceptron
from inducta.api.predictor import Predictor
from inducta.api.rules import learn_rules
from inducta.api.scoring import fitter
from inducta.api.tables import Names, Table, names, training_rows
from inducta.api.trees import learn_tree
from inducta.core.errors import InputError, LimitError, check_choice
from inducta.core.events import notice, progress
from inducta.distributed.cluster import crew_for
from inducta.scoring.folds import FOLDS, Validation
from inducta.scoring.scores import pooled

LEARNERS: dict[str, Callable[..., Predictor]] = {
    "tree": learn_tree,
    "id3": partial(learn_tree, algorithm="id3"),
    "c45": partial(learn_tree, algorithm="c45"),
    "cart": partial(learn_tree, algorithm="cart"),
    "rules": learn_rules,
    "perceptron": learn_perceptron,
    "network": learn_network,
    "baseline": partial(learn_tree, prune="none", max_depth=0),
}
_REGRESSORS = ("tree", "cart", "network", "baseline")


def compare(
    table: Table,
    target: str | None = None,
    *,
    learners: Names = (),
    folds: int = FOLDS,
    seed: int = 0,
    threads: int | None = None,
    client: Any = None,
    **reading: Any,
) -> pl.DataFrame:
    """Cross-validate the learners on the same folds. Other keywords are as in `learn_tree`.

    Each `learner` has its `accuracy`, or `r2` in regression; the `spread` of that between folds,
    as a standard deviation; its mean `size` in leaves, rules or weights; and the median `seconds`
    of a fit. The best comes first.

    Args:
        learners: Which of tree, id3, c45, cart, rules, perceptron, network and baseline to try. By
            default, all.
        folds: The number of folds, 5 by default.
        client: A Dask client, on whose cluster each fold is a task.
    """
    for name in names(learners):
        check_choice("A learner", name, list(LEARNERS))
    data, rows = training_rows(table, target, threads=threads, **reading), list[Any]()
    chosen = dict.fromkeys(names(learners) or (_REGRESSORS if data.regression else LEARNERS))
    # One fold at a time, so that each fit is timed alone.
    validation = Validation(folds, seed, 1, crew_for(client))
    figure = "r2" if data.regression else "accuracy"
    with progress("Comparing", len(chosen)) as done:
        for name in chosen:
            try:
                trials = validation.trials(
                    fitter(LEARNERS[name], data, seed, {"threads": threads}), data
                )
            except (LimitError, InputError) as error:
                if isinstance(error, InputError) and (names(learners) or not rows):
                    raise
                notice(f"Left out {name}. {error}")
                continue
            whole = getattr(pooled([trial.scores for trial in trials], ""), figure)
            spread = np.std([getattr(trial.scores, figure) for trial in trials], ddof=1)
            size, seconds = (
                np.mean([own.model.size for own in trials]),
                np.median([own.seconds for own in trials]),
            )
            rows.append((name, whole, spread, size, seconds))
            done(1)
    schema = {"learner": pl.String} | dict.fromkeys(
        (figure, "spread", "size", "seconds"), pl.Float64
    )
    return pl.DataFrame(rows, schema, orient="row").sort(
        figure, descending=True, maintain_order=True
    )
