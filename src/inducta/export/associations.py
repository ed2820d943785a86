"""Itemsets, rules and recommendations, as frames and as text."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise

import numpy as np
import polars as pl

from inducta.core.arrays import Array, descending, pieces
from inducta.core.errors import counted
from inducta.core.threads import Workers
from inducta.data.baskets import Item
from inducta.data.lists import Lists
from inducta.export.blocks import Block, Grid, Lines
from inducta.export.wording import percent, value_text
from inducta.model.associations import ItemsetTable, RuleTable

_ROWS_AT_A_TIME = 2**16


def itemsets_frame(table: ItemsetTable, threads: int | None = None) -> pl.DataFrame:
    """Each itemset's items, count and support."""

    def part(span: slice) -> pl.DataFrame:
        counts, items = table.counts[span], table.sets.part(span).series(table.items)
        support = counts / table.n_baskets
        return pl.DataFrame({"items": items, "count": counts.astype(np.int64), "support": support})

    return _in_parts(part, table.sets.size, threads)


def rules_frame(rules: RuleTable, threads: int | None = None) -> pl.DataFrame:
    """Each rule's sides, count and measures."""
    sets, items = rules.sides.sets, rules.sides.items

    def part(span: slice) -> pl.DataFrame:
        own = rules.take(span)
        left, right = (sets.take(side).series(items) for side in (own.antecedents, own.consequents))
        return pl.DataFrame({"antecedent": left, "consequent": right, **rule_measures(own)})

    return _in_parts(part, len(rules.counts), threads)


def recommendations_frame(rules: RuleTable, items: Array, chosen: Array) -> pl.DataFrame:
    """Suggested items, each with the measures of its rule, and the rule in words."""
    distinct, places = np.unique(chosen, return_inverse=True)
    own = rules.take(distinct)
    tallies, reasons = own.tallies(), pl.Series(_rule_texts(own), dtype=pl.String)
    return pl.DataFrame(
        {
            "item": rules.sides.items.gather(items),
            "confidence": tallies.confidence()[places],
            "lift": tallies.lift()[places],
            "count": own.counts.astype(np.int64)[places],
            "reason": reasons.gather(places),
        }
    )


def items_text(items: Iterable[Item]) -> str:
    """Items, parted by commas."""
    return ", ".join(map(value_text, items))


def itemsets_title(table: ItemsetTable) -> str:
    """How many there are, and how far the search went."""
    kind = "frequent" if table.kind == "all" else table.kind
    return f"{counted(table.sets.size, f'{kind} itemset')} {_scope(table)}"


def rules_title(rules: RuleTable) -> str:
    """The same for rules, with their order."""
    size = len(rules.counts)
    if rules.keep == "useful":
        title = f"{counted(size, 'useful rule')} in {counted(rules.sides.n_baskets, 'basket')}"
    else:
        title = f"{counted(size, 'rule')} {_scope(rules.sides)}"
    return title + (f", by {rules.sort_by.replace('_', '-')}" if size else "")


def itemsets_blocks(table: ItemsetTable, most: int) -> Iterator[Block]:
    """A title, and the commonest itemsets."""
    size = table.sets.size
    yield Lines([itemsets_title(table)])
    shown = table.take(descending(table.counts)[:most])
    lines = zip(shown.counts.tolist(), set_texts(shown.sets, table.items), strict=True)
    if size:
        rows = [[f"{count:,}", share_text(count / table.n_baskets), text] for count, text in lines]
        yield Grid(["count", "support", "items"], rows, labels=0, remarks=1)
    yield from _more(size - most)


def rules_blocks(rules: RuleTable, most: int) -> Iterator[Block]:
    """A title, and the best rules."""
    size, shown = len(rules.counts), rules.take(slice(most))
    yield Lines([rules_title(rules)])
    if size:
        measures = rule_measures(shown)
        lines = zip(measure_texts(measures), _rule_texts(shown), strict=True)
        rows = [[*figures, text] for figures, text in lines]
        yield Grid(
            [*(name.replace("_", "-") for name in measures), "rule"], rows, labels=0, remarks=1
        )
    yield from _more(size - most)


def recommendations_blocks(frame: pl.DataFrame, most: int) -> Iterator[Block]:
    """Suggestions, for one basket or for many."""
    rows = [
        [*map(value_text, names), percent(confidence), f"{lift:,.2f}", f"{count:,}", reason]
        for *names, confidence, lift, count, reason in frame.head(most).rows()
    ]
    yield (
        Grid(frame.columns, rows, frame.width - 4, 1)
        if rows
        else Lines(["No rule suggests anything more."])
    )
    yield from _more(frame.height - most)


def measure_texts(measures: dict[str, Array]) -> list[list[str]]:
    """Each rule's measures, rounded for reading."""
    return list(map(_figures, *(own.tolist() for own in measures.values())))


def _figures(
    count: int,
    support: float,
    confidence: float,
    lift: float,
    leverage: float,
    conviction: float,
    p: float,
) -> list[str]:
    ratios = f"{lift:,.2f}", f"{leverage:.4f}", f"{conviction:,.2f}"
    chance = "<1e-300" if p < 1e-300 else f"{p:.2g}"
    return [f"{count:,}", share_text(support), percent(confidence), *ratios, chance]


def share_text(support: float) -> str:
    """A support, which may be tiny, in percent."""
    return percent(support) if support >= 0.01 else f"{100 * support:.2g}%"


def _scope(table: ItemsetTable) -> str:
    length = f"of up to {counted(table.max_length, 'item')}, " if table.max_length else ""
    return f"{length}in at least {table.min_count:,} of {counted(table.n_baskets, 'basket')}"


def _more(left_out: int) -> Iterator[Block]:
    if left_out > 0:
        yield Lines([f"... and {left_out:,} more. --output FILE, or to_frame(), has them all."])


def _in_parts(
    part: Callable[[slice], pl.DataFrame], size: int, threads: int | None
) -> pl.DataFrame:
    """A frame made a part at a time, which keeps the working arrays in the processor's cache."""
    with Workers(threads, size // 2) as workers:
        return pl.concat(workers.map(part, pieces(size, _ROWS_AT_A_TIME) or [slice(0, 0)]))


def rule_measures(rules: RuleTable) -> dict[str, Array]:
    """The count and each measure, by name."""
    tallies = rules.tallies()
    return {
        "count": rules.counts.astype(np.int64),
        "support": tallies.support(),
        "confidence": tallies.confidence(),
        "lift": tallies.lift(),
        "leverage": tallies.leverage(),
        "conviction": tallies.conviction(),
        "p_value": np.exp(tallies.log_p_value()),
    }


def set_texts(sets: Lists, items: pl.Series) -> list[str]:
    """Each set's items, parted by commas."""
    labels = list(map(cache(value_text), items.gather(sets.codes).to_list()))
    return [", ".join(labels[start:end]) for start, end in pairwise(sets.starts.tolist())]


def _rule_texts(rules: RuleTable) -> list[str]:
    sets, items = rules.sides.sets, rules.sides.items
    left, right = (
        set_texts(sets.take(side), items) for side in (rules.antecedents, rules.consequents)
    )
    return [f"{one} => {other}" for one, other in zip(left, right, strict=True)]
