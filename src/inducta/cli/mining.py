"""`inducta itemsets` and `inducta associate`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import polars as pl
from cyclopts import Parameter

from inducta.api.associations import AssociationRules, Itemsets
from inducta.api.baskets import Baskets, read_baskets
from inducta.api.mining import association_rules, frequent_itemsets
from inducta.cli.help import options_of
from inducta.cli.results import check_destinations, check_frame_output, deliver_frame
from inducta.core.errors import counted
from inducta.core.limits import MAX_RESULTS
from inducta.data.baskets import Layout
from inducta.export.associations import itemsets_blocks, rules_blocks
from inducta.export.blocks import Block, Lines, plain_text
from inducta.export.wording import printable
from inducta.learn.association.settings import Algorithm
from inducta.model.associations import ItemsetKind, Keep
from inducta.read.table import name_of

SortBy = Literal["leverage", "lift", "confidence", "support", "conviction", "p-value", "p_value"]


@Parameter(name="*")
@options_of(read_baskets)
@dataclass(kw_only=True)
class ReadingOptions:
    """The keywords of `read_baskets`."""

    basket: str | None = None
    item: str | None = None
    quantity: str | None = None
    layout: Layout | None = None
    separator: str | None = None
    ignore: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    bins: int | None = None
    encoding: str | None = None


@Parameter(name="*")
@options_of(frequent_itemsets)
@dataclass(kw_only=True)
class SearchOptions:
    """The keywords that both mining functions take."""

    min_support: str | None = None
    min_count: int | None = None
    max_length: int | None = None
    exclude: tuple[str, ...] = ()
    algorithm: Algorithm = "auto"
    max_results: int = MAX_RESULTS
    steps: bool = False
    seed: int = 0
    threads: int | None = None


@Parameter(name="*")
@dataclass(kw_only=True)
class Destinations:
    """Where the result goes.

    Args:
        save: Write the result to this JSON file, which `recommend` and inducta.load read.
        output: Write every row to a .csv, .tsv, .parquet, .xlsx, .json, .jsonl or .txt file.
        json: Print the result as one JSON object.
    """

    save: Path | None = None
    output: Path | None = None
    json: bool = False


@options_of(frequent_itemsets)
def itemsets(
    file: str,
    /,
    *,
    reading: ReadingOptions | None = None,
    search: SearchOptions | None = None,
    kind: ItemsetKind = "all",
    to: Destinations | None = None,
) -> None:
    """Find the sets of items that many baskets hold.

    Args:
        file: Baskets, order lines or a table; - for standard input.
    """
    baskets = _read(file, reading, to := to or Destinations())
    found = frequent_itemsets(baskets, kind=kind, **vars(search or SearchOptions()))
    facts = {"min_count": found.model.min_count, "kind": kind}

    def frame() -> pl.DataFrame:
        return found.to_frame().sort("count", descending=True, maintain_order=True)

    _deliver(file, baskets, found, itemsets_blocks, ("itemsets", frame), facts, to)


@options_of(association_rules)
def associate(
    file: str,
    /,
    *,
    reading: ReadingOptions | None = None,
    top: int | None = None,
    sort_by: SortBy = "leverage",
    keep: Keep | None = None,
    min_confidence: str | None = None,
    min_lift: float | None = None,
    then: tuple[str, ...] = (),
    given: tuple[str, ...] = (),
    not_then: tuple[str, ...] = (),
    not_given: tuple[str, ...] = (),
    max_consequent: int | None = None,
    significance: float = 0.05,
    search: SearchOptions | None = None,
    to: Destinations | None = None,
) -> None:
    """Find association rules.

    Args:
        file: Baskets, order lines or a table; - for standard input.
    """
    baskets = _read(file, reading, to := to or Destinations())
    rules = association_rules(
        baskets,
        top=top,
        sort_by="p_value" if sort_by == "p-value" else sort_by,
        keep=keep,
        min_confidence=min_confidence,
        min_lift=min_lift,
        then=then,
        given=given,
        not_then=not_then,
        not_given=not_given,
        max_consequent=max_consequent,
        significance=significance,
        **vars(search or SearchOptions()),
    )
    model = rules.model
    facts = {"min_count": model.sides.min_count, "keep": model.keep, "sort_by": model.sort_by}
    _deliver(file, baskets, rules, rules_blocks, ("rules", rules.to_frame), facts, to)


def _read(file: str, reading: ReadingOptions | None, to: Destinations) -> Baskets:
    check_destinations([to.save, to.output], [file])
    check_frame_output(to.output)
    return read_baskets(file, **vars(reading or ReadingOptions()))


def _deliver(
    file: str,
    baskets: Baskets,
    result: Itemsets | AssociationRules,
    blocks: Callable[[Any, int], Iterable[Block]],
    rows: tuple[str, Callable[[], pl.DataFrame]],
    facts: dict[str, Any],
    to: Destinations,
) -> None:
    how = baskets.reading.description
    sizes = f"{counted(len(baskets), 'basket')}, {counted(len(baskets.items), 'item')}"
    head = [Lines([printable(f"Read {name_of(file)} as {how}: {sizes}.")])]
    steps = list(result.steps.blocks()) if result.steps else []

    def text(most: int) -> str:
        return plain_text([*head, *steps, *blocks(result.model, most)])

    if to.save:
        result.save(to.save)
    record: dict[str, Any] = {
        "baskets": len(baskets),
        "items": len(baskets.items),
        "count": len(result),
    }
    record |= {"read_as": how, **facts, "steps": plain_text(steps) if steps else None}
    deliver_frame(text, record, *rows, to.json, to.output)
