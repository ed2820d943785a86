"""Reading baskets."""

import math
from collections.abc import Iterable
from inspect import signature
from typing import Any

from inducta.api.tables import Names, names
from inducta.core.errors import InputError
from inducta.core.limits import MINING_MEMORY
from inducta.core.memory import Amount, bytes_in
from inducta.core.parts import HERE
from inducta.data.baskets import AnyBaskets, Baskets, Layout, Reading
from inducta.data.options import FILE_OPTIONS, check_keywords, file_options
from inducta.distributed.baskets import open_baskets
from inducta.distributed.cluster import crew_for
from inducta.read.baskets.objects import is_table_or_file
from inducta.read.baskets.options import Options

# Lists of items, a frame, a sparse matrix, the path of a file, or what `read_baskets` returns.
type BasketSource = Any

__all__ = ["BasketSource", "Baskets", "baskets_in_order", "check_reading", "read_baskets"]


def read_baskets(
    source: BasketSource,
    *,
    basket: str | None = None,
    item: str | None = None,
    quantity: str | None = None,
    layout: Layout | None = None,
    separator: str | None = None,
    ignore: Names = (),
    categorical: Names = (),
    bins: int | None = None,
    memory: Amount | None = None,
    client: Any = None,
    threads: int | None = None,
    **reading: Any,
) -> AnyBaskets:
    """Read baskets once, to mine them as often as needed. Further keywords are `read_table`'s.

    Args:
        source: The path of a file, a folder or a pattern; a frame; a sparse matrix; or an iterable
            of lists of items.
        basket: The column that names each order line's basket.
        item: The column that names each order line's item, or that lists a whole basket.
        quantity: A column of order lines that must be above 0. By default, one called quantity.
        layout: How the baskets are laid out, where that cannot be told from the file.
        separator: The character between the items of a line, or of a cell that lists them.
        ignore: Columns to leave out.
        categorical: Columns of numbers whose values are items as they stand.
        bins: The number of intervals into which a table's numbers are cut, 5 by default.
        memory: The most memory to mine in, 2GB by default. Baskets that need more are set aside
            on disk, and mined in parts.
        client: A Dask client, whose cluster then reads, holds and mines the baskets.
        threads: The most threads to use. By default, one for each core.
    """
    columns = names(ignore), names(categorical)
    options = Options(
        layout, basket, item, quantity, separator, *columns, bins, file_options(reading)
    )
    budget = MINING_MEMORY if memory is None else bytes_in(memory)
    # Up to three stages of the work are held at once.
    return open_baskets(source, options, crew_for(client, threads, budget / 8), budget)


def check_reading(keywords: Iterable[str], known: Iterable[str]) -> None:
    """Refuse a function's further keywords, unless they are those of `read_baskets`."""
    check_keywords(keywords, [*_KEYWORDS, *FILE_OPTIONS, *known])


def baskets_in_order(source: BasketSource, earlier: Reading, keywords: dict[str, Any]) -> Baskets:
    """Baskets in their own order. A table is read as an earlier one was, unless keywords differ."""
    own = {key: keywords[key] for key in keywords.keys() - FILE_OPTIONS}
    check_keywords(own, Options.__dataclass_fields__.keys() & _KEYWORDS)
    own |= {key: names(own[key]) for key in own.keys() & {"ignore", "categorical"}}
    file = file_options({key: keywords[key] for key in keywords.keys() & FILE_OPTIONS})
    options = Options(**own, file=file, earlier=earlier if is_table_or_file(source) else None)
    baskets = open_baskets(source, options, HERE, math.inf)
    if not isinstance(baskets, Baskets):
        raise InputError("Baskets that were read in parts have no order. Give their source.")
    return baskets


_KEYWORDS = list(signature(read_baskets).parameters)[1:-1]
