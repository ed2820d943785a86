"""Explanation-based learning."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from inducta.api.result import Result, with_notices
from inducta.api.steps import Steps
from inducta.api.tables import Names, names
from inducta.core.errors import InputError, check_range, counted
from inducta.core.limits import MAX_INFERENCES
from inducta.export.blocks import Block, Code
from inducta.export.explanations import explanation_blocks, learned_blocks, proof_pictures
from inducta.export.files import write_whole
from inducta.export.render.plain import plain_text
from inducta.learn.ebl.learning import learn
from inducta.model.evaluation import Estimate
from inducta.model.prolog.explanations import Learned
from inducta.model.prolog.writing import Writer
from inducta.read.files import name_of
from inducta.read.prolog import read_goal, read_program
from inducta.read.text import read_text

if TYPE_CHECKING:
    from inducta.export.render.html import Page

Source = str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Generalization(Result):
    """Learned rules. `str` gives them as Prolog, and `len` counts them."""

    model: Learned

    @property
    def rules(self) -> list[str]:
        """Each rule, as a Prolog clause."""
        return [Writer().clause(rule) for rule in self.model.rules]

    @property
    def unused_facts(self) -> list[str]:
        """The facts that played no part in any proof."""
        return [Writer().text(fact.head) for fact in self.model.idle_facts]

    @property
    def inferences(self) -> tuple[int, int]:
        """The inferences that the goals take by the theory alone, and with the rules first."""
        return self.model.inferences_before, self.model.inferences_after

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the rules as a Prolog file."""
        write_whole(path, f"{plain_text(learned_blocks(self.model))}\n".encode())

    def __len__(self) -> int:
        return len(self.model.rules)

    def _blocks(self) -> Iterable[Block]:
        return [Code("\n".join(self.rules))]

    def _figures(self) -> Iterable[Block]:
        return proof_pictures(self.model.explanations[0])

    def _page(self, estimate: Estimate | None = None) -> Page:
        from inducta.export.reports.concepts import generalization_page

        return generalization_page(self.model)

    def __repr__(self) -> str:
        goals = counted(self.model.n_goals, "goal")
        return f"<Generalization: {counted(len(self), 'rule')}, from {goals}>"


@with_notices
def generalize(
    program: Source | Iterable[Source],
    goal: Names,
    *,
    operational: Names = (),
    max_inferences: int = MAX_INFERENCES,
    encoding: str | None = None,
    steps: bool = False,
) -> Generalization:
    """Prove a goal, and give the most general rule that has the same explanation.

    Args:
        program: The theory and the example, as Prolog text or as a `Path`; or several of these.
        goal: The example to explain, as in cup(obj1). Each new explanation gives a rule.
        operational: Predicates that may stand in a rule, as name or name/arity, beyond the
            built-ins and those given only as facts.
        max_inferences: The most inferences for one goal, 500,000 by default.
        encoding: The files' encoding, if the guess is wrong.
        steps: Show the proof, its generalised twin and the substitutions.
    """
    check_range("max_inferences", max_inferences, 1, whole=True)
    if not (goals := [read_goal(text) for text in names(goal)]):
        raise InputError("Give a goal, as in --goal 'cup(obj1)'.")
    sources = [program] if isinstance(program, str | os.PathLike) else program
    clauses = read_program(_text_of(source, encoding) for source in sources)
    learned = learn(clauses, goals, names(operational), max_inferences, steps)
    shown = Steps(learned.explanations, partial(explanation_blocks, learned.explanations))
    return Generalization(learned, steps=shown if steps else None)


def _text_of(source: Source, encoding: str | None) -> tuple[str, str]:
    """A name and a text. No program ends in .pl, so a string that does is a path."""
    if isinstance(source, str) and ("\n" in source or not source.endswith(".pl")):
        return "the program", source
    return name_of(source), read_text(source, encoding)
