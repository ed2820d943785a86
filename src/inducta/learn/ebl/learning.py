"""From goals to rules: prove each, generalise its proof, and keep the rules that add something."""

from collections.abc import Sequence
from contextlib import suppress

from inducta.core.errors import InputError, LimitError, near_match, not_found
from inducta.core.events import notice, progress
from inducta.core.limits import MAX_PROOFS_DRAWN, MAX_STEPS
from inducta.learn.ebl.program import Program
from inducta.learn.ebl.prover import Prover
from inducta.learn.ebl.regression import LOCAL, explanation_of, regress, rule_of
from inducta.learn.ebl.unification import instance
from inducta.model.prolog.explanations import Explanation, Learned
from inducta.model.prolog.terms import (
    Clause,
    Predicate,
    Struct,
    Term,
    Var,
    predicate_of,
    substituted,
)
from inducta.model.prolog.writing import Writer

# Subsumption is NP-complete. Past this many inferences, both rules are kept.
_SUBSUMPTION_LIMIT = 20_000


def learn(
    clauses: Sequence[Clause],
    goals: Sequence[Term],
    named: Sequence[str],
    max_inferences: int,
    steps: bool,
) -> Learned:
    """A rule for each new explanation. `named` are predicates that are also operational."""
    program = Program(clauses)
    facts = program.only_facts()
    operational = facts.union(*(_predicates(name, program) for name in named))
    for goal in goals:
        _check_goal(goal, program, facts)

    rules, proved, explanations = list[Clause](), list[Term](), list[Explanation]()
    used, before = set[Clause | None](), 0
    with progress("Explaining", len(goals)) as done:
        for goal in goals:
            prover = Prover(program, max_inferences)
            if proof := prover.prove(instance(goal, {})):
                twins = regress(proof, operational)
                rule = rule_of(twins)
                if not any(subsumes(known, rule) for known in rules):
                    rules = [*(known for known in rules if not subsumes(rule, known)), rule]
                    if len(explanations) < (MAX_STEPS if steps else MAX_PROOFS_DRAWN):
                        explanations.append(explanation_of(twins, rule))
                proved.append(goal)
                used.update(step.clause for step in proof)
                before += prover.inferences
            else:
                failure = (
                    f"Cannot prove {Writer().text(goal, 120)}. "
                    f"The deepest subgoal that failed is {prover.deepest_failure[1]}."
                )
                if len(goals) == 1:
                    raise InputError(failure)
                notice(failure)
            done(1)
    if not proved:
        raise InputError("None of the goals can be proved.")
    idle = (own for own in clauses if own not in used and predicate_of(own.head) in facts)
    after = _inferences([*rules, *clauses], proved, max_inferences)
    return Learned(tuple(rules), len(proved), tuple(idle), before, after, tuple(explanations))


def subsumes(general: Clause, special: Clause) -> bool:
    """Whether some values of one rule's variables make it a part of the other (Plotkin, 1970)."""
    constants: dict[Var, Term] = {}
    fresh: dict[Var, Term] = {}

    def parts(rule: Clause, frozen: bool) -> list[Term]:
        def value(variable: Var) -> Term:
            if variable.name == LOCAL:
                return Struct("$local", (0,))
            if frozen:
                return constants.setdefault(variable, Struct("$variable", (len(constants),)))
            return fresh.setdefault(variable, Var(variable.name))

        tagged = [("head", rule.head), *((f"goal {predicate_of(own)}", own) for own in rule.body)]
        return [Struct(tag, (substituted(own, value),)) for tag, own in tagged]

    with suppress(LimitError):
        prover = Prover(Program(map(Clause, parts(special, True))), _SUBSUMPTION_LIMIT)
        return prover.prove(*parts(general, False)) is not None
    return False


def _inferences(clauses: Sequence[Clause], goals: Sequence[Term], max_inferences: int) -> int:
    """With the rules tried first. A goal that passes the limit counts as that many."""
    program, total = Program(clauses), 0
    for goal in goals:
        prover = Prover(program, max_inferences)
        with suppress(LimitError, InputError):
            prover.prove(instance(goal, {}))
        total += prover.inferences
    return total


def _predicates(name: str, program: Program) -> set[Predicate]:
    found = {own for own in program.clauses if name in (own[0], f"{own[0]}/{own[1]}")}
    if not found:
        choices = [f"{own}/{arity}" for own, arity in program.clauses]
        raise not_found(f"There is no predicate {name!r} to make operational", name, choices)
    return found


def _check_goal(goal: Term, program: Program, facts: set[Predicate]) -> None:
    predicate = predicate_of(goal)
    name = f"{predicate[0]}/{predicate[1]}"
    if predicate not in program.clauses:
        near = near_match(name, (f"{own}/{arity}" for own, arity in program.clauses))
        raise InputError(f"The theory does not define {name}.{near}")
    if predicate in facts:
        raise InputError(
            f"{name} is given only as facts, so there is no explanation to generalise."
        )
