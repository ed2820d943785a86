"""Tables that name their items in cells: order lines, and columns of lists."""

from dataclasses import replace

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.core.errors import InputError, listing
from inducta.core.events import counted_notice
from inducta.data.baskets import Baskets, Reading, coded, from_lists, from_purchases
from inducta.data.cells.blanks import BLANK_WORDS, blank_out, tidy
from inducta.data.matching import match
from inducta.data.schema import Attribute, Kind
from inducta.data.source import Source, as_series
from inducta.read.baskets.options import Options

QUANTITIES = ("quantity", "qty")


def read_orders(table: Source, basket: str, item: str, options: Options) -> Baskets:
    """One purchase on each row. Returns and blanks are left out, and counted in a notice."""
    names, owners = _coded_runs(table.series(basket), table.typed_by_hand)
    labels, codes = coded(table.series(item), table.typed_by_hand)
    quantity = options.quantity or _quantity_column(table, (basket, item))
    faults = {"with a blank basket": owners < 0, "with a blank item": codes < 0}
    if quantity is not None:
        amounts = match(table.cells(quantity), Attribute(quantity, Kind.NUMBER), table).values
        faults = {
            "with a negative quantity (returns)": amounts < 0,
            "with quantity 0": amounts == 0,
        } | faults

    kept = np.ones(table.n_rows, np.bool_)
    for reason, lines in faults.items():
        if count := int(np.count_nonzero(lines & kept)):
            counted_notice("Left out ", count, ("order line", "order lines"), f" {reason}.")
            kept &= ~lines
    if not kept.all():
        names, owners = _still_used(names, owners[kept])
        labels, codes = _still_used(labels, codes[kept])
    description = f"order lines, with the basket in {basket!r} and the item in {item!r}"
    if quantity is not None:
        description += f", where {quantity!r} is above 0"
    reading = Reading("orders", description, basket, item, quantity)
    baskets = from_purchases(owners, (labels, codes), len(names), reading, names.alias(basket))
    return replace(baskets, by_hand=table.typed_by_hand or options.file.spellings == "merge")


def read_listed(table: Source, options: Options) -> Baskets | None:
    """One basket on each row, if a cell lists its items, or if the user says that the row does."""
    series = {name: cells for name, cells in table.columns.items() if isinstance(cells, pl.Series)}
    listed = [name for name, cells in series.items() if cells.dtype in (pl.List, pl.Array)]
    if options.item is not None:
        baskets = _listed(as_series(table.cells(options.item)), options, not table.first_row)
    elif options.layout == "lines":
        columns = [
            as_series(cells) for name, cells in table.columns.items() if name != options.basket
        ]
        rows = pl.select(pl.concat_list(column.cast(pl.String) for column in columns)).to_series()
        baskets = from_lists(rows, Reading("lines", "one basket a row"), True)
    elif len(listed) > 1 and not options.layout:
        raise InputError(f"{listing(listed)} all hold lists. Name the items' with --item.")
    elif listed and not options.layout:
        baskets = _listed(series[listed[0]], options, False)
    else:
        return None
    return replace(
        baskets, names=as_series(table.cells(options.basket)) if options.basket else None
    )


def _listed(cells: pl.Series, options: Options, in_doubt: bool) -> Baskets:
    reading = Reading("lines", f"one basket a row, in {cells.name!r}", item=cells.name)
    if cells.dtype in (pl.List, pl.Array):
        return from_lists(cells.arr.to_list() if cells.dtype == pl.Array else cells, reading)
    lists = cells.cast(pl.String).str.split(options.separator or ",")
    if in_doubt and not options.separator and 10 * (lists.list.len() > 1).sum() < len(lists):
        raise InputError(
            f"For order lines, name the basket's column with --basket. If each cell of "
            f"{cells.name!r} lists a basket, give --separator."
        )
    return from_lists(lists, reading, True)


def _coded_runs(cells: pl.Series, by_hand: bool) -> tuple[pl.Series, Array]:
    """A basket's lines mostly follow one another, so only the first of each run is looked up."""
    if not (cells.dtype.is_integer() or cells.dtype == pl.String):
        return coded(cells, by_hand)
    runs = cells.rle().struct
    firsts = runs.field("value")
    if by_hand and firsts.dtype == pl.String:  # or the lines with #N/A would be one huge basket
        firsts = blank_out(tidy(firsts.str.normalize("NFKC")), BLANK_WORDS)
    names, codes = coded(firsts, by_hand)
    return names, np.repeat(codes, runs.field("len").to_numpy())


def _quantity_column(table: Source, taken: tuple[str, str]) -> str | None:
    names = (name for name in table.columns if name not in taken)
    return next((name for name in names if name.lower() in QUANTITIES), None)


def _still_used(names: pl.Series, codes: Array) -> tuple[pl.Series, Array]:
    used = np.bincount(codes, minlength=len(names)) > 0
    return names.filter(used), (np.cumsum(used, dtype=np.int32) - 1).take(codes)
