"""Prolog's arithmetic."""

import math
import operator
from collections.abc import Callable
from typing import Any

from inducta.core.errors import LimitError
from inducta.model.prolog.terms import (
    Predicate,
    Struct,
    Term,
    Var,
    predicate_of,
    steps_through_a_term,
    value_of,
)

_MOST_BITS = 10_000

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    **{"<": operator.lt, ">": operator.gt, "=<": operator.le, ">=": operator.ge},
    **{"=:=": operator.eq, "=\\=": operator.ne},
}


def _divide(a: Any, b: Any) -> Any:
    return a // b if type(a) is type(b) is int and not a % b else a / b


def _towards_zero(a: int, b: int) -> int:
    a, b = operator.index(a), operator.index(b)
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _power(a: Any, b: Any) -> Any:
    if type(a) is type(b) is int and b >= 0:
        return (
            a ** min(b, _MOST_BITS + 2 + b % 2)
            if abs(a) < 2
            else a ** min(b, 2 * _MOST_BITS // a.bit_length() + 2)
        )
    return math.pow(a, b)


_FUNCTIONS: dict[Predicate, Callable[..., Any]] = {
    **{("+", 2): operator.add, ("-", 2): operator.sub, ("*", 2): operator.mul, ("/", 2): _divide},
    **{("//", 2): _towards_zero, ("**", 2): _power, ("^", 2): _power, ("-", 1): operator.neg},
    ("mod", 2): lambda a, b: operator.index(a) % operator.index(b),
    ("rem", 2): lambda a, b: a - b * _towards_zero(a, b),
    ("round", 1): lambda a: math.floor(2 * abs(a) + 1) // 2 * (-1 if a < 0 else 1),
    **{("min", 2): min, ("max", 2): max, ("abs", 1): abs, ("float", 1): float},
    **{("floor", 1): math.floor, ("ceiling", 1): math.ceil, ("truncate", 1): math.trunc},
    **{(name, 1): getattr(math, name) for name in ("sqrt", "exp", "log", "sin", "cos")},
    ("pi", 0): lambda: math.pi,
}


def evaluate(expression: Term) -> int | float:
    """An expression's value. Raises ArithmeticError, with the reason, if it has none."""
    values: list[Any] = []
    pending: list[Term | Predicate] = [expression]
    for _ in steps_through_a_term():
        if not pending:
            break
        next_one = pending.pop()
        if isinstance(next_one, tuple):
            first = len(values) - next_one[1]
            values[first:] = [_applied(next_one, values[first:])]
        elif isinstance(term := value_of(next_one), int | float):
            values.append(term)
        elif type(term) is Var:
            raise ArithmeticError(f"{term.name} has no value yet")
        elif (function := predicate_of(term)) in _FUNCTIONS:
            pending += [function, *(reversed(term.args) if type(term) is Struct else ())]
        else:
            raise ArithmeticError(
                f"{function[0]}/{function[1]} is not a number or a supported function"
            )
    value: int | float = values[0]
    return value


def _applied(function: Predicate, arguments: list[Any]) -> Any:
    try:
        value = _FUNCTIONS[function](*arguments)
    except ZeroDivisionError:
        raise ArithmeticError("there is a division by zero") from None
    except TypeError, ValueError:
        raise ArithmeticError(f"{function[0]} is not defined for these numbers") from None
    if type(value) is int and value.bit_length() > _MOST_BITS:
        raise LimitError(f"A number in the proof has grown past {_MOST_BITS:,} bits.")
    if type(value) is float and not math.isfinite(value):
        raise ArithmeticError("the result is too large")
    return value
