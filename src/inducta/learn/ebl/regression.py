"""Regressing a goal through a proof: the same clauses again, on a goal of nothing but variables."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from inducta.core.limits import MAX_STEPS
from inducta.learn.ebl.prover import Step
from inducta.learn.ebl.unification import Frame, Trail, instance, match
from inducta.model.prolog.explanations import Explanation, ProofStep
from inducta.model.prolog.terms import (
    NEGATIONS,
    Clause,
    Predicate,
    Struct,
    Term,
    Var,
    predicate_of,
    substituted,
    variables,
)
from inducta.model.prolog.writing import Writer

# The name of a variable that belongs to one negation.
LOCAL = "_Any"
_NEGATIVE = {*NEGATIONS, ("\\=", 2)}
_SHOWN = 120


@dataclass(frozen=True)
class Twin:
    """A step of the proof, its general goal, and its clause's variables if it was unfolded."""

    step: Step
    goal: Term
    frame: Frame | None


def regress(proof: Sequence[Step], operational: Collection[Predicate]) -> list[Twin]:
    """The general proof, down to its operational goals."""
    first = proof[0]
    assert first.clause
    pending, twins = [_most_general(first.clause.head)], list[Twin]()
    # The variables that have values by the time that each goal is tried.
    given, trail, skipping = set(variables(pending[0])), Trail(), None
    for step in proof:
        if skipping is not None and step.depth > skipping:
            continue
        goal, skipping = pending.pop(), None
        if step.clause and (step is first or predicate_of(goal) not in operational):
            frame = Frame()
            match(step.clause.head, goal, frame, trail)
            given.update(variables(*(bound for bound in trail if bound in given)))
            trail.clear()
            pending += reversed([instance(own, frame) for own in step.clause.body])
            twins.append(Twin(step, goal, frame))
        else:
            goal = _with_local_variables(goal, given) if predicate_of(goal) in _NEGATIVE else goal
            given.update(variables(goal))
            twins.append(Twin(step, goal, None))
            skipping = step.depth
    return twins


def rule_of(twins: Sequence[Twin]) -> Clause:
    """The general goal, if all of the operational ones. Each stands once."""
    writer = Writer()
    conditions = {writer.text(own.goal): own.goal for own in twins if own.frame is None}
    conditions.pop("true", None)
    head, *body = (
        substituted(goal, lambda own: own) for goal in (twins[0].goal, *conditions.values())
    )
    return Clause(head, tuple(body))


def explanation_of(twins: Sequence[Twin], rule: Clause) -> Explanation:
    """Both proofs, in words that use the rule's names for variables."""
    writer, steps = Writer(), []
    for goal in (rule.head, *rule.body):
        writer.text(goal)
    for twin in twins[:MAX_STEPS]:
        step, clause = twin.step, twin.step.clause if twin.frame is not None else None
        pairs = (
            (name.name, writer.text(value, _SHOWN)) for name, value in (twin.frame or {}).items()
        )
        texts = Writer().text(step.goal, _SHOWN), writer.text(twin.goal, _SHOWN)
        shown = clause and " ".join(Writer().clause(clause).split("\n    "))
        steps.append(ProofStep(step.depth, *texts, shown or None, tuple(pairs)))
    values, trail = Frame(), Trail()
    # These hold all the rule's variables. Each goal between may repeat most of a long term.
    for twin in (own for own in twins[:MAX_STEPS] if own is twins[0] or own.frame is None):
        match(substituted(twin.goal, lambda own: own), twin.step.goal, values, trail)
    pairs = (
        (writer.text(name), Writer().text(value, _SHOWN))
        for name, value in values.items()
        if name.name != LOCAL
    )
    return Explanation(
        steps[0].goal, tuple(steps), len(twins) - len(steps), tuple(pairs), Writer().clause(rule)
    )


def _most_general(head: Term) -> Term:
    if type(head) is not Struct:
        return head
    return Struct(head.name, tuple(Var(own.name if type(own) is Var else "X") for own in head.args))


def _with_local_variables(goal: Term, given: set[Var]) -> Term:
    """What a later clause makes of a variable must not narrow a negation that came before it."""
    local: dict[Var, Var] = {}
    return substituted(goal, lambda own: own if own in given else local.setdefault(own, Var(LOCAL)))
