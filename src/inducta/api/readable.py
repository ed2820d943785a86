"""What a tree and a list of rules can both do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
import polars as pl

from inducta.api.saving import Saveable
from inducta.api.steps import Steps
from inducta.api.tables import Table
from inducta.core.arrays import Array, frozen
from inducta.core.errors import InputError, check_choice, check_range, listing, not_found
from inducta.data.matching import key_of, match_columns
from inducta.data.schema import Value, spell
from inducta.export.logic import logic_text
from inducta.export.outcomes import reasons
from inducta.model.decider import Decider
from inducta.read.table import open_table

Output = Literal["label", "probability", "reason"]


@dataclass(frozen=True, eq=False, repr=False)
class ReadableModel(Saveable):
    """A model whose every form gives the same answers. `print` shows it."""

    model: Decider
    # The working, if it was asked for.
    steps: Steps | None = None
    # Models of at most so many leaves or rules, if they were asked for.
    other_sizes: Mapping[int, "ReadableModel"] = field(default_factory=dict)

    @property
    def target(self) -> str:
        """The name of the column that the model predicts."""
        return self.model.target.name

    @property
    def size(self) -> int:
        """The number of leaves, or of rules before the default."""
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

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns that the model tests, which a table must have to be predicted."""
        return tuple(self.model.attributes[at].name for at in self.model.used_columns)

    @property
    def importance(self) -> dict[str, float]:
        """Each column's share of what the model learned about the target, greatest first."""
        gains = self.model.gains()
        shares = (gains / (gains.sum() or 1)).tolist()
        named = zip((attribute.name for attribute in self.model.attributes), shares, strict=True)
        return dict(sorted(named, key=lambda pair: -pair[1]))

    def predict(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> Array:
        """Each row's class, or number. Columns are found by name, and read with the training types.

        With a `threshold`, a row gets the class `positive` if its probability is at least that.
        The other keywords, here and below, are a file's `encoding` and the most `threads`.
        """
        return self.answers(positive, threshold).take(self.outcomes(table, **reading))

    def predict_proba(self, table: Table, **reading: Any) -> Array:
        """Each class's share of the training rows in each row's leaf or rule."""
        self.check_classes("probabilities")
        return self.model.probabilities.take(self.outcomes(table, **reading), axis=0)

    def explain(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> pl.DataFrame:
        """Each row's `prediction` and `reason`, and its rule's `rows` and `share_right`.

        In regression, the last is the `spread` of the rule's rows, as a standard deviation.
        """
        answers = pl.Series(self.answers(positive, threshold).tolist())
        outcomes = self._explanations.select(answers.alias("prediction"), pl.all())
        return outcomes[pl.Series(self.outcomes(table, **reading).astype(np.uint32))]

    def outcomes(
        self, table: Table, *, encoding: str | None = None, threads: int | None = None
    ) -> Array:
        """The number of the leaf or the rule in which each row ends, from 0."""
        source = open_table(table, encoding, self.columns)
        used = {at: self.model.attributes[at] for at in self.model.used_columns}
        return self.model.outcomes(match_columns(source, used, threads), source.n_rows, threads)

    def answers(self, positive: Any = None, threshold: float | None = None) -> Array:
        """What each leaf or rule predicts."""
        if positive is None and threshold is None:
            return (
                self.model.means if self.model.regression else self.classes.take(self.model.labels)
            )
        self.check_classes("positive class or threshold")
        check_range("threshold", threshold, 0, 1)
        cut_off = 0.5 if threshold is None else threshold
        return self.classes.take(self.model.labels_at(self._class_of(positive), cut_off))

    def check_classes(self, wanted: str) -> None:
        """Refuse a request that makes no sense in regression."""
        if self.model.regression:
            raise InputError(
                f"The model predicts a quantity, {self.target!r}, so it has no {wanted}."
            )

    def to_logic(self) -> str:
        """Each class as a disjunction of conjunctions; or if rules overlap, if and else if."""
        return logic_text(self.model)

    def to_sql(
        self,
        dialect: str,
        output: Output = "label",
        *,
        positive: Any = None,
        threshold: float | None = None,
    ) -> str:
        """One SQL expression: the label, the probability of the class `positive`, or the reason.

        The dialects are sqlite, duckdb, postgres, mysql, bigquery, snowflake and sqlserver. Of
        two classes, `positive` is the second by default.
        """
        from inducta.export.dialects import dialect_named
        from inducta.export.sql import sql_text

        return sql_text(
            self.model, dialect_named(dialect), self._answers(output, positive, threshold)
        )

    def to_python(
        self, output: Output = "label", *, positive: Any = None, threshold: float | None = None
    ) -> str:
        """Source that defines `predict(row: dict)`, and needs no package. The options are SQL's."""
        from inducta.export.python import python_text

        return python_text(self.model, self._answers(output, positive, threshold))

    @cached_property
    def _explanations(self) -> pl.DataFrame:
        model = self.model
        name, fit = (
            ("spread", model.spreads) if model.regression else ("share_right", model.shares_right)
        )
        return pl.DataFrame(
            {"reason": reasons(model), "rows": model.rows, name: fit}, nan_to_null=True
        )

    def _answers(self, output: Output, positive: Any, threshold: float | None) -> Sequence[Value]:
        check_choice("output", output, get_args(Output))
        if output == "label":
            answers: list[Value] = self.answers(positive, threshold).tolist()
            return answers
        if output == "reason":
            return self._explanations["reason"].to_list()
        self.check_classes("probabilities")
        code = (
            len(self.classes) - 1
            if positive is None and len(self.classes) <= 2
            else self._class_of(positive)
        )
        shares: list[float] = self.model.probabilities[:, code].tolist()
        return shares

    def _class_of(self, positive: Any) -> int:
        names = [spell(value) for value in self.model.target.categories]
        if positive is None:
            raise InputError(f"Name the class with --positive. The classes are {listing(names)}.")
        if (code := key_of(self.model.target, positive)) < 0:
            raise not_found(f"There is no class {positive!r}", positive, names)
        return code
