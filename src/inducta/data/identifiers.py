"""Columns that only name the rows."""

import re

import numpy as np
import polars as pl

from inducta.data.binning import Binned
from inducta.data.cells.blanks import ALWAYS_BLANK, blank_out
from inducta.data.dataset import Column
from inducta.data.encoding import holds_text
from inducta.data.schema import Kind
from inducta.data.source import Cells

# In fewer rows than this, words may well all differ by chance.
_FEW_ROWS = 10
_MANY_ROWS = 1_000_000
_ID_LIKE = re.compile(
    r"(?i:^$|^unnamed|^id[\W_]|^row ?(id|names?|num(ber)?)$"
    r"|(^|[\W_])(id|uid|no|nr|num|number|idx|index|key|row|#)[\W_]*$"
    r"|(customer|user|client|patient|order|record|case|account|employee|student)(id|no|number)$)"
    r"|[a-z](ID|Id|No|Nr|Number|Key)$"
)


def many_names(cells: Cells) -> bool:
    """What `names_rows` would find in long text, without a Python string for each row."""
    if not (isinstance(cells, pl.Series) and holds_text(cells) and len(cells) > _MANY_ROWS):
        return False
    filled = blank_out(cells.cast(pl.String), ALWAYS_BLANK).drop_nulls()
    return 2 * len(filled) > len(cells) and all(
        own.hash().sort().n_unique() == len(own) for own in (filled.head(10_000), filled)
    )


def names_rows(column: Column) -> bool:
    """All-distinct text, or all-distinct whole numbers under a name such as `id`."""
    if isinstance(column, Binned):
        return False
    attribute, n_rows = column.attribute, len(column.values)
    id_like = _ID_LIKE.search(attribute.name)
    if attribute.ordered:
        if not id_like or attribute.kind not in (Kind.NUMBER, Kind.INTEGER):
            return False
    elif 2 * len(attribute.categories) < n_rows or (n_rows < _FEW_ROWS and not id_like):
        return False
    values = column.values[column.known()]
    filled = len(values) > max(n_rows // 2, 2)
    return (
        bool(filled and (values == np.floor(values)).all()) and pl.Series(values).is_unique().all()
    )
