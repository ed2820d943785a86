"""A table's rows, with a model's answers beside them."""

from collections.abc import Iterable

import polars as pl

from inducta.core.events import without_notices
from inducta.data.cells.types import infer_types
from inducta.data.names import distinct_names
from inducta.data.source import Source


def with_answers(source: Source, answers: Iterable[pl.Series], as_written: bool) -> pl.DataFrame:
    """The source's own columns, and then the answers.

    Unless they are wanted as written, cells that all stand for numbers or dates become those.
    """
    if not as_written:
        with without_notices():
            source = infer_types(source, only_if_sure=True)
    columns = [*source.frame(), *answers]
    names = distinct_names([column.name for column in columns])
    return pl.DataFrame(dict(zip(names, columns, strict=True)))
