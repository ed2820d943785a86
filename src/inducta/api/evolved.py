"""What a search by evolution found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from inducta.api.result import Result
from inducta.core.arrays import Array
from inducta.core.errors import InputError, counted
from inducta.export.blocks import Block
from inducta.export.evolution import evolved_blocks
from inducta.learn.evolution.genomes import handed_out
from inducta.learn.evolution.ranking import dominates
from inducta.model.evaluation import Estimate
from inducta.model.evolution import Scored, State

if TYPE_CHECKING:
    import polars as pl

    from inducta.export.render.charts import Chart
    from inducta.export.render.html import Page


@dataclass(frozen=True, eq=False, repr=False)
class Evolved(Result):
    """The result of `evolve`, or of an `Evolution` so far. `print` shows it."""

    state: State
    signs: Array
    lines: Sequence[tuple[float, ...]]
    # Why it ended: generations, evaluations, time, fitness, stagnation, exhausted or interrupted.
    stopped: str | None = None

    @property
    def feasible(self) -> bool:
        """Whether any candidate had a score, and met the constraints."""
        return bool((self.state.best.misses[:1] == 0).any())

    @property
    def best(self) -> Array | None:
        """The best feasible candidate that was ever scored, or None if there was none."""
        return handed_out(self._sole().genes[0]) if self.feasible else None

    @property
    def best_fitness(self) -> float | None:
        """Its score."""
        return float(self._sole().costs[0, 0] * self.signs[0]) if self.feasible else None

    @property
    def evaluations(self) -> int:
        """The number of candidates scored."""
        return self.state.progress.evaluations

    @property
    def generations(self) -> int:
        """The number of generations after the first population."""
        return max(self.state.progress.generation, 0)

    @property
    def restarts(self) -> list[int]:
        """The generations that began afresh, because the population had converged."""
        return [own for own in self.state.progress.starts[1:] if own <= self.generations]

    @property
    def population(self) -> Array:
        """The last population, best first."""
        return handed_out(self.state.population.genes)

    @cached_property
    def front(self) -> pl.DataFrame:
        """The Pareto front: each `candidate`, with its `objective_1`, `objective_2` and so on."""
        import polars as pl

        scores = zip(
            self._names("objective", True), (self.leaders.costs * self.signs).T, strict=True
        )
        return pl.DataFrame({"candidate": self.leaders.genes.tolist(), **dict(scores)})

    @cached_property
    def history(self) -> pl.DataFrame:
        """By `generation`: `evaluations` and the `best` so far, and its `mean` and `diversity`."""
        import polars as pl

        table = np.array(self.lines).reshape(-1, 2 + 2 * len(self.signs))
        scores = table[:, 2:] * np.tile(self.signs, 2) + 0.0
        named = zip([*self._names("best"), *self._names("mean")], scores.T, strict=True)
        counts = {"generation": np.arange(len(table)), "evaluations": table[:, 0].astype(np.int64)}
        return pl.DataFrame({**counts, **dict(named), "diversity": table[:, 1]}, nan_to_null=True)

    @cached_property
    def leaders(self) -> Scored:
        """The feasible candidates that no other beats, in the order of the first objective."""
        best = self.state.best.take(np.flatnonzero(self.state.best.misses == 0))
        unbeaten = np.flatnonzero(~dominates(best.costs).any(axis=0))
        return best.take(unbeaten[best.costs[unbeaten, 0].argsort(kind="stable")])

    def _names(self, name: str, numbered: bool = False) -> list[str]:
        count = len(self.signs)
        return [f"{name}_{at + 1}" for at in range(count)] if numbered or count > 1 else [name]

    def _sole(self) -> Scored:
        if len(self.signs) > 1:
            raise InputError("With several objectives no one candidate is best. Use `front`.")
        return self.state.best

    def _blocks(self) -> Iterable[Block]:
        return evolved_blocks(self.state, self.leaders, self.signs, self.stopped)

    def _figures(self) -> Iterable[Chart]:
        from inducta.export.reports.evolution import history_charts

        return history_charts(self.history) if self.lines else ()

    def _page(self, estimate: Estimate | None = None) -> Page:
        from inducta.export.reports.evolution import evolution_page

        return evolution_page(list(self._blocks()), self.history, self.leaders.costs * self.signs)

    def __repr__(self) -> str:
        found: Any = f"a front of {len(self.leaders.genes):,}"
        if len(self.signs) == 1:
            found = f"best {self.best_fitness:g}" if self.feasible else "nothing feasible"
        return f"<Evolved: {found}, after {counted(self.evaluations, 'evaluation')}>"
