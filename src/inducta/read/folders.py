"""The files that a folder or a pattern stands for."""

import glob
import re
from pathlib import Path

from inducta.core.errors import InputError, listing
from inducta.core.events import notice
from inducta.read.files import FilePath, suffix_of

_DATA = (".parquet", ".pq", ".csv", ".tsv", ".xlsx", ".arff", ".dat", ".basket", ".baskets")


def is_many(path: FilePath) -> bool:
    """Whether a path is a folder, or a pattern that is not the name of a file."""
    place = Path(path).expanduser()
    try:
        return place.is_dir() or (not place.exists() and glob.has_magic(str(place)))
    except OSError:
        return False


def files_in(path: FilePath) -> list[Path]:
    """In the order of their names, with part.2 before part.10."""
    place = Path(path).expanduser()
    matches = [place] if place.is_dir() else map(Path, glob.iglob(str(place), recursive=True))  # noqa: PTH207
    files, others = set[Path](), set[Path]()
    for match in matches:
        for file in _below(match) if match.is_dir() else [match]:
            wanted = suffix_of(file) in _DATA or file is match
            (files if wanted else others).add(file)
    if not files:
        found = "no Parquet or CSV files in" if place.is_dir() else "no files that match"
        raise InputError(f"There are {found} {path}.")
    if others := others - files:
        names = listing(sorted(file.name for file in others), 3)
        notice(f"Left out {names} in {path}. To choose the files, give a pattern such as '*.txt'.")
    return sorted(files, key=_in_order)


def _below(folder: Path) -> list[Path]:
    """Hidden files, and those such as _SUCCESS, are what programs leave beside their data."""

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.")

    files = []
    for parent, folders, names in folder.walk(on_error=refuse, follow_symlinks=True):
        folders[:] = [name for name in folders if not name.startswith((".", "_"))]
        files += [parent / name for name in names if not name.startswith((".", "_", "~$"))]
    return files


def _in_order(file: Path) -> list[str | int]:
    return [int(own) if at % 2 else own for at, own in enumerate(re.split(r"(\d+)", str(file)))]
