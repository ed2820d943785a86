"""Opening baskets, wherever they come from."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from inducta.core.errors import InputError
from inducta.data.baskets import Baskets
from inducta.data.source import Source
from inducta.read.baskets.lines import read_lines
from inducta.read.baskets.objects import from_objects, is_frame
from inducta.read.baskets.options import Options
from inducta.read.baskets.orders import read_listed, read_orders
from inducta.read.baskets.tables import read_columns
from inducta.read.delimited import read_delimited
from inducta.read.excel import sheet_text
from inducta.read.files import suffix_of
from inducta.read.frames import from_frame
from inducta.read.table import name_of, open_file

_ALWAYS_LINES = (".dat", ".basket", ".baskets")


def open_baskets(source: Any, options: Options) -> Baskets:
    """Read a file, or "-" for standard input, or take a frame, a matrix or lists."""
    if isinstance(source, str | os.PathLike):
        baskets, name = _from_file(source, options), name_of(source)
    elif is_frame(source):
        baskets, name = _from_table(from_frame(source), options), "the table"
    elif options != Options():
        raise InputError("Options for reading go with a file or a frame, not with ready baskets.")
    else:
        baskets, name = from_objects(source), "the baskets"
    if not len(baskets.contents.codes):
        raise InputError(f"There are no items in {name}.")
    return baskets


def _from_file(file: str | os.PathLike[str], options: Options) -> Baskets:
    contents, name = open_file(file, options.encoding), name_of(file)
    if isinstance(contents, Source):
        return _from_table(contents, options)
    text = sheet_text(contents, name) if isinstance(contents, bytes) else contents
    tabular = options.earlier and options.earlier.layout in ("one-hot", "table")
    if options.layout == "lines" or not (options.layout or tabular):
        if not options.name_columns and (
            options.separator or suffix_of(Path(file)) in _ALWAYS_LINES
        ):
            options = replace(options, layout="lines")
        if not options.name_columns and (baskets := read_lines(text, name, options)):
            return baskets
    try:
        table = read_delimited(text, name)
    except InputError as error:
        if options.layout or options.name_columns or not text.strip(",;| \t\r\n"):
            raise
        raise InputError(f"{error} If each line is a basket, give --layout lines.") from None
    return _from_table(table, options)


def _from_table(table: Source, options: Options) -> Baskets:
    options = options.like_earlier(table.columns)
    for column in (options.basket, options.item, *options.ignore, *options.categorical):
        if column is not None:
            table.cells(column)
    kept = {name: cells for name, cells in table.columns.items() if name not in options.ignore}
    table = replace(table, columns=kept)
    if not table.n_rows or not kept:
        raise InputError(f"There are no baskets in {table.name}, only the names of columns.")
    if options.basket is not None and options.item is not None and not options.separator:
        return read_orders(table, options.basket, options.item, options)
    return read_listed(table, options) or read_columns(table, options)
