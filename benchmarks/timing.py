"""Timing calls, each tool in a process of its own, and printing the figures as Markdown."""

import multiprocessing
import os
import subprocess
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import geometric_mean
from typing import Any, Self

THREADS = len(os.sched_getaffinity(0))


def data_file(path: str) -> Path:
    """One of the public data sets."""
    if not os.environ.get("INDUCTA_DATA"):
        raise SystemExit("Set INDUCTA_DATA to the folder of public data sets.")
    return Path(os.environ["INDUCTA_DATA"], path)


def best_time(call: Callable[[], Any], budget: float = 1.0, most: int = 15) -> tuple[float, Any]:
    """The least time of as many calls as fit in the budget, in seconds, and the last result."""
    times: list[float] = []
    while len(times) < most and sum(times) < budget:
        result = None  # so that freeing the last one is not timed
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return min(times), result


def command_time(command: list[str], **variables: str) -> float:
    """The time of a whole command, with Python's bytecode cached as it is for users."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | variables
    start = time.perf_counter()
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def memory(field: str) -> int:
    """This process's bytes now (VmRSS) or at their peak (VmHWM), as Linux counts them."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) * 1024 for line in lines if line.startswith(field))


class Process:
    """Runs functions in another process, which is replaced if one of them takes too long."""

    def __init__(self, warm_up: Callable[..., Any] | None = None, *arguments: Any) -> None:
        self._warm_up, self._arguments, self._pool = warm_up, arguments, None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._pool:
            self._pool.terminate()
            self._pool = None

    def run(self, function: Callable[..., Any], *arguments: Any, cap: float | None = None) -> Any:
        """The function's result, or None after `cap` seconds."""
        if not self._pool:
            self._pool = multiprocessing.get_context("spawn").Pool(1)
            if self._warm_up:
                self._pool.apply(self._warm_up, self._arguments)
        try:
            return self._pool.apply_async(function, arguments).get(cap)
        except multiprocessing.TimeoutError:
            self.__exit__()
            return None


def header(title: str, columns: list[str]) -> None:
    """Start a table."""
    print(f"\n## {title}\n")
    row(columns)
    row(["---"] * len(columns))


def row(cells: Iterable[object]) -> None:
    """Print a line of a table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def summary(ratios: dict[str, list[float]]) -> None:
    """Print how many times as fast we were, at each job."""
    header("Times as fast", ["Job", "Geometric mean", "Least", "Cases"])
    for name, own in ratios.items():
        row([name, f"{geometric_mean(own):.1f}", f"{min(own):.2f}", len(own)])


def milliseconds(seconds: float) -> str:
    """A time, to three digits or to the nearest millisecond."""
    return f"{seconds * 1000:,.0f}" if seconds >= 0.1 else f"{seconds * 1000:.3g}"
