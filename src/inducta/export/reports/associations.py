"""The reports on itemsets and on association rules."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

from inducta.core.arrays import Array, descending
from inducta.core.errors import counted
from inducta.core.limits import MAX_REPORTED
from inducta.data.lists import Lists
from inducta.export.associations import (
    itemsets_title,
    measure_texts,
    rule_measures,
    rules_title,
    set_texts,
    share_text,
)
from inducta.export.blocks import Box, Heading, Lines, Link, Picture
from inducta.export.render.charts import line_chart, scatter_chart
from inducta.export.render.html import Page, Part, Widget
from inducta.export.wording import percent, value_text
from inducta.model.associations import ItemsetTable, RuleTable

_IN_THE_GRAPH = 12


def itemsets_page(table: ItemsetTable) -> Page:
    """The commonest itemsets, and how many there are of each length."""
    answer, parts = f"Found {itemsets_title(table)}.", list[Part]()
    if table.sets.size:
        shown = table.take(descending(table.counts)[:MAX_REPORTED])
        first = shown.take(np.argmax(shown.sets.lengths > 1, keepdims=True))
        kind = "The commonest" + " of several items" * int(first.sets.lengths[0] > 1)
        answer += f" {kind} is {set_texts(first.sets, table.items)[0]}, in {first.counts[0]:,}."
        texts = [[f"{own:,}", share_text(own / table.n_baskets)] for own in shown.counts.tolist()]
        measures = dict.fromkeys(("count", "support"), shown.counts)
        lengths = np.bincount(table.sets.lengths)[1:]
        labels, x = ("items", "itemsets"), np.arange(len(lengths)) + 1
        parts += [
            Heading("The itemsets"),
            _listing({"items": shown.sets}, table.items, measures, texts),
        ]
        parts += [*_left_out(table.sets.size), Heading("By length")]
        parts.append(line_chart("The itemsets of each length.", labels, x, {"itemsets": lengths}))
    return Page("Frequent itemsets", answer, parts)


def rules_page(rules: RuleTable) -> Page:
    """The best rules, as a table, a chart and a graph."""
    answer = f"Found {rules_title(rules)}."
    if not len(rules.counts):
        return Page("Association rules", answer, [])
    shown, items = rules.take(slice(MAX_REPORTED)), rules.sides.items
    sides = {
        "if": rules.sides.sets.take(shown.antecedents),
        "then": rules.sides.sets.take(shown.consequents),
    }
    measures = rule_measures(shown)
    left, right = (set_texts(own.part(slice(0, 1)), items)[0] for own in sides.values())
    confidence, lift = measures["confidence"], measures["lift"]
    answer += (
        f" The first: of the baskets with {left}, {percent(confidence[0])} also hold {right}, "
        f"against {share_text(confidence[0] / lift[0])} of all baskets."
    )
    meanings = [
        "Support is the share of all baskets that hold both sides, and confidence the share of "
        "those with the first side that hold the second. Lift and leverage compare support with "
        "what chance would give, as a ratio and as a difference."
    ]
    labels = "support, %", "confidence, %"
    points = 100 * measures["support"], 100 * confidence
    parts: list[Part] = [
        Heading("The rules"),
        _listing(sides, items, measures, measure_texts(measures)),
        *_left_out(len(rules.counts)),
        Lines(meanings),
        Heading("Support against confidence"),
        scatter_chart("Each point is a rule.", labels, *points, ("lift", lift)),
        Heading("The top rules as a graph"),
        _graph(list(sides.values()), items, confidence[:_IN_THE_GRAPH]),
    ]
    return Page("Association rules", answer, parts)


def _lists(sets: Lists, codes: Array) -> list[list[int]]:
    return [codes[start:end].tolist() for start, end in pairwise(sets.starts.tolist())]


def _listing(
    sides: dict[str, Lists],
    items: pl.Series,
    measures: dict[str, Array],
    texts: Sequence[Sequence[str]],
) -> Widget:
    """Only the items that are shown. Ranks stand for the measures, and are shorter."""
    used = np.unique(np.concatenate([own.codes for own in sides.values()]))
    lists = [_lists(own, used.searchsorted(own.codes)) for own in sides.values()]
    ranks = np.column_stack([np.unique_inverse(own).inverse_indices for own in measures.values()])
    rows = [
        [*sets, *zip(figures, places, strict=True)]
        for *sets, figures, places in zip(*lists, texts, ranks.tolist(), strict=True)
    ]
    names = {"sides": list(sides), "measures": [name.replace("_", "-") for name in measures]}
    return Widget(
        "listing", {**names, "items": list(map(value_text, items.gather(used))), "rows": rows}
    )


def _left_out(size: int) -> list[Lines]:
    note = f"These are the first {MAX_REPORTED:,} of {size:,}. --output FILE has them all."
    return [Lines([note])] * (size > MAX_REPORTED)


def _graph(sides: Sequence[Lists], items: pl.Series, confidences: Array) -> Picture:
    count = len(confidences)
    boxes, links = [Box([percent(own)], "second") for own in confidences.tolist()], []
    # An item has a box for each side that it is on, so that every arrow points the same way.
    places: dict[tuple[int, int], int] = {}
    for side, sets in enumerate(own.part(slice(0, count)) for own in sides):
        for rule, codes in enumerate(_lists(sets, sets.codes)):
            for code in codes:
                if (side, code) not in places:
                    places[side, code] = len(boxes)
                    boxes.append(Box([value_text(items[code])], "first" if side else "plain"))
                links.append(
                    Link(rule, places[side, code]) if side else Link(places[0, code], rule)
                )
    caption = f"The first {counted(count, 'rule')}: items, then confidence, then what follows."
    return Picture(caption, boxes, links, sideways=True, arrows=True)
