"""Encoded baskets."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.core.errors import InputError, counted, not_found
from inducta.core.limits import MAX_PURCHASES, check_limit
from inducta.core.parts import Parts, one_part
from inducta.data.cells.blanks import tidy
from inducta.data.cells.spellings import known_spellings, usual_spellings
from inducta.data.encoding import distinct_codes
from inducta.data.lists import Lists, grouped
from inducta.data.options import Spellings
from inducta.data.schema import spell

Layout = Literal["lines", "orders", "one-hot", "table"]
Item = str | int


@dataclass(frozen=True)
class Reading:
    """How baskets were made from a file, so that later files can be read alike."""

    layout: Layout = "lines"
    # To follow "Read as" in a sentence.
    description: str = "a list of baskets"
    basket: str | None = None
    item: str | None = None
    quantity: str | None = None
    # Where each of a table's ordered columns was cut.
    cuts: Mapping[str, Sequence[str]] = field(default_factory=dict)


class _Listed:
    """`len` counts the baskets, and iterating gives each as a list of items."""

    def __iter__(self: Any) -> Iterator[list[Item]]:
        items = self.items.to_list()
        for part in self.parts:
            yield from ([items[code] for code in part.at(at).tolist()] for at in range(part.size))

    def __repr__(self: Any) -> str:
        sizes = f"{counted(len(self), 'basket')} of {counted(len(self.items), 'item')}"
        return f"<Baskets: {sizes}, read as {self.reading.description}>"


@dataclass(frozen=True, eq=False, repr=False)
class Baskets(_Listed):
    """Baskets, ready to mine. `len` counts them, and iterating gives each as a list of items."""

    # Sorted, and either text or whole numbers.
    items: pl.Series
    # Each basket's items, as sorted positions in `items`.
    contents: Lists
    reading: Reading = field(default_factory=Reading)
    # What the file calls each basket, if anything.
    names: pl.Series | None = None
    # Whether the items are as someone typed them, and so may have stray spellings.
    by_hand: bool = False

    @property
    def parts(self) -> Parts[Lists]:
        """The contents, as the miners take them."""
        return one_part(self.contents)

    def __len__(self) -> int:
        return self.contents.size


@dataclass(frozen=True, eq=False, repr=False)
class PartedBaskets(_Listed):
    """Baskets that are on disk or on a cluster, in no order, each whole in one part."""

    items: pl.Series
    parts: Parts[Lists]
    n_baskets: int
    reading: Reading

    def __len__(self) -> int:
        return self.n_baskets


type AnyBaskets = Baskets | PartedBaskets


def item_names(values: Sequence[Any]) -> pl.Series:
    """Items as a column."""
    return narrowed(pl.Series(values, dtype=None if values else pl.String))


def narrowed(names: pl.Series) -> pl.Series:
    """Text, or integers of 32 bits if they fit: a large result holds millions of them."""
    if names.dtype.is_integer():
        for dtype in (pl.Int32, pl.Int64):
            if not (narrow := names.cast(dtype, strict=False)).has_nulls():
                return narrow.alias("item")
    return names.alias("item")


def coded(cells: pl.Series, by_hand: bool = False) -> tuple[pl.Series, Array]:
    """Cells as sorted names, which are text or whole numbers, and codes, with -1 for a blank."""
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary):
        raise InputError(f"Items must be text or whole numbers, not {cells.dtype}.")
    names, codes = distinct_codes(cells if cells.dtype.is_integer() else _as_text(cells))
    if not by_hand or names.dtype != pl.String:
        return narrowed(names), codes
    names = tidy(names)
    numbers = names.cast(pl.Int64, strict=False)
    return recoded(numbers if numbers.cast(pl.String).equals(names) else names, codes)


def recoded(names: pl.Series, codes: Array) -> tuple[pl.Series, Array]:
    """The same cells, with their names sorted and each only once."""
    distinct, places = distinct_codes(names)
    return narrowed(distinct), np.append(places, -1).astype(np.int32).take(codes)


def from_purchases(
    owners: Array,
    items: tuple[pl.Series, Array],
    n_baskets: int,
    reading: Reading,
    names: pl.Series | None = None,
) -> Baskets:
    """Baskets from each purchase's basket and coded item. Blanks and repeats are dropped."""
    check_limit(
        "baskets and purchases", n_baskets + len(owners), MAX_PURCHASES, "Mine a sample of them."
    )
    labels, codes = items
    if len(codes) and codes.min() < 0:
        owners, codes = owners[codes >= 0], codes[codes >= 0]
    return Baskets(labels, grouped(owners, codes, n_baskets), reading, names)


def from_lists(lists: pl.Series, reading: Reading, by_hand: bool = False) -> Baskets:
    """Baskets from a column of lists."""
    lengths = lists.list.len().fill_null(0).to_numpy()
    owners = np.repeat(np.arange(len(lists)), lengths)
    cells = lists.explode(empty_as_null=False, keep_nulls=False)
    return replace(
        from_purchases(owners, coded(cells, by_hand), len(lists), reading), by_hand=by_hand
    )


def usual_items(
    items: pl.Series, counts: Callable[[], pl.Series], mode: Spellings
) -> tuple[pl.Series, Array | None]:
    """One spelling of each item; and if there were others, each old item's new code."""
    if items.dtype == pl.String and (merged := usual_spellings(items, counts, mode)):
        return recoded(items.replace(merged), np.arange(len(items)))
    return narrowed(items), None


def with_codes(contents: Lists, codes: Array) -> Lists:
    """The same baskets, where each item has a new code."""
    if (np.diff(codes) > 0).all():
        return contents._replace(codes=codes.take(contents.codes))
    return grouped(contents.owners, codes.take(contents.codes), contents.size)


class ItemIndex:
    """Finds items by name. The number 7 and the text "7" are one item."""

    def __init__(self, items: pl.Series) -> None:
        self._texts = items.cast(pl.String)
        known = list(enumerate(self._texts.to_list()))
        self._places = {text.strip(): at for at, text in known} | {text: at for at, text in known}

    def codes(self, wanted: Iterable[Any]) -> Array:
        """The position of each item, or -1."""
        places, strays = self._places, {}
        spelled = [text if text in places else text.strip() for text in map(spell, wanted)]
        if new := [text for text in set(spelled) if text not in places]:
            strays = known_spellings(pl.Series("item", new), self._texts, "auto")
        return np.array([places.get(strays.get(text, text), -1) for text in spelled], np.int64)


def named_items(items: pl.Series, wanted: Sequence[Any], option: str) -> Array:
    """Which items an option names, as a mask."""
    chosen = np.zeros(len(items), np.bool_)
    if not wanted:
        return chosen
    for item, code in zip(wanted, ItemIndex(items).codes(wanted), strict=True):
        if code < 0:
            problem = f"No basket holds {item!r}, which {option} names"
            raise not_found(problem, item, items.cast(pl.String).to_list())
        chosen[code] = True
    return chosen


def _as_text(items: pl.Series) -> pl.Series:
    """Text; or whole numbers, where blanks have made floats of them."""
    if items.dtype.is_float():
        items = items.fill_nan(None)
        whole = items.cast(pl.Int64, strict=False)
        if whole.eq_missing(items).all():
            return whole
        return items.cast(pl.String).str.strip_suffix(".0")
    return items.cast(pl.String)
