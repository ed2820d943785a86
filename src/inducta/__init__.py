"""Learn models that people can read, straight from the files they have."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from inducta.core.errors import InputError, LimitError

if TYPE_CHECKING:
    from inducta.api.associations import AssociationRules as AssociationRules
    from inducta.api.associations import Itemsets as Itemsets
    from inducta.api.baskets import Baskets as Baskets
    from inducta.api.baskets import read_baskets as read_baskets
    from inducta.api.comparing import compare as compare
    from inducta.api.concepts import Concept as Concept
    from inducta.api.concepts import learn_concept as learn_concept
    from inducta.api.evolution import Bits as Bits
    from inducta.api.evolution import Evolution as Evolution
    from inducta.api.evolution import Integers as Integers
    from inducta.api.evolution import Permutation as Permutation
    from inducta.api.evolution import Reals as Reals
    from inducta.api.evolution import Symbols as Symbols
    from inducta.api.evolved import Evolved as Evolved
    from inducta.api.evolving import evolve as evolve
    from inducta.api.explaining import Generalization as Generalization
    from inducta.api.explaining import generalize as generalize
    from inducta.api.inspecting import inspect as inspect
    from inducta.api.loading import load as load
    from inducta.api.mining import association_rules as association_rules
    from inducta.api.mining import frequent_itemsets as frequent_itemsets
    from inducta.api.neural import Network as Network
    from inducta.api.neural import Perceptron as Perceptron
    from inducta.api.neural import learn_network as learn_network
    from inducta.api.neural import learn_perceptron as learn_perceptron
    from inducta.api.rules import Rules as Rules
    from inducta.api.rules import learn_rules as learn_rules
    from inducta.api.scoring import Evaluation as Evaluation
    from inducta.api.scoring import cross_validate as cross_validate
    from inducta.api.scoring import evaluate as evaluate
    from inducta.api.steps import Steps as Steps
    from inducta.api.tables import read_table as read_table
    from inducta.api.trees import DecisionTree as DecisionTree
    from inducta.api.trees import learn_tree as learn_tree

# Each is imported on first use, so that a command loads only what it runs.
_MODULES = {
    "associations": ("AssociationRules", "Itemsets"),
    "baskets": ("Baskets", "read_baskets"),
    "comparing": ("compare",),
    "concepts": ("Concept", "learn_concept"),
    "evolution": ("Bits", "Evolution", "Integers", "Permutation", "Reals", "Symbols"),
    "evolved": ("Evolved",),
    "evolving": ("evolve",),
    "explaining": ("Generalization", "generalize"),
    "inspecting": ("inspect",),
    "loading": ("load",),
    "mining": ("association_rules", "frequent_itemsets"),
    "neural": ("Network", "Perceptron", "learn_network", "learn_perceptron"),
    "rules": ("Rules", "learn_rules"),
    "scoring": ("Evaluation", "cross_validate", "evaluate"),
    "steps": ("Steps",),
    "tables": ("read_table",),
    "trees": ("DecisionTree", "learn_tree"),
}
__all__ = ["InputError", "LimitError"]
__all__ += [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"inducta.api.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'inducta' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
