"""The time for equal evaluations, and the evaluations and time to reach equal quality."""

import logging
import time
from contextlib import suppress
from statistics import median

import numpy as np

from benchmarks.evolution.problems import Problem, problems
from benchmarks.evolution.tools import TOOLS
from benchmarks.timing import data_file, header, milliseconds, row, summary
from examples.evolution import knapsack, salesman

BUDGET, SEEDS = 10_000, range(10)
OPTIMA = {
    "knapsack/knapPI_1_100_1000_1.txt": 9147,
    "knapsack/knapPI_2_500_1000_1.txt": 4566,
    "knapsack/knapPI_3_200_1000_1.txt": 2697,
    "knapsack/knapPI_3_1000_1000_1.txt": 14390,
    "tsp/berlin52.tsp": 7542,
    "tsp/kroA100.tsp": 21282,
    "tsp/a280.tsp": 2579,
    "tsp/pcb442.tsp": 50778,
}


class Spent(BaseException):
    """The budget of evaluations has run out."""


def trace(tool: str, problem: Problem, seed: int) -> np.ndarray:
    """After each call of the cost: the evaluations, the seconds and the least cost so far."""
    calls, count = [], 0

    def cost(candidates: np.ndarray) -> np.ndarray:
        nonlocal count
        if count >= BUDGET:
            raise Spent
        costs, count = problem.cost(candidates), count + len(candidates)
        calls.append((count, time.perf_counter(), costs))
        return costs

    start = time.perf_counter()
    with suppress(Spent):
        TOOLS[tool](problem, cost, seed)
    table = np.array([(done, when - start, costs.min()) for done, when, costs in calls])
    table[:, 2] = np.minimum.accumulate(table[:, 2])
    return table


def to_reach(traces: list[np.ndarray], quality: float) -> np.ndarray:
    """The median evaluations and seconds to a cost. A run that never gets there takes forever."""
    firsts = [[*own[own[:, 2] <= quality, :2], [np.inf] * 2][0] for own in traces]
    return np.sort(firsts, axis=0)[(len(traces) - 1) // 2]


def run() -> None:
    """The quality to reach is the best peer's median after the whole budget."""
    logging.disable()
    ratios: dict[str, list[float]] = {}
    header(
        f"Milliseconds / median cost, after {BUDGET:,} evaluations",
        ["Problem", *TOOLS, "Fewer evaluations", "Less time"],
    )
    for name, problem in problems().items():
        traces = {tool: [trace(tool, problem, seed) for seed in SEEDS] for tool in TOOLS}
        seconds = {
            tool: median(own[-1, 1] * BUDGET / own[-1, 0] for own in runs)
            for tool, runs in traces.items()
        }
        costs = {tool: median(own[-1, 2] for own in runs) for tool, runs in traces.items()}
        peers = list(TOOLS)[1:]
        quality = min(costs[tool] for tool in peers)
        theirs = np.min([to_reach(traces[tool], quality) for tool in peers], axis=0)
        # If we never get there, the whole budget flatters us, so the ratio is halved for that.
        ours = np.nan_to_num(to_reach(traces["inducta"], quality), posinf=np.nan)
        ours = np.where(np.isnan(ours), [2 * BUDGET, 2 * seconds["inducta"]], ours)
        found = {f"Equal evaluations: {tool}": seconds[tool] / seconds["inducta"] for tool in peers}
        found |= dict(
            zip(("Equal quality: evaluations", "Equal quality: time"), theirs / ours, strict=True)
        )
        for job, ratio in found.items():
            ratios.setdefault(job, []).append(ratio)
        cells = (f"{milliseconds(seconds[tool])} / {costs[tool]:.4g}" for tool in TOOLS)
        row([name, *cells, *(f"{own:.1f}" for own in theirs / ours)])
    summary(ratios)


def run_optima() -> None:
    """The two examples, on instances whose optima are known."""
    header("Distance from the optimum, over three seeds", ["Instance", "Worst", "Seconds a run"])
    for name, optimum in OPTIMA.items():
        example, start = knapsack if name.startswith("knap") else salesman, time.perf_counter()
        found = [example.solve(data_file(name), seed=seed).best_fitness for seed in range(3)]
        worst = max(abs(own - optimum) / optimum for own in found)
        row([name, f"{worst:.2%}", f"{(time.perf_counter() - start) / 3:.1f}"])
