"""Predicting a batch of rows at a time, so that a table's length does not matter."""

from collections.abc import Callable, Collection, Iterator
from functools import partial, wraps
from typing import Any, cast

import numpy as np
import polars as pl

from inducta.data.options import FILE_OPTIONS, FileOptions, file_options
from inducta.data.source import Source
from inducta.distributed.batches import each_batch
from inducta.distributed.cluster import crew_for
from inducta.read.pieces import Piece, is_streamed, pieces_of


def by_batches[Method: Callable[..., Any]](method: Method) -> Method:
    """Let a model's method take a folder, a lazy frame or a Dask frame, and a Dask `client`."""

    @wraps(method)
    def streaming(model: Any, table: Any, *more: Any, client: Any = None, **keywords: Any) -> Any:
        if client is None and not is_streamed(table):
            return method(model, table, *more, **keywords)
        options = file_options({key: keywords.pop(key) for key in keywords.keys() & FILE_OPTIONS})
        work = partial(_call, method.__name__, model, more, keywords)
        parts = list(over_batches(table, options, model.columns, work, client))
        return pl.concat(parts) if isinstance(parts[0], pl.DataFrame) else np.concatenate(parts)

    return cast(Method, streaming)


def over_batches[Result](
    table: Any,
    options: FileOptions,
    needed: Collection[str],
    work: Callable[[Source], Result],
    client: Any = None,
    *,
    threads: int | None = None,
    every_column: bool = False,
) -> Iterator[Result]:
    """Each batch's result, in order. Text stays as written, to be read with a model's types."""
    crew = crew_for(client, threads)
    pieces = pieces_of(table, options, needed=needed, every_column=every_column)
    return each_batch(crew, pieces, Piece.batches, work)


def _call(name: str, model: Any, more: Any, keywords: dict[str, Any], batch: Source) -> Any:
    return getattr(model, name)(batch, *more, **keywords)
