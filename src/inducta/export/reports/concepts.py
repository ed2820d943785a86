"""The reports on candidate elimination and on explanation-based learning."""

from collections.abc import Sequence

from inducta.core.errors import counted
from inducta.core.limits import MAX_PROOFS_DRAWN
from inducta.export.blocks import Block, Code, Heading, Lines
from inducta.export.concepts import (
    concept_blocks,
    conflict_text,
    conjunction_text,
    lattice,
    remaining_text,
)
from inducta.export.explanations import idle_facts, proof_pictures
from inducta.export.render.html import Page, Part
from inducta.export.reports.scores import score_parts
from inducta.export.wording import printable, value_text
from inducta.model.concept_steps import boundaries_of
from inducta.model.evaluation import Estimate
from inducta.model.hypotheses import Hypotheses
from inducta.model.prolog.explanations import Learned
from inducta.model.prolog.writing import Writer
from inducta.model.version_space import VersionSpace


def concept_page(space: VersionSpace, held: Hypotheses, estimate: Estimate | None) -> Page:
    """The boundaries, and the lattice between them."""
    title = f"Concept {printable(space.target.name)} = {value_text(space.positive)}"
    if space.collapsed:
        return Page(title, conflict_text(space), [])
    which = "It" if space.converged else "The most specific"
    answer = f"{remaining_text(held.size)} {which} is: {conjunction_text(space, space.specific)}."
    boundaries: Sequence[Block] = list(concept_blocks(space, held))[:1]
    parts: list[Part] = [
        Heading("The version space"),
        lattice(space, boundaries_of(held)),
        *boundaries,
    ]
    parts += score_parts(estimate.scores) if estimate else ()
    return Page(title, answer, parts)


def generalization_page(learned: Learned) -> Page:
    """The rules, and each proof beside its generalisation."""
    answer = (
        f"Learned {counted(len(learned.rules), 'rule')} from {counted(learned.n_goals, 'goal')}. "
        f"Proving takes {counted(learned.inferences_before, 'inference')} by the theory alone, "
        f"and {learned.inferences_after:,} with what was learned."
    )
    rules = "\n\n".join(Writer().clause(rule) for rule in learned.rules)
    parts: list[Part] = [Heading("The rules"), Code(rules)]
    for own in learned.explanations[:MAX_PROOFS_DRAWN]:
        parts += [Heading(f"The proof of {own.goal}"), *proof_pictures(own)]
    if len(learned.rules) > MAX_PROOFS_DRAWN:
        parts.append(Lines([f"These are the first {MAX_PROOFS_DRAWN} proofs."]))
    if learned.idle_facts:
        parts += [Heading("Facts that played no part"), Code("\n".join(idle_facts(learned)))]
    return Page("Explanation-based learning", answer, parts)
