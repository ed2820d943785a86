"""The cell: one 64-bit integer that holds a value's rank, a class and a place.

The place is a row, or for a tally of several rows, an index into the tallies' weights. Scanning a
sorted run of cells therefore reads memory in order, and nothing else.
"""

from inducta.core.arrays import Array
from inducta.core.kernel import helper

CLASS_SHIFT = 26
RANK_SHIFT = 37
PLACE_MASK = (1 << CLASS_SHIFT) - 1
CLASS_MASK = (1 << (RANK_SHIFT - CLASS_SHIFT)) - 1
LANES = 4


@helper
def rank_of(cell: int) -> int:
    """The position of the cell's value among the column's distinct values. Blanks rank last."""
    return cell >> RANK_SHIFT


@helper
def class_of(cell: int) -> int:
    """The cell's class."""
    return (cell >> CLASS_SHIFT) & CLASS_MASK


@helper
def weight_of(cell: int, weights: Array) -> float:
    """The cell's weight. No weights at all means that each cell is one row."""
    return weights[cell & PLACE_MASK] if len(weights) else 1.0


@helper
def add_classes(cells: Array, weights: Array, counts: Array, lanes: Array, classes: Array) -> None:
    """Add cells to the class counts. `lanes` is all zeros, before and after.

    Neighbours add to different lanes, so that a run of one class does not wait on one counter.
    """
    for i in range(len(cells)):
        lanes[class_of(cells[i]) * LANES + (i & (LANES - 1))] += weight_of(cells[i], weights)
    for k in classes:
        for lane in range(k * LANES, (k + 1) * LANES):
            counts[k] += lanes[lane]
            lanes[lane] = 0.0


@helper
def sort_by(items: Array, keys: Array, mask: int) -> None:
    """Sort items by `keys[item & mask]`, in place, since kernels cannot allocate.

    This is a comb sort. Its swaps need no guess from the processor, which makes it quick on the
    short lists that it mostly gets.
    """
    gap, swapped = len(items), True
    while gap > 1 or swapped:
        gap, swapped = max(gap * 10 // 13, 1), False
        if gap == 9 or gap == 10:  # from which the remaining gaps would leave more disorder
            gap = 11
        later = items[gap:]
        for i in range(len(later)):
            disordered = keys[items[i] & mask] > keys[later[i] & mask]
            change = (items[i] ^ later[i]) & -int(disordered)
            items[i] ^= change
            later[i] ^= change
            swapped |= disordered
