"""C4.5's pair of files: `.names` declares the columns, and `.data` or `.test` has the rows."""

import re
from pathlib import Path

import polars as pl

from inducta.core.errors import InputError
from inducta.data.names import distinct_names
from inducta.data.source import Source, source_of
from inducta.read.declared import Declared, as_declared, categories, cells_by_column
from inducta.read.files import sibling, suffix_of
from inducta.read.text import read_text

# A backslash protects a character. Until the text is divided, a private one stands in for it.
_SPECIAL = ",:.|?\\"
_RESTORE = {0xE000 + at: character for at, character in enumerate(_SPECIAL)}


def read_c45(path: Path, encoding: str | None) -> Source:
    """The rows, given either file's path. The class is the last column, and is called `class`."""
    names_path = sibling(path, ".names")
    rows_path = sibling(path, ".data") if suffix_of(path) == ".names" else path
    columns = _read_names(_text(names_path, encoding), str(names_path))

    name, text = str(rows_path), _text(rows_path, encoding)
    lines = pl.Series(text.split("\n")).str.strip_chars().str.strip_suffix(".")
    numbers = (lines != "").arg_true() + 1
    by_column = cells_by_column(
        lines.filter(lines != "").str.split(","), numbers, len(columns), name
    )
    kept = [(cells, column) for cells, column in zip(by_column, columns, strict=True) if column]
    names = distinct_names([column.name for _, column in kept])
    typed = [
        as_declared(_values(cells), column, numbers, name).alias(new)
        for (cells, column), new in zip(kept, names, strict=True)
    ]
    return source_of(pl.DataFrame(typed), name)


def _text(path: Path, encoding: str | None) -> str:
    text = read_text(path, encoding).replace("\r\n", "\n").replace("\r", "\n")
    text = re.sub(r"\\([,:.|?\\])", lambda escape: chr(0xE000 + _SPECIAL.index(escape[1])), text)
    return re.sub(r"\|.*", "", text)


def _read_names(text: str, name: str) -> list[Declared | None]:
    """The columns in the order of the cells, with None for each that is to be ignored."""
    # An entry ends at a full stop before a space, or at the end of a line that does not run on.
    text = re.sub(r"([,:])\s+", r"\1", text)
    entries = [entry.strip() for entry in re.split(r"\.(?=\s|$)|\n", text) if entry.strip()]
    if len(entries) < 2 or ":" in entries[0]:
        raise InputError(f"{name} should list the classes, and then declare each attribute.")

    columns: list[Declared | None] = []
    for entry in entries[1:]:
        attribute, colon, kind = map(_word, entry.partition(":"))
        if not colon:
            raise InputError(f"{name} has {attribute!r} where `attribute: values.` should be.")
        if kind == "ignore":
            columns.append(None)
        elif kind == "continuous":
            columns.append(Declared(attribute, pl.Float64()))
        elif re.fullmatch(r"discrete( \d+)?", kind):
            columns.append(Declared(attribute, pl.String()))
        else:
            columns.append(categories(attribute, _words(entry.partition(":")[2])))
    return [*columns, categories("class", _words(entries[0]))]


def _words(listed: str) -> list[str]:
    return [_word(word) for word in listed.split(",")]


def _word(text: str) -> str:
    return " ".join(text.split()).translate(_RESTORE)


def _values(cells: pl.Series) -> pl.Series:
    cells = cells.str.strip_chars().str.replace_all(r"\s+", " ").replace("?", None)
    return cells.str.replace_many([chr(code) for code in _RESTORE], list(_SPECIAL))
