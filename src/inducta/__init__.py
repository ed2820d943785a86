"""Learn models that people can read, straight from the files they have."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from inducta.core.errors import InputError, LimitError

if TYPE_CHECKING:
    from inducta.api.scoring import Evaluation, cross_validate, evaluate
    from inducta.api.steps import Steps
    from inducta.api.tables import read_table
    from inducta.api.trees import DecisionTree, learn_tree, load

__all__ = [
    "DecisionTree",
    "Evaluation",
    "InputError",
    "LimitError",
    "Steps",
    "cross_validate",
    "evaluate",
    "learn_tree",
    "load",
    "read_table",
]

# Each is imported on first use, so that a command loads only what it runs.
_MODULES = {
    "scoring": ("Evaluation", "cross_validate", "evaluate"),
    "steps": ("Steps",),
    "tables": ("read_table",),
    "trees": ("DecisionTree", "learn_tree", "load"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"inducta.api.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'inducta' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
