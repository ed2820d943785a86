"""Learned Prolog rules, and the proofs behind them."""

from collections.abc import Iterable, Iterator

from inducta.core.errors import counted
from inducta.export.blocks import Block, Grid, Heading, Lines
from inducta.model.prolog.explanations import Explanation, Learned
from inducta.model.prolog.writing import Writer

_MOST_FACTS, _DEEPEST_INDENT = 20, 20


def learned_blocks(learned: Learned) -> Iterator[Block]:
    """The rules and what they save, as a Prolog file."""
    yield Lines(
        [f"% {counted(len(learned.rules), 'rule')}, from {counted(learned.n_goals, 'goal')}"]
    )
    for rule in learned.rules:
        yield Lines(Writer().clause(rule).splitlines())
    lines = [
        f"% Inferences: {learned.inferences_before:,} by the theory alone, "
        f"and {learned.inferences_after:,} with the rules first."
    ]
    if idle := learned.idle_facts:
        lines.append("% These facts played no part:")
        lines += [f"%   {Writer().text(fact.head, 90)}" for fact in idle[:_MOST_FACTS]]
        lines += [f"%   and {len(idle) - _MOST_FACTS:,} more"] * (len(idle) > _MOST_FACTS)
    yield Lines(lines)


def explanation_blocks(explanations: Iterable[Explanation]) -> Iterator[Block]:
    """Each proof beside its general twin, and the substitutions that lead to the rule."""
    for own in explanations:
        yield Heading(f"The proof of {own.goal}")
        indents = ["|  " * min(step.depth, _DEEPEST_INDENT) for step in own.steps]
        rows = [
            [indent + step.goal, indent + step.general, "" if step.clause else "operational"]
            for indent, step in zip(indents, own.steps, strict=True)
        ]
        yield Grid(["proof", "generalised", ""], rows, labels=3)
        if own.left_out:
            yield Lines([f"{counted(own.left_out, 'more step was', 'more steps were')} left out."])
        yield Heading("Substitutions")
        for step in own.steps:
            if step.clause:
                yield Lines([f"{step.general} by {step.clause}", f"  {_pairs(step.substitution)}"])
        yield Lines(
            [
                f"In the example: {_pairs(own.values)}",
                "The operational goals make the rule:",
                *own.rule.splitlines(),
            ]
        )


def _pairs(pairs: Iterable[tuple[str, str]]) -> str:
    return "{" + ", ".join(f"{name} = {value}" for name, value in pairs) + "}"
