"""Opening baskets, wherever they come from."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from inducta.core.errors import InputError
from inducta.data.baskets import Baskets, with_usual_spellings
from inducta.data.source import Source
from inducta.read.baskets.lines import read_lines
from inducta.read.baskets.objects import from_objects, is_frame
from inducta.read.baskets.options import Options
from inducta.read.baskets.orders import read_listed, read_orders
from inducta.read.baskets.tables import read_columns
from inducta.read.delimited import Delimited
from inducta.read.excel import Sheet
from inducta.read.files import FilePath, name_of, suffix_of
from inducta.read.table import open_file, open_table, whole_table

_ALWAYS_LINES = (".dat", ".basket", ".baskets")


def open_baskets(source: Any, options: Options) -> Baskets:
    """Read a file, or "-" for standard input, or take a frame, a matrix or lists."""
    if isinstance(source, str | os.PathLike):
        baskets, name = _from_file(source, options), name_of(source)
    elif is_frame(source):
        baskets, name = _from_table(open_table(source, options.file), options), "the table"
    elif options != Options():
        raise InputError("Options for reading go with a file or a frame, not with ready baskets.")
    else:
        baskets, name = from_objects(source), "the baskets"
    if not len(baskets.contents.codes):
        raise InputError(f"There are no items in {name}.")
    return with_usual_spellings(baskets, options.file.spellings) if baskets.by_hand else baskets


def _from_file(file: FilePath, options: Options) -> Baskets:
    named = [own for own in (options.basket, options.item) if own is not None]
    opened = open_file(file, options.file, named)
    if isinstance(opened, Source):
        return _from_table(opened, options)
    tabular = options.earlier and options.earlier.layout in ("one-hot", "table")
    if not options.name_columns and (options.layout == "lines" or not (options.layout or tabular)):
        if options.separator or suffix_of(Path(file)) in _ALWAYS_LINES:
            options = replace(options, layout="lines")
        text = Delimited(opened.as_text(), options.file) if isinstance(opened, Sheet) else opened
        if baskets := read_lines(text, options):
            return baskets
    try:
        table = whole_table(opened, as_written=True)
    except InputError as error:
        if options.layout or options.name_columns or str(error).endswith("is empty."):
            raise
        raise InputError(f"{error} If each line is a basket, give --layout lines.") from None
    return _from_table(table, options)


def _from_table(table: Source, options: Options) -> Baskets:
    options = options.like_earlier(table.columns).as_named_in(table)
    kept = {name: cells for name, cells in table.columns.items() if name not in options.ignore}
    table = replace(table, columns=kept)
    if not table.n_rows or not kept:
        raise InputError(f"There are no baskets in {table.name}, only the names of columns.")
    if options.basket is not None and options.item is not None and not options.separator:
        return read_orders(table, options.basket, options.item, options)
    return read_listed(table, options) or read_columns(table, options)
