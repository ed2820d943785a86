"""Amounts of memory, and sparing the garbage collector."""

import gc
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from inducta.core.errors import InputError

# Bytes, or text such as "500MB" or "2 GiB".
type Amount = int | float | str

_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def bytes_in(amount: Amount) -> float:
    """The value of the option `memory`."""
    found = re.fullmatch(r"(\d+\.?\d*(?:e\+?\d+)?) ?([kmgt]?)(i?)b?", str(amount).strip().lower())
    base = 1024 if found and found[3] else 1000
    size = float(found[1]) * base ** " kmgt".index(found[2] or " ") if found else 0
    if size < 1000:
        raise InputError(f"memory must be an amount such as 500MB or 4GB, not {amount!r}.")
    return size


def amount_text(size: float) -> str:
    """Bytes, as people say them."""
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.3g} MB"


def machine_memory() -> float:
    """The bytes in this machine, or in the container that the process is in."""
    limits = [math.inf]
    if hasattr(os, "sysconf"):
        limits.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path in _CONTAINER_LIMITS:
        with suppress(OSError, ValueError):
            limits.append(int(Path(path).read_text()))
    return min(limits)


@contextmanager
def without_collection() -> Iterator[None]:
    """For work that makes millions of objects that stay alive, which are slow to search."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
