"""Unification, with a trail by which it is undone."""

from inducta.core.errors import InputError
from inducta.model.prolog.terms import (
    Struct,
    Term,
    Var,
    steps_through_a_term,
    substituted,
    value_of,
    variables,
)

Trail = list[Var]
# What each of a clause's own variables stands for, in one use of the clause.
Frame = dict[Var, Term]


def unify(one: Term, other: Term, trail: Trail, binding: bool = True) -> bool:
    """Make two terms equal; or without `binding`, say whether they already are."""
    pending = [(one, other)]
    for _ in steps_through_a_term():
        if not pending:
            break
        a, b = map(value_of, pending.pop())
        if a is b:
            continue
        if binding and type(b) is Var:
            _bind(b, a, trail)
        elif binding and type(a) is Var:
            _bind(a, b, trail)
        elif (
            type(a) is Struct
            and type(b) is Struct
            and a.name == b.name
            and len(a.args) == len(b.args)
        ):
            pending += zip(a.args, b.args, strict=True)
        elif type(a) is not type(b) or a != b:
            return False
    return True


def match(head: Term, goal: Term, frame: Frame, trail: Trail) -> bool:
    """Unify a goal with a clause's head, whose variables get their values in the frame."""
    pending = [(head, goal)]
    while pending:
        pattern, term = pending.pop()
        if type(pattern) is Var and pattern not in frame:
            frame[pattern] = term
            continue
        term = value_of(term)
        if type(pattern) is Struct and not pattern.ground and type(term) is Struct:
            if pattern.name != term.name or len(pattern.args) != len(term.args):
                return False
            pending += zip(reversed(pattern.args), reversed(term.args), strict=True)
        elif not unify(instance(pattern, frame), term, trail):
            return False
    return True


def instance(pattern: Term, frame: Frame) -> Term:
    """A part of a clause, in one use of it. Variables that have no value yet become new ones."""

    def value(variable: Var) -> Term:
        if variable not in frame:
            frame[variable] = Var(variable.name)
        return value_of(frame[variable])

    return substituted(pattern, value)


def undo(trail: Trail, length: int) -> None:
    """Unbind the variables that were bound since the trail had this length."""
    while len(trail) > length:
        trail.pop().value = None


def _bind(variable: Var, term: Term, trail: Trail) -> None:
    if type(term) is Struct and not term.ground and variable in variables(term):
        raise InputError(f"The proof would make {variable.name} a term that holds itself.")
    variable.value = term
    trail.append(variable)
