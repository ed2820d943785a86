"""A table's rows, with a model's answers beside them."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import polars as pl

from inducta.core.events import without_notices
from inducta.core.spool import Spool
from inducta.data.cells.types import infer_types
from inducta.data.names import check_same_columns, distinct_names
from inducta.data.source import Source, common_type, with_type

_HELD = 100_000_000


class Answered(NamedTuple):
    """One batch. `typed` has the columns of text that all stand for numbers or dates, as those."""

    name: str
    written: pl.DataFrame
    typed: pl.DataFrame
    answers: pl.DataFrame


def answered(source: Source, answers: Iterable[pl.Series], typed: bool) -> Answered:
    """A batch with its answers."""
    written, changed = source.frame(), []
    if typed and source.typed_by_hand:
        with without_notices():
            columns = infer_types(source, only_if_sure=True).frame()
        changed = [own for own in columns if own.dtype != written[own.name].dtype]
    return Answered(source.name, written, pl.DataFrame(changed), pl.DataFrame(list(answers)))


class AnsweredTable:
    """All the batches, set aside until the last, which may yet fail or change a column's type."""

    def __init__(self, batches: Iterable[Answered]) -> None:
        spool, self._fetches, self.n_rows = Spool(_HELD), list[Callable[[], Answered]](), 0
        self._written: dict[str, set[pl.DataType]] = {}
        self._typed: dict[str, set[pl.DataType]] = {}
        for batch in batches:
            check_same_columns(self._written, batch.written.columns, batch.name)
            for own in batch.written:
                typed = batch.typed.get_column(own.name, default=own)
                for types, column in ((self._written, own), (self._typed, typed)):
                    types.setdefault(own.name, set()).update([column.dtype] * bool(column.count()))
            self.n_rows += batch.answers.height
            self._fetches.append(spool.put(batch))

    def __iter__(self) -> Iterator[Answered]:
        return (fetch() for fetch in self._fetches)

    def frames(self) -> Iterator[pl.DataFrame]:
        """The rows and their answers, with the same columns and types in every batch."""
        first = self._fetches[0]()
        names = distinct_names([*first.written.columns, *first.answers.columns])
        agreed = {name: common_type(types) for name, types in self._typed.items() if types}
        dtypes = {
            own.name: agreed.get(own.name)
            or common_type(self._written[own.name] or {own.dtype})
            or pl.String()
            for own in first.written
        }
        for batch in self:
            columns = [
                with_type(
                    batch.typed[name]
                    if agreed.get(name) and name in batch.typed
                    else batch.written[name],
                    dtype,
                )
                for name, dtype in dtypes.items()
            ]
            yield pl.DataFrame(dict(zip(names, [*columns, *batch.answers], strict=True)))
