"""The options of `learn_rules`, checked."""

from dataclasses import dataclass
from typing import Literal, get_args

from inducta.core.errors import check_choice, check_range

Algorithm = Literal["auto", "post-prune"]


@dataclass(frozen=True)
class RuleSettings:
    """The options of `learn_rules`."""

    algorithm: Algorithm
    max_rules: int | None
    max_depth: int | None
    min_leaf: int | None
    balance: bool
    seed: int
    threads: int | None
    other_sizes: bool

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, get_args(Algorithm))
        for option, least in (("max_rules", 0), ("max_depth", 0), ("min_leaf", 1), ("seed", 0)):
            check_range(option, getattr(self, option), least, whole=True)
