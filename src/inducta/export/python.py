"""A tree or a list of rules as a Python function that needs no package."""

import keyword
import re
from collections.abc import Iterator, Sequence
from functools import cache
from inspect import getsource

from inducta.data.cells.blanks import ALWAYS_BLANK, BLANK_WORDS
from inducta.data.schema import Attribute, Kind, Value
from inducta.export import python_readers
from inducta.export.cases import Cases, cases_of
from inducta.model.condition import Condition
from inducta.model.decider import Decider

_READERS = {
    Kind.NUMBER: "_number",
    Kind.INTEGER: "_whole",
    Kind.DATE: "_day",
    Kind.DATETIME: "_moment",
}
_TYPE_READERS = {bool: "_truth", int: "_whole", float: "_number"}
_TAKEN = {"row", "predict", "datetime"}


def python_text(model: Decider, answers: Sequence[Value]) -> str:
    """Source that defines `predict(row)`, for a dict from each column's name to its value."""
    attributes = [model.attributes[at] for at in model.used_columns]
    names = _variables(attributes)
    test = cache(lambda condition: _test(condition, names[condition.attribute.name]))

    def lines(cases: Cases, indent: str) -> Iterator[str]:
        for conditions, then in cases:
            inner = indent + "    " * bool(conditions)
            if conditions:
                yield f"{indent}if {' and '.join(map(test, conditions))}:"
            yield from (
                [f"{inner}return {answers[then]!r}"]
                if isinstance(then, int)
                else lines(then, inner)
            )

    readers = sorted({_reader(attribute) for attribute in attributes})
    sources = (getsource(getattr(python_readers, name)) for name in readers)
    helpers = [re.sub(r"  # type: .*", "", source) for source in sources]
    blanks = sorted({*ALWAYS_BLANK, *BLANK_WORDS})
    head = "import datetime\n\n" * any("datetime" in helper for helper in helpers)
    head += f"_BLANKS = {tuple(blanks)!r}\n" * any("_BLANKS" in helper for helper in helpers)
    body = [f"    {names[own.name]} = {_reading(own)}" for own in attributes]
    function = ["def predict(row):", *body, *lines(cases_of(model), "    "), ""]
    return "\n\n".join(filter(None, [head, "\n".join(function), *helpers]))


def _variables(attributes: Sequence[Attribute]) -> dict[str, str]:
    """A distinct, plain variable for each column."""
    names, taken = dict[str, str](), set(_TAKEN)
    for attribute in attributes:
        name = re.sub(r"[^a-z0-9]+", "_", attribute.name.lower()).strip("_")[:40]
        if not name.isidentifier() or keyword.iskeyword(name) or name in taken:
            name = f"column__{len(names) + 1}"
        names[attribute.name] = name
        taken.add(name)
    return names


def _reader(attribute: Attribute) -> str:
    if attribute.holds_text:
        return "_text"
    return _READERS.get(attribute.kind) or _TYPE_READERS[type(attribute.categories[0])]


def _reading(attribute: Attribute) -> str:
    more = (
        f", {' ' * attribute.trimmed!r}, {(*ALWAYS_BLANK, *attribute.blanks)!r}"
        * attribute.holds_text
    )
    return f"{_reader(attribute)}(row[{attribute.name!r}]{more})"


def _test(condition: Condition, name: str) -> str:
    attribute, blank = condition.attribute, [None] * condition.takes_blank
    if not condition.takes_values:
        return f"{name} is None" if blank else "False"
    if attribute.ordered:
        low, high = (
            None if key is None else attribute.value(key) for key in (condition.low, condition.high)
        )
        test = f"{low!r} < " * (low is not None) + name + f" <= {high!r}" * (high is not None)
        if low is None and high is None:
            return "True" if blank else f"{name} is not None"
        return f"({name} is None or {test})" if blank else f"{name} is not None and {test}"
    passing = condition.excluded is None
    codes = condition.codes if condition.excluded is None else condition.excluded
    values: list[Value | None] = [
        *attribute.spelled(codes),
        *[None] * (passing == condition.takes_blank),
    ]
    if len(values) == 1 and values != [None]:
        return f"{name} {'==' if passing else '!='} {values[0]!r}"
    return f"{name} {'in' if passing else 'not in'} {{{', '.join(map(repr, values))}}}"
