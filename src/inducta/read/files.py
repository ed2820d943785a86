"""From a path to bytes."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from inducta.core.errors import InputError, LimitError, near_match
from inducta.core.limits import MAX_PACKING, MAX_UNPACKED

FilePath = str | os.PathLike[str]
CHUNK = 8_000_000


class File:
    """A file, or standard input for "-", that can be read more than once. It may be gzipped."""

    def __init__(self, path: FilePath, contents: bytes | None = None, name: str = "") -> None:
        self.path, self.name, self._held = Path(path).expanduser(), name or name_of(path), contents
        with self._reading():
            if contents is None and str(path) == "-":
                self._held = sys.stdin.buffer.read()
            elif contents is None and not self.path.is_file():  # a pipe gives its bytes only once
                self._held = self.path.read_bytes()
        self.head = next(self.chunks(4096), b"")
        if not self.head or (self.head.isspace() and len(self.head) < 4096):
            raise InputError(f"{self.name} is empty.")

    def chunks(self, size: int | None = None) -> Iterator[bytes]:
        """The contents, unpacked, in pieces."""
        with self._reading(), self._opened() as raw:
            packed = raw.read(2) == b"\x1f\x8b"
            raw.seek(0)
            stream = gzip.GzipFile(fileobj=raw) if packed else raw
            while chunk := stream.read(size or CHUNK):
                check_unpacked(stream.tell(), raw.tell(), self.name)
                yield chunk

    def whole(self) -> Path | bytes:
        """The path, if another library can read the file from there; or else the contents."""
        with self._reading(), self._opened() as raw:
            direct = self._held is None and raw.read(len(self.head)) == self.head
        return self.path if direct else b"".join(self.chunks())

    def _opened(self) -> BinaryIO:
        return self.path.open("rb") if self._held is None else io.BytesIO(self._held)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise InputError(f"There is no file {self.name}.{_near_file(self.path)}") from None
        except gzip.BadGzipFile, EOFError, zlib.error:
            raise InputError(f"{self.name} is a gzip file that is damaged or cut short.") from None
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from None


def read_bytes(path: FilePath) -> bytes:
    """All of a file."""
    return b"".join(File(path).chunks())


def name_of(path: FilePath) -> str:
    """What messages call a file."""
    return "standard input" if str(path) == "-" else str(path)


def check_unpacked(size: int, packed: int, name: str) -> None:
    """Refuse a small file that would fill the memory."""
    if size > max(MAX_UNPACKED, MAX_PACKING * packed):
        raise LimitError(
            f"{name} unpacks to more than {MAX_PACKING} times its size, which is the limit. If it "
            "is sound, unpack it or save it as CSV."
        )


def suffix_of(path: Path) -> str:
    """A file's extension, in lower case, before any `.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def sibling(path: Path, suffix: str) -> Path:
    """The file with the same stem and another extension, gzipped only if it must be."""
    plain = path.with_name(path.name.removesuffix(".gz")).with_suffix(suffix)
    packed = plain.with_name(plain.name + ".gz")
    return packed if packed.exists() and not plain.exists() else plain


def _near_file(path: Path) -> str:
    try:
        return near_match(path.name, (entry.name for entry in path.parent.iterdir()))
    except OSError:
        return f" There is no folder {path.parent} either."
