"""Notices and progress: what the library says while it works, to whoever listens."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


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
    if not _muted.get():
        _listener.get().notice(text)
        for kept in _kept.get():
            kept.append(in_report or text)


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
