"""Learned Prolog rules, and the proofs behind them."""

from collections.abc import Iterable, Iterator

from inducta.core.errors import counted
from inducta.export.blocks import Block, Box, Code, Grid, Heading, Lines, Link, Picture
from inducta.model.prolog.explanations import Explanation, Learned
from inducta.model.prolog.writing import Writer

_MOST_FACTS, _DEEPEST_INDENT = 20, 20


def learned_blocks(learned: Learned) -> Iterator[Block]:
    """The rules and what they save, as a Prolog file."""
    yield Lines(
        [f"% {counted(len(learned.rules), 'rule')}, from {counted(learned.n_goals, 'goal')}"]
    )
    for rule in learned.rules:
        yield Code(Writer().clause(rule))
    lines = [
        f"% Inferences: {learned.inferences_before:,} by the theory alone, "
        f"and {learned.inferences_after:,} with the rules first."
    ]
    if learned.idle_facts:
        lines += ["% These facts played no part:", *(f"%   {own}" for own in idle_facts(learned))]
    yield Lines(lines)


def idle_facts(learned: Learned) -> list[str]:
    """The first of the facts that no proof used."""
    idle = learned.idle_facts
    more = [f"and {len(idle) - _MOST_FACTS:,} more"] * (len(idle) > _MOST_FACTS)
    return [Writer().text(fact.head, 90) for fact in idle[:_MOST_FACTS]] + more


def proof_pictures(explanation: Explanation) -> list[Picture]:
    """The proof, and its generalisation in the same shape."""
    steps, above, links = explanation.steps, list[int](), []
    for at, step in enumerate(steps):
        above[step.depth :] = [at]
        links += [Link(parent, at) for parent in above[-2:-1]]
    proof = [Box([own.goal], "plain" if own.clause else "first") for own in steps]
    general = [Box([own.general], "plain" if own.clause else "second") for own in steps]
    more = f" It has {counted(explanation.left_out, 'more step')}." * (explanation.left_out > 0)
    return [
        Picture(f"The proof.{more}", proof, links, sideways=True),
        Picture("Generalised. The coloured goals make the rule.", general, links, sideways=True),
    ]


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
            [f"In the example: {_pairs(own.values)}", "The operational goals make the rule:"]
        )
        yield Code(own.rule)


def _pairs(pairs: Iterable[tuple[str, str]]) -> str:
    return "{" + ", ".join(f"{name} = {value}" for name, value in pairs) + "}"
