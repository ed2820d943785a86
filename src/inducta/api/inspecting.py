"""Showing how a table is read."""

from typing import Any

import polars as pl

from inducta.api.tables import Names, Table, names
from inducta.core.errors import InputError, LimitError
from inducta.core.events import notice, without_notices
from inducta.data.cells.types import infer_types
from inducta.data.encoding import encode, kind_of
from inducta.data.identifiers import names_rows
from inducta.data.options import file_options
from inducta.data.roles import Roles
from inducta.data.schema import Kind, spell
from inducta.data.source import Source
from inducta.data.targets import target_column
from inducta.read.table import open_table

_SCHEMA = {
    **{"column": pl.String, "type": pl.String, "blanks": pl.Int64, "distinct": pl.Int64},
    **{"role": pl.String, "values": pl.String},
}
_TYPES = {Kind.INTEGER: "number", Kind.DATETIME: "date and time"}
_EXAMPLES = 3


def inspect(
    table: Table,
    target: str | None = None,
    *,
    task: str = "auto",
    ignore: Names = (),
    categorical: Names = (),
    use: Names = (),
    weight: str | None = None,
    **reading: Any,
) -> pl.DataFrame:
    """How a learner would read a table. The options are those of `learn_tree`.

    Each `column` has its `type`, its numbers of `blanks` and of `distinct` values, its `role`, and
    as `values` its range or its commonest categories.
    """
    source = open_table(table, file_options(reading), sought=[target] if target else ())
    roles = Roles(target, names(ignore), names(categorical), names(use), weight, task=task)
    with without_notices():
        roles = roles.settled(source)
    source = infer_types(source, {*roles.categorical, *roles.ignore})
    rows = [_described(source, name, roles) for name in source.columns]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _described(source: Source, name: str, roles: Roles) -> tuple[Any, ...]:
    series = source.series(name)
    if (kind := kind_of(series)) is None:
        return name, "other", series.null_count(), None, "set aside", ""
    column = encode(series, Kind.CATEGORY if name in roles.categorical else kind)
    known = series.filter(column.known())
    role = "ignored" if name in roles.ignore else "weight" if name == roles.weight else "attribute"
    if name == roles.target:
        role = "target"
        try:
            with without_notices():
                quantity = target_column(series, name, roles.task).attribute.ordered
            role = "target (quantity)" if quantity else "target (classes)"
        except (InputError, LimitError) as error:
            notice(str(error))
    elif role == "attribute" and not roles.keeps(name) and names_rows(column):
        role = "names the rows"

    distinct = known.n_unique()
    if column.attribute.ordered:
        ends = [known.min(), known.max()] if distinct else []
        values = " to ".join(spell(own) for own in ends)  # type: ignore[arg-type]
    else:
        counts = (
            known.rename("value").value_counts().sort("count", "value", descending=[True, False])
        )
        commonest = [spell(own)[:30] for own in counts["value"].head(_EXAMPLES)]
        values = ", ".join(commonest + ["..."] * (distinct > _EXAMPLES))
    kind = column.attribute.kind
    return name, _TYPES.get(kind, kind.value), len(series) - len(known), distinct, role, values
