"""Fitting and predicting, from a frame in memory."""

from contextlib import ExitStack
from functools import lru_cache
from itertools import product

from benchmarks.timing import THREADS, Process, best_time, header, milliseconds, row, summary
from benchmarks.trees.tables import Shape, make_table
from benchmarks.trees.tools import TOOLS

# A peer that takes longer is stopped, and is counted as having taken just this long.
CAP = 90
KINDS = list(product(("numeric", "categorical", "mixed"), ("few", "many"), (2, 26)))
CASES = [
    *((Shape(*kind, n), depth) for n in (10_000, 100_000) for kind in KINDS for depth in (8, None)),
    (Shape("numeric", "many", 2, 2_000_000), 8),
    (Shape("numeric", "few", 26, 2_000_000), 8),
    (Shape("categorical", "few", 2, 2_000_000), None),
    (Shape("mixed", "many", 26, 2_000_000), None),
]
table = lru_cache(1)(make_table)


def make(shape: Shape) -> None:
    """Make a table, before the clock that stops a slow peer starts."""
    table(shape)


def measure(tool: str, shape: Shape, depth: int | None) -> tuple[float, float]:
    """The seconds that a tool takes to fit a table, and to predict its rows."""
    fit, predict = TOOLS[tool](table(shape), depth, THREADS)
    fitting, model = best_time(fit)
    predict(model)
    return fitting, best_time(lambda: predict(model), 0.3)[0]


def run(cases: list[tuple[Shape, int | None]] = CASES) -> None:
    """Time every tool on every case, and sum up the ratios."""
    columns = [f"{tool} {job}" for job in ("fit", "predict") for tool in TOOLS]
    header("Trees, in milliseconds", ["Table", "Depth", *columns])
    ratios: dict[str, list[float]] = {}
    with ExitStack() as stack:
        warm_up = Shape("mixed", "many", 26, 50_000), 3
        processes = {tool: stack.enter_context(Process(measure, tool, *warm_up)) for tool in TOOLS}
        for shape, depth in cases:
            times = {}
            for tool, process in processes.items():
                process.run(make, shape)
                times[tool] = process.run(measure, tool, shape, depth, cap=CAP)
            fits = [milliseconds(own[0]) if own else f"over {CAP} s" for own in times.values()]
            predicts = [milliseconds(own[1]) if own else "" for own in times.values()]
            row([shape, depth or "full", *fits, *predicts])
            for name, ratio in _ratios(times).items():
                ratios.setdefault(name, []).append(ratio)

    summary(ratios)


def run_regression() -> None:
    """The same for a numeric target."""
    kinds = product(("numeric", "categorical", "mixed"), ("few", "many"), (10_000, 100_000))
    run([(Shape(kind, values, 0, n), depth) for kind, values, n in kinds for depth in (8, None)])


def _ratios(times: dict[str, tuple[float, float] | None]) -> dict[str, float]:
    peers = dict(times)
    fitting, predicting = peers.pop("inducta")
    fits = {tool: own[0] if own else CAP for tool, own in peers.items()}
    ratios = {
        "Fit, against scikit-learn": fits["scikit-learn"] / fitting,
        "Fit, against the faster of YDF and LightGBM": min(fits["YDF"], fits["LightGBM"]) / fitting,
    }
    if finished := [own[1] for own in peers.values() if own]:
        ratios["Predict, against the fastest peer"] = min(finished) / predicting
    return ratios
