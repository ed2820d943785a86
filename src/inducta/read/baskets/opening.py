"""Opening baskets, wherever they come from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from inducta.core.errors import InputError
from inducta.core.events import without_notices
from inducta.data.baskets import AnyBaskets, Baskets
from inducta.data.source import Source
from inducta.read.baskets.lines import BasketLines, basket_lines
from inducta.read.baskets.objects import from_objects, is_table_or_file
from inducta.read.baskets.options import Options
from inducta.read.baskets.orders import QUANTITIES, read_listed, read_orders
from inducta.read.baskets.tables import read_columns
from inducta.read.delimited import Delimited
from inducta.read.excel import Sheet
from inducta.read.files import suffix_of
from inducta.read.pieces import Piece, is_streamed, name_of_table, pieces_of
from inducta.read.scans import Scan
from inducta.read.table import whole_table

_ALWAYS_LINES = (".dat", ".basket", ".baskets")


def basket_pieces(source: Any, options: Options) -> list[Piece]:
    """The pieces of a file, a folder or a frame. Ready baskets have none."""
    if not is_table_or_file(source):
        if options != Options():
            raise InputError(
                "Options for reading go with a file or a frame, not with ready baskets."
            )
        return []
    named = [own for own in (options.basket, options.item, options.quantity) if own is not None]
    every_column = options.item is None or bool(options.ignore or options.categorical)
    return pieces_of(
        source, options.file, needed=named, optional=QUANTITIES, every_column=every_column
    )


def whole_baskets(source: Any, pieces: Sequence[Piece], options: Options) -> AnyBaskets | None:
    """The baskets, unless they can be read a batch at a time.

    A table whose columns are items cannot, since what a column means depends on all of it.
    """
    if not pieces:
        return from_objects(source)
    if is_streamed(source) and (options.item is not None or _lists_items(pieces[0], options)):
        return None
    try:
        table = whole_table(pieces, name_of_table(source), as_written=True)
    except InputError as error:
        text = isinstance(pieces[0].origin, Delimited | Sheet)
        if not text or options.layout or options.name_columns or str(error).endswith("is empty."):
            raise
        raise InputError(f"{error} If each line is a basket, give --layout lines.") from None
    if not table.n_rows:
        raise InputError(f"There are no baskets in {table.name}, only the names of columns.")
    return _from_table(table, options)


def basket_batches(options: Options, piece: Piece) -> Iterator[Callable[[], Baskets]]:
    """For each batch of a piece, the call that encodes it."""
    piece = replace(piece, origin=piece.open())
    if options.item is None and (lines := _as_lines(piece, options, surely=True)):
        return (partial(lines.baskets, block) for block in lines.blocks())
    return (partial(_from_table, own, options) for own in piece.batches() if own.n_rows)


def _lists_items(piece: Piece, options: Options) -> bool:
    with without_notices():
        opened = piece.open()
        if isinstance(opened, Scan):
            return not options.layout and any(own == pl.List for own in opened.schema.values())
        return bool(_as_lines(replace(piece, origin=opened), options, surely=False))


def _as_lines(piece: Piece, options: Options, surely: bool) -> BasketLines | None:
    opened = piece.origin
    tabular = options.earlier and options.earlier.layout in ("one-hot", "table")
    if not isinstance(opened, Delimited | Sheet) or options.name_columns:
        return None
    if options.layout != "lines" and (options.layout or tabular):
        return None
    if surely or options.separator or suffix_of(Path(piece.name)) in _ALWAYS_LINES:
        options = replace(options, layout="lines")
    text = Delimited(opened.as_text(), options.file) if isinstance(opened, Sheet) else opened
    return basket_lines(text, options)


def _from_table(table: Source, options: Options) -> Baskets:
    options = options.like_earlier(table.columns).as_named_in(table)
    table = table.only(name for name in table.columns if name not in options.ignore)
    if not table.columns:
        raise InputError(f"There are no baskets in {table.name}, only the names of columns.")
    if options.basket is not None and options.item is not None and not options.separator:
        return read_orders(table, options.basket, options.item, options)
    return read_listed(table, options) or read_columns(table, options)
