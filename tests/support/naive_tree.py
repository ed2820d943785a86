"""Trees as a textbook states them: slow, recursive, and sharing no code with the learner."""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from inducta.data.matching import match_columns
from inducta.read.table import open_table


@dataclass
class Node:
    """A node of a learned tree, with the rows that its conditions let through."""

    rows: list
    column: str | None = None
    children: list = field(default_factory=list)
    leaf: int | None = None

    def all(self):
        return [self, *(node for child in self.children for node in child.all())]

    def leaves(self):
        return [node for node in self.all() if not node.children]


def unfold(tree, frame):
    model = tree.model
    columns = match_columns(open_table(frame), dict(enumerate(model.attributes)))
    keys = {column.attribute.name: column.keys() for column in columns.values()}
    records = frame.with_row_index("row").to_dicts()

    def node(index, rows):
        own = Node([records[row] for row in rows])
        if not model.splits.nodes[index]["n_children"]:
            own.leaf = model.leaf_numbers[index]
            return own
        split = model.split(index)
        own.column, first = split.attribute.name, model.splits.nodes[index]["first_child"]
        for branch, condition in enumerate(split.conditions()):
            own.children.append(node(first + branch, rows[condition.holds(keys[own.column][rows])]))
        return own

    return node(0, np.arange(len(frame)))


def class_weights(rows):
    counts = Counter()
    for row in rows:
        counts[row["y"]] += row.get("w", 1)
    return counts


def weight(rows):
    return sum(row.get("w", 1) for row in rows)


def errors(rows):
    return weight(rows) - max(class_weights(rows).values(), default=0)


def impurity(rows, criterion="entropy"):
    shares = [count / weight(rows) for count in class_weights(rows).values()]
    if criterion == "gini":
        return 1 - sum(share * share for share in shares)
    return -sum(share * math.log2(share) for share in shares)


def gain(parts, criterion="entropy"):
    rows = [row for part in parts for row in part]
    remainder = sum(weight(part) * impurity(part, criterion) for part in parts if part)
    return impurity(rows, criterion) - remainder / weight(rows)


def split_information(parts):
    total = sum(map(weight, parts))
    return -sum(weight(part) / total * math.log2(weight(part) / total) for part in parts if part)


def two_way_splits(rows, column):
    """Every threshold, with blanks on either side or alone; or every subset of the values."""
    values = {row[column] for row in rows}
    if any(isinstance(value, float) for value in values):
        known = sorted(values - {None})
        lefts = [set(known[: at + 1]) for at in range(len(known))]
        lefts += [left | {None} for left in lefts] if None in values else []
    else:
        others = sorted(values, key=str)[1:]
        lefts = [set(c) for n in range(len(others)) for c in combinations(others, n + 1)]
    for left in lefts:
        parts = [[row for row in rows if (row[column] in left) == side] for side in (True, False)]
        if all(parts):
            yield parts


def splits_by_value(rows, column):
    """A branch for each value, with the blanks in any one; beside a sole value, they are apart."""
    values = sorted({row[column] for row in rows} - {None})
    parts = [[row for row in rows if row[column] == value] for value in values]
    blanks = [row for row in rows if row[column] is None]
    if len(parts) == 1 and blanks:
        yield [*parts, blanks]
    elif len(parts) > 1:
        for host in parts:
            yield [part + blanks if part is host else part for part in parts]


def pruned_size(node, cost, slack=1e-9):
    """The cost and the leaves of the smallest subtree of least cost."""
    if not node.children:
        return cost(node), 1
    below = [pruned_size(child, cost, slack) for child in node.children]
    total, leaves = map(sum, zip(*below, strict=True))
    return (cost(node), 1) if cost(node) <= total + slack else (total, leaves)


def fayyad_irani(rows, column):
    """The largest value below each cut."""
    splits = list(two_way_splits(rows, column))
    if not splits:
        return []
    most = max(map(gain, splits))
    parts = next(parts for parts in splits if gain(parts) > most - 1e-10)
    k, k_left, k_right = (len(class_weights(part)) for part in (rows, *parts))
    left, right = map(impurity, parts)
    delta = math.log2(3**k - 2) - (k * impurity(rows) - k_left * left - k_right * right)
    if most <= (math.log2(len(rows) - 1) + delta) / len(rows):
        return []
    cut = max(row[column] for row in parts[0])
    return [*fayyad_irani(parts[0], column), cut, *fayyad_irani(parts[1], column)]
