"""Mining baskets."""

from collections.abc import Iterable
from functools import partial
from inspect import signature
from typing import Any, get_args

from inducta.api.associations import AssociationRules, Itemsets
from inducta.api.baskets import BasketSource, check_reading, read_baskets
from inducta.api.result import with_notices
from inducta.api.steps import Steps
from inducta.core.errors import LimitError, check_choice
from inducta.core.events import notice
from inducta.core.limits import MAX_RESULTS
from inducta.data.baskets import AnyBaskets, Baskets, Item
from inducta.export.association_steps import association_blocks
from inducta.learn.association.advice import why_no_rules
from inducta.learn.association.itemsets import find_itemsets
from inducta.learn.association.miner import Miner
from inducta.learn.association.recorder import record
from inducta.learn.association.rules import RuleFinder
from inducta.learn.association.search import TooMany
from inducta.learn.association.settings import Algorithm, Search, Share, settle_terms
from inducta.model.associations import ItemsetKind, ItemsetTable, Keep
from inducta.model.measures import Measure

type Items = Item | Iterable[Item] | None


@with_notices
def frequent_itemsets(
    baskets: BasketSource,
    *,
    min_support: Share | None = None,
    min_count: int | None = None,
    max_length: int | None = None,
    kind: ItemsetKind = "all",
    exclude: Items = None,
    algorithm: Algorithm = "auto",
    max_results: int = MAX_RESULTS,
    steps: bool = False,
    seed: int = 0,
    threads: int | None = None,
    **reading: Any,
) -> Itemsets:
    """Find the sets of items that many baskets hold. Other keywords are those of `read_baskets`.

    Args:
        baskets: Lists of items, a frame, a sparse matrix, a path, or what `read_baskets` returns.
        min_support: The least share of the baskets, as 0.01, 1% or 1/100.
        min_count: The least number of baskets, in place of a share.
        max_length: The most items in an itemset, or in both sides of a rule.
        kind: A closed itemset has no superset with its count, and a maximal one has no
            frequent superset.
        exclude: Items to leave out.
        algorithm: `auto` searches depth first, and `apriori` level by level, with the same results.
        max_results: The most itemsets or rules, 10,000,000 by default. More is an error.
        steps: Show Apriori's working.
        seed: Has no effect, since nothing here is random.
        threads: The most threads to use. By default, one for each core.
    """
    check_choice("kind", kind, get_args(ItemsetKind))
    search = Search(
        min_support, min_count, max_length, _items(exclude), algorithm, max_results, threads
    )
    miner = Miner(_opened(baskets, threads, reading), search)
    table = find_itemsets(miner, kind)
    return Itemsets(table, threads, steps=_steps(miner, table) if steps else None)


@with_notices
def association_rules(
    baskets: BasketSource,
    *,
    min_support: Share | None = None,
    min_count: int | None = None,
    min_confidence: Share | None = None,
    min_lift: float | None = None,
    top: int | None = None,
    sort_by: Measure = "leverage",
    keep: Keep | None = None,
    then: Items = None,
    given: Items = None,
    not_then: Items = None,
    not_given: Items = None,
    exclude: Items = None,
    max_length: int | None = None,
    max_consequent: int | None = None,
    significance: float = 0.05,
    algorithm: Algorithm = "auto",
    max_results: int = MAX_RESULTS,
    steps: bool = False,
    seed: int = 0,
    threads: int | None = None,
    **reading: Any,
) -> AssociationRules:
    """Find rules between items. Other keywords are as in `frequent_itemsets` and `read_baskets`.

    Args:
        min_confidence: The least share of the antecedent's baskets that hold the consequent.
            Where all rules are kept, 0.5 by default.
        min_lift: The least lift.
        top: How many of the best rules to give. For useful rules, 30 by default.
        sort_by: The measure by which rules are best.
        keep: `useful` leaves out flukes, mirror images, and rules no better than shorter ones. It
            is the default, unless there is a support or a confidence and no `top`.
        then: The consequent must hold this item, or one of these.
        given: The antecedent must hold this item, or one of these.
        not_then: Items that the consequent must not hold.
        not_given: Items that the antecedent must not hold.
        max_consequent: The most items in a consequent. A useful rule has one.
        significance: The accepted chance that any useful rule is a fluke, 0.05 by default.
    """
    search = Search(
        min_support, min_count, max_length, _items(exclude), algorithm, max_results, threads
    )
    sides = [_items(side) for side in (given, then, not_given, not_then)]
    terms = settle_terms(
        search, keep, top, sort_by, min_confidence, min_lift, max_consequent, significance, sides
    )
    finder = RuleFinder(_opened(baskets, threads, reading), search, terms)
    table = finder.table(finder.find())
    if not len(table.counts):
        notice(why_no_rules(finder))
    working = _steps(finder.miner, table.sides, finder) if steps else None
    return AssociationRules(table, threads, steps=working)


def _opened(baskets: BasketSource, threads: int | None, reading: dict[str, Any]) -> AnyBaskets:
    if reading:
        check_reading(reading, set(signature(association_rules).parameters) - reading.keys())
    elif isinstance(baskets, Baskets):
        return baskets
    return read_baskets(baskets, threads=threads, **reading)


def _items(given: Items) -> tuple[Item, ...]:
    if given is None:
        return ()
    return tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)


def _steps(miner: Miner, table: ItemsetTable, finder: RuleFinder | None = None) -> Steps:
    try:
        records = record(miner, table.min_count, table.max_length, finder)
    except TooMany:
        raise LimitError(
            "The steps are Apriori's, which needs all the frequent itemsets, and those pass the "
            f"limit of {miner.search.max_results:,}. Raise the threshold, or leave out --steps."
        ) from None
    return Steps(records, partial(association_blocks, records))
