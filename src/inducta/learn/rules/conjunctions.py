"""Finding one rule: the conjunction whose rows are worth most, less its conditions' prices."""

import math
from typing import NamedTuple

import numpy as np

from inducta.core.arrays import Array
from inducta.core.kernel import helper, kernel
from inducta.learn.rules.bins import WIDTH, Bins
from inducta.learn.tree.cells import PLACE_MASK, sort_by

MOST_CONDITIONS = 24
ANY_COLUMN = -1
_SWEEPS = 4
_PER_BIT = 0.1
_TIE = 1e-9


class Draft(NamedTuple):
    """A rule in the making. Slot `i` tests `columns[i]`, or nothing if that is negative."""

    columns: Array
    masks: Array
    prices: Array


class Desk(NamedTuple):
    """Working memory."""

    # For each row, the slots that it fails, as bits.
    failures: Array
    # For each column and bin, the worth of the rows that gain, and of those that lose.
    sums: Array
    order: Array
    keys: Array


def new_draft(slots: int) -> Draft:
    """A rule without conditions."""
    return Draft(np.full(slots, -1), np.zeros((slots, WIDTH), np.bool_), np.zeros(slots))


def new_desk(bins: Bins) -> Desk:
    """Working memory for a table."""
    n_rows, n_columns = bins.codes.shape
    order, keys = np.zeros((2, WIDTH), np.int64)
    return Desk(np.zeros(n_rows, np.int32), np.zeros((n_columns, WIDTH, 2)), order, keys)


@kernel
def improve(
    bins: Bins, worth: Array, price: float, first_column: int, rule: Draft, desk: Desk
) -> None:
    """Grow a rule if it is empty, and then give each slot in turn its best condition, or none.

    Afterwards the rule covers the rows that have no `failures`.
    """
    empty = True
    for row in range(len(worth)):
        desk.failures[row] = 0
    for slot in range(len(rule.columns)):
        if rule.columns[slot] >= 0:
            empty = False
            _apply(bins, rule, slot, desk.failures)
    if empty:
        _grow(bins, worth, price, first_column, rule, desk)
    for _ in range(_SWEEPS):
        changed, spare_tried = False, False
        for slot in range(len(rule.columns)):
            if rule.columns[slot] >= 0 or not spare_tried:
                spare_tried |= rule.columns[slot] < 0
                changed |= _refit(bins, worth, price, rule, slot, desk)
        if not changed:
            break


@helper
def _grow(
    bins: Bins, worth: Array, price: float, first_column: int, rule: Draft, desk: Desk
) -> None:
    """Add the conditions that best single out the rows that gain, and keep the best first few."""
    best, best_length, paid = -math.inf, 0, 0.0
    for slot in range(len(rule.columns) + 1):
        gain, loss = _add_up(bins, worth, desk.failures, 0, desk.sums)
        if slot and gain - loss - paid > best + _TIE:
            best, best_length = gain - loss - paid, slot
        if slot == len(rule.columns) or loss <= 0 or gain - paid <= best or gain <= 0:
            break
        only = first_column if slot == 0 else ANY_COLUMN
        if not _choose(bins, gain, loss, price, True, only, 0.0, rule, slot, desk):
            break
        paid += price * rule.prices[slot]
        _apply(bins, rule, slot, desk.failures)
    for slot in range(best_length, len(rule.columns)):
        if rule.columns[slot] >= 0:
            rule.columns[slot] = -1
            _apply(bins, rule, slot, desk.failures)


@helper
def _refit(bins: Bins, worth: Array, price: float, rule: Draft, slot: int, desk: Desk) -> bool:
    """Says whether the slot changed."""
    gain, loss = _add_up(bins, worth, desk.failures, 1 << slot, desk.sums)
    column, held = rule.columns[slot], gain - loss
    if column >= 0:
        held = -price * rule.prices[slot]
        for at in range(bins.sizes[column] + 1):
            held += rule.masks[slot, at] * (desk.sums[column, at, 0] - desk.sums[column, at, 1])
    needless = column >= 0 and gain - loss >= held
    if needless:
        rule.columns[slot] = -1
    better = _choose(
        bins, gain, loss, price, False, ANY_COLUMN, max(held, gain - loss), rule, slot, desk
    )
    if better or needless:
        _apply(bins, rule, slot, desk.failures)
    return better or needless


