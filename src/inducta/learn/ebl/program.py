"""Clauses, indexed by whichever arguments a goal turns out to give."""

from collections.abc import Hashable, Iterable, Sequence
from heapq import merge

from inducta.model.prolog.terms import Clause, Predicate, Struct, Term, Var, predicate_of, value_of

_FEW = 4


class Program:
    """A theory and its examples."""

    def __init__(self, clauses: Iterable[Clause]) -> None:
        self.clauses: dict[Predicate, list[Clause]] = {}
        for clause in clauses:
            self.clauses.setdefault(predicate_of(clause.head), []).append(clause)
        # For a predicate and an argument: the places of the clauses with each key, or with none.
        self._places: dict[tuple[Predicate, int], dict[Hashable, list[int]]] = {}
        self._found: dict[tuple[Predicate, int, Hashable], list[Clause]] = {}

    def only_facts(self) -> set[Predicate]:
        """The predicates that have no rule."""
        return {
            name for name, own in self.clauses.items() if not any(clause.body for clause in own)
        }

    def candidates(self, goal: Term) -> Sequence[Clause]:
        """In order, the clauses whose heads may match a goal."""
        predicate = predicate_of(goal)
        best = self.clauses.get(predicate, [])
        for at, argument in enumerate(goal.args if type(goal) is Struct else ()):
            if len(best) > _FEW and (key := _key(argument)) is not None:
                best = min(best, self._with_key(predicate, at, key), key=len)
        return best

    def _with_key(self, predicate: Predicate, at: int, key: Hashable) -> list[Clause]:
        clauses = self.clauses[predicate]
        if (predicate, at) not in self._places:
            places = self._places[predicate, at] = {}
            for place, clause in enumerate(clauses):
                assert type(clause.head) is Struct
                places.setdefault(_key(clause.head.args[at]), []).append(place)
        if (predicate, at, key) not in self._found:
            places = self._places[predicate, at]
            self._found[predicate, at, key] = [
                clauses[own] for own in merge(places.get(key, ()), places.get(None, ()))
            ]
        return self._found[predicate, at, key]


def _key(term: Term) -> Hashable:
    term = value_of(term)
    return None if type(term) is Var else predicate_of(term) if type(term) is Struct else term
