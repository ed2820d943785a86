"""Records of the working behind a list of rules."""

from dataclasses import dataclass

from inducta.data.schema import Value
from inducta.model.condition import Conjunction


@dataclass(frozen=True)
class Score:
    """The validation rows that a rule gets right, and those that it matches."""

    right: float
    matched: float


@dataclass(frozen=True)
class Round:
    """A rule's score, its score without each condition, and the one that was dropped, if any."""

    conditions: Conjunction
    score: Score
    without: tuple[Score, ...]
    dropped: int | None


@dataclass(frozen=True)
class RulePruning:
    """One path of the tree, from whole to pruned."""

    number: int
    verdict: Value
    rounds: tuple[Round, ...]


@dataclass(frozen=True)
class RuleOrder:
    """The first of the sorted rules: each one's number, conditions, class and score."""

    rules: tuple[tuple[int, Conjunction, Value, Score], ...]
    n_paths: int
    n_duplicates: int


@dataclass(frozen=True)
class Move:
    """The list after a move of the search that lowered its cost."""

    move: str
    rules: int
    conditions: int
    errors: float
    cost: float


RuleStep = RulePruning | RuleOrder | Move
