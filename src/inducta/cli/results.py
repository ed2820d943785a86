"""Where a command's results go."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from inducta.core.errors import InputError
from inducta.export.files import format_of, write_whole
from inducta.read.table import files_behind

REPORT_FORMATS = (".txt", ".json")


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


def _same_file(one: Path, other: Path) -> bool:
    if one.exists() and other.exists():
        return one.samefile(other)
    return one.resolve() == other.resolve()
