"""Frequent itemsets and association rules, as users get them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from inducta.api.baskets import BasketSource, baskets_in_order
from inducta.api.result import Result
from inducta.api.saving import Saveable
from inducta.core.errors import check_range, counted, listing, near_match
from inducta.core.events import notice
from inducta.data.baskets import ItemIndex
from inducta.data.lists import Lists, grouped
from inducta.export.associations import (
    itemsets_blocks,
    itemsets_frame,
    recommendations_frame,
    rules_blocks,
    rules_frame,
)
from inducta.export.blocks import Block
from inducta.model.associations import ItemsetTable, RuleTable
from inducta.model.evaluation import Estimate
from inducta.model.recommending import Recommender
from inducta.read.baskets.objects import basket_of

if TYPE_CHECKING:
    from inducta.export.render.html import Page

_PRINTED = 50


@dataclass(frozen=True, eq=False, repr=False)
class Itemsets(Saveable, Result):
    """Frequent itemsets. `len` counts them, and `print` shows the commonest."""

    model: ItemsetTable
    threads: int | None = None

    def to_frame(self) -> pl.DataFrame:
        """Each itemset's sorted `items`, `count` and `support`, shortest first."""
        return itemsets_frame(self.model, self.threads)

    def __len__(self) -> int:
        return self.model.sets.size

    def _blocks(self, most: int = _PRINTED) -> Iterable[Block]:
        return itemsets_blocks(self.model, most)

    def _page(self, estimate: Estimate | None = None) -> Page:
        from inducta.export.reports.associations import itemsets_page

        return itemsets_page(self.model)

    def __repr__(self) -> str:
        return f"<Itemsets: {len(self):,}, in {counted(self.model.n_baskets, 'basket')}>"


@dataclass(frozen=True, eq=False, repr=False)
class AssociationRules(Saveable, Result):
    """Rules, from best to worst. `len` counts them, and `print` shows the best."""

    model: RuleTable
    threads: int | None = None

    def to_frame(self) -> pl.DataFrame:
        """Each rule's `antecedent`, `consequent`, `count` and measures."""
        return rules_frame(self.model, self.threads)

    def recommend(self, basket: Iterable[Any], top: int = 5) -> pl.DataFrame:
        """Items that a basket lacks, by the confidence of the surest rule for each.

        The columns are `item`, `confidence`, `lift`, `count` and `reason`.
        """
        items, known = basket_of(basket), self.model.sides.items
        codes = self._items.codes(items)
        if unknown := [item for item, code in zip(items, codes, strict=True) if code < 0]:
            near = near_match(str(unknown[0]), known.cast(pl.String))
            notice(f"The rules' baskets never held {listing(unknown)}.{near}")
        held = codes[codes >= 0]
        return self._suggest(grouped(np.zeros_like(held), held, 1), top)[1]

    def recommend_many(self, baskets: BasketSource, top: int = 5, **reading: Any) -> pl.DataFrame:
        """The same for many baskets, which `basket` names, or numbers from 1.

        The keywords are those of `read_baskets`. Without them, a table is read as the rules' was.
        """
        new = baskets_in_order(baskets, self.model.sides.reading, reading)
        codes = self._items.codes(new.items)
        if len(unknown := new.items.filter(codes < 0)):
            notice(f"The rules' baskets never held {listing(unknown.to_list(), 3)}.")
        owners, held = new.contents.owners, codes[new.contents.codes]
        owners, frame = self._suggest(grouped(owners[held >= 0], held[held >= 0], len(new)), top)
        names = pl.Series(owners + 1) if new.names is None else new.names.gather(owners)
        return frame.insert_column(0, names.alias("basket"))

    def _suggest(self, baskets: Lists, top: int) -> tuple[Any, pl.DataFrame]:
        check_range("top", top, 1, whole=True)
        owners, items, rules = self._recommender.suggest(baskets, top)
        return owners, recommendations_frame(self._recommender.rules, items, rules)

    @cached_property
    def _recommender(self) -> Recommender:
        return Recommender(self.model)

    @cached_property
    def _items(self) -> ItemIndex:
        return ItemIndex(self.model.sides.items)

    def __len__(self) -> int:
        return len(self.model.counts)

    def _blocks(self, most: int = _PRINTED) -> Iterable[Block]:
        return rules_blocks(self.model, most)

    def _page(self, estimate: Estimate | None = None) -> Page:
        from inducta.export.reports.associations import rules_page

        return rules_page(self.model)

    def __repr__(self) -> str:
        baskets = counted(self.model.sides.n_baskets, "basket")
        return f"<AssociationRules: {len(self):,}, in {baskets}>"
