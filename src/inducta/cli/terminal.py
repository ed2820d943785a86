"""Notices and progress, on standard error."""

import sys
import threading
import time
from typing import TYPE_CHECKING

from inducta.core.events import Listener, Task

if TYPE_CHECKING:
    from rich.progress import Progress

# A terminal gets a bar once a task has taken this long. A log gets a line now and then.
_BAR_AFTER_SECONDS = 0.7
_LINE_EVERY_SECONDS = 5.0


def say(text: str) -> None:
    """Write a line to standard error."""
    from inducta.export.wording import printable

    print(printable(text), file=sys.stderr, flush=True)


class Terminal(Listener):
    """Prints notices, and shows how far the outermost task has come."""

    def __init__(self) -> None:
        self._task: Task | None = None
        self._since = 0.0
        self._bar: Progress | None = None
        self._lock = threading.Lock()

    def notice(self, text: str) -> None:
        """Print a notice."""
        say(f"Note: {text}")

    def status(self, text: str) -> None:
        """Print the reason for a pause."""
        say(text)

    def advanced(self, task: Task) -> None:
        """Show progress, if the work has turned out to be long."""
        with self._lock:
            if self._task is None:
                self._task, self._since = task, time.monotonic()
            task, waited = self._task, time.monotonic() - self._since
            if sys.stderr.isatty():
                if waited > _BAR_AFTER_SECONDS:
                    self._draw(task)
            elif waited > _LINE_EVERY_SECONDS:
                self._since = time.monotonic()
                say(f"{task.label}: {task.done / task.total:.0%} {task.detail}".rstrip())

    def finished(self, task: Task) -> None:
        """Clear a finished task's bar."""
        with self._lock:
            if task is self._task:
                if self._bar:
                    self._bar.stop()
                self._task = self._bar = None

    def _draw(self, task: Task) -> None:
        if self._bar is None:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(
                console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bar.add_task(task.label, total=task.total)
            self._bar.start()
        self._bar.update(
            self._bar.task_ids[0],
            completed=task.done,
            description=f"{task.label} {task.detail}".rstrip(),
        )