@helper
def _apply(bins: Bins, rule: Draft, slot: int, failures: Array) -> None:
    column, mask = rule.columns[slot], rule.masks[slot]
    for row in range(len(failures)):
        fails = column >= 0 and not mask[bins.codes[row, np.uint64(column)]]
        failures[row] = failures[row] & ~(1 << slot) | int(fails) << slot


@helper
def _add_up(
    bins: Bins, worth: Array, failures: Array, excused: int, sums: Array
) -> tuple[float, float]:
    """Tally the rows that pass every slot but the excused. Gives their gain and their loss."""
    for column in range(len(sums)):
        for at in range(bins.sizes[column] + 1):
            sums[column, at, 0] = sums[column, at, 1] = 0.0
    gain = loss = 0.0
    for row in range(len(worth)):
        if not failures[row] & ~excused and worth[row]:
            side, size = np.uint64(worth[row] < 0), abs(worth[row])
            gain, loss = gain + max(worth[row], 0.0), loss - min(worth[row], 0.0)
            for column in range(len(sums)):
                sums[column, bins.codes[row, column], side] += size
    return gain, loss


@helper
def _choose(
    bins: Bins,
    gain: float,
    loss: float,
    price: float,
    growing: bool,
    only: int,
    best: float,
    rule: Draft,
    slot: int,
    desk: Desk,
) -> bool:
    """Put in a slot the condition of most merit, if that is above `best`.

    While growing, merit is how far its rows' share of gain is above the rule's, in standard errors.
    After that, it is their worth.
    """
    par, found = gain / (gain + loss) if growing else 0.5, False
    for column in range(len(desk.sums)):
        if only != ANY_COLUMN and column != only:
            continue
        sums, blank, ordered = desk.sums[column], bins.sizes[column], bins.ordered[column]
        count = _line_up(sums, blank, ordered, desk)
        bits = math.frexp(count)[1]
        with_blanks = ordered and sums[blank, 0] > par * (sums[blank, 0] + sums[blank, 1])
        for backwards in range(2 if ordered else 1):
            above, below = with_blanks * sums[blank, 0], with_blanks * sums[blank, 1]
            taken, cost = -1, 1.0
            for length in range(1 - with_blanks, count + 1):
                if length:
                    at = desk.order[count - length if backwards else length - 1]
                    above, below = above + sums[at, 0], below + sums[at, 1]
                own = _price(length, count, bits, ordered)
                merit = above - below - price * own
                if growing:
                    lead = above - par * (above + below)
                    if lead * abs(lead) <= best * best * (above + below):  # which spares the roots
                        continue
                    merit = lead / math.sqrt(above + below) / own**0.25
                if merit > best + _TIE:
                    best, taken, cost = merit, length, own
            if taken >= 0:
                found, rule.columns[slot], rule.prices[slot] = True, column, cost
                _mark(rule.masks[slot], desk.order[:count], taken, backwards, blank, ordered)
                rule.masks[slot, blank] |= with_blanks
    return found


@helper
def _price(length: int, count: int, bits: int, ordered: bool) -> float:
    """A condition costs more as it is picked from among more. `count` has so many bits."""
    if ordered:
        return 1 + _PER_BIT * bits
    return 1 + _PER_BIT * max(min(length, count - length), 1) * (bits - 1)


@helper
def _line_up(sums: Array, blank: int, ordered: bool, desk: Desk) -> int:
    """List the bins that have rows: numbers in order, and categories by their share of gain."""
    count = 0
    for at in range(blank + (not ordered)):
        if sums[at, 0] + sums[at, 1] > 0:
            desk.order[count], count = at, count + 1
            if not ordered:
                desk.keys[at] = int(sums[at, 1] / (sums[at, 0] + sums[at, 1]) / _TIE) * WIDTH + at
    if not ordered:
        sort_by(desk.order[:count], desk.keys, PLACE_MASK)
    return count


@helper
def _mark(mask: Array, order: Array, taken: int, backwards: int, blank: int, ordered: bool) -> None:
    """A threshold goes in the middle of any gap. Absent categories go with the greater number."""
    for at in range(blank + 1):
        mask[at] = not ordered and at < blank and 2 * taken > len(order)
    if not ordered:
        for i in range(len(order)):
            mask[order[i]] = i < taken
    elif taken:
        split = len(order) - taken if backwards else taken
        edge = (
            0
            if split == 0
            else blank
            if split == len(order)
            else (order[split - 1] + order[split] + 1) // 2
        )
        for at in range(blank):
            mask[at] = (at >= edge) == bool(backwards)
