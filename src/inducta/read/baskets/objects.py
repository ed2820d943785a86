"""Baskets that are already in memory: iterables, arrays and sparse matrices."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from inducta.core.errors import InputError
from inducta.data.baskets import (
    AnyBaskets,
    Baskets,
    PartedBaskets,
    Reading,
    coded,
    from_lists,
    from_purchases,
    item_names,
    recoded,
)
from inducta.data.cells.blanks import ALWAYS_BLANK
from inducta.data.encoding import factorise_words
from inducta.read.frames import from_array


def is_frame(source: Any) -> bool:
    """Whether baskets are to be read as a table. A sparse frame is read as a matrix."""
    tabular = isinstance(source, pl.LazyFrame) or hasattr(source, "columns")
    return tabular and not (hasattr(type(source), "sparse") and _is_sparse_frame(source))


def is_table_or_file(source: Any) -> bool:
    """Whether options for reading apply."""
    return isinstance(source, str | os.PathLike) or is_frame(source)


def from_objects(source: Any) -> AnyBaskets:
    """Baskets from anything that is neither a file nor a table."""
    sparse = sys.modules.get("scipy.sparse")
    if isinstance(source, Baskets | PartedBaskets):
        return source
    if hasattr(source, "columns"):
        return _from_matrix(source.sparse.to_coo(), [str(name) for name in source.columns])
    if (sparse and sparse.issparse(source)) or _is_one_hot_array(source):
        return _from_matrix(source, range(source.shape[-1]))
    if isinstance(source, pl.Series) and source.dtype == pl.List:
        return from_lists(source, Reading())
    if isinstance(source, Mapping):
        names = pl.Series("basket", list(source), strict=False)
        return replace(_from_iterable(source.values()), names=names)
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(
            "Baskets must be lists of items, a frame, a sparse matrix or the path of a file, not "
            f"{type(source).__name__}."
        )
    return _from_iterable(source)


def _from_iterable(source: Iterable[Any]) -> Baskets:
    baskets = [one if type(one) is list else basket_of(one) for one in source]
    owners = np.repeat(np.arange(len(baskets)), np.fromiter(map(len, baskets), np.int64))
    return from_purchases(
        owners, _coded(list(chain.from_iterable(baskets))), len(baskets), Reading()
    )


def basket_of(items: Any) -> list[Any]:
    """One basket's items. A string is refused, since it would fall apart into letters."""
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise InputError(
            f"A basket must be a list of items, such as ['bread', 'milk'], not {items!r:.60}."
        )
    return items.tolist() if isinstance(items, np.ndarray) else list(items)


def _coded(items: list[Any]) -> tuple[pl.Series, Any]:
    try:
        if items and type(items[0]) is str and items[0] not in ALWAYS_BLANK:
            words, codes = factorise_words(items)
            return item_names(words), codes
        return coded(pl.Series(items))
    except TypeError, OverflowError, pl.exceptions.PolarsError:  # they are of several types
        cells = from_array("item", np.fromiter(items, object))
    assert isinstance(cells, pl.Series)
    return coded(cells)


def _is_sparse_frame(frame: Any) -> bool:
    return bool(frame.shape[1]) and all(getattr(d, "fill_value", None) == 0 for d in frame.dtypes)


def _is_one_hot_array(source: Any) -> bool:
    numeric = isinstance(source, np.ndarray) and source.ndim == 2 and source.dtype.kind in "biuf"
    return numeric and bool(((source == 0) | (source == 1)).all())


def _from_matrix(matrix: Any, labels: Iterable[Any]) -> Baskets:
    if matrix.ndim != 2:
        raise InputError("A matrix of baskets must have rows and columns.")
    owners, codes = (matrix > 0).nonzero()
    items = recoded(pl.Series(list(labels)), codes)
    return from_purchases(owners, items, matrix.shape[0], Reading("one-hot", "a one-hot matrix"))
