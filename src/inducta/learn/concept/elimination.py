"""From rows to a version space."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError, listing, not_found
from inducta.core.events import notice
from inducta.core.limits import MAX_STEPS
from inducta.data.dataset import Column, Dataset
from inducta.data.encoding import encode
from inducta.data.matching import key_of
from inducta.data.names import resolved
from inducta.data.schema import POSITIVE_WORDS, Kind, Value, spell
from inducta.learn.tree.discretise import intervals_of
from inducta.learn.tree.settings import Settings
from inducta.model.concept_steps import RowStep, boundaries_of
from inducta.model.hypotheses import Hypotheses
from inducta.model.version_space import ANY, Domain, VersionSpace


def eliminate(
    data: Dataset, positive: Any, settings: Settings
) -> tuple[VersionSpace, list[RowStep]]:
    """The version space, and its first rows' steps if the settings ask for them."""
    value, is_positive = _positive_rows(data, positive)
    domains, columns = _discretised(data, is_positive, settings)
    empty = VersionSpace(
        domains, data.target.attribute, value, None, np.empty((0, len(domains)), np.int32)
    )
    space = empty.updated(columns, is_positive)
    if space.collapsed:
        space = replace(
            space,
            conflict=tuple(data.name_of(row) for row in _conflict(space, columns, is_positive)),
        )

    steps, so_far = list[RowStep](), empty
    before = boundaries_of(Hypotheses(empty)) if settings.steps else None
    for row in range(min(len(data), MAX_STEPS)):
        if before is None or so_far.collapsed:
            break
        so_far = so_far.updated(
            [column[row : row + 1] for column in columns], is_positive[row : row + 1]
        )
        codes = tuple(int(column[row]) for column in columns)
        after = boundaries_of(Hypotheses(so_far))
        steps.append(RowStep(data.name_of(row), codes, bool(is_positive[row]), before, after))
        before = after
    return space, steps


def _positive_rows(data: Dataset, positive: Any) -> tuple[Value, Array]:
    target = data.target.attribute
    names = [spell(value) for value in target.categories]
    if positive is None:
        usual = [at for at, name in enumerate(names) if name.lower() in POSITIVE_WORDS]
        if len(usual) != 1 or len(names) > 2:
            raise InputError(
                f"Say which value of {target.name!r} is the concept, with --positive. "
                f"It has {listing(names)}."
            )
        code = usual[0]
    elif (code := key_of(target, positive)) < 0:
        if len(names) > 1:
            raise not_found(f"No row has {positive!r} as its {target.name!r}", positive, names)
        notice(f"No row has {positive!r} as its {target.name!r}, so all of them are negative.")
        return positive, np.zeros(len(data), np.bool_)
    return target.categories[code], data.labels == code


def _discretised(
    data: Dataset, is_positive: Array, settings: Settings
) -> tuple[tuple[Domain, ...], list[Array]]:
    """Each column's domain and codes. Numbers with only a few values keep those."""
    given = {resolved(name, [own.name for own in data.attributes]) for name in settings.cuts}
    columns = [_few_as_categories(column, settings.bins, given) for column in data.columns]
    target = Column(
        replace(data.target.attribute, categories=(False, True)), is_positive.astype(np.int8)
    )
    cuts = {
        at: keys
        for at, (_, keys) in intervals_of(Dataset(tuple(columns), target), None, settings).items()
    }
    # A column without a cut has one interval, and no hypothesis could tell anything by it.
    kept = [
        (Domain(own.attribute, tuple(cuts[at].tolist()) if at in cuts else ()), own)
        for at, own in enumerate(columns)
        if len(cuts.get(at, "?"))
    ]
    return tuple(domain for domain, _ in kept), [domain.codes(column) for domain, column in kept]


def _few_as_categories(column: Column, few: int, cuts: Collection[str]) -> Column:
    if column.attribute.kind not in (Kind.NUMBER, Kind.INTEGER) or column.attribute.name in cuts:
        return column
    if any(len(np.unique(values)) > few + 1 for values in (column.values[:1000], column.values)):
        return column
    coded = encode(column, Kind.CATEGORY)
    return coded if len(coded.attribute.categories) <= few else column


def _conflict(space: VersionSpace, columns: Sequence[Array], is_positive: Array) -> list[int]:
    """A negative row, and a few positive rows that no conjunction covers without covering it."""
    covered = ~is_positive
    for at in space.used_columns:
        covered &= columns[at] == space.values(at)[0]
    negative, yes = int(covered.argmax()), np.flatnonzero(is_positive)
    first = yes[
        np.argmin(
            sum((column[yes] != column[negative] for column in columns), np.zeros(len(yes), int))
        )
    ]
    # Each test that the first would allow, and that rules the negative out, must fall to another.
    left = [column for column in columns if column[first] not in (ANY, column[negative])]
    chosen = [int(first)]
    while left:
        chosen.append(int(yes[np.argmax(sum(column[yes] != column[first] for column in left))]))
        left = [column for column in left if column[chosen[-1]] == column[first]]
    return [negative, *sorted(chosen)]
