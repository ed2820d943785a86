"""Mining the FIMI files, from memory to a table of all results."""

from contextlib import ExitStack
from functools import lru_cache

from benchmarks.baskets.tools import TOOLS, Ways
from benchmarks.timing import Process, best_time, header, milliseconds, row, summary

# A way that takes longer is stopped, and is counted as having taken just this long.
CAP = 30
MIN_COUNTS = {
    "chess": 1600,
    "mushroom": 813,
    "connect": 57_424,
    "retail": 18,
    "T10I4D100K": 50,
    "accidents-part": 3000,
    "kosarak-part": 74,
    "pumsb-part": 3468,
}


@lru_cache(1)
def _ways(tool: str, name: str, job: str) -> Ways:
    return TOOLS[tool](name, MIN_COUNTS[name], job)


def prepare(tool: str, name: str, job: str) -> int:
    """Make a tool's input, off the clock, and count its ways. Ours also loads its kernels."""
    if tool.startswith("inducta"):
        _ways(tool, name, job)[0]()
    return len(_ways(tool, name, job))


def measure(tool: str, name: str, job: str, way: int) -> tuple[float, int]:
    """The seconds that one way takes, and the number of its results."""
    seconds, results = best_time(_ways(tool, name, job)[way])
    return seconds, len(results)


def compare(title: str, tools: list[str], jobs: list[str]) -> None:
    """Time the first tool against the fastest of the others."""
    header(f"{title}, in milliseconds", ["File", "Job", "Results", *tools, "Times as fast"])
    ratios: dict[str, list[float]] = {}
    with ExitStack() as stack:
        processes = {tool: stack.enter_context(Process()) for tool in tools}
        for job in jobs:
            for name in MIN_COUNTS:
                (ours, size), *peers = (
                    _best(own, tool, name, job) for tool, own in processes.items()
                )
                ratio = min(seconds for seconds, _ in peers if seconds) / ours
                ratios.setdefault(job, []).append(ratio)
                times = [_text(seconds, count, size) for seconds, count in ((ours, size), *peers)]
                row([name, job, f"{size:,}", *times, f"{ratio:.1f}"])
    summary(ratios)


def run() -> None:
    """Against the compiled miners."""
    compare("Mining", ["inducta", "PyFIM", "rusket"], ["all", "closed", "maximal", "rules"])


def run_apriori() -> None:
    """Apriori against Apriori."""
    compare("Apriori", ["inducta's Apriori", "efficient-apriori"], ["all"])


def run_mlxtend() -> None:
    """Against the most used."""
    compare("Mining", ["inducta", "mlxtend"], ["all"])


def _best(process: Process, tool: str, name: str, job: str) -> tuple[float, int]:
    results = []
    for way in range(process.run(prepare, tool, name, job)):
        process.run(prepare, tool, name, job)
        results.append(process.run(measure, tool, name, job, way, cap=CAP) or (CAP, 0))
    return min(results, default=(0, 0))


def _text(seconds: float, count: int, ours: int) -> str:
    """A time, and the number of results if it is not ours."""
    if not count:
        return f"over {CAP} s" if seconds else ""
    return milliseconds(seconds) + f" ({count:,})" * (count != ours)
