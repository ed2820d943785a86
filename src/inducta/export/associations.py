"""Itemsets, rules and recommendations, as frames and as text."""

from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from inducta.core.arrays import Array, descending
from inducta.core.errors import counted
from inducta.data.baskets import Item
from inducta.data.lists import Lists
from inducta.export.blocks import Block, Grid, Lines
from inducta.export.wording import percent, value_text
from inducta.model.associations import ItemsetTable, RuleTable


def itemsets_frame(table: ItemsetTable, threads: int | None = None) -> pl.DataFrame:
    """Each itemset's items, count and support."""
    return pl.DataFrame(
        {
            "items": table.sets.series(table.items, threads),
            "count": table.counts.astype(np.int64),
            "support": table.counts / table.n_baskets,
        }
    )


def rules_frame(rules: RuleTable, threads: int | None = None) -> pl.DataFrame:
    """Each rule's sides, count and measures."""
    tallies, items = rules.tallies(), rules.sides.items
    return pl.DataFrame(
        {
            "antecedent": rules.sides.sets.series(items, threads, rules.antecedents),
            "consequent": rules.sides.sets.series(items, threads, rules.consequents),
            "count": rules.counts.astype(np.int64),
            "support": tallies.support(),
            "confidence": tallies.confidence(),
            "lift": tallies.lift(),
            "leverage": tallies.leverage(),
            "conviction": tallies.conviction(),
            "p_value": np.exp(tallies.log_p_value(threads)),
        }
    )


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


def itemsets_blocks(table: ItemsetTable, most: int) -> Iterator[Block]:
    """A title, and the commonest itemsets."""
    size, kind = table.sets.size, "frequent" if table.kind == "all" else table.kind
    yield Lines([f"{counted(size, f'{kind} itemset')} {_scope(table)}"])
    shown = table.take(descending(table.counts)[:most])
    lines = zip(shown.counts.tolist(), _set_texts(shown.sets, table.items), strict=True)
    if size:
        rows = [[f"{count:,}", _share(count / table.n_baskets), text] for count, text in lines]
        yield Grid(["count", "support", "items"], rows, labels=0, remarks=1)
    yield from _more(size - most)


def rules_blocks(rules: RuleTable, most: int) -> Iterator[Block]:
    """A title, and the best rules."""
    size, shown = len(rules.counts), rules.take(slice(most))
    if rules.keep == "useful":
        title = f"{counted(size, 'useful rule')} in {counted(rules.sides.n_baskets, 'basket')}"
    else:
        title = f"{counted(size, 'rule')} {_scope(rules.sides)}"
    yield Lines([title + (f", by {rules.sort_by.replace('_', '-')}" if size else "")])
    if size:
        figures = rules_frame(shown).drop("antecedent", "consequent")
        rows = [
            [*_figures(*row), text]
            for row, text in zip(figures.rows(), _rule_texts(shown), strict=True)
        ]
        yield Grid([*figures.columns[:-1], "p-value", "rule"], rows, labels=0, remarks=1)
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
    return [f"{count:,}", _share(support), percent(confidence), *ratios, chance]


def _share(support: float) -> str:
    return percent(support) if support >= 0.01 else f"{100 * support:.2g}%"


def _scope(table: ItemsetTable) -> str:
    length = f"of up to {counted(table.max_length, 'item')}, " if table.max_length else ""
    return f"{length}in at least {table.min_count:,} of {counted(table.n_baskets, 'basket')}"


def _more(left_out: int) -> Iterator[Block]:
    if left_out > 0:
        yield Lines([f"... and {left_out:,} more. --output FILE, or to_frame(), has them all."])


def _set_texts(sets: Lists, items: pl.Series) -> list[str]:
    return [items_text(own) for own in sets.series(items).to_list()]


def _rule_texts(rules: RuleTable) -> list[str]:
    sets, items = rules.sides.sets, rules.sides.items
    left, right = (
        _set_texts(sets.take(side), items) for side in (rules.antecedents, rules.consequents)
    )
    return [f"{one} => {other}" for one, other in zip(left, right, strict=True)]
