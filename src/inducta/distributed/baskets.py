"""Baskets from many batches: joined if they fit the budget, and otherwise dealt into parts."""

import math
import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from inducta.core.arrays import Array
from inducta.core.bits import GOLDEN
from inducta.core.errors import InputError
from inducta.core.events import Tally, announce
from inducta.core.kernel import expect
from inducta.core.limits import MAX_PURCHASES, check_limit
from inducta.core.parts import AT_ONCE, Crew, Parts, held, one_part
from inducta.data.baskets import (
    AnyBaskets,
    Baskets,
    PartedBaskets,
    Reading,
    narrowed,
    usual_items,
    with_codes,
)
from inducta.data.encoding import distinct_codes
from inducta.data.lists import Lists, grouped, joined
from inducta.distributed.batches import batch_jobs
from inducta.read.baskets.opening import basket_batches, basket_pieces, whole_baskets
from inducta.read.baskets.options import Options
from inducta.read.pieces import name_of_table

# The bytes that joining and mining take at their peak.
_EACH_PURCHASE, _EACH_BASKET = 24, 80
# A cluster's cores get a part each, unless that would leave one with fewer purchases than this.
_WORTH_A_PART = 2_000_000
_MOST_PARTS = 20_000
# In microseconds of plain Python for each purchase.
_WORK_OF_MINING = 15

type Read = tuple[list[Baskets], Tally]


class _Summary(NamedTuple):
    items: pl.Series
    n_baskets: int
    n_purchases: int
    reading: Reading
    by_hand: bool


class _Hand(NamedTuple):
    """Some baskets, or some of their lines."""

    contents: Lists
    names: pl.Series | None


def open_baskets(source: Any, options: Options, crew: Crew, memory: float) -> AnyBaskets:
    """Read a file, a folder or a pattern, or take a frame, a matrix or lists."""
    pieces = basket_pieces(source, options)
    whole = whole_baskets(source, pieces, options)
    if isinstance(whole, PartedBaskets):
        return whole
    if whole is not None:
        read: Parts[Read] = one_part(([whole], Tally()), crew)
    else:
        reader = partial(basket_batches, options)
        read = held(crew, crew.hold(*batch_jobs(crew, pieces, reader, operator.call)))
    name = name_of_table(source) if pieces else "the baskets"
    summaries = _summarised(read, name)
    items, reading = _all_items(summaries), summaries[0].reading
    n_parts = _n_parts(summaries, crew, memory)
    expect(_WORK_OF_MINING * sum(own.n_purchases for own in summaries))

    baskets: AnyBaskets
    if n_parts == len(summaries) == 1 and not crew.remote:
        (baskets,) = (own for batches, _ in read for own in batches if len(own))
    else:
        by_name = reading.layout == "orders"
        here = n_parts == 1 and not crew.remote
        hands = read.regrouped(n_parts, _deal, items, n_parts, by_name)
        del read  # which frees the batches
        if here:
            (hand,) = hands.each(_join, by_name)
            baskets = Baskets(items, hand.contents, reading, hand.names)
        else:
            parts = hands.keep(_contents, by_name)
            baskets = PartedBaskets(items, parts, parts.total(operator.attrgetter("size")), reading)
            check_limit("baskets", len(baskets), MAX_PURCHASES, "Mine a sample of them.")
    if any(own.by_hand for own in summaries):
        return _with_usual_spellings(baskets, options)
    return baskets


def _summarised(read: Parts[Read], name: str) -> list[_Summary]:
    summaries, notices = list[_Summary](), Tally()
    for own, said in read.each(_summarise):
        summaries += own
        notices.update(said)
    announce(notices)
    if not any(own.n_purchases for own in summaries):
        raise InputError(f"There are no items in {name}.")
    ways = {(own.reading.layout, own.reading.quantity is None): own.reading for own in summaries}
    if len(ways) > 1:
        one, other, *_ = (own.description for own in ways.values())
        raise InputError(f"The files in {name} are not alike. One has {one}; another has {other}.")
    return summaries


