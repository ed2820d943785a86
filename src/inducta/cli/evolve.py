"""`inducta evolve`."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any, Literal

from inducta.api import evolving
from inducta.api.evolution import Evolution
from inducta.api.evolved import Evolved
from inducta.cli.help import options_of
from inducta.cli.options import Scheduler
from inducta.cli.results import TEXT_FORMATS, Delivery
from inducta.core.errors import InputError, LimitError, listing
from inducta.distributed.cluster import connected
from inducta.learn.evolution.settings import Algorithm
from inducta.read.files import read_bytes

_NEEDED = ("fitness", "genome", "direction")
_OPTIONAL = ("constraint", "improve", "start", "vectorized")


@options_of(Evolution, evolving.evolve)
def evolve(
    problem: Path,
    /,
    *,
    generations: int | None = None,
    population: int | None = None,
    max_evaluations: int | None = None,
    max_seconds: float | None = None,
    stop_at: float | None = None,
    patience: int | None = None,
    algorithm: Algorithm | None = None,
    parents: int | None = None,
    elite: int | None = None,
    selection: Literal["tournament", "roulette", "rank", "truncation"] | None = None,
    crossover: str | None = None,
    crossover_rate: float | None = None,
    mutation: str | None = None,
    mutation_rate: float | None = None,
    checkpoint: Path | None = None,
    steps: bool = False,
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler = None,
    output: Path | None = None,
    report: Path | None = None,
    json: bool = False,
) -> None:
    """Search for the best candidate with a genetic algorithm.

    Args:
        problem: A Python file, which is run. It defines fitness, genome and direction, and may
            define constraint, improve, start and vectorized.
        output: Write the result to a .txt or .json file, or a worked solution to .md or .tex.
        report: Write a report to this HTML file.
        json: Print the result as one JSON object.
    """
    options = {name: own for name, own in locals().items() if own is not None}
    for name in ("problem", "scheduler", "output", "report", "json"):
        options.pop(name, None)
    to = Delivery(output, json, report, steps).checked(TEXT_FORMATS, [str(problem)], checkpoint)
    options["steps"] = to.needs_steps
    read_bytes(problem)  # for the usual message, if it cannot be read
    with connected(scheduler) as client, _users_code(problem):
        defined = runpy.run_path(str(problem))
        if lacking := [name for name in _NEEDED if name not in defined]:
            raise InputError(f"{problem} must define {listing(lacking)}.")
        options |= {name: defined[name] for name in (*_NEEDED, *_OPTIONAL) if name in defined}
        result = evolving.evolve(**options, executor=client and client.get_executor(pure=False))
    to.write_report(result._page, result.steps)
    to.send(result._blocks, lambda: _record(result), result.steps)
    if result.stopped == "interrupted":
        sys.stdout.flush()
        raise KeyboardInterrupt


@contextmanager
def _users_code(problem: Path) -> Iterator[None]:
    """Let it import its neighbours, keep its prints out of the result, and place its errors."""
    sys.path.insert(0, folder := str(problem.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            yield
    except InputError, LimitError, MemoryError, BrokenPipeError:
        raise
    except Exception as error:
        frames = [
            own for own in traceback.extract_tb(error.__traceback__) if own.filename == str(problem)
        ]
        line = f", line {frames[-1].lineno}" if frames else ""
        notes = "".join(f" {own}" for own in getattr(error, "__notes__", ()))
        raise InputError(f"{problem}{line}: {type(error).__name__}: {error}.{notes}") from None
    finally:
        sys.path.remove(folder)


def _record(result: Evolved) -> dict[str, Any]:
    import json

    found: dict[str, Any] = {"front": json.loads(result.front.write_json())}
    if len(result.signs) == 1:
        best = (found["front"] or [{}])[0]
        found = {"best": best.get("candidate"), "best_fitness": best.get("objective_1")}
    facts = ("feasible", "evaluations", "generations", "restarts", "stopped")
    return {
        **found,
        **{name: getattr(result, name) for name in facts},
        "history": json.loads(result.history.write_json()),
    }
