"""`inducta itemsets` and `inducta associate`."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import polars as pl
from cyclopts import Parameter

from inducta.api.associations import AssociationRules, Itemsets
from inducta.api.baskets import read_baskets
from inducta.api.mining import association_rules, frequent_itemsets
from inducta.cli.help import options_of
from inducta.cli.options import USUALLY, Reading, Scheduler
from inducta.cli.results import TABLE_FORMATS, Delivery
from inducta.core.errors import counted
from inducta.core.limits import MAX_RESULTS
from inducta.data.baskets import Layout
from inducta.distributed.cluster import connected
from inducta.export.blocks import Lines
from inducta.export.wording import printable
from inducta.learn.association.settings import Algorithm
from inducta.model.associations import ItemsetKind, Keep
from inducta.read.files import name_of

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
    file: Reading = USUALLY

    def keywords(self) -> dict[str, Any]:
        """As `read_baskets` takes them."""
        own = vars(self).copy()
        return {**vars(own.pop("file")), **own}


@Parameter(name="*")
@options_of(read_baskets, frequent_itemsets)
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
    memory: str | None = None
    scheduler: Scheduler = None


@Parameter(name="*")
@dataclass(kw_only=True)
class Destinations:
    """Where the result goes.

    Args:
        save: Write the result to this JSON file, which `recommend` and inducta.load read.
        output: Write every row to a .csv, .tsv, .parquet, .xlsx, .json, .jsonl or .txt file, or a
            worked solution to .md or .tex.
        report: Write a report to this HTML file.
        json: Print the result as one JSON object.
    """

    save: Path | None = None
    output: Path | None = None
    report: Path | None = None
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
        file: Baskets, order lines or a table; a folder or a pattern; or - for standard input.
    """
    job = _Job(file, reading, search, to)
    found = job.mine(frequent_itemsets, kind=kind)
    facts = {"min_count": found.model.min_count, "kind": kind}

    def frame() -> pl.DataFrame:
        return found.to_frame().sort("count", descending=True, maintain_order=True)

    job.deliver(found, ("itemsets", frame), facts)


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
        file: Baskets, order lines or a table; a folder or a pattern; or - for standard input.
    """
    job = _Job(file, reading, search, to)
    rules = job.mine(
        association_rules,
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
    )
    model = rules.model
    facts = {"min_count": model.sides.min_count, "keep": model.keep, "sort_by": model.sort_by}
    job.deliver(rules, ("rules", rules.to_frame), facts)


class _Job:
    """What both commands do before and after mining."""

    def __init__(
        self,
        file: str,
        reading: ReadingOptions | None,
        search: SearchOptions | None,
        to: Destinations | None,
    ) -> None:
        search, to = search or SearchOptions(), to or Destinations()
        self._file, self._save = file, to.save
        self._to = Delivery(to.output, to.json, to.report, search.steps)
        self._to.checked(TABLE_FORMATS, [file], to.save)
        # Apriori's scans show counts and no baskets, so its report has them unasked.
        self._scans = search.steps or bool(to.report and search.algorithm == "apriori")
        self._search: dict[str, Any] = vars(search) | {"steps": self._scans or self._to.needs_steps}
        self._reading = (reading or ReadingOptions()).keywords()

    def mine[Found](self, miner: Callable[..., Found], **options: Any) -> Found:
        search = self._search.copy()
        with connected(search.pop("scheduler")) as client:
            where = {"client": client, "memory": search.pop("memory"), "threads": search["threads"]}
            self.baskets = read_baskets(self._file, **self._reading, **where)
            return miner(self.baskets, **search, **options)

    def deliver(
        self,
        result: Itemsets | AssociationRules,
        rows: tuple[str, Callable[[], pl.DataFrame]],
        facts: dict[str, Any],
    ) -> None:
        how, sizes = self.baskets.reading.description, (len(self.baskets), len(self.baskets.items))
        read = f"{counted(sizes[0], 'basket')}, {counted(sizes[1], 'item')}"
        head = Lines([printable(f"Read {name_of(self._file)} as {how}: {read}.")])
        if self._save:
            result.save(self._save)
        record = {"baskets": sizes[0], "items": sizes[1], "count": len(result), "read_as": how}
        replace(self._to, steps=self._scans).write_report(result._page, result.steps)
        self._to.send_table(
            lambda most: [head, *result._blocks(most)], record | facts, rows, result.steps
        )
