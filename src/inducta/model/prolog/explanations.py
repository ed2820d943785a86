"""What explanation-based learning gives."""

from dataclasses import dataclass

from inducta.model.prolog.terms import Clause


@dataclass(frozen=True)
class ProofStep:
    """A goal of the proof, and its twin in the general proof."""

    depth: int
    goal: str
    general: str
    # If the goal is not operational: the clause that proved it, and what its variables stand for.
    clause: str | None
    substitution: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Explanation:
    """One example's proof, as far as it is shown, and the rule that follows from it."""

    goal: str
    steps: tuple[ProofStep, ...]
    left_out: int
    # What the rule's variables are in the example.
    values: tuple[tuple[str, str], ...]
    rule: str


@dataclass(frozen=True)
class Learned:
    """The rules, the facts that no proof used, and the inferences that all the goals take."""

    rules: tuple[Clause, ...]
    n_goals: int
    idle_facts: tuple[Clause, ...]
    inferences_before: int
    inferences_after: int
    explanations: tuple[Explanation, ...]
