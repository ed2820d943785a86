"""Any model to JSON and back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from inducta.core.errors import InputError
from inducta.model.associations import ItemsetTable, RuleTable
from inducta.model.neural.network import Network
from inducta.model.rules import RuleList
from inducta.model.stored import associations, concept, network, rules, tree
from inducta.model.stored.parts import FORMAT, VERSION, Damaged, Header, require
from inducta.model.tree import Tree
from inducta.model.version_space import VersionSpace

_WRITERS: dict[type, Callable[[Any], Header]] = {
    Tree: tree.stored_tree,
    RuleList: rules.stored_rule_list,
    VersionSpace: concept.stored_concept,
    Network: network.stored_network,
    ItemsetTable: associations.stored_itemsets,
    RuleTable: associations.stored_rules,
}
_READERS: dict[str, tuple[type, Callable[[Any], object]]] = {
    "tree": (tree.TreeFile, tree.loaded_tree),
    "rules": (rules.RuleListFile, rules.loaded_rule_list),
    "concept": (concept.ConceptFile, concept.loaded_concept),
    "perceptron": (network.NetworkFile, network.loaded_network),
    "network": (network.NetworkFile, network.loaded_network),
    "itemsets": (associations.ItemsetsFile, associations.loaded_itemsets),
    "associations": (associations.RulesFile, associations.loaded_rules),
}


def to_json(model: object) -> bytes:
    """A model as the contents of a file."""
    stored = model if isinstance(model, Header) else _WRITERS[type(model)](model)
    return msgspec.json.encode(stored) + b"\n"


def from_json(data: bytes, name: str) -> object:
    """The model in a file's contents."""
    with reading(name):
        header = header_of(data, name)
        if header.model == "checkpoint":
            raise InputError(f"{name} is a checkpoint, which is for `evolve` to go on from.")
        form, load = _READERS[header.model]
        return load(msgspec.json.decode(data, type=form))


def header_of(data: bytes, name: str) -> Header:
    """The first fields of a file, if this release can read the rest."""
    header = msgspec.json.decode(data, type=Header)
    require(header.format == FORMAT, f"its format is {header.format!r}")
    if header.version > VERSION or header.model not in (*_READERS, "checkpoint"):
        raise InputError(
            f"{name} holds a {header.model!r} in format {header.version}, which is newer than "
            "this inducta. Upgrade inducta to open it."
        )
    return header


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn whatever is wrong with a file into one error."""
    try:
        yield
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError, Damaged) as error:
        raise InputError(f"{name} is not a whole inducta model: {error}.") from None
