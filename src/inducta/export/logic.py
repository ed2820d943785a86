"""Rules as text, and trees and rules as logic."""

from collections.abc import Iterable
from functools import cache

from inducta.export.outcomes import answer_texts, support_texts, weight_notes
from inducta.export.wording import exact_text, printable
from inducta.model.condition import Condition, Conjunction
from inducta.model.decider import Decider
from inducta.model.rules import RuleList
from inducta.model.tree import Tree

_FOOTNOTE = "* Also holds for what training never met in that column: a blank, or an unseen value."


class Phraser:
    """Words conjunctions, and leaves what training never met to one footnote."""

    def __init__(self, rules: Iterable[Conjunction]) -> None:
        self._had_blanks = {
            own.attribute.name for rule in rules for own in rule if own.blank_learned
        }
        self._phrase = cache(self._new_phrase)
        self.footnotes: list[str] = []

    def __call__(self, rule: Conjunction, joint: str = " and ") -> str:
        """A conjunction in words."""
        return joint.join(map(self._phrase, rule)) or "true"

    def _new_phrase(self, condition: Condition) -> str:
        test, others = exact_text(condition)
        blank = "blank" in others and condition.attribute.name in self._had_blanks
        if len(others) > blank:
            test, self.footnotes = f"{test}*", [_FOOTNOTE]
        return f"{test} (or blank)" if blank else test


def rules_text(model: RuleList) -> str:
    """Each rule on a line, with the training rows that it decides and the share right."""
    phrase, width = Phraser(model.rules), len(str(model.size))
    endings = [
        f"{answer}  ({support})"
        for answer, support in zip(answer_texts(model), support_texts(model), strict=True)
    ]
    lines = [
        f"{at + 1:>{width}}. if {phrase(rule)} -> {endings[at]}"
        for at, rule in enumerate(model.rules[:-1])
    ]
    lines.append(
        f"{' ' * width}  otherwise -> {endings[-1]}" if lines else f"always -> {endings[-1]}"
    )
    return _with_notes(lines, rule_notes(model, phrase))


def rule_notes(model: Decider, phrase: Phraser) -> list[str]:
    """What the rules, as they were phrased, leave unsaid."""
    order = ["The first rule that matches decides, and each counts only the rows that it decides."]
    return order * (model.overlapping and model.size > 1) + phrase.footnotes + weight_notes(model)


def logic_text(model: Decider) -> str:
    """Each class as a disjunction of conjunctions; or for rules that overlap, if and else if."""
    rules, answers, target = model.conjunctions, answer_texts(model), printable(model.target.name)
    phrase, lines = Phraser(rules), []
    if model.overlapping:
        for at, rule in enumerate(rules[:-1]):
            lines.append(
                f"{'ELSE IF' if at else 'IF'} {phrase(rule, ' AND ')} THEN {target} = {answers[at]}"
            )
        lines.append(f"{'ELSE ' * bool(lines)}{target} = {answers[-1]}")
        return _with_notes(lines, phrase.footnotes)

    by_answer: dict[str, list[str]] = {}
    for at in (leaf for leaf, _ in model.paths()) if isinstance(model, Tree) else range(model.size):
        by_answer.setdefault(answers[at], []).append(f"({phrase(rules[at], ' AND ')})")
    for answer, terms in by_answer.items():
        lines += [
            f"{target} = {answer} IF",
            f"     {terms[0]}",
            *(f"  OR {term}" for term in terms[1:]),
        ]
    return _with_notes(lines, phrase.footnotes)


def _with_notes(lines: list[str], notes: list[str]) -> str:
    return "\n".join([*lines, "", *notes] if notes else lines)
