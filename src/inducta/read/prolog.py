"""Prolog programs and goals. Whatever is not plain Horn logic is refused, with its place."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from inducta.core.errors import InputError, LimitError
from inducta.core.limits import MAX_NESTING
from inducta.core.memory import without_collection
from inducta.model.prolog.terms import (
    BUILT_INS,
    CONS,
    INFIX,
    NEGATIONS,
    NIL,
    TESTS,
    Clause,
    Predicate,
    Struct,
    Term,
    Var,
    conjuncts,
    predicate_of,
    substituted,
)

_KINDS = {
    **dict.fromkeys(INFIX, "TIMES"),
    **dict.fromkeys((name for name, _ in TESTS), "TEST"),
    **{
        "+": "PLUS",
        "-": "MINUS",
        "**": "POWER",
        "^": "POWER",
        "\\+": "NOT",
        ":-": "NECK",
        ".": "END",
    },
}
_DECLARATIONS = ("dynamic", "discontiguous")
_REFUSED = {
    "!": "a cut",
    ";": "a disjunction",
    "->": "an if-then",
    '"': "a string",
    "-->": "a grammar rule",
}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "a": "\a", "b": "\b", "f": "\f", "v": "\v", "\n": ""}
# Prolog's own predicates. Unless a program defines one, a call must not pass for a failure.
_FOREIGN = set(
    """call findall bagof setof forall aggregate_all assert asserta assertz retract retractall once
    write writeln print format nl read consult shell halt catch throw var nonvar atom number integer
    float atomic compound is_list functor arg copy_term atom_length atom_concat atom_chars between
    succ dif member memberchk append length reverse nth0 nth1 last select sort msort sum_list
    maplist""".split()  # noqa: SIM905
)
_NESTING = {"(": 1, "[": 1, ")": -1, "]": -1}


class _Refusal(Exception):
    """A token, and what is wrong there."""


class _Kinds:
    """Gives each word and symbol its kind, once it is known to be whole."""

    always_accept = ("SYMBOL", "NAME", "QUOTED")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        """The same tokens, sorted more finely."""
        last, depth = "", 0
        for token in stream:
            if (depth := depth + _NESTING.get(token[-1], 0)) > MAX_NESTING:
                raise LimitError(
                    f"Line {token.line:,} nests past the limit of {MAX_NESTING:,} brackets."
                )
            word, kind = token.removesuffix("("), token.type
            if kind == "SYMBOL":
                kind = _KINDS.get(word, kind)
            elif (
                kind == "NAME"
                and word in _KINDS
                and last in ("NUMBER", "VARIABLE", "NAME", "_RPAR")
            ):
                yield token.update(_KINDS[word], word)
                last = "LPAR"
                yield from [token.update("LPAR", "(")] * (word != token)
                continue
            elif kind == "NAME" and last == "NECK" and word in _DECLARATIONS:
                kind = "DECLARATION" if word == token else "DECLARED"
            elif kind == "NAME" and (word[0] == "_" or word[0].isupper()):
                kind = "VARIABLE" if word == token else "SYMBOL"
            elif kind in ("NAME", "QUOTED") and word != token:
                kind = "FUNCTOR"
            last = token.type = kind
            yield token


@v_args(inline=True)
class _Terms(Transformer[Token, Any]):
    """Builds each term as it is parsed, paired with the token that says where it is."""

    def number(self, token: Token) -> Any:
        try:
            if token.startswith("0'"):
                return ord(_unquoted(f"'{token[2:]}'")), token
            value = (
                int(token, 16)
                if "x" in token
                else int(token)
                if token.isdecimal()
                else float(token)
            )
        except ValueError, TypeError:
            value = math.inf
        if value == math.inf:
            raise _Refusal(token, "a number that is too large")
        return value, token

    def variable(self, token: Token) -> Any:
        return Var(str(token)), token

    def atom(self, token: Token) -> Any:
        return _unquoted(token), token

    def arguments(self, *parts: Any) -> Any:
        return parts[::2]

    def compound(self, token: Token, arguments: Any) -> Any:
        return self._struct(_unquoted(token[:-1]), token, arguments)

    def infix(self, left: Any, token: Token, right: Any) -> Any:
        return self._struct(str(token), token, (left, right))

    def prefix(self, token: Token, operand: Any) -> Any:
        if token == "-" and operand[1].type == "NUMBER" and operand[1].start_pos == token.end_pos:
            return -operand[0], token
        # Prolog reads -2 ** 2 as a power of -2.
        if (
            token == "-"
            and operand[1].type == "POWER"
            and not isinstance(operand[0].args[0], Var | Struct)
        ):
            raise _Refusal(token, "a negative power without brackets")
        return self._struct(str(token), token, (operand,))

    def items(self, token: Token, arguments: Any = (), tail: Any = None) -> Any:
        term = tail[0] if tail else NIL
        for item, *_ in reversed(arguments):
            term = Struct(CONS, (item, term))
        return term, token

    def fact(self, head: Any) -> Any:
        return head, None

    def rule(self, head: Any, _: Token, body: Any) -> Any:
        return head, body

    def declaration(self, *_: Any) -> None:
        return None

    def _struct(self, name: str, token: Token, arguments: Any) -> Any:
        term = Struct(name, tuple(argument[0] for argument in arguments))
        goals = name == "," or (name, len(arguments)) in NEGATIONS
        return (term, token, arguments) if goals else (term, token)


@cache
def _parser() -> Lark:
    options = {"parser": "lalr", "lexer": "basic", "postlex": _Kinds(), "transformer": _Terms()}
    return Lark.open("prolog.lark", rel_to=__file__, start=["program", "goals"], **options)


@without_collection()
def read_program(texts: Iterable[tuple[str, str]]) -> list[Clause]:
    """The clauses in some texts, each with a name."""
    clauses, calls = [], dict[Predicate, str]()
    for name, text in texts:
        for parsed in filter(None, _parsed(text, name, "program")[::2]):
            (head, token, *_), body = parsed
            if not isinstance(head, str | Struct) or predicate_of(head) in {*BUILT_INS, (",", 2)}:
                raise InputError(
                    f"{_place(token, name)} begins a clause with something that cannot be defined."
                )
            if body:
                calls = _called(body, name) | calls
            goals = conjuncts(body[0]) if body else ()
            head, *goals = _with_shared_variables(head, *goals)
            clauses.append(Clause(head, tuple(goals), name, token.line))
    for predicate in calls.keys() - {predicate_of(clause.head) for clause in clauses}:
        if predicate[0] in _FOREIGN:
            raise InputError(
                f"{calls[predicate]} calls {predicate[0]}/{predicate[1]}, which is not supported. "
                "Define it in the theory, if Horn clauses can."
            )
    return clauses


def read_goal(text: str) -> Term:
    """One goal."""
    parsed = _parsed(text, f"the goal {text!r:.80}", "goals")
    goal = parsed[0][0] if parsed else None
    if not isinstance(goal, str | Struct) or predicate_of(goal) in {*BUILT_INS, (",", 2)}:
        raise InputError(f"A goal is one call of the theory, such as cup(obj1), not {text!r:.80}.")
    return _with_shared_variables(goal)[0]


def _parsed(text: str, name: str, start: str) -> list[Any]:
    try:
        return list(_parser().parse(re.sub("\r\n?", "\n", text), start).children)
    except UnexpectedCharacters as error:
        token, what = Token("", error.char, line=error.line, column=error.column), None
    except UnexpectedToken as error:
        token, what = error.token, None
        if token.type == "$END":
            raise InputError(
                f"{_place(token, name)} is the last word, but a bracket or a full stop is missing."
            ) from None
    except _Refusal as refusal:
        token, what = refusal.args
    if what := what or _REFUSED.get(str(token)):
        raise InputError(f"{_place(token, name)} has {what}, which is not supported.")
    raise InputError(
        f"{_place(token, name)} has {str(token)!r:.40}, which cannot stand there. "
        "Only facts and Horn clauses are supported, and each ends with a full stop."
    )


def _called(body: Any, name: str) -> dict[Predicate, str]:
    """Where each predicate is called."""
    calls, pending = {}, [body]
    while pending:
        goal, token, *inner = pending.pop()
        if not isinstance(goal, str | Struct) or token.type == "LBRACKET":
            raise InputError(
                f"{_place(token, name)} calls a variable, number or list, which is not supported."
            )
        pending += inner[0] if inner else ()
        calls[predicate_of(goal)] = _place(token, name)
    return calls


def _with_shared_variables(*terms: Term) -> list[Term]:
    named: dict[str, Var] = {}
    return [
        substituted(term, lambda own: own if own.name == "_" else named.setdefault(own.name, own))
        for term in terms
    ]


def _place(token: Token, name: str) -> str:
    return f"Line {token.line or 1:,}, column {token.column or 1} of {name}"


def _unquoted(word: str) -> str:
    def meant(escape: re.Match[str]) -> str:
        code = int(escape[1], 16) if escape[1] else int(escape[2], 8) if escape[2] else None
        if code is not None:
            return chr(code) if code < 0x110000 else "\ufffd"
        return _ESCAPES.get(escape[3], escape[3]) if escape[3] else "'"

    if not word.startswith("'"):
        return str(word)
    return re.sub(r"\\x(\w+)\\|\\([0-7]+)\\|\\(.|\n)|''", meant, word[1:-1])
