"""The names of columns."""

import re
import unicodedata
from collections.abc import Collection, Sequence

from inducta.core.errors import InputError, listing
from inducta.core.events import notice


def resolved(name: str, names: Collection[str]) -> str:
    """The one name that differs from this only in case and spacing; or else this, as it is."""
    if name in names:
        return name
    wanted = _folded(name)
    alike = [own for own in names if _folded(own) == wanted]
    return alike[0] if len(alike) == 1 else name


def wanted_names(
    names: Collection[str], needed: Collection[str], optional: Collection[str] = ()
) -> list[str]:
    """Those that are needed or optional; or all, for an error to list, if one is missing."""
    known = set(names)
    found = {resolved(name, known) for name in needed}
    if not found or not found <= known:
        return list(names)
    return [name for name in names if name in found or (optional and str(name).lower() in optional)]


def check_same_columns(earlier: Collection[str], names: Collection[str], file: str) -> None:
    """Refuse a file whose columns are not those of any files before it."""
    if earlier and (odd := sorted(set(earlier) ^ set(names))):
        raise InputError(f"{file} and the files before it differ in the columns {listing(odd)}.")


def distinct_names(names: Sequence[str]) -> list[str]:
    """The names, with a number after each repeat."""
    taken, distinct, numbers = set(names), dict[str, None](), dict[str, int]()
    for name in names:
        new = name
        while new in distinct or (new != name and new in taken):
            numbers[name] = numbers.get(name, 1) + 1
            new = f"{name}_{numbers[name]}"
        if new != name and numbers[name] < 4:
            notice(f"More than one column is called {name!r}, so a later one is now {new!r}.")
        distinct[new] = None
    return list(distinct)


def _folded(name: str) -> str:
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", str(name)).casefold())
