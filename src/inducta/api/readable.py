"""What a tree and a list of rules can both do."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
import polars as pl

from inducta.api.predictor import Predictor
from inducta.api.streaming import by_batches
from inducta.api.tables import Table
from inducta.core.arrays import Array
from inducta.core.errors import check_choice
from inducta.data.schema import Value
from inducta.export.logic import logic_text
from inducta.export.outcomes import reasons
from inducta.model.decider import Decider, labels_at
from inducta.model.evaluation import Estimate

if TYPE_CHECKING:
    from inducta.export.render.html import Page

Output = Literal["label", "probability", "reason"]


@dataclass(frozen=True, eq=False, repr=False)
class ReadableModel(Predictor):
    """A model whose every form gives the same answers."""

    model: Decider

    @property
    def importance(self) -> dict[str, float]:
        """Each column's share of what the model learned about the target, greatest first."""
        gains = self.model.gains()
        shares = (gains / (gains.sum() or 1)).tolist()
        named = zip((attribute.name for attribute in self.model.attributes), shares, strict=True)
        return dict(sorted(named, key=lambda pair: -pair[1]))

    @by_batches
    def predict(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> Array:
        """Each row's class, or number. Columns are found by name, and read with the training types.

        With a `threshold`, a row gets the class `positive` if its probability is at least that.
        The other keywords, here and below, are those of `read_table`, the most `threads`, and a
        Dask `client`. A file, a folder or a lazy frame is read a batch at a time.
        """
        return self.answers(positive, threshold).take(self.outcomes(table, **reading))

    @by_batches
    def explain(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> pl.DataFrame:
        """Each row's `prediction` and `reason`, and its rule's `rows` and `share_right`.

        In regression, the last is the `spread` of the rule's rows, as a standard deviation.
        """
        answers = pl.Series(self.answers(positive, threshold).tolist())
        outcomes = self._explanations.select(answers.alias("prediction"), pl.all())
        return outcomes[pl.Series(self.outcomes(table, **reading).astype(np.uint32))]

    @by_batches
    def outcomes(self, table: Table, **reading: Any) -> Array:
        """The number of the leaf or the rule in which each row ends, from 0."""
        return self.model.outcomes(*self.matched(table, **reading))

    def answers(self, positive: Any = None, threshold: float | None = None) -> Array:
        """What each leaf or rule predicts."""
        if cut_off := self._cut_off(positive, threshold):
            return self.classes.take(labels_at(self.model.probabilities, *cut_off))
        return self.model.means if self.model.regression else self.classes.take(self.model.labels)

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

    def _predictions(
        self, table: Table, *, positive: Any = None, threshold: float | None = None, **reading: Any
    ) -> pl.Series:
        answers = pl.Series("prediction", self.answers(positive, threshold).tolist())
        return answers.gather(self.outcomes(table, **reading).astype(np.uint32))

    def _page(self, estimate: Estimate | None = None) -> Page:
        from inducta.export.reports.deciders import decider_page

        return decider_page(self.model, self.importance, estimate)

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
