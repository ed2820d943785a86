"""A table's rows, with a model's answers beside them."""

import polars as pl

from inducta.core.arrays import Array
from inducta.core.events import without_notices
from inducta.data.schema import spell
from inducta.data.source import Source, distinct_names
from inducta.data.text import infer_types
from inducta.model.tree import Tree


def with_predictions(
    source: Source, tree: Tree, leaves: Array, proba: bool, as_written: bool
) -> pl.DataFrame:
    """The source's own columns, then `prediction`, and perhaps each class's probability.

    Unless they are wanted as written, cells that all stand for numbers or dates become those.
    """
    if not as_written:
        with without_notices():
            source = infer_types(source, categorical=source.columns)
    classes = tree.target.categories
    added = [pl.Series("prediction", classes).gather(tree.labels[leaves])]
    if proba:
        shares = zip(classes, tree.probabilities.T, strict=True)
        added += [pl.Series(f"probability_{spell(value)}", own[leaves]) for value, own in shares]
    columns = [*source.frame(), *added]
    names = distinct_names([column.name for column in columns])
    return pl.DataFrame(dict(zip(names, columns, strict=True)))
