"""Whether a target holds classes or a quantity."""

from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import InputError, check_choice
from inducta.core.events import notice
from inducta.core.limits import MAX_CLASSES, check_limit
from inducta.data.dataset import Column
from inducta.data.encoding import encode, kind_of
from inducta.data.schema import Kind
from inducta.data.source import Cells

Task = Literal["auto", "classification", "regression"]
_FEW_VALUES, _MOST_CLASS_NUMBERS = 20, 64
_LARGEST_TARGET = 1e100


def target_column(cells: Cells, name: str, task: str) -> Column:
    """The target as classes, or as numbers if the task is regression or seems to be."""
    check_choice("task", task, get_args(Task))
    kind = kind_of(cells)
    if kind is None:
        raise InputError(f"The target, {name!r}, holds lists or other objects, not classes.")
    numeric = kind in (Kind.NUMBER, Kind.INTEGER)
    if task == "regression" and not numeric:
        raise InputError(f"Regression needs numbers, and {name!r} holds other values.")
    if numeric and task != "classification":
        numbers = encode(cells, Kind.NUMBER)
        numbers = replace(numbers, values=numbers.values.astype(np.float64, copy=False))
        if task == "regression" or _looks_like_quantity(numbers.values[numbers.known()]):
            if (np.abs(numbers.values) > _LARGEST_TARGET).any():
                raise InputError(f"The target, {name!r}, is infinite or above 1e100 in some rows.")
            if task == "auto":
                notice(f"Took {name!r} for a quantity. If it holds classes: --task classification")
            return numbers
    labels = encode(cells, Kind.CATEGORY)
    classes = labels.attribute.categories
    if not numeric and kind is not Kind.CATEGORY and task == "auto" and len(classes) > _FEW_VALUES:
        raise InputError(
            f"The target, {name!r}, has {len(classes):,} different dates. Choose another with "
            "--target, or make each a class with --task classification."
        )
    check_limit("classes", len(classes), MAX_CLASSES, f"Is {name!r} the right target?")
    return labels


def _looks_like_quantity(numbers: Array) -> bool:
    """Many values, unless they number classes: from 0 or 1 up, with no gap and no thin tail."""
    if len(np.unique(numbers[:10_000])) > _MOST_CLASS_NUMBERS:
        return True
    values, counts = np.unique(numbers, return_counts=True)
    if len(values) <= _FEW_VALUES:
        return len(values) > 5 and 4 * len(values) > 3 * len(numbers)
    numbered = (
        values[0] in (0, 1) and (np.diff(values) == 1).all() and len(values) <= _MOST_CLASS_NUMBERS
    )
    return not (numbered and 10 * counts.min() >= counts.max() and counts.mean() >= 5)
