"""The stored form of a list of rules."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from inducta.data.schema import Attribute
from inducta.model.condition import Condition
from inducta.model.rules import RuleList
from inducta.model.stored.columns import (
    DeciderFile,
    Outcome,
    loaded_fields,
    loaded_thresholds,
    stored_fields,
    stored_thresholds,
)
from inducta.model.stored.parts import Index, require


class _Condition(Struct, omit_defaults=True, gc=False):
    column: Index
    above: int | float | None = None
    up_to: int | float | None = None
    categories: list[Index] = []
    all_but: list[Index] | None = None
    values: bool = True
    blank: bool = False
    blank_learned: bool = False


class _Rule(Outcome):
    conditions: list[_Condition]
    verdict: Index


class RuleListFile(DeciderFile):
    """Rules in order, with the default last."""

    disjoint: bool
    rules: list[_Rule]


def stored_rule_list(model: RuleList) -> RuleListFile:
    """Rules, ready to write."""
    positions = {attribute.name: at for at, attribute in enumerate(model.attributes)}
    conditions = [
        [_stored(own, positions[own.attribute.name]) for own in rule] for rule in model.rules
    ]
    rules = map(
        _Rule, model.rows.tolist(), model.counts.tolist(), conditions, model.verdicts.tolist()
    )
    return RuleListFile(*stored_fields(model, "rules"), model.disjoint, list(rules))  # type: ignore[call-arg]


def loaded_rule_list(file: RuleListFile) -> RuleList:
    """A file's rules, checked."""
    shared = loaded_fields(file, file.rules)
    require(not file.rules[-1].conditions, "the last rule is not a default")
    verdicts = np.array([rule.verdict for rule in file.rules], np.int64)
    require(verdicts.max() < len(file.class_weights), "a rule has a class that is not there")
    rules = tuple(
        tuple(_loaded(own, shared["attributes"], f"rule {number}") for own in rule.conditions)
        for number, rule in enumerate(file.rules, 1)
    )
    return RuleList(**shared, rules=rules, verdicts=verdicts, disjoint=file.disjoint)


def _stored(condition: Condition, column: int) -> _Condition:
    above, up_to = (
        None if key is None else stored_thresholds(condition.attribute, [key])[0]
        for key in (condition.low, condition.high)
    )
    others = None if condition.excluded is None else list(condition.excluded)
    flags = condition.takes_values, condition.takes_blank, condition.blank_learned
    return _Condition(column, above, up_to, list(condition.codes), others, *flags)


def _loaded(stored: _Condition, attributes: Sequence[Attribute], place: str) -> Condition:
    require(stored.column < len(attributes), f"{place} tests a column that is not there")
    attribute, named = attributes[stored.column], [*stored.categories, *(stored.all_but or ())]
    cuts = [cut for cut in (stored.above, stored.up_to) if cut is not None]
    fits = (not named and stored.all_but is None) if attribute.ordered else not cuts
    known = len(set(named)) == len(named) and max(named, default=-1) < len(attribute.categories)
    require(fits and known, f"a condition of {place} does not fit its column")
    keys = iter(loaded_thresholds(attribute, cuts, place) if cuts else ())
    low, high = (None if cut is None else next(keys) for cut in (stored.above, stored.up_to))
    others = None if stored.all_but is None else tuple(stored.all_but)
    flags = stored.values, stored.blank, stored.blank_learned
    return Condition(attribute, low, high, tuple(stored.categories), others, *flags)
