"""Reading baskets."""

from inspect import signature
from typing import Any, TypeAlias

from inducta.api.tables import Names, names
from inducta.core.errors import near_match
from inducta.data.baskets import Baskets, Layout
from inducta.read.baskets.opening import open_baskets
from inducta.read.baskets.options import Options

# Lists of items, a frame, a sparse matrix, the path of a file, or what `read_baskets` returns.
BasketSource: TypeAlias = Any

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
    encoding: str | None = None,
) -> Baskets:
    """Read baskets once, to mine them as often as needed.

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
        encoding: A file's encoding, if the guess is wrong.
    """
    columns = names(ignore), names(categorical)
    return open_baskets(
        source, Options(layout, basket, item, quantity, separator, *columns, bins, encoding)
    )


def reading_options(keywords: dict[str, Any], known: list[str]) -> Options:
    """The keywords of `read_baskets` that another function was given beside its `known` ones."""
    choices = list(signature(read_baskets).parameters)[1:]
    for keyword in keywords.keys() - choices:
        raise TypeError(f"There is no option {keyword!r}.{near_match(keyword, choices + known)}")
    listed: dict[str, Any] = {
        key: names(keywords[key]) for key in keywords.keys() & {"ignore", "categorical"}
    }
    return Options(**keywords | listed)
