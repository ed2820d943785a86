"""The stored form of itemsets and association rules."""

from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from inducta.core.arrays import Array
from inducta.data.baskets import Reading, item_names
from inducta.data.lists import Lists, starts_of
from inducta.model.associations import ItemsetKind, ItemsetTable, Keep, RuleTable
from inducta.model.measures import Measure
from inducta.model.stored.parts import FORMAT, VERSION, Header, Index, require

Count = Annotated[int, Meta(ge=1, lt=2**31)]


class _Sets(Struct):
    lengths: list[Count]
    items: list[Index]
    counts: list[Count]


class _Mined(Header):
    baskets: Count
    min_count: Annotated[int, Meta(ge=1)]
    max_length: Annotated[int, Meta(ge=1)] | None
    reading: Reading
    items: list[str | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]]
    sets: _Sets


class ItemsetsFile(_Mined):
    """Itemsets, by column."""

    kind: ItemsetKind


class RulesFile(_Mined):
    """Rules, by column. Their sides are positions in `sets`."""

    keep: Keep
    sort_by: Measure
    both_ways: bool
    antecedents: list[Index]
    consequents: list[Index]
    counts: list[Count]


def stored_itemsets(table: ItemsetTable) -> ItemsetsFile:
    """Itemsets, ready to write."""
    return ItemsetsFile(FORMAT, VERSION, "itemsets", **_shared(table), kind=table.kind)


def stored_rules(rules: RuleTable) -> RulesFile:
    """Rules, ready to write."""
    return RulesFile(
        FORMAT,
        VERSION,
        "associations",
        **_shared(rules.sides),
        keep=rules.keep,
        sort_by=rules.sort_by,
        both_ways=rules.both_ways,
        antecedents=rules.antecedents.tolist(),
        consequents=rules.consequents.tolist(),
        counts=rules.counts.tolist(),
    )


def loaded_itemsets(file: ItemsetsFile) -> ItemsetTable:
    """A file's itemsets, checked."""
    return _table(file, file.kind)


def loaded_rules(file: RulesFile) -> RuleTable:
    """A file's rules, checked."""
    sides = _table(file, "all")
    columns = [_integers(own) for own in (file.antecedents, file.consequents, file.counts)]
    require(len(set(map(len, columns))) == 1, "the rules' columns differ in length")
    require((np.maximum(*columns[:2]) < sides.sets.size).all(), "a rule's side is not there")
    rules = RuleTable(
        sides, columns[0], columns[1], columns[2], file.keep, file.sort_by, file.both_ways
    )
    counts = rules.tallies()
    least = counts.antecedent - (file.baskets - counts.consequent)
    most = np.minimum(counts.antecedent, counts.consequent)
    require(
        ((least <= counts.both) & (counts.both <= most)).all(), "a rule's counts are impossible"
    )
    return rules


def _shared(table: ItemsetTable) -> dict[str, Any]:
    sets = _Sets(table.sets.lengths.tolist(), table.sets.codes.tolist(), table.counts.tolist())
    return {
        "baskets": table.n_baskets,
        "min_count": table.min_count,
        "max_length": table.max_length and int(table.max_length),
        "reading": table.reading,
        "items": table.items.to_list(),
        "sets": sets,
    }


def _table(file: _Mined, kind: ItemsetKind) -> ItemsetTable:
    sound = len(set(file.items)) == len(file.items) and len(set(map(type, file.items))) == 1
    require(sound, "the items are missing, repeated, or of mixed types")
    sets = Lists(starts_of(_integers(file.sets.lengths)), _integers(file.sets.items))
    counts = _integers(file.sets.counts)
    whole = sets.starts[-1] == len(sets.codes) and sets.size == len(counts)
    require(whole, "the itemsets do not fit their lengths")
    require((sets.codes < len(file.items)).all(), "an itemset holds an item that is not there")
    require((counts <= file.baskets).all(), "a count is above the number of baskets")
    require(all(file.reading.cuts.values()), "a column has no cut points")
    limits = file.min_count, file.max_length
    return ItemsetTable(
        item_names(file.items), sets, counts, file.baskets, file.reading, *limits, kind
    )


def _integers(values: list[int]) -> Array:
    return np.array(values, np.int32)
