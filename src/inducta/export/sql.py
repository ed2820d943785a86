"""A tree or a list of rules as one SQL expression."""

from collections.abc import Iterator, Sequence
from functools import cache

from inducta.data.cells.blanks import ALWAYS_BLANK
from inducta.data.schema import Value
from inducta.export.cases import Cases, cases_of
from inducta.export.dialects import Dialect
from inducta.model.condition import Condition
from inducta.model.decider import Decider


def sql_text(model: Decider, dialect: Dialect, answers: Sequence[Value]) -> str:
    """An expression that gives each row the answer of its outcome."""
    results, test = (
        [dialect.result(answer) for answer in answers],
        cache(lambda own: _test(own, dialect)),
    )

    def lines(cases: Cases, indent: str) -> Iterator[str]:
        for conditions, then in cases:
            start = f"WHEN {' AND '.join(map(test, conditions))} THEN" if conditions else "ELSE"
            if isinstance(then, int):
                yield f"{indent}{start} {results[then]}"
            else:
                yield f"{indent}{start} CASE"
                yield from lines(then, f"{indent}  ")
                yield f"{indent}END"

    cases = cases_of(model)
    if len(cases) == 1:
        return results[0]
    return "\n".join(["CASE", *lines(cases, "  "), "END"])


def _test(condition: Condition, dialect: Dialect) -> str:
    """True where a condition holds. Elsewhere it is false or NULL, which WHEN treats alike."""
    attribute, value = condition.attribute, dialect.value(condition.attribute)
    blanks: list[Value] = [*ALWAYS_BLANK, *attribute.blanks] if attribute.holds_text else []

    def among(values: Sequence[Value], one: str, several: str) -> list[str]:
        texts = [dialect.literal(own) for own in values]
        if len(texts) > 1:
            return [f"{value} {several} ({', '.join(texts)})"]
        return [f"{value} {one} {text}" for text in texts]

    tests = []
    if condition.takes_values and attribute.ordered:
        bounds = (">", condition.low), ("<=", condition.high)
        ends = [
            f"{value} {sign} {dialect.literal(attribute.value(key))}"
            for sign, key in bounds
            if key is not None
        ]
        tests = [" AND ".join(ends) or f"{value} IS NOT NULL"]
    elif condition.takes_values and condition.excluded is not None:
        failing = [*attribute.spelled(condition.excluded), *blanks * (not condition.takes_blank)]
        tests = among(failing, "<>", "NOT IN") or [f"{value} IS NOT NULL"]
    elif not attribute.ordered:
        tests = among(
            [*attribute.spelled(condition.codes), *blanks * condition.takes_blank], "=", "IN"
        )
    if condition.takes_blank:
        tests.append(f"{value} IS NULL")
    return f"({' OR '.join(tests)})" if len(tests) > 1 else tests[0] if tests else "1 = 0"
