"""Proving a goal as Prolog does: depth first, from left to right, with backtracking."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from inducta.core.errors import InputError, LimitError
from inducta.core.limits import MAX_PROOF_DEPTH
from inducta.learn.ebl.arithmetic import COMPARISONS, evaluate
from inducta.learn.ebl.program import Program
from inducta.learn.ebl.unification import Frame, Trail, instance, match, undo, unify
from inducta.model.prolog.terms import BUILT_INS, NEGATIONS, Clause, Term, conjuncts, predicate_of
from inducta.model.prolog.writing import Writer

_SHOWN = 120


class Step(NamedTuple):
    """A goal of a proof, and the clause that proved it. A built-in has none."""

    goal: Term
    depth: int
    clause: Clause | None


class _Goals(NamedTuple):
    """What is left to prove, as a linked list. In place of a goal, a number ends a negation."""

    goal: Any
    depth: int
    caller: Clause | None
    negated: bool
    rest: _Goals | None


class _Choice(NamedTuple):
    """Where to resume after a failure: at a clause, or else past a negation that holds."""

    goals: _Goals
    proof: Any
    trail_length: int
    clauses: Sequence[Clause] | None
    next_clause: int


@dataclass
class Prover:
    """One attempt at a goal. Afterwards it has the `inferences` made and the `deepest_failure`."""

    program: Program
    max_inferences: int
    inferences: int = 0
    deepest_failure: tuple[int, str] = (-1, "")

    def __post_init__(self) -> None:
        self._trail: Trail = []
        self._choices: list[_Choice] = []
        self._goals: _Goals | None = None
        # The steps so far, newest first, as a linked list.
        self._proof: Any = None

    def prove(self, *goals: Term) -> list[Step] | None:
        """The steps of the first proof, each before those below it. The variables stay bound."""
        self._goals = _pushed(goals, 0, None, False, None)
        while self._goals:
            succeeded = self._call(self._goals)
            while not succeeded:
                if not self._choices:
                    return None
                succeeded = self._resume(self._choices.pop())
        steps = []
        while self._proof:
            step, self._proof = self._proof
            steps.append(step)
        return steps[::-1]

    def _call(self, goals: _Goals) -> bool:
        goal = goals.goal
        if type(goal) is int:  # what was negated has been proved
            negation = self._choices[goal].goals
            del self._choices[goal:]
            return self._failed(negation)
        if goals.depth > MAX_PROOF_DEPTH:
            raise LimitError(
                f"The proof passed the limit of {MAX_PROOF_DEPTH:,} levels, at {_where(goals)}. "
                "Does a rule call itself before it has made any progress?"
            )
        predicate = predicate_of(goal)
        if predicate not in BUILT_INS:
            return self._resume(
                _Choice(goals, self._proof, len(self._trail), self.program.candidates(goal), 0)
            )
        self._count(goals)
        if predicate in NEGATIONS:
            end = _Goals(len(self._choices), goals.depth, None, True, None)
            self._choices.append(_Choice(goals, self._proof, len(self._trail), None, 0))
            self._goals = _pushed(conjuncts(goal.args[0]), goals.depth + 1, goals.caller, True, end)
            return True
        if not self._test(goals):
            return self._failed(goals)
        self._goals, self._proof = goals.rest, (Step(goal, goals.depth, None), self._proof)
        return True

    def _resume(self, choice: _Choice) -> bool:
        goals, proof, trail_length, clauses, first = choice
        undo(self._trail, trail_length)
        if clauses is None:
            self._goals, self._proof = goals.rest, (Step(goals.goal, goals.depth, None), proof)
            return True
        for at in range(first, len(clauses)):
            self._count(goals)
            clause, frame = clauses[at], Frame()
            if match(clause.head, goals.goal, frame, self._trail):
                if at + 1 < len(clauses):
                    self._choices.append(_Choice(goals, proof, trail_length, clauses, at + 1))
                body = [instance(goal, frame) for goal in clause.body]
                self._goals = _pushed(body, goals.depth + 1, clause, goals.negated, goals.rest)
                self._proof = Step(goals.goal, goals.depth, clause), proof
                return True
            undo(self._trail, trail_length)
        return not first and self._failed(goals)

    def _test(self, goals: _Goals) -> bool:
        if isinstance(goals.goal, str):
            return goals.goal == "true"
        name, (left, right), before = goals.goal.name, goals.goal.args, len(self._trail)
        try:
            if name in COMPARISONS:
                return COMPARISONS[name](evaluate(left), evaluate(right))
            right = evaluate(right) if name == "is" else right
        except ArithmeticError as error:
            raise InputError(f"Cannot work out {_where(goals)}: {error}.") from None
        holds = unify(left, right, self._trail, binding=not name.endswith("=="))
        if name.startswith("\\") or not holds:
            undo(self._trail, before)
        return holds != bool(name.startswith("\\"))

    def _failed(self, goals: _Goals) -> bool:
        if goals.depth > self.deepest_failure[0] and not goals.negated:
            known = (
                predicate_of(goals.goal) in BUILT_INS
                or predicate_of(goals.goal) in self.program.clauses
            )
            self.deepest_failure = (
                goals.depth,
                _where(goals) + ("" if known else ", which nothing defines"),
            )
        return False

    def _count(self, goals: _Goals) -> None:
        self.inferences += 1
        if self.inferences > self.max_inferences:
            raise LimitError(
                f"The search passed the limit of {self.max_inferences:,} inferences, at "
                f"{_where(goals)}. If it does end, raise --max-inferences."
            )


def _pushed(
    goals: Sequence[Term], depth: int, caller: Clause | None, negated: bool, rest: _Goals | None
) -> _Goals | None:
    for goal in reversed(goals):
        rest = _Goals(goal, depth, caller, negated, rest)
    return rest


def _where(goals: _Goals) -> str:
    caller = goals.caller
    return Writer().text(goals.goal, _SHOWN) + (
        f" (line {caller.line:,} of {caller.source})" if caller and caller.line else ""
    )
