"""From bytes to text, a block of lines at a time."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from inducta.core.errors import InputError, LimitError
from inducta.core.events import notice
from inducta.core.limits import MAX_CELL, MAX_LINE
from inducta.read.files import File, FilePath

_EVIDENCE = 1_000_000


@dataclass(frozen=True)
class Block:
    """Whole lines in UTF-8, and the number of bytes before them."""

    data: bytes
    offset: int
    last: bool


class Text:
    """A text file. An encoding that had to be guessed is reported, unless it is Unicode."""

    def __init__(self, file: File, encoding: str | None) -> None:
        self.name, self.path, self._file, self._encoding = file.name, file.path, file, encoding

    def blocks(self, quote: str = '"') -> Iterator[Block]:
        """The text, cut only at line ends that are outside quotes."""
        # A block is `start`, which the last one left over, and most of `held`.
        start, held, offset = b"", b"", 0
        for chunk in self._chunks():
            if held and (cut := _last_line_end(start, held, ord(quote))):
                yield Block(b"".join([start, memoryview(held)[:cut]]), offset, False)
                start, offset = held[cut:], offset + len(start) + cut
            elif len(start := start + held) > MAX_LINE:
                place = f"Line {self.line_at(offset):,} of {self.name}"
                raise LimitError(f"{place} passes the limit of {MAX_LINE:,} bytes.")
            held = chunk
        yield Block(start + held, offset, True)

    def decoded(self, block: Block) -> str:
        """A block as text."""
        try:
            return block.data.decode()
        except UnicodeDecodeError as error:
            raise self._invalid(self.line_at(block.offset + error.start)) from None

    def read(self) -> str:
        """All of the text."""
        return "".join(map(self.decoded, self.blocks()))

    def line_at(self, offset: int) -> int:
        """The number of the line that holds a byte. This reads the file again."""
        ends, returns = 0, 0
        for chunk in self._converted():
            ends, returns = (
                ends + chunk.count(b"\n", 0, offset),
                returns + chunk.count(b"\r", 0, offset),
            )
            if (offset := offset - len(chunk)) <= 0:
                break
        return max(ends, returns) + 1

    def _chunks(self) -> Iterator[bytes]:
        offset = 0
        for chunk in self._converted():
            if (at := chunk.find(b"\0")) >= 0:
                raise InputError(
                    f"Line {self.line_at(offset + at):,} of {self.name} holds a NUL character, so "
                    "the file is damaged. If it has another encoding, give --encoding."
                )
            offset += len(chunk)
            yield chunk

    def _converted(self) -> Iterator[bytes]:
        """ASCII is the same in any encoding that might be guessed, so the guess waits for more."""
        chunks, lines = self._file.chunks(), 0
        for chunk in chunks:
            if not self._encoding and chunk.isascii() and b"\0" not in chunk:
                yield chunk
                continue
            chunk += next(chunks, b"")
            self._encoding = self._encoding or self._guessed(chunk)
            decoder = self._decoder(self._encoding)
            if isinstance(decoder, codecs.getincrementaldecoder("utf-8")):  # type: ignore[arg-type]
                yield from chain([chunk.removeprefix(codecs.BOM_UTF8)], chunks)
                return
            for own in chain([chunk], chunks, [b""]):
                try:
                    yield decoder.decode(own, not own).removeprefix("\ufeff").encode()
                except UnicodeError as error:
                    lines += own.count(b"\n", 0, getattr(error, "start", 0))
                    raise self._invalid(lines + 1) from None
                lines += own.count(b"\n")

    def _guessed(self, data: bytes) -> str:
        import chardet

        first = int((np.frombuffer(data, np.uint8) > 127).argmax())
        evidence, era = data[first - first % 4096 :][:_EVIDENCE], chardet.EncodingEra.MODERN_WEB
        used = chardet.detect(evidence, max_bytes=len(evidence), encoding_era=era)["encoding"]
        if used is None:
            raise InputError(
                f"{self.name} is not text, Parquet or Excel. If it is text, give --encoding."
            )
        if not codecs.lookup(used).name.startswith(("utf", "ascii")):
            found = re.search(
                r".{0,15}[^\x00-\x7f].{0,24}", evidence[:5000].decode(used, "replace")
            )
            sample, said = found[0].strip() if found else "", f"Read {self.name} as {used}, which"
            notice(
                f"{said} gives {sample!r}. If that is wrong, give --encoding.",
                in_report=f"{said} was a guess.",
            )
        return used

    def _decoder(self, encoding: str) -> codecs.IncrementalDecoder:
        try:
            b"a".decode(encoding, "ignore")  # which also refuses codecs that are not for text
        except LookupError, ValueError:
            raise InputError(f"There is no encoding called {encoding!r}.") from None
        return codecs.getincrementaldecoder(encoding)()

    def _invalid(self, line: int) -> InputError:
        return InputError(
            f"Line {line:,} of {self.name} is not valid {self._encoding}. Name its encoding with "
            "--encoding."
        )


def read_text(path: FilePath, encoding: str | None) -> str:
    """All of a file, as text."""
    return Text(File(path), encoding).read()


def count_of(byte: int, data: bytes) -> int:
    """As `bytes.count`, which takes several times as long."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == byte)) if byte in data else 0


def _last_line_end(start: bytes, data: bytes, quote: int) -> int:
    """Just after a line end in `data`, with an even number of quotes before it; or 0.

    Some lines are left over, so that the last block has all of a table's last rows.
    """
    mark = b"\n" if b"\n" in data else b"\r"
    last = cut = data.rfind(mark, 0, len(data) - min(len(data) // 2, 20_000)) + 1
    quotes = start.count(quote) + count_of(quote, data) - data.count(quote, cut)
    while quotes % 2 and cut:
        if last - cut > MAX_CELL:  # a quote that long stands alone, as it does for inches
            return last
        earlier = data.rfind(mark, 0, cut - 1) + 1
        quotes, cut = quotes - data.count(quote, earlier, cut), earlier
    return cut
