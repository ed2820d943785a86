"""The working behind a list of rules, in words and tables."""

from collections.abc import Iterator, Sequence

from inducta.core.errors import counted
from inducta.export.blocks import Block, Grid, Heading, Lines
from inducta.export.wording import amount, condition_text, value_text
from inducta.model.condition import Conjunction
from inducta.model.rule_steps import Move, Round, RuleOrder, RulePruning, RuleStep, Score


def rule_blocks(steps: Sequence[RuleStep]) -> Iterator[Block]:
    """Every step, as blocks."""
    moves = [step for step in steps if isinstance(step, Move)]
    if moves:
        yield Heading("The search")
        yield Lines(["A list costs its errors, and a price for each rule and each condition."])
        rows = [
            [own.move, *map(amount, (own.rules, own.conditions, own.errors)), f"{own.cost:.4f}"]
            for own in moves
        ]
        yield Grid(["move", "rules", "conditions", "errors", "cost"], rows)
    for step in steps:
        if isinstance(step, RulePruning):
            yield from _pruning(step)
        elif isinstance(step, RuleOrder):
            yield from _order(step, len(steps) - 1)


def _pruning(step: RulePruning) -> Iterator[Block]:
    verdict = value_text(step.verdict)
    yield Heading(f"Path {step.number}: {_text(step.rounds[0].conditions)} -> {verdict}")
    if not step.rounds[0].score.matched:
        yield Lines(["It matches no validation row, so it stays whole and sorts last."])
        return
    for own in step.rounds:
        yield from _round(own, verdict)


def _round(own: Round, verdict: str) -> Iterator[Block]:
    names = [condition_text(condition) for condition in own.conditions]
    rows = [
        [f"without {name}", _score(score)] for name, score in zip(names, own.without, strict=True)
    ]
    yield Grid(["rule", "accuracy"], [["as it stands", _score(own.score)], *rows])
    if own.dropped is None:
        yield Lines(
            [f"No removal raises the accuracy. The rule is {_text(own.conditions)} -> {verdict}"]
        )
    else:
        yield Lines([f"Drop {names[own.dropped]}."])


def _order(step: RuleOrder, n_shown: int) -> Iterator[Block]:
    if step.n_paths > n_shown:
        yield Lines(
            [f"{counted(step.n_paths - n_shown, 'more path was', 'more paths were')} left out."]
        )
    yield Heading("The order")
    duplicates = counted(step.n_duplicates, "duplicate goes", "duplicates go")
    yield Lines([f"By accuracy, then by coverage, then as in the tree. {duplicates}."])
    rows = [
        [str(number), _score(score), f"{_text(conditions)} -> {value_text(verdict)}"]
        for number, conditions, verdict, score in step.rules
    ]
    yield Grid(["path", "accuracy", "rule"], rows, labels=0, remarks=1)


def _text(conditions: Conjunction) -> str:
    return " and ".join(map(condition_text, conditions)) or "always"


def _score(score: Score) -> str:
    if not score.matched:
        return "no rows"
    return f"{amount(score.right)}/{amount(score.matched)} = {score.right / score.matched:.4f}"
