"""The stored form of a version space."""

from typing import Annotated

import numpy as np
from msgspec import Meta

from inducta.model.stored.columns import (
    StoredColumn,
    loaded_column,
    loaded_thresholds,
    stored_column,
    stored_thresholds,
)
from inducta.model.stored.parts import FORMAT, VERSION, Header, require
from inducta.model.version_space import ANY, Domain, VersionSpace

Code = Annotated[int, Meta(ge=ANY, lt=2**31)]


class ConceptFile(Header):
    """S, and the negative rows that bound G."""

    target: StoredColumn
    positive: str | bool | int | float
    columns: list[StoredColumn]
    cuts: list[list[int | float]]
    specific: list[Code] | None
    negatives: list[list[Code]]
    conflict: list[str]


def stored_concept(space: VersionSpace) -> ConceptFile:
    """A version space, ready to write."""
    return ConceptFile(
        *(FORMAT, VERSION, "concept"),
        target=stored_column(space.target),
        positive=space.positive,  # type: ignore[arg-type]
        columns=list(map(stored_column, space.attributes)),
        cuts=[stored_thresholds(own.attribute, own.cuts) for own in space.domains],
        specific=None if space.specific is None else list(space.specific),
        negatives=space.negatives.tolist(),
        conflict=list(space.conflict),
    )


def loaded_concept(file: ConceptFile) -> VersionSpace:
    """A file's version space, checked."""
    target, *attributes = map(loaded_column, (file.target, *file.columns))
    require(target.categories, "the target has no classes")
    fitting = (
        len(file.cuts)
        == len(attributes)
        == len(attributes if file.specific is None else file.specific)
    )
    require(fitting, "S or the cuts do not fit the columns")
    domains = tuple(
        Domain(own, tuple(loaded_thresholds(own, cuts, repr(own.name))) if own.ordered else ())
        for own, cuts in zip(attributes, file.cuts, strict=True)
    )
    specific = None if file.specific is None else tuple(file.specific)
    require(
        all(code < own.size for code, own in zip(specific or (), domains, strict=False)),
        "S has a value that is not there",
    )
    width = len(domains) if specific is None else sum(code != ANY for code in specific)
    require(all(len(row) == width for row in file.negatives), "a negative row does not fit S")
    negatives = np.array(file.negatives, np.int32).reshape(len(file.negatives), width)
    return VersionSpace(domains, target, file.positive, specific, negatives, tuple(file.conflict))
