"""Values, conditions and figures, as people read them."""

import re

from inducta.data.schema import Attribute, Value, spell
from inducta.model.condition import Condition

# Control characters, line breaks, and the marks that reorder text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NEEDS_QUOTES = re.compile(r'^$|^[\s"]|\s$|[,{}]|\bblank$')


def printable(text: str) -> str:
    """Text with its control characters written out, so that a terminal shows and never obeys it."""
    return _UNPRINTABLE.sub(lambda found: repr(found[0])[1:-1], text)


def value_text(value: Value) -> str:
    """A value, in quotes if it could be mistaken for part of the sentence around it."""
    text = spell(value)
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return printable(text)


def condition_text(condition: Condition) -> str:
    """A condition as training settled it. What training never met is left to a footnote."""
    attribute, name = condition.attribute, printable(condition.attribute.name)
    blank = condition.takes_blank and condition.blank_learned
    if not condition.takes_values or not (attribute.ordered or condition.codes):
        return f"{name} is blank"
    if not attribute.ordered:
        test = _category_test(name, condition)
    elif condition.low is None:
        high = condition.high
        test = f"{name} is not blank" if high is None else f"{name} <= {_at(attribute, high)}"
    elif condition.high is None:
        test = f"{name} > {_at(attribute, condition.low)}"
    else:
        test = f"{_at(attribute, condition.low)} < {name} <= {_at(attribute, condition.high)}"
    return f"{test} or blank" if blank else test


def amount(number: float) -> str:
    """A count, or a weight to four decimals."""
    return f"{number:,.4f}".rstrip("0").removesuffix(".")


def percent(share: float) -> str:
    """A share to one decimal, which is 100% or 0% only if it is exactly so."""
    if share in (0, 1):
        return f"{share:.0%}"
    return f"{min(max(share, 0.001), 0.999):.1%}"


def _at(attribute: Attribute, key: int) -> str:
    return value_text(attribute.value(key))


def _category_test(name: str, condition: Condition) -> str:
    codes, one, several = condition.codes, "=", "in"
    if condition.excluded and len(codes) > max(len(condition.excluded), 3):
        codes, one, several = condition.excluded, "!=", "not in"
    values = [_at(condition.attribute, code) for code in codes]
    if len(values) == 1:
        return f"{name} {one} {values[0]}"
    return f"{name} {several} {{{', '.join(values)}}}"
