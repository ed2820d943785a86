"""What the models that give every row an answer have in common."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from inducta.api.result import Result
from inducta.api.saving import Saveable
from inducta.api.streaming import by_batches
from inducta.api.tables import Table
from inducta.core.arrays import Array, frozen
from inducta.core.errors import InputError, check_range, listing, not_found
from inducta.data.dataset import Column
from inducta.data.matching import key_of, match_columns
from inducta.data.options import file_options
from inducta.data.schema import spell
from inducta.data.source import Source
from inducta.model.decider import Decider
from inducta.model.neural.network import Network
from inducta.model.version_space import VersionSpace
from inducta.read.table import open_table


@dataclass(frozen=True, eq=False, repr=False)
class TableModel(Saveable, Result):
    """A model of a table's target."""

    model: Decider | Network | VersionSpace
    # Models of at most so many leaves or rules, if they were asked for.
    other_sizes: Mapping[int, Predictor] = field(default_factory=dict)

    @property
    def target(self) -> str:
        """The name of the column that the model predicts."""
        return self.model.target.name

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that the model uses, which a table must have to be predicted."""
        return tuple(self.model.attributes[at].name for at in self.model.used_columns)

    def matched(
        self, table: Table, *, threads: int | None = None, **reading: Any
    ) -> tuple[dict[int, Column], int, int | None]:
        """The columns that the model uses, read with the training types; the rows; the threads."""
        source = open_table(table, file_options(reading), self.columns)
        used = {at: self.model.attributes[at] for at in self.model.used_columns}
        return match_columns(source, used, threads), source.n_rows, threads


@dataclass(frozen=True, eq=False, repr=False)
class Predictor(TableModel):
    """A tree, rules, a perceptron or a network. `print` shows it."""

    model: Decider | Network

    @property
    def size(self) -> int:
        """The number of leaves, of rules before the default, or of weights."""
        return self.model.size

    @property
    def task(self) -> str:
        """Either "classification" or "regression"."""
        return "regression" if self.model.regression else "classification"

    @cached_property
    def classes(self) -> Array:
        """The classes, in the order of the columns of `predict_proba`. Regression has none."""
        values = self.model.target.categories
        return frozen(np.array(values, object if self.model.target.holds_text else None))

    @abstractmethod
    def predict(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> Array:
        """Each row's class, or number."""

    @abstractmethod
    def explain(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> pl.DataFrame:
        """Each row's `prediction` and `reason`."""

    @by_batches
    def predict_proba(self, table: Table, **reading: Any) -> Array:
        """Each row's probability of each class, in the order of `classes`."""
        self.check_classes("probabilities")
        return self.model.shares(*self.matched(table, **reading))

    def encoded(self, table: Table, **reading: Any) -> Source:
        """Those columns as a table, which later calls need not read again."""
        columns, n_rows, _ = self.matched(table, **reading)
        return Source({own.attribute.name: own for own in columns.values()}, n_rows)

    @abstractmethod
    def _predictions(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> pl.Series:
        """`predict`, as a column, which needs no Python object for each row."""

    def check_classes(self, wanted: str) -> None:
        """Refuse a request that makes no sense in regression."""
        if self.model.regression:
            raise InputError(
                f"The model predicts a quantity, {self.target!r}, so it has no {wanted}."
            )

    def _cut_off(self, positive: Any, threshold: float | None) -> tuple[int, float] | None:
        """A class's code, and the probability from which it is the answer, if either is given."""
        if positive is None and threshold is None:
            return None
        self.check_classes("positive class or threshold")
        check_range("threshold", threshold, 0, 1)
        return self._class_of(positive), 0.5 if threshold is None else threshold

    def _class_of(self, positive: Any) -> int:
        names = [spell(value) for value in self.model.target.categories]
        if positive is None:
            raise InputError(f"Name the class with --positive. The classes are {listing(names)}.")
        if (code := key_of(self.model.target, positive)) < 0:
            raise not_found(f"There is no class {positive!r}", positive, names)
        return code
