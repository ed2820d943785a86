"""Candidate elimination."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from inducta.api.predictor import TableModel
from inducta.api.result import with_notices
from inducta.api.steps import Steps
from inducta.api.streaming import by_batches
from inducta.api.tables import Names, Table, training_rows
from inducta.core.arrays import Array
from inducta.core.errors import InputError, LimitError
from inducta.core.events import without_notices
from inducta.core.limits import MAX_BOUNDARY
from inducta.data.matching import match_columns
from inducta.data.schema import Value
from inducta.export.blocks import Block
from inducta.export.concepts import (
    concept_blocks,
    concept_step_blocks,
    conflict_text,
    conjunction_text,
    lattice,
    value_name,
)
from inducta.learn.concept.elimination import eliminate
from inducta.learn.tree.settings import Discretisation, settle
from inducta.model.concept_steps import boundaries_of
from inducta.model.evaluation import Estimate
from inducta.model.hypotheses import Hypotheses
from inducta.model.version_space import (
    ANY,
    NO,
    UNDECIDED,
    YES,
    Hypothesis,
    VersionSpace,
    distinct_rows,
)
from inducta.read.table import open_table

if TYPE_CHECKING:
    from inducta.export.render.html import Page


@dataclass(frozen=True, eq=False, repr=False)
class Concept(TableModel):
    """Every conjunction that fits the rows. `print` shows its boundaries."""

    model: VersionSpace

    @cached_property
    def classes(self) -> Array:
        """The two answers, in the order of the columns of `predict_proba`."""
        answers, known = self.model.answers, self.model.target.categories
        return np.array(known if set(known) == set(answers) else answers, object)

    @property
    def specific(self) -> list[dict[str, Value]]:
        """S: one hypothesis; or none, before a positive row or if nothing fits."""
        space = self.model
        return [] if space.specific is None or space.collapsed else [self._named(space.specific)]

    @property
    def general(self) -> list[dict[str, Value]]:
        """G. A column that a hypothesis leaves out may have any value."""
        if self._held.general is None:
            raise LimitError(f"G is too large to list: the limit is {MAX_BOUNDARY:,} hypotheses.")
        return [self._named(own) for own in self._held.general]

    @property
    def size(self) -> int | None:
        """The number of hypotheses that remain, or None if counting them passes the limit."""
        return self._held.size

    @property
    def converged(self) -> bool:
        """Whether just one hypothesis remains."""
        return self.model.converged

    @by_batches
    def predict(self, table: Table, **reading: Any) -> Array:
        """Each row's class where all the hypotheses agree, and None elsewhere."""
        return np.array([*self.model.answers, None], object).take(
            self.model.verdicts(self._rows(table, **reading))
        )

    @by_batches
    def predict_proba(self, table: Table, **reading: Any) -> Array:
        """The share of the hypotheses that vote for each class."""
        yes = self._held.shares(self._rows(table, **reading))
        return np.column_stack(
            [yes if own == self.model.answers[YES] else 1 - yes for own in self.classes]
        )

    @by_batches
    def explain(self, table: Table, **reading: Any) -> pl.DataFrame:
        """Each row's `prediction` and its `reason`."""
        space, rows = self.model, self._rows(table, **reading)
        verdicts = space.verdicts(rows)
        first, places = distinct_rows(
            verdicts[:, None] if space.specific is None else space.differences(rows)
        )
        reasons = pl.Series([self._reason(rows[at], verdicts[at]) for at in first], dtype=pl.String)
        answers = pl.Series([*space.answers, None], strict=False)
        return pl.DataFrame(
            {"prediction": answers.gather(verdicts), "reason": reasons.gather(places)}
        )

    def next_question(self) -> dict[str, Value] | None:
        """The instance that best halves the version space, or None if there is nothing to ask."""
        if (codes := self._held.question()) is None:
            return None
        asked = dict(zip(self.model.used_columns, codes, strict=True))
        return {
            own.attribute.name: own.example(asked.get(at, 0), value_name(own, asked.get(at, 0)))
            for at, own in enumerate(self.model.domains)
        }

    def with_example(self, row: Mapping[str, Any], positive: bool) -> Concept:
        """The concept that is left after one more row, such as the answer to a question."""
        space = self.model
        with without_notices():
            columns = match_columns(
                open_table(pl.DataFrame([dict(row)])), dict(enumerate(space.attributes))
            )
        codes = [domain.codes(columns[at]) for at, domain in enumerate(space.domains)]
        return Concept(space.updated(codes, np.array([bool(positive)])))

    @cached_property
    def _held(self) -> Hypotheses:
        return Hypotheses(self.model)

    def _named(self, hypothesis: Hypothesis) -> dict[str, Value]:
        pairs = zip(self.model.domains, hypothesis, strict=True)
        return {own.attribute.name: value_name(own, code) for own, code in pairs if code != ANY}

    def _rows(self, table: Table, **reading: Any) -> Array:
        if self.model.collapsed:
            raise InputError(conflict_text(self.model))
        return self.model.rows(*self.matched(table, **reading)[:2])

    def _reason(self, row: Array, verdict: int) -> str:
        space = self.model
        votes = {
            YES: "every hypothesis says yes",
            NO: "every hypothesis says no",
            UNDECIDED: "the hypotheses disagree",
        }[verdict]
        if space.specific is None:
            return f"{votes}, and there is no positive example yet"
        if verdict == YES:
            return f"{votes}: it meets {conjunction_text(space, space.specific)}"
        failed = {
            at
            for at, code in zip(space.used_columns, row, strict=True)
            if code != space.specific[at]
        }
        tests = tuple(code if at in failed else ANY for at, code in enumerate(space.specific))
        return f"{votes}: it fails {conjunction_text(space, tests)}"

    def _blocks(self) -> Iterable[Block]:
        return concept_blocks(self.model, self._held)

    def _figures(self) -> Iterable[Block]:
        return [] if self.model.collapsed else [lattice(self.model, boundaries_of(self._held))]

    def _page(self, estimate: Estimate | None = None) -> Page:
        from inducta.export.reports.concepts import concept_page

        return concept_page(self.model, self._held, estimate)

    def __repr__(self) -> str:
        state = (
            "empty" if self.model.collapsed else "converged" if self.converged else "not converged"
        )
        return f"<Concept for {self.target!r} = {self.model.positive!r}: {state}>"


@with_notices
def learn_concept(
    table: Table,
    target: str | None = None,
    *,
    positive: Any = None,
    discretise: Discretisation | None = None,
    bins: int | None = None,
    cuts: Mapping[str, Sequence[Any]] | None = None,
    ignore: Names = (),
    categorical: Names = (),
    use: Names = (),
    steps: bool = False,
    seed: int = 0,
    threads: int | None = None,
    **reading: Any,
) -> Concept:
    """Find every conjunction of values that fits the rows. Other options are `learn_tree`'s.

    Args:
        positive: The target's value for examples of the concept. By default, yes, true, 1 or +.
        discretise: How numbers are cut into intervals. Those with up to five values are not cut.
        cuts: Your own cut points, by column.
    """
    settings = settle(
        "id3",
        False,
        discretise=discretise,
        bins=bins,
        cuts=cuts or None,
        steps=steps,
        seed=seed,
        threads=threads,
    )
    data = training_rows(
        table,
        target,
        ignore=ignore,
        categorical=categorical,
        use=use,
        mentioned=cuts or (),
        task="classification",
        threads=threads,
        **reading,
    )
    space, records = eliminate(data, positive, settings)
    return Concept(
        space,
        steps=Steps(records, partial(concept_step_blocks, space, records, len(data)))
        if steps
        else None,
    )
