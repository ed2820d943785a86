"""A search by evolution in words: what it found, and the working of a generation."""

from collections.abc import Iterator, Sequence

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import counted
from inducta.export.blocks import Block, Grid, Heading, Lines
from inducta.export.wording import percent, printable
from inducta.model.evolution import Brood, Generation, Scored, State

_REASONS = {
    None: "Not stopped",
    "generations": "Stopped at the limit on generations",
    "evaluations": "Stopped at the limit on evaluations",
    "time": "Stopped at the limit on time",
    "fitness": "Stopped at a fitness that is good enough",
    "stagnation": "Stopped because the best no longer improved",
    "exhausted": "Stopped because no new candidate could be found",
    "interrupted": "Interrupted",
}
_GENES_IN_A_TABLE, _GENES_ALONE, _FRONT_SHOWN = 40, 2_000, 20


def candidate_text(genes: Array, most: int = _GENES_IN_A_TABLE, cuts: Sequence[int] = ()) -> str:
    """Genes: run together if each is one character, and with a bar at each cut."""
    digits = 10 if most > _GENES_IN_A_TABLE else 4
    words = [
        f"{own:.{digits}g}" if isinstance(own, float) else str(own) for own in genes[:most].tolist()
    ]
    gap = "" if all(len(own) == 1 for own in words) and genes.dtype.kind != "f" else " "
    for cut in reversed([own for own in cuts if own <= most]):
        words.insert(cut, "|")
    return printable(gap.join(words)) + " ..." * (len(genes) > most)


def evolved_blocks(
    state: State, leaders: Scored, signs: Array, stopped: str | None
) -> Iterator[Block]:
    """The best candidate or the Pareto front, and why the search ended."""
    progress = state.progress
    if not len(leaders.genes):
        nearest = [
            f"The nearest, {candidate_text(genes)}, misses by {miss:g}."
            for genes, miss in zip(state.best.genes[:1], state.best.misses, strict=False)
            if miss < np.inf
        ]
        yield Lines(["No feasible candidate was found.", *nearest])
    elif len(signs) == 1:
        best, found = candidate_text(leaders.genes[0], _GENES_ALONE), f"{progress.improved:,}"
        yield Lines(
            [f"Best fitness {_scores(leaders, 0, signs, 10)}, from generation {found}:", best]
        )
    else:
        count = len(leaders.genes)
        shown = np.linspace(0, count - 1, min(count, _FRONT_SHOWN)).round().astype(np.int64)
        some = f", of which {len(shown)} are shown" * (len(shown) < count)
        yield Lines([f"The Pareto front has {counted(count, 'candidate')}{some}."])
        rows = [
            [*_scores(leaders, at, signs).split(", "), candidate_text(leaders.genes[at], 10)]
            for at in shown.tolist()
        ]
        yield Grid([*(f"objective {at + 1}" for at in range(len(signs))), "candidate"], rows, 0, 1)
    generations = counted(max(progress.generation, 0), "generation")
    evaluations = counted(progress.evaluations, "evaluation")
    lines = [f"{_REASONS[stopped]}, after {generations} and {evaluations}."]
    if restarts := sum(0 < own <= progress.generation for own in progress.starts):
        lines.append(f"The population converged, and began afresh, {counted(restarts, 'time')}.")
    yield Lines(lines)


def generation_blocks(records: Sequence[Generation], signs: Array, total: int) -> Iterator[Block]:
    """For each generation: the parents' shares, each pair's children, and what became of them."""
    for step in records:
        yield Heading(f"Generation {step.number}")
        if step.broods:
            rows = [
                [
                    str(at + 1),
                    candidate_text(genes),
                    _scores(step.parents, at, signs),
                    percent(share),
                ]
                for at, (genes, share) in enumerate(
                    zip(step.parents.genes, step.shares, strict=True)
                )
            ]
            yield Grid(["parent", "candidate", "fitness", "selection share"], rows, labels=2)
        waiting = {genes.tobytes(): at for at, genes in enumerate(step.scored.genes)}
        if rows := [own for brood in step.broods for own in _children(brood, step, waiting, signs)]:
            while len(rows) > 2 and rows[-1][-1] == rows[-2][-1] == "not scored":
                del rows[-2:]  # spares that were not needed
            yield Grid(
                ["pair", "parent", "crossed", "mutated genes", "child", "fitness"], rows, labels=5
            )
        if waiting:
            rows = [
                [candidate_text(step.scored.genes[at]), _scores(step.scored, at, signs)]
                for at in waiting.values()
            ]
            yield Grid(["other new candidate" if step.broods else "candidate", "fitness"], rows)
    if any(step.broods for step in records):
        yield Lines(
            ["A child is not scored if it is a repeat, or if the improving hook changed it."]
        )
    if left := total - len(records):
        why = "" if records else " Steps are for a population of up to 100."
        yield Lines([f"{counted(left, 'generation was', 'generations were')} left out.{why}"])


def _children(
    brood: Brood, step: Generation, waiting: dict[bytes, int], signs: Array
) -> Iterator[list[str]]:
    for at, (before, child) in enumerate(zip(brood.before_mutation, brood.children, strict=True)):
        pair, place = at // 2, waiting.pop(child.tobytes(), None)
        crossed = pair < brood.crossed
        cuts = brood.cuts[pair].tolist() if crossed and brood.cuts is not None else []
        where = (
            f", cut at {' and '.join(map(str, cuts))}" if cuts else "" if crossed else ", copied"
        )
        changed = (np.flatnonzero(before != child) + 1).tolist()
        yield [
            "" if at % 2 else " and ".join(map(str, brood.pairs[pair] + 1)) + where,
            candidate_text(step.parents.genes[brood.pairs.flat[at]], cuts=cuts),
            candidate_text(before, cuts=cuts),
            ", ".join(map(str, changed)) or "none"
            if len(changed) <= 6
            else f"{len(changed)} genes",
            candidate_text(child),
            "not scored" if place is None else _scores(step.scored, place, signs),
        ]


def _scores(scored: Scored, at: int, signs: Array, digits: int = 6) -> str:
    text = ", ".join(f"{own + 0.0:.{digits}g}" for own in scored.costs[at] * signs)
    return f"{text} (misses by {scored.misses[at]:g})" if 0 < scored.misses[at] < np.inf else text
