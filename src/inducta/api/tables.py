"""Reading tables."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from inducta.core.memory import Amount, bytes_in
from inducta.data.cells.types import infer_types
from inducta.data.dataset import Column, Dataset
from inducta.data.matching import match_labelled
from inducta.data.names import resolved
from inducta.data.options import FileOptions, file_options
from inducta.data.roles import Roles, prepare
from inducta.read.table import open_table

# A polars or pandas frame, an Arrow table, or the path of a file.
type Table = Any
type Names = str | Iterable[str]


def read_table(path: str | os.PathLike[str], **reading: Any) -> pl.DataFrame:
    """Read CSV, TSV, Parquet, Excel, ARFF or C4.5 files, gzipped or not; "-" is standard input.

    The dialect, the encoding and each column's type are worked out from the file. Where it leaves
    a doubt, the keywords are `encoding`, `sheet`, `header`, `decimal`, `dates` and `spellings`.
    """
    return infer_types(open_table(path, file_options(reading))).frame()


def training_rows(
    table: Table,
    target: str | None = None,
    *,
    ignore: Names = (),
    categorical: Names = (),
    use: Names = (),
    mentioned: Iterable[str] = (),
    weight: str | None = None,
    weight_kind: str = "auto",
    task: str = "auto",
    threads: int | None = None,
    bins: int | None = None,
    memory: Amount | None = None,
    **reading: Any,
) -> Dataset:
    """A table, encoded for learning. One that already is, such as a fold, passes through."""
    options = file_options(reading)
    if isinstance(table, Dataset):
        return table
    source = open_table(table, options, sought=[target] if target else (), lazily=True)
    kept = (
        *names(use),
        *(own for own in mentioned if resolved(own, source.columns) in source.columns),
    )
    roles = Roles(target, names(ignore), names(categorical), kept, weight, weight_kind, task)
    return prepare(source, roles, threads, bins, None if memory is None else bytes_in(memory))


def validation_rows(table: Table, data: Dataset, options: FileOptions) -> Dataset:
    """A table to prune on, encoded as the training rows are."""
    if isinstance(table, Dataset):
        return table
    every, target = range(len(data.columns)), data.target.attribute
    held = match_labelled(
        open_table(table, options.for_another_file()),
        data.attributes,
        every,
        target,
        data.weight_name,
    )
    if data.regression:
        return held
    # A class that training never saw is wrong in every tree, and so says nothing about pruning.
    held = held.take(np.flatnonzero(held.labels < data.n_classes))
    return replace(held, target=Column(target, held.labels))


def names(given: Names) -> tuple[str, ...]:
    """One name or several, as a tuple. A string is one name, not a series of letters."""
    return (given,) if isinstance(given, str) else tuple(given)
