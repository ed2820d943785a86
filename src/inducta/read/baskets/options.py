"""What the user has said about a source of baskets."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from inducta.core.errors import InputError, check_choice, check_range
from inducta.data.baskets import Layout, Reading
from inducta.data.names import resolved
from inducta.data.options import USUAL, FileOptions
from inducta.data.source import Source


@dataclass(frozen=True)
class Options:
    """The keywords of `read_baskets`."""

    layout: Layout | None = None
    basket: str | None = None
    item: str | None = None
    quantity: str | None = None
    separator: str | None = None
    ignore: Sequence[str] = ()
    categorical: Sequence[str] = ()
    bins: int | None = None
    file: FileOptions = USUAL
    # How the baskets were read that these are to be matched with.
    earlier: Reading | None = None

    def __post_init__(self) -> None:
        check_range("bins", self.bins, 2, 1000, whole=True)
        if self.layout is not None:
            check_choice("layout", self.layout, get_args(Layout))
        if self.separator is not None and len(self.separator) != 1:
            raise InputError(f"The separator must be one character, not {self.separator!r}.")
        orders = self.basket is not None and self.item is not None
        if (self.layout == "orders" or self.quantity is not None) and not orders:
            raise InputError("Order lines need both --basket COLUMN and --item COLUMN.")
        if orders and self.layout not in (None, "orders"):
            raise InputError(f"--basket with --item means order lines, not --layout {self.layout}.")
        if orders and self.basket == self.item:
            raise InputError("--basket and --item must name different columns.")

    def like_earlier(self, columns: Collection[str]) -> Options:
        """The earlier layout and columns, where the user has named none and the table has them."""
        earlier = self.earlier
        if not earlier or self.layout or self.basket is not None or self.item is not None:
            return self
        if earlier.layout in ("one-hot", "table"):
            return replace(self, layout=earlier.layout)
        basket, item, quantity = (
            name if name and resolved(name, columns) in columns else None
            for name in (earlier.basket, earlier.item, earlier.quantity)
        )
        if item is None or basket != earlier.basket:
            return self
        return replace(self, basket=basket, item=item, quantity=quantity)

    def as_named_in(self, table: Source) -> Options:
        """The same, with the table's own names of columns."""
        named: dict[str, Any] = {
            own: list(map(table.named, getattr(self, own))) for own in ("ignore", "categorical")
        }
        for own in ("basket", "item", "quantity"):
            named[own] = None if getattr(self, own) is None else table.named(getattr(self, own))
        return replace(self, **named)

    @property
    def name_columns(self) -> bool:
        """Whether any option takes it that there is a header."""
        named = self.basket is not None or self.item is not None
        return bool(named or self.ignore or self.categorical or self.bins or self.file.header)
