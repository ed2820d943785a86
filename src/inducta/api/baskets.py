"""Reading baskets."""

from inspect import signature
from typing import Any

from inducta.api.tables import Names, names
from inducta.data.baskets import Baskets, Layout
from inducta.data.options import FILE_OPTIONS, check_keywords, file_options
from inducta.read.baskets.opening import open_baskets
from inducta.read.baskets.options import Options

# Lists of items, a frame, a sparse matrix, the path of a file, or what `read_baskets` returns.
type BasketSource = Any

__all__ = ["BasketSource", "Baskets", "read_baskets", "reading_options"]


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
    **reading: Any,
) -> Baskets:
    """Read baskets once, to mine them as often as needed. Further keywords are `read_table`'s.

    Args:
        source: The path of a file, a frame, a sparse matrix, or an iterable of lists of items.
        basket: The column that names each order line's basket.
        item: The column that names each order line's item, or that lists a whole basket.
        quantity: A column of order lines that must be above 0. By default, one called quantity.
        layout: How the baskets are laid out, where that cannot be told from the file.
        separator: The character between the items of a line, or of a cell that lists them.
        ignore: Columns to leave out.
        categorical: Columns of numbers whose values are items as they stand.
        bins: The number of intervals into which a table's numbers are cut, 5 by default.
    """
    columns = names(ignore), names(categorical)
    return open_baskets(
        source,
        Options(layout, basket, item, quantity, separator, *columns, bins, file_options(reading)),
    )


def reading_options(keywords: dict[str, Any], known: list[str]) -> Options:
    """The keywords of `read_baskets` that another function was given beside its `known` ones."""
    choices = [*list(signature(read_baskets).parameters)[1:-1], *FILE_OPTIONS]
    check_keywords(keywords.keys() - choices, [*choices, *(set(known) - keywords.keys())])
    own = {key: keywords[key] for key in keywords.keys() - FILE_OPTIONS}
    file = file_options({key: keywords[key] for key in keywords.keys() & FILE_OPTIONS})
    listed: dict[str, Any] = {
        key: names(keywords[key]) for key in keywords.keys() & {"ignore", "categorical"}
    }
    return Options(**own | listed, file=file)
