"""Opening saved models."""

import os
from typing import Any

from inducta.api.associations import AssociationRules, Itemsets
from inducta.api.concepts import Concept
from inducta.api.neural import Network, Perceptron
from inducta.api.predictor import Predictor
from inducta.api.rules import Rules
from inducta.api.trees import DecisionTree
from inducta.core.errors import InputError
from inducta.model.associations import ItemsetTable, RuleTable
from inducta.model.neural import network
from inducta.model.rules import RuleList
from inducta.model.stored.files import from_json
from inducta.model.tree import Tree
from inducta.model.version_space import VersionSpace
from inducta.read.files import read_bytes

# Each plain model's front, what it is called, and what to do with its file.
_FRONTS: dict[type, tuple[type, str]] = {
    Tree: (DecisionTree, "a tree, which is for `inducta predict`"),
    RuleList: (Rules, "if-then rules, which are for `inducta predict`"),
    VersionSpace: (Concept, "a concept, which is for `inducta predict`"),
    network.Network: (Network, "a perceptron or a network, which is for `inducta predict`"),
    ItemsetTable: (Itemsets, "itemsets, which are for `inducta.load` in Python"),
    RuleTable: (AssociationRules, "association rules, which are for `inducta recommend`"),
}


def load(path: str | os.PathLike[str]) -> Any:
    """Read a saved model of any kind. The file is only data, and is checked before it is used."""
    model = from_json(read_bytes(path), str(path))
    if isinstance(model, network.Network) and model.is_perceptron:
        return Perceptron(model)
    return _FRONTS[type(model)][0](model)


def load_predictor(path: str | os.PathLike[str]) -> Predictor | Concept:
    """Read a saved model, which must be one that predicts a table's rows."""
    return load_as((Predictor, Concept), path)  # type: ignore[arg-type]


def load_as[Front](front: type[Front], path: str | os.PathLike[str]) -> Front:
    """Read a saved model, which must be of one kind."""
    loaded = load(path)
    if not isinstance(loaded, front):
        raise InputError(f"{path} holds {_FRONTS[type(loaded.model)][1]}.")
    return loaded
