"""Terms. An atom is a string, and a number is itself."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from inducta.core.errors import LimitError
from inducta.core.limits import MAX_TERM_SIZE

NIL, CONS = "[]", "[|]"
# Each operator's priority, and the highest that its left and its right side may have.
INFIX = {
    ",": (1000, 999, 1000),
    **dict.fromkeys(("=", "\\=", "==", "\\==", "is"), (700, 699, 699)),
    **dict.fromkeys(("<", ">", "=<", ">=", "=:=", "=\\="), (700, 699, 699)),
    **dict.fromkeys(("+", "-"), (500, 500, 499)),
    **dict.fromkeys(("*", "/", "//", "mod", "rem"), (400, 400, 399)),
    "**": (200, 199, 199),
    "^": (200, 199, 200),
}
NEGATIONS = {("\\+", 1), ("not", 1)}
TESTS = {(name, 2) for name, (priority, _, _) in INFIX.items() if priority == 700}
BUILT_INS = {*NEGATIONS, *TESTS, ("true", 0), ("fail", 0), ("false", 0)}


class Var:
    """A variable, which is bound if it has a value."""

    __slots__ = ("name", "value")

    def __init__(self, name: str) -> None:
        self.name = name
        self.value: Term | None = None


class Struct:
    """A compound term. One that is `ground` has no variables, bound or not."""

    __slots__ = ("args", "ground", "name")

    def __init__(self, name: str, args: tuple[Term, ...]) -> None:
        self.name, self.args, self.ground = name, args, True
        for arg in args:
            if type(arg) is Var or (type(arg) is Struct and not arg.ground):
                self.ground = False


type Term = str | int | float | Var | Struct
type Predicate = tuple[str, int]


@dataclass(frozen=True, eq=False, slots=True)
class Clause:
    """A head that holds if all of a body does, and where that was written."""

    head: Term
    body: tuple[Term, ...] = ()
    source: str = ""
    line: int = 0


def value_of(term: Term) -> Term:
    """What a term stands for, once any bound variable is followed."""
    while type(term) is Var and term.value is not None:
        term = term.value
    return term


def predicate_of(goal: Term) -> Predicate:
    """A goal's name, and its number of arguments."""
    return (goal.name, len(goal.args)) if type(goal) is Struct else (str(goal), 0)


def conjuncts(term: Term) -> list[Term]:
    """The goals that commas join."""
    goals, pending = [], [term]
    while pending:
        goal = value_of(pending.pop())
        if type(goal) is Struct and goal.name == "," and len(goal.args) == 2:
            pending += reversed(goal.args)
        else:
            goals.append(goal)
    return goals


def variables(*terms: Term) -> Iterator[Var]:
    """Each occurrence of an unbound variable, from left to right."""
    pending = list(reversed(terms))
    for _ in steps_through_a_term():
        if not pending:
            return
        term = value_of(pending.pop())
        if type(term) is Var:
            yield term
        elif type(term) is Struct and not term.ground:
            pending += reversed(term.args)


def substituted(term: Term, replace: Callable[[Var], Term]) -> Term:
    """A copy, in which each unbound variable is replaced."""
    if type(term) is Var:
        term = value_of(term)
        if type(term) is Var:
            return replace(term)
    if type(term) is not Struct or term.ground:
        return term
    done: list[Term] = []
    pending: list[Term | Predicate] = [term]
    for _ in steps_through_a_term():
        if not pending:
            break
        next_one = pending.pop()
        if isinstance(next_one, tuple):
            name, arity = next_one
            done[-arity:] = [Struct(name, tuple(done[-arity:]))]
            continue
        own = value_of(next_one)
        if type(own) is Struct and not own.ground:
            pending += [(own.name, len(own.args)), *reversed(own.args)]
        else:
            done.append(replace(own) if type(own) is Var else own)
    return done[0]


def steps_through_a_term() -> Iterator[int]:
    """As many steps as a term may take. Shared parts can make a small one vast when written out."""
    yield from range(MAX_TERM_SIZE)
    raise LimitError(f"A term has grown past the limit of {MAX_TERM_SIZE:,} parts.")
