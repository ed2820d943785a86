"""The user's options, and the settings of the one tree builder that each algorithm stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from inducta.core.errors import InputError, check_choice, check_range

Algorithm = Literal["auto", "id3", "cls", "c45", "cart"]
Criterion = Literal["entropy", "gini", "gain-ratio", "squared-error"]
Pruning = Literal["auto", "none", "error", "cost-complexity", "validation"]
Discretisation = Literal["entropy", "width", "frequency"]


@dataclass(frozen=True)
class Settings:
    """How to grow and prune. `learn_tree` documents the options that users may set."""

    algorithm: Algorithm
    criterion: Criterion = "entropy"
    prune: Pruning = "none"
    max_depth: int | None = None
    max_leaves: int | None = None
    min_leaf: int = 1
    min_gain: float = 0.0
    significance: float | None = None
    confidence: float = 0.25
    alpha: float | None = None
    discretise: Discretisation | None = None
    bins: int = 5
    cuts: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    order: Sequence[str] = ()
    split: Sequence[str | Sequence[Any]] = ()
    balance: bool = False
    steps: bool = False
    other_sizes: bool = False
    seed: int = 0
    threads: int | None = None

    # What tells the algorithms apart, beyond their defaults.
    multiway: bool = False
    empty_branches: bool = False
    in_order: bool = False
    penalise_cuts: bool = False
    quinlan: bool = False
    collapse: bool = False
    end_by_errors: bool = False
    looks_ahead: bool = True

    @property
    def searches(self) -> bool:
        """Whether the tree is searched for, and not only grown and pruned."""
        limited = self.max_leaves or self.max_depth is not None
        return self.algorithm == "auto" and (
            self.prune == "auto" or (self.prune == "none" and bool(limited))
        )


PRESETS: dict[str, Settings] = {
    "id3": Settings("id3", discretise="entropy", multiway=True, empty_branches=True),
    "cls": Settings("cls", discretise="entropy", multiway=True, in_order=True),
    "c45": Settings(
        "c45",
        criterion="gain-ratio",
        prune="error",
        min_leaf=2,
        multiway=True,
        empty_branches=True,
        penalise_cuts=True,
        quinlan=True,
        collapse=True,
    ),
    "cart": Settings("cart", criterion="gini", prune="cost-complexity"),
    "auto": Settings(
        "auto",
        criterion="gain-ratio",
        prune="auto",
        min_leaf=2,
        penalise_cuts=True,
        collapse=True,
    ),
}

# Before pruning, which keeps the memory of a very long table's tree below that of its rows.
_MOST_LEAVES = 1_000_000

# Options that belong to one way of pruning, and so select it.
_PRUNING_OF: dict[str, Pruning] = {
    "confidence": "error",
    "alpha": "cost-complexity",
    "validation": "validation",
}


def settle(algorithm: str, regression: bool, n_rows: int = 0, **options: Any) -> Settings:
    """An algorithm's settings, changed by each option that is not None."""
    check_choice("algorithm", algorithm, get_args(Algorithm))
    given = {name: value for name, value in options.items() if value is not None}
    for option, pruning in _PRUNING_OF.items():
        if option in given and given.setdefault("prune", pruning) != pruning:
            raise InputError(f"{option} goes with prune={pruning!r}, not {given['prune']!r}.")
    given.pop("validation", None)
    settings = replace(
        PRESETS[algorithm], **_defaults(algorithm, regression, n_rows, given) | given
    )
    _check_values(settings)
    _check_task(settings, regression)
    if settings.prune == "auto" and algorithm != "auto":
        raise InputError(f"prune='auto' is for the algorithm auto, and not for {algorithm}.")

    for option in ("discretise", "cuts"):
        if option in given and not PRESETS[algorithm].discretise:
            raise InputError(f"{option} is for id3 and cls; {algorithm} finds its own thresholds.")
    if "bins" in given and settings.discretise == "entropy":
        raise InputError("bins goes with discretise='width' or discretise='frequency'.")
    if settings.order and not settings.in_order:
        raise InputError(f"order is for the algorithm cls; {algorithm} chooses the columns itself.")
    return settings


def bins_to_read_in(options: Mapping[str, Any]) -> int | None:
    """The option `bins`, unless it is for an algorithm that makes a branch of each."""
    preset = PRESETS.get(options.get("algorithm", "auto"))
    return options.get("bins") if preset and not preset.discretise else None


def _defaults(
    algorithm: str, regression: bool, n_rows: int, given: dict[str, Any]
) -> dict[str, Any]:
    """What changes with the task, with its size, and where the user wants the closest fit."""
    defaults: dict[str, Any] = {}
    if "bins" in given and PRESETS[algorithm].discretise:
        defaults = {"discretise": "frequency"}
    if algorithm == "auto":
        defaults = {"min_leaf": max(PRESETS["auto"].min_leaf, n_rows // _MOST_LEAVES)}
    if algorithm == "auto" and given.get("prune") == "none":
        defaults = {
            "criterion": "gini",
            "min_leaf": 1,
            "penalise_cuts": False,
            "end_by_errors": not regression,
        }
    return defaults | ({"criterion": "squared-error"} if regression else {})


def _check_task(settings: Settings, regression: bool) -> None:
    for_classes = {
        f"The algorithm {settings.algorithm}": settings.multiway,
        f"The criterion {settings.criterion}": settings.criterion != "squared-error",
        "Pruning by error estimate": settings.prune == "error",
        "balance": settings.balance,
        "min_gain": settings.min_gain,
        "significance": settings.significance is not None,
    }
    for option, used in for_classes.items():
        if regression and used:
            raise InputError(
                f"{option} is for classes, and the target is taken for a quantity. If its values "
                "are classes, give --task classification."
            )
    if settings.criterion == "squared-error" and not regression:
        raise InputError(
            "The criterion squared-error needs a numeric target and --task regression."
        )


def _check_values(settings: Settings) -> None:
    check_choice("criterion", settings.criterion, get_args(Criterion))
    check_choice("prune", settings.prune, get_args(Pruning))
    if settings.discretise is not None:
        check_choice("discretise", settings.discretise, get_args(Discretisation))
    check_range("max_depth", settings.max_depth, 0, whole=True)
    check_range("max_leaves", settings.max_leaves, 1, whole=True)
    check_range("min_leaf", settings.min_leaf, 1, whole=True)
    check_range("min_gain", settings.min_gain, 0)
    check_range("significance", settings.significance, 0, 1)
    check_range("confidence", settings.confidence, 1e-9, 0.5)
    check_range("alpha", settings.alpha, 0)
    check_range("bins", settings.bins, 2, 10_000, whole=True)
    check_range("seed", settings.seed, 0, whole=True)