def _summarise(read: Read) -> tuple[list[_Summary], Tally]:
    return [
        _Summary(own.items, len(own), len(own.contents.codes), own.reading, own.by_hand)
        for own in read[0]
        if len(own)
    ], read[1]


def _all_items(summaries: Sequence[_Summary]) -> pl.Series:
    if len(summaries) == 1:
        return summaries[0].items
    return narrowed(_stacked([own.items for own in summaries]).unique().sort())


def _stacked(names: Sequence[pl.Series]) -> pl.Series:
    """One batch may have only numbers, where another has text too."""
    frames = [own.to_frame("name") for own in names if len(own)] or [names[0].to_frame()]
    return pl.concat(frames, how="vertical_relaxed").to_series().alias(names[0].name)


def _n_parts(summaries: Sequence[_Summary], crew: Crew, memory: float) -> int:
    purchases = sum(own.n_purchases for own in summaries)
    needed = _EACH_PURCHASE * purchases + _EACH_BASKET * sum(own.n_baskets for own in summaries)
    # The parts that are being mined get half of the budget.
    fitting = 1 if needed <= memory else math.ceil(2 * AT_ONCE * needed / memory)
    busy = min(crew.width, purchases // _WORTH_A_PART) if crew.remote else 1
    return min(max(fitting, busy, math.ceil(2 * purchases / MAX_PURCHASES)), _MOST_PARTS)


def _deal(read: Read, items: pl.Series, n_parts: int, by_name: bool) -> list[list[_Hand]]:
    """Each part gets a fair sample, so an itemset that is frequent in one is mostly so in all."""
    dealt: list[list[_Hand]] = [[] for _ in range(n_parts)]
    for batch in filter(len, read[0]):
        codes = items.search_sorted(batch.items.cast(items.dtype)).to_numpy().astype(np.int32)
        contents, names = with_codes(batch.contents, codes), batch.names
        if n_parts == 1:
            dealt[0].append(_Hand(contents, names))
            continue
        names = names if by_name else None
        lots = (np.arange(len(batch)) if names is None else _hashed(names)) % n_parts
        order = np.argsort(lots.astype(np.uint16), kind="stable")
        edges = np.cumsum(np.bincount(lots, minlength=n_parts))[:-1]
        for hands, own in zip(dealt, np.split(order, edges), strict=True):
            hands.append(_Hand(contents.take(own), None if names is None else names.gather(own)))
    return dealt


def _hashed(names: pl.Series) -> Array:
    """The same for the number 7 and the text "7"."""
    numbers = names.cast(pl.Int64, strict=False)
    if numbers.has_nulls():
        numbers = numbers.fill_null(names.cast(pl.String).hash().reinterpret(signed=True))
    return (numbers.to_numpy().view(np.uint64) * GOLDEN >> np.uint64(33)).view(np.int64)


def _join(dealt: list[list[_Hand]], by_name: bool) -> _Hand:
    hands = [hand for own in dealt for hand in own]
    contents = joined([hand.contents for hand in hands])
    named = [hand.names for hand in hands if hand.names is not None]
    names = _stacked(named) if len(named) == len(hands) else None
    if not by_name or names is None:
        return _Hand(contents, names)
    distinct, owners = distinct_codes(names)
    lines = np.repeat(owners, contents.lengths)
    return _Hand(grouped(lines, contents.codes, len(distinct)), distinct.alias(names.name))


def _contents(dealt: list[list[_Hand]], by_name: bool) -> Lists:
    return _join(dealt, by_name).contents


def _with_usual_spellings(baskets: AnyBaskets, options: Options) -> AnyBaskets:
    def counts() -> pl.Series:
        return pl.Series(baskets.parts.total(Lists.tally, len(baskets.items)))

    named = baskets.items.alias(baskets.reading.item or "item")
    items, codes = usual_items(named, counts, options.file.spellings)
    if isinstance(baskets, Baskets):
        contents = baskets.contents if codes is None else with_codes(baskets.contents, codes)
        return replace(baskets, items=items, contents=contents, by_hand=False)
    parts = baskets.parts if codes is None else baskets.parts.keep(with_codes, codes)
    return replace(baskets, items=items, parts=parts)
