"""Values, conditions and figures, as people read them."""

import math
import re

from inducta.data.schema import Attribute, Value, spell
from inducta.model.condition import Condition

# Okabe and Ito's colours, which colour-blind readers can tell apart. Further classes are grey.
COLOURS = ("#E69F00", "#56B4E9", "#009E73", "#F0E442", "#0072B2", "#D55E00", "#CC79A7", "#665544")
GREY, BLUE = "#BBBBBB", COLOURS[4]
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
    test = _test(condition, condition.codes, len(condition.codes))
    if test is None:
        return f"{printable(condition.attribute.name)} is blank"
    return f"{test} or blank" if condition.takes_blank and condition.blank_learned else test


def exact_text(condition: Condition) -> tuple[str, tuple[str, ...]]:
    """A condition with every known value that passes, and what else does: "blank", "unseen"."""
    attribute, excluded = condition.attribute, condition.excluded
    codes, count = condition.codes, len(condition.codes)
    if excluded is not None:
        count = len(attribute.categories) - len(excluded)
        if not _is_negated(condition, count):
            codes = tuple(sorted(set(range(len(attribute.categories))) - set(excluded)))
    unseen = condition.takes_values and excluded is not None and not _is_negated(condition, count)
    others = ("blank",) * condition.takes_blank + ("unseen",) * unseen
    if test := _test(condition, codes, count):
        return test, others
    return f"{printable(attribute.name)} is {others[0] if others else 'impossible'}", others[1:]


def amount(number: float) -> str:
    """A count, or a weight to four decimals."""
    return f"{number:,.4f}".rstrip("0").removesuffix(".")


def quantity(number: float, spread: float = math.inf) -> str:
    """An estimate, to four digits; or to more, if its spread is so small that they matter."""
    scale = min(abs(number), 100 * spread) or abs(number)
    if not scale or not 1e-5 < abs(number) < 1e15:
        return f"{number:.4g}"
    text = f"{number:.{min(max(3 - math.floor(math.log10(scale)), 0), 12)}f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def percent(share: float) -> str:
    """A share to one decimal, which is 100% or 0% only if it is exactly so."""
    if share in (0, 1):
        return f"{share:.0%}"
    return f"{min(max(share, 0.001), 0.999):.1%}"


def _at(attribute: Attribute, key: int) -> str:
    return value_text(attribute.value(key))


def _is_negated(condition: Condition, n_named: int) -> bool:
    """Whether it is shorter to name the categories that fail."""
    return bool(condition.excluded) and n_named > max(len(condition.excluded or ()), 3)


def _test(condition: Condition, codes: tuple[int, ...], n_named: int) -> str | None:
    """The values that pass, if any do."""
    attribute, name = condition.attribute, printable(condition.attribute.name)
    low, high = (
        None if key is None else _at(attribute, key) for key in (condition.low, condition.high)
    )
    if not condition.takes_values or not (attribute.ordered or n_named):
        return None
    if attribute.ordered and low is None:
        return f"{name} is not blank" if high is None else f"{name} <= {high}"
    if attribute.ordered:
        return f"{name} > {low}" if high is None else f"{low} < {name} <= {high}"
    one, several = "=", "in"
    if _is_negated(condition, n_named):
        codes, one, several = condition.excluded or (), "!=", "not in"
    values = [_at(attribute, code) for code in codes]
    return (
        f"{name} {one} {values[0]}"
        if len(values) == 1
        else f"{name} {several} {{{', '.join(values)}}}"
    )
