"""Notices and progress: what the library says while it works, to whoever listens."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import islice

from inducta.core.errors import counted

# The arguments of notices, with their counts.
Tally = Counter[tuple[str, str | None] | tuple[str, tuple[str, str], str]]

_MOST_ANNOUNCED = 30


@dataclass(eq=False)
class Task:
    """A piece of work that may take long."""

    label: str
    total: float
    done: float = 0
    # How it is going, such as a network's loss.
    detail: str = ""


class Listener:
    """Hears events. This one, the default, logs notices and ignores progress."""

    def notice(self, text: str) -> None:
        """Something that the user should know about their data or their result."""
        logging.getLogger("inducta").warning(text)

    def status(self, text: str) -> None:
        """Why the program is about to pause."""
        logging.getLogger("inducta").warning(text)

    def advanced(self, task: Task) -> None:
        """A task has started or moved on. This may be called from any thread."""

    def finished(self, task: Task) -> None:
        """A task is over, whether or not it succeeded."""


_listener: ContextVar[Listener] = ContextVar("listener", default=Listener())  # noqa: B039
_muted: ContextVar[bool] = ContextVar("muted", default=False)
_tally: ContextVar[Tally | None] = ContextVar("tally", default=None)
_kept: ContextVar[tuple[list[str], ...]] = ContextVar("kept", default=())


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the events of a block to this listener."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def without_notices() -> Iterator[None]:
    """Drop the notices of a block, such as a fold's repeats of what was already said."""
    token = _muted.set(True)
    try:
        yield
    finally:
        _muted.reset(token)


@contextmanager
def keeping_notices() -> Iterator[list[str]]:
    """Also collect the notices of a block, for a report."""
    token = _kept.set((*_kept.get(), kept := list[str]()))
    try:
        yield kept
    finally:
        _kept.reset(token)


def notices_so_far() -> list[str]:
    """What the innermost `keeping_notices` has collected."""
    return list(_kept.get()[-1])


def notice(text: str, in_report: str | None = None) -> None:
    """Tell the user something about their data or their result.

    A report may be sent to others, so a notice that quotes a row has other words for that.
    """
    if _muted.get():
        return
    if (tally := _tally.get()) is not None:
        tally[text, in_report] = 1
    else:
        _listener.get().notice(text)
        for kept in _kept.get():
            kept.append(in_report or text)


def counted_notice(start: str, count: int, nouns: tuple[str, str], end: str) -> None:
    """A notice with a count in it, which is added up over the parts of a large input."""
    if (tally := _tally.get()) is None:
        notice(f"{start}{counted(count, *nouns)}{end}")
    elif not _muted.get():
        tally[start, nouns, end] += count


@contextmanager
def tallying() -> Iterator[Tally]:
    """Hold back the notices of a block, which works on one part. `announce` gives them out."""
    token = _tally.set(tally := Tally())
    try:
        yield tally
    finally:
        _tally.reset(token)


def announce(tally: Tally) -> None:
    """Give each notice that was held back, once. A folder's files may each have had some."""
    for said, count in islice(tally.items(), _MOST_ANNOUNCED):
        if len(said) == 2:
            notice(*said)
        else:
            counted_notice(said[0], count, *said[1:])
    if len(tally) > _MOST_ANNOUNCED:
        notice(f"There were {len(tally) - _MOST_ANNOUNCED:,} more notices on reading the files.")


def status(text: str) -> None:
    """Tell the user why the program is about to pause."""
    _listener.get().status(text)


@contextmanager
def progress(label: str, total: float) -> Iterator[Callable[..., None]]:
    """Announce a task, and give a function that adds to the amount done."""
    listener, task = _listener.get(), Task(label, total)

    def advance(amount: float, detail: str | None = None) -> None:
        task.done += amount
        task.detail = task.detail if detail is None else detail
        listener.advanced(task)

    advance(0)
    try:
        yield advance
    finally:
        listener.finished(task)
