"""A learner's working, in words and tables."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from inducta.core.errors import counted
from inducta.core.limits import MAX_STEPS
from inducta.export.blocks import Block, Box, Formulas, Grid, Heading, Lines, Link, Picture
from inducta.export.pictures import branch_text
from inducta.export.wording import amount, condition_text, printable, quantity, value_text
from inducta.model.steps import (
    AlphaStep,
    Candidate,
    Discretised,
    NodeStep,
    Outcome,
    Path,
    PruneStep,
    SizeStep,
    Verdict,
    Working,
)

_METHODS = {
    "entropy": "by entropy",
    "width": "into equal widths",
    "frequency": "into equal frequencies",
    "given": "as given",
}
_WHY_A_LEAF = {
    Outcome.EMPTY: "No rows come here, so the leaf takes its parent's majority",
    Outcome.PURE: "All the rows have one class",
    Outcome.NO_SPLIT: "No attribute is left that can split these rows, so the majority decides",
    Outcome.MAX_DEPTH: "The depth limit is reached, so the majority decides",
    Outcome.MAX_LEAVES: "A split would pass the limit on leaves, so the majority decides",
    Outcome.MIN_GAIN: "No gain reaches the least allowed, so the majority decides",
    Outcome.NOT_SIGNIFICANT: "That is not significant, so the majority decides",
}
_VERDICTS = {
    Verdict.KEEP: "keep",
    Verdict.PRUNE: "make a leaf",
    Verdict.RAISE: "raise its largest branch",
    Verdict.BY_HAND: "keep: fixed by hand",
}


def working_blocks(working: Working) -> Iterator[Block]:
    """Every step, as blocks."""
    stages = {id(step): at for at, step in enumerate(working.steps)}
    for _, run in groupby(working.steps, lambda step: (type(step), getattr(step, "measure", ""))):
        steps = list(run)
        if cuts := [step for step in steps if isinstance(step, Discretised)]:
            yield from _discretised(cuts)
        if decisions := [step for step in steps if isinstance(step, PruneStep)]:
            yield from _pruning(decisions, stages[id(steps[-1])])
        if nodes := [step for step in steps if isinstance(step, NodeStep)]:
            for node in nodes:
                yield Heading(f"At {_place(node.path)}", stages[id(node)])
                yield from _node(node, working)
            yield _growth(working)
        for step in steps:
            if isinstance(step, AlphaStep):
                yield from _alpha(step, stages[id(step)])
            elif isinstance(step, SizeStep):
                yield Heading("Choosing the part of the tree with the least cost for its size")
                rows = [[str(size), f"{cost:.4f}"] for size, cost in enumerate(step.costs, 1)]
                yield Grid(["leaves", "errors plus the price of the splits"], rows, labels=0)
    if working.left_out:
        more = counted(working.left_out, "more step was", "more steps were")
        yield Lines([f"{more} left out: each stage shows its first {MAX_STEPS}."])


def _growth(working: Working) -> Picture:
    """Each node gets its place when its parent splits, and its words at its own step."""
    steps, boxes, links = list(enumerate(working.steps)), list[Box](), []
    pruned = {
        own.path: at for at, own in steps if isinstance(own, PruneStep) and own.verdict == "prune"
    }
    # Each path's box, the stage of its step, and that at which what is below it was cut off.
    places: dict[Path, tuple[int, int, int | None]] = {}
    for stage, step in steps:
        if not isinstance(step, NodeStep):
            continue
        parent, born, cut = places[step.path[:-1]] if step.path else (None, -1, None)
        if parent is not None:
            links.append(Link(parent, len(boxes), branch_text(step.path[-1])))
        places[step.path] = len(boxes), stage, pruned.get(step.path) if cut is None else cut
        rows, stages = counted(step.rows, "row"), (born, stage, cut)
        if step.chosen and step.outcome not in _WHY_A_LEAF:
            boxes.append(Box([f"{printable(step.chosen.name)}?", rows], "plain", stages))
        else:
            mean = working.target.ordered and step.rows
            answer = quantity(step.counts[1]) if mean else value_text(step.majority)
            boxes.append(Box([answer, rows], "first", stages))
    return Picture("The tree as it grew.", boxes, links)


def _place(path: Path) -> str:
    return " and ".join(map(condition_text, path)) or "the root"


def _discretised(steps: Sequence[Discretised]) -> Iterator[Block]:
    yield Heading("Cutting numbers into intervals", -1)
    yield Lines(
        [
            f"{printable(step.attribute.name)}, {_METHODS[step.method]}: "
            + (", ".join(map(value_text, step.cuts)) or "no cut")
            for step in steps
        ]
    )


def _node(step: NodeStep, working: Working) -> Iterator[Block]:
    regression = working.target.ordered
    measure = "Variance" if regression else "Gini" if working.criterion == "gini" else "Entropy"
    # With many classes, only those that reach the node are worth a column.
    shown = [k for k, count in enumerate(step.counts) if count or len(step.counts) <= 4]
    names = (
        ["weight", "mean"]
        if regression
        else [value_text(working.target.categories[k]) for k in shown]
    )
    shown = shown[: len(names)]
    if step.rows:
        tally = ", ".join(
            f"{name} {amount(step.counts[k])}" for name, k in zip(names, shown, strict=True)
        )
        lines = [f"{counted(step.rows, 'row')}: {tally}"]
        if step.row_names:
            more = ", ..." if len(step.row_names) < step.rows else ""
            lines.append(f"Rows: {', '.join(map(value_text, step.row_names))}{more}")
        formula = "" if regression else f"{_formula(step.counts, measure)} = "
        yield Lines(lines)
        yield Formulas([(measure, f"{formula}{step.impurity:.4f}")])
    for candidate in step.candidates:
        rows = [
            [
                condition_text(own.condition),
                *(amount(own.counts[k]) for k in shown),
                f"{own.impurity:.4f}",
            ]
            for own in candidate.branches
        ]
        yield Grid(["", *names, measure.lower()], rows)
        yield Formulas(list(_gain(candidate, step, working.criterion)))
    yield Lines(_decision(step, working.criterion))


def _formula(counts: Sequence[float], measure: str) -> str:
    shares = [f"{amount(count)}/{amount(sum(counts))}" for count in counts if count]
    if measure == "Gini":
        return "1 − " + " − ".join(f"({share})²" for share in shares)
    return "−" + " − ".join(f"{share} log₂ {share}" for share in shares)


def _gain(candidate: Candidate, step: NodeStep, criterion: str) -> Iterator[tuple[str, str]]:
    weights = slice(1 if criterion == "squared-error" else None)
    name, total = printable(candidate.attribute.name), amount(sum(step.counts[weights]))
    parts = " + ".join(
        f"{amount(sum(branch.counts[weights]))}/{total} × {branch.impurity:.4f}"
        for branch in candidate.branches
        if any(branch.counts)
    )
    penalty = f" − {candidate.penalty:.4f} (for the choice of split)" if candidate.penalty else ""
    gain, remainder = f"{candidate.gain:.4f}", f"{candidate.remainder:.4f}"
    yield "Weighted sum", f"{parts} = {remainder}"
    yield f"Gain({name})", f"{step.impurity:.4f} − {remainder}{penalty} = {gain}"
    if criterion == "gain-ratio":
        information = f"{candidate.split_information:.4f} (split information)"
        yield "Gain ratio", f"{gain} / {information} = {candidate.gain_ratio:.4f}"


def _decision(step: NodeStep, criterion: str) -> list[str]:
    name, lines = printable(step.chosen.name) if step.chosen else "", []
    if test := step.chi_squared:
        freedom = counted(test.freedom, "degree of freedom", "degrees of freedom")
        lines.append(
            f"Chi-squared({name}) = {test.statistic:.4f} on {freedom}: p = {test.p_value:.4f}"
        )
    if step.outcome in _WHY_A_LEAF:
        why_not = _WHY_A_LEAF[step.outcome]
        if criterion == "squared-error":
            why_not = why_not.replace("majority", "mean").replace("class", "value")
        return [*lines, f"{why_not}: {value_text(step.majority)}."]
    best = "the highest gain"
    if criterion == "gain-ratio":
        best = "the highest gain ratio among the gains that are at least average"
    why = {
        Outcome.BEST: f"which has {best}",
        Outcome.NEXT_IN_ORDER: "the next in order that divides the rows",
        Outcome.LOOKED_AHEAD: "since a trial tree below it costs less than the greedy one",
        Outcome.BY_HAND: "as fixed by hand",
    }
    return [*lines, f"Split on {name}, {why[step.outcome]}."]


def _alpha(step: AlphaStep, stage: int) -> Iterator[Block]:
    yield Heading("Choosing the price of a leaf", stage)
    rows = [
        [f"{alpha:.4g}", f"{leaves:,}", f"{rate:.4f}", "chosen" if alpha == step.alpha else ""]
        for alpha, leaves, rate in step.table
    ]
    yield Grid(["alpha", "leaves", "cross-validated error", ""], rows, labels=0)
    margin = f"{step.margin:g} of a standard error" if step.margin != 1 else "one standard error"
    margin += f" ({step.standard_error:.4f})"
    yield Lines([f"The smallest tree within {margin} of the least error is chosen."])


def _pruning(steps: Sequence[PruneStep], stage: int) -> Iterator[Block]:
    yield Heading(f"Pruning by {steps[0].measure}", stage)
    lines = []
    for step in steps:
        raised = "" if step.as_branch is None else f", as its largest branch {step.as_branch:.4f}"
        lines += [
            f"{printable(step.attribute.name)}, at {_place(step.path)}",
            f"  as a leaf {step.as_leaf:.4f}, as it is {step.as_subtree:.4f}{raised}:"
            f" {_VERDICTS[step.verdict]}",
        ]
    yield Lines(lines)
