"""Where a command's results go."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inducta.api.steps import TITLE, Steps
from inducta.core.errors import InputError
from inducta.core.events import notices_so_far, status, without_notices
from inducta.export.blocks import Block, Heading
from inducta.export.files import FRAME_FORMATS, format_of, frame_bytes, write_whole
from inducta.export.render.plain import plain_text
from inducta.export.wording import printable
from inducta.read.pieces import files_behind

if TYPE_CHECKING:
    import polars as pl

    from inducta.export.render.html import Page

DOCUMENT_FORMATS = (".md", ".tex")
TEXT_FORMATS = (".txt", ".json", *DOCUMENT_FORMATS)
TABLE_FORMATS = (*FRAME_FORMATS, ".txt", *DOCUMENT_FORMATS)
_ROWS, _ROWS_BESIDE_A_FILE = 1_000, 10


@dataclass(frozen=True)
class Delivery:
    """A command's options for showing its result."""

    output: Path | None = None
    as_json: bool = False
    report: Path | None = None
    steps: bool = False

    def checked(
        self, formats: Sequence[str], inputs: Iterable[str | None], *others: Path | None
    ) -> Delivery:
        """Refuse, before any work is done, files that cannot or must not be written."""
        check_destinations([*others, self.output, self.report], inputs)
        if self.output:
            format_of(self.output, formats)
        if self.report:
            format_of(self.report, (".html", ".htm"))
        return self

    @property
    def needs_steps(self) -> bool:
        """Whether the working is shown, as it always is in a worked solution."""
        return self.steps or bool(self.output and self.output.suffix.lower() in DOCUMENT_FORMATS)

    def write_report(self, page: Callable[[], Page], steps: Steps | None = None) -> None:
        """Write the report, if one is wanted. Steps show rows, so they must be asked for."""
        if self.report:
            from inducta.export.render.html import html_page

            working = steps.blocks() if self.steps and steps is not None else ()
            write_whole(self.report, html_page(page(), notices_so_far(), working).encode())
            status(f"Wrote {self.report}.")

    def send(
        self,
        blocks: Callable[[], Iterable[Block]],
        record: Callable[[], dict[str, Any]],
        steps: Steps | None = None,
    ) -> None:
        """Print a result as text or as JSON, or write it in the form that the output names."""

        def as_json() -> str:
            return json.dumps(record() | self._working(steps), allow_nan=False)

        if self.output and self.output.suffix.lower() == ".json":
            self._write(self.output, f"{as_json()}\n".encode())
        elif self.output:
            self._write(self.output, self._document(self.output.suffix, blocks(), steps).encode())
        if self.as_json:
            print(as_json())
        elif not self.output:
            print(self._document(".txt", blocks(), steps), end="")

    def send_table(
        self,
        blocks: Callable[[int], Iterable[Block]],
        record: dict[str, Any],
        rows: tuple[str, Callable[[], pl.DataFrame]],
        steps: Steps | None = None,
    ) -> None:
        """The same for a table. `blocks` shows so many rows, and JSON has them all under a key."""
        key, frame = rows[0], cache(rows[1])
        if self.output and (form := format_of(self.output, TABLE_FORMATS)) in FRAME_FORMATS:
            self._write(self.output, frame_bytes(frame(), form))
        elif self.output:
            shown = blocks(_ROWS if form in DOCUMENT_FORMATS else sys.maxsize)
            self._write(self.output, self._document(form, shown, steps).encode())
        if self.as_json:
            # In ASCII, as the rest is, so that any terminal or locale shows it unharmed.
            text = re.sub(r"[^ -~]+", lambda run: json.dumps(run[0])[1:-1], frame().write_json())
            print(f'{json.dumps(record | self._working(steps))[:-1]}, "{key}": {text}}}')
        else:
            shown = blocks(_ROWS_BESIDE_A_FILE if self.output else _ROWS)
            print(self._document(".txt", shown, steps), end="")

    def _working(self, steps: Steps | None) -> dict[str, str | None]:
        return {"steps": str(steps) if self.steps and steps is not None else None}

    def _document(self, form: str, blocks: Iterable[Block], steps: Steps | None) -> str:
        if form.lower() == ".txt":
            working = steps.blocks() if self.steps and steps is not None else ()
            lines = plain_text([*working, *blocks]).split("\n")
            return "".join(f"{printable(line)}\n" for line in lines)
        if steps is None:
            whole, title = Steps((), lambda: blocks), "Result"
        else:
            whole, title = Steps((), lambda: [*steps.blocks(), Heading("Result"), *blocks]), TITLE
        return whole.to_markdown(title) if form.lower() == ".md" else whole.to_latex(title)

    def _write(self, path: Path, data: bytes) -> None:
        write_whole(path, data)
        status(f"Wrote {path}.")


def check_destinations(outputs: Iterable[Path | None], inputs: Iterable[str | None]) -> None:
    """Refuse, before any work is done, to write over an input or into a folder that is missing."""
    if not (wanted := list(filter(None, outputs))):
        return
    with without_notices():
        taken = {file: "an input" for name in inputs if name for file in files_behind(name)}
    for output in wanted:
        path = output.expanduser()
        for other, role in taken.items():
            if _same_file(path, other.expanduser()):
                raise InputError(f"Will not write to {output}, which is also {role}.")
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {output}: there is no folder {path.parent}.")
        if path.is_dir():
            raise InputError(f"Cannot write {output}: it is a folder.")
        taken[path] = "another output"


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
