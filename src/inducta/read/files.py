"""From a path to bytes, and from bytes to text."""

import codecs
import gzip
import os
import re
import sys
import zlib
from pathlib import Path

from inducta.core.errors import InputError, near_match
from inducta.core.events import notice


def read_bytes(source: str | os.PathLike[str]) -> bytes:
    """A file's contents, or standard input's for "-", unpacked if they are gzipped."""
    path, piped = Path(source).expanduser(), str(source) == "-"
    name = "Standard input" if piped else str(source)
    try:
        data = sys.stdin.buffer.read() if piped else path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.decompress(data)
    except FileNotFoundError:
        raise InputError(f"There is no file {name}.{_near_file(path)}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name} is a gzip file that is damaged or cut short.") from None
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    if not data or data.isspace():
        raise InputError(f"{name} is empty.")
    return data


def decode(data: bytes, encoding: str | None, name: str) -> str:
    """Bytes as text. An encoding that had to be guessed is reported, unless it is Unicode."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    used = encoding or chardet.detect(data, max_bytes=len(data), encoding_era=era)["encoding"]
    if used is None:
        raise InputError(f"{name} is not text, Parquet or Excel. If it is text, give --encoding.")
    try:
        text = data.decode(used).removeprefix("\ufeff")
    except LookupError:
        raise InputError(f"There is no encoding called {used!r}.") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line:,} of {name} is not valid {used}. Name its encoding with --encoding."
        ) from None
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise InputError(
            f"Line {line:,} of {name} holds a NUL character, so the file is damaged or is not "
            f"{used} text. If it has another encoding, give --encoding."
        )
    if not encoding and not codecs.lookup(used).name.startswith(("utf", "ascii")):
        first = re.search(r"[^\x00-\x7f]", text)
        at = first.start() if first else 0
        sample = text[max(at - 15, text.rfind("\n", 0, at) + 1) : at + 25].splitlines()[0]
        notice(
            f"Read {name} as {used}, which gives {sample!r}. If that is wrong, give --encoding.",
            in_report=f"Read {name} as {used}, which was a guess.",
        )
    return text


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
