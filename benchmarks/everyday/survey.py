"""Running all the jobs on all the shapes, and ranking the gaps."""

import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean

from benchmarks.everyday.jobs import Job, basket_jobs, table_jobs
from benchmarks.everyday.shapes import BASKETS, TABLES
from benchmarks.timing import best_time, header, milliseconds, row
from inducta.core.events import without_notices

_SECONDS = 0.4


def timed(jobs: Iterable[Job]) -> Iterator[tuple[str, float, float]]:
    """Our seconds and the yardstick's. One that several jobs share is timed once."""
    known: dict[Callable[[], object], float] = {}
    for name, ours, yardstick in jobs:
        if yardstick not in known:
            known[yardstick] = best_time(yardstick, _SECONDS)[0]
        yield name, best_time(ours, _SECONDS)[0], known[yardstick]


def survey(title: str, shapes: dict[str, Callable[[Path], Iterable[Job]]]) -> None:
    """Each job's ratio on each shape, and then the cases that are slower, from the worst."""
    times: dict[str, dict[str, tuple[float, float]]] = {}
    warnings.simplefilter("ignore")
    for shape, jobs in [("", shapes["medium"]), *shapes.items()]:  # once to load and compile
        with tempfile.TemporaryDirectory() as folder, without_notices():
            for job, ours, theirs in timed(jobs(Path(folder))):
                times.setdefault(job, {}).update({shape: (ours, theirs)} if shape else {})
    header(f"{title}: times as fast", ["Job", *shapes, "Geometric mean"])
    for job, own in times.items():
        ratios = [theirs / ours for ours, theirs in own.values()]
        row(
            [
                job,
                *(
                    f"{ratio:.2g}" if ratio < 10 else f"{ratio:.0f}"
                    for ratio in (*ratios, geometric_mean(ratios))
                ),
            ]
        )
    header("Slower", ["Job", "Shape", "inducta, ms", "Yardstick, ms"])
    cases = [(job, shape, *pair) for job, own in times.items() for shape, pair in own.items()]
    for job, shape, ours, theirs in sorted(cases, key=lambda case: case[3] - case[2]):
        if ours > theirs:
            row([job, shape, milliseconds(ours), milliseconds(theirs)])


def run_tables() -> None:
    """Learning from tables, and using the models."""
    shapes = {name: partial(_made, table_jobs, make) for name, make in TABLES.items()}
    survey("Tables", shapes)


def run_baskets() -> None:
    """Mining, and using the rules."""
    shapes = {name: partial(_made, basket_jobs, *case) for name, case in BASKETS.items()}
    survey("Baskets", shapes)


def _made(
    jobs: Callable[..., Iterable[Job]], make: Callable[[], object], *more: object
) -> Iterable[Job]:
    return jobs(make(), *more)
