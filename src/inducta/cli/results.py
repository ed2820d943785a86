"""Where a command's results go."""

import json
import re
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from inducta.core.errors import InputError
from inducta.core.events import status
from inducta.export.files import FRAME_FORMATS, format_of, frame_bytes, write_whole
from inducta.export.wording import printable
from inducta.read.table import files_behind

REPORT_FORMATS = (".txt", ".json")
_TABLE_FORMATS = (*FRAME_FORMATS, ".txt")
_ROWS, _ROWS_BESIDE_A_FILE = 1_000, 10


def check_destinations(outputs: Iterable[Path | None], inputs: Iterable[str | None]) -> None:
    """Refuse, before any work is done, to write over an input or into a folder that is missing."""
    taken = {file: "an input" for name in inputs if name for file in files_behind(Path(name))}
    for output in filter(None, outputs):
        path = output.expanduser()
        for other, role in taken.items():
            if _same_file(path, other.expanduser()):
                raise InputError(f"Will not write to {output}, which is also {role}.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {output}: there is no folder {path.parent}.")
        if path.is_dir():
            raise InputError(f"Cannot write {output}: it is a folder.")
        taken[path] = "another output"


def deliver(
    text: Callable[[], str],
    record: Callable[[], dict[str, Any]],
    as_json: bool,
    output: Path | None,
) -> None:
    """Print a result as text or as JSON, and write it to a file in the form that the file names."""

    def rendered(as_json: bool) -> str:
        return json.dumps(record(), allow_nan=False) if as_json else text()

    if output:
        write_whole(output, f"{rendered(format_of(output, REPORT_FORMATS) == '.json')}\n".encode())
    if as_json or not output:
        print(rendered(as_json))


def check_frame_output(output: Path | None) -> None:
    """Refuse, before any work is done, a file that a table of results cannot be written to."""
    if output:
        format_of(output, _TABLE_FORMATS)


def deliver_frame(
    text: Callable[[int], str],
    record: dict[str, Any],
    key: str,
    frame: Callable[[], pl.DataFrame],
    as_json: bool,
    output: Path | None,
) -> None:
    """The same for a table. `text` shows so many rows, and JSON has them all under `key`."""
    frame = cache(frame)
    if output:
        extension = format_of(output, _TABLE_FORMATS)
        data = (
            f"{text(sys.maxsize)}\n".encode()
            if extension == ".txt"
            else frame_bytes(frame(), extension)
        )
        write_whole(output, data)
        status(f"Wrote {output}.")
    if as_json:
        # In ASCII, as the rest is, so that any terminal or locale shows it unharmed.
        rows = re.sub(r"[^ -~]+", lambda run: json.dumps(run[0])[1:-1], frame().write_json())
        print(f'{json.dumps(record)[:-1]}, "{key}": {rows}}}')
    else:
        print(text(_ROWS_BESIDE_A_FILE if output else _ROWS))


def write_out(data: bytes, binary: bool = False) -> None:
    """Print a file's contents: as they are for a pipe, and made harmless for a terminal."""
    if not sys.stdout.isatty():
        sys.stdout.buffer.write(data)
    elif binary:
        raise InputError("A terminal cannot show this. Name a file with --output.")
    else:
        print(*map(printable, data.decode().removesuffix("\n").split("\n")), sep="\n")


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()
