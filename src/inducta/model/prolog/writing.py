"""Terms and clauses as text that Prolog reads back."""

import re
from collections import Counter
from collections.abc import Iterator

from inducta.model.prolog.terms import (
    CONS,
    INFIX,
    NIL,
    Clause,
    Struct,
    Term,
    Var,
    steps_through_a_term,
    value_of,
    variables,
)

_PLAIN_ATOM = re.compile(r"[a-z][a-zA-Z0-9_]*")
# Words that Prologs take for operators, and so read as atoms only in brackets.
_OPERATORS = {
    *("is", "mod", "rem", "div", "rdiv", "divmod", "tdiv", "xor", "as", "table", "tnot", "dynamic"),
    *("discontiguous", "initialization", "multifile", "public", "volatile"),
}
_ARGUMENT, _WIDTH = 999, 88

# Text that is ready, or a term with the highest priority that it may have without brackets.
_Piece = str | tuple[Term, int]


class Writer:
    """Writes terms that share variables, and gives different variables different names."""

    def __init__(self) -> None:
        self._names: dict[Var, str] = {}
        self._taken: set[str] = set()
        self._numbers: Counter[str] = Counter()

    def text(self, term: Term, most: int | None = None) -> str:
        """A term, cut short after so many characters."""
        parts, length = [], 0
        for part in self._parts(term):
            parts.append(part)
            if most and (length := length + len(part)) > most:
                return "".join(parts)[:most] + "..."
        return "".join(parts)

    def clause(self, clause: Clause) -> str:
        """A clause, on one line if it fits. A variable that occurs only once is `_`."""
        counts = Counter(variables(clause.head, *clause.body))
        self._names |= {variable: "_" for variable, count in counts.items() if count == 1}
        head, *body = map(self.text, (clause.head, *clause.body))
        if not body:
            return f"{head}."
        line = f"{head} :- {', '.join(body)}."
        return line if len(line) <= _WIDTH else f"{head} :-\n    " + ",\n    ".join(body) + "."

    def _name(self, variable: Var) -> str:
        if variable not in self._names:
            stem = variable.name.lstrip("_")
            name = stem = stem if stem[:1].isupper() else "V"
            while name in self._taken:
                self._numbers[stem] += 1
                name = f"{stem}{self._numbers[stem]}"
            self._names[variable] = name
            self._taken.add(name)
        return self._names[variable]

    def _parts(self, term: Term) -> Iterator[str]:
        pending: list[_Piece] = [(term, _ARGUMENT)]
        for _ in steps_through_a_term():
            if not pending:
                return
            piece = pending.pop()
            if isinstance(piece, str):
                yield piece
            elif type(own := value_of(piece[0])) is Struct:
                pending += reversed(_pieces(own, piece[1]))
            else:
                yield self._name(own) if type(own) is Var else _constant(own, piece[1])


def _pieces(term: Struct, highest: int) -> list[_Piece]:
    name, args = term.name, term.args
    if name == CONS and len(args) == 2:
        pieces: list[_Piece] = []
        rest: Term = term
        while type(rest) is Struct and rest.name == CONS and len(rest.args) == 2:
            pieces += [", " if pieces else "[", (rest.args[0], _ARGUMENT)]
            rest = value_of(rest.args[1])
        return [*pieces, "]"] if rest == NIL else [*pieces, "|", (rest, _ARGUMENT), "]"]
    if name in INFIX and len(args) == 2:
        priority, left, right = INFIX[name]
        pieces = [(args[0], left), ", " if name == "," else f" {name} ", (args[1], right)]
    elif name == "\\+" and len(args) == 1:
        priority, pieces = 900, ["\\+ ", (args[0], 900)]
    else:
        priority, pieces = 0, ["-" if name == "-" else _quoted(name)]
        for at, arg in enumerate(args):
            pieces += [", " if at else "(", (arg, _ARGUMENT)]
        pieces.append(")")
    return ["(", *pieces, ")"] if priority > highest else pieces


def _constant(constant: Term, highest: int) -> str:
    if isinstance(constant, str):
        bare = highest == _ARGUMENT or not (constant in _OPERATORS or constant in INFIX)
        return NIL if constant == NIL else _quoted(constant) if bare else f"({_quoted(constant)})"
    text = re.sub(r"^(-?\d+)e", r"\1.0e", repr(constant))
    return f"({text})" if text.startswith("-") and highest < 400 else text


def _quoted(atom: str) -> str:
    if _PLAIN_ATOM.fullmatch(atom):
        return atom
    escaped = (
        f"\\{own}" if own in "\\'" else own if own.isprintable() else f"\\x{ord(own):x}\\"
        for own in atom
    )
    return f"'{''.join(escaped)}'"
