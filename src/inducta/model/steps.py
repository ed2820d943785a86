"""Records of a learner's working. They hold figures; `export` puts them into words."""

from dataclasses import dataclass
from enum import StrEnum

from inducta.data.schema import Attribute, Value
from inducta.model.condition import Condition

Path = tuple[Condition, ...]


@dataclass(frozen=True)
class Discretised:
    """The intervals into which an ordered column was cut, before the tree was grown."""

    attribute: Attribute
    method: str
    cuts: tuple[Value, ...]


@dataclass(frozen=True)
class Branch:
    """One line of the table behind a gain."""

    condition: Condition
    counts: tuple[float, ...]
    impurity: float


@dataclass(frozen=True)
class Candidate:
    """The best split that one attribute offers at a node."""

    attribute: Attribute
    branches: tuple[Branch, ...]
    # The branches' impurities, weighted by their shares of the rows.
    remainder: float
    # The price of having chosen among many thresholds or subsets, which `gain` already allows for.
    penalty: float
    gain: float
    split_information: float
    gain_ratio: float


class Outcome(StrEnum):
    """Why a node was split as it was, or left as a leaf."""

    BEST = "best"
    LOOKED_AHEAD = "looked ahead"
    NEXT_IN_ORDER = "next in order"
    BY_HAND = "by hand"
    EMPTY = "empty"
    PURE = "pure"
    NO_SPLIT = "no split"
    MAX_DEPTH = "max depth"
    MAX_LEAVES = "max leaves"
    MIN_GAIN = "min gain"
    NOT_SIGNIFICANT = "not significant"


@dataclass(frozen=True)
class ChiSquared:
    """A test of whether the classes differ between a split's branches."""

    statistic: float
    freedom: int
    p_value: float


@dataclass(frozen=True)
class NodeStep:
    """What was weighed at one node, and what was decided."""

    path: Path
    rows: int
    row_names: tuple[Value, ...]
    counts: tuple[float, ...]
    impurity: float
    majority: Value
    candidates: tuple[Candidate, ...]
    outcome: Outcome
    chosen: Attribute | None = None
    chi_squared: ChiSquared | None = None


@dataclass(frozen=True)
class AlphaStep:
    """The cross-validation that chose the price of a leaf in cost-complexity pruning."""

    # For each tree in the sequence: the price, the leaves, and the cross-validated error rate.
    table: tuple[tuple[float, int, float], ...]
    standard_error: float
    # How many of those the chosen tree may lie above the least error.
    margin: float
    alpha: float


class Verdict(StrEnum):
    """What pruning did with a subtree."""

    KEEP = "keep"
    PRUNE = "prune"
    RAISE = "raise"
    BY_HAND = "by hand"


@dataclass(frozen=True)
class PruneStep:
    """One pruning decision: what a node costs as a leaf, as it is, and as its largest branch."""

    path: Path
    attribute: Attribute
    measure: str
    as_leaf: float
    as_subtree: float
    as_branch: float | None
    verdict: Verdict


@dataclass(frozen=True)
class SizeStep:
    """The least cost of any part of the grown tree, with at most 1, 2, ... leaves."""

    costs: tuple[float, ...]


Step = Discretised | NodeStep | AlphaStep | PruneStep | SizeStep


@dataclass(frozen=True)
class Working:
    """A learner's steps in order, with what is needed to read them."""

    target: Attribute
    criterion: str
    steps: tuple[Step, ...]
    left_out: int = 0
