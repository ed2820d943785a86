"""Setting values aside, in memory while there is room and then on disk."""

import math
import pickle
import tempfile
import threading
import weakref
from collections.abc import Callable
from functools import cached_property, partial
from typing import IO, Any

from inducta.core.errors import InputError


class Spool:
    """Holds `room` bytes in memory. Its file has no name, so nothing outlasts even a crash."""

    def __init__(self, room: float = math.inf) -> None:
        self._room, self._lock = room, threading.Lock()

    @property
    def full(self) -> bool:
        """Whether values now go to the disk."""
        return self._room < 0

    def put[Value](self, value: Value) -> Callable[[], Value]:
        """Keep a value, and give the function that fetches it."""
        if 0 <= self._room < math.inf:
            self._room -= size_of(value)
        if not self.full:
            return lambda: value
        try:
            with self._lock:
                start = self._file.seek(0, 2)
                pickle.dump(value, self._file, 5)
        except OSError as error:
            raise InputError(
                f"Cannot set data aside in {tempfile.gettempdir()}: {error.strerror}. The variable "
                "TMPDIR can name a folder with more room."
            ) from None
        return partial(self._fetch, start)

    def _fetch(self, start: int) -> Any:
        with self._lock:
            self._file.seek(start)
            return pickle.load(self._file)

    @cached_property
    def _file(self) -> IO[bytes]:
        file = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as any value is wanted)
        weakref.finalize(self, file.close)
        return file


def size_of(value: Any) -> int:
    """The bytes in the arrays and frames that make up a value."""
    if hasattr(value, "nbytes"):
        return int(value.nbytes)
    if hasattr(value, "estimated_size"):
        return int(value.estimated_size())
    parts = value if isinstance(value, tuple | list) else getattr(value, "__dict__", {}).values()
    return sum(map(size_of, parts))
