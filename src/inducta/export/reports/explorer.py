"""A tree or a list of rules, as the data from which a page draws it and predicts with it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import counted
from inducta.data.schema import BLANK_CODE, BLANK_KEY, UNSEEN_CODE, Attribute
from inducta.export.logic import Phraser
from inducta.export.outcomes import answer_texts, support_texts
from inducta.export.pictures import class_colours
from inducta.export.render.html import Widget
from inducta.export.wording import BLUE, GREY, condition_text, printable, quantity, value_text
from inducta.model.condition import Condition, Conjunction
from inducta.model.decider import Decider
from inducta.model.tree import Tree

# Each node's depth, label, tests, outcome or -1, and rows.
_Node = tuple[int, str, Conjunction, int, int]
_MOST_CHOICES = 50


def explorer(model: Decider, phrase: Phraser) -> Widget:
    """The nodes in reading order. Rules are the children of one root."""
    votes = model.trained_counts()
    if isinstance(model, Tree):
        order, nodes = zip(*_branches(model), strict=True)
        votes = model.by_node(votes)[list(order)]
    else:
        nodes, votes = tuple(_rules(model, phrase)), np.vstack([votes.sum(axis=0), votes])
    attributes = [model.attributes[at] for at in model.used_columns]
    places = {own.name: at for at, own in enumerate(attributes)}
    answers, supports = answer_texts(model), support_texts(model)
    legend, shares = _means(model, votes) if model.regression else _classes(model, votes)
    records = [
        {
            "depth": depth,
            "label": label,
            # As text, since JavaScript's numbers would round them.
            "tests": [
                [places[own.attribute.name], *map(str, sorted(own.flips()))] for own in tests
            ],
            "answer": answers[outcome] if outcome >= 0 else "",
            "support": supports[outcome] if outcome >= 0 else counted(rows, "row"),
            "shares": [[at, round(100 * share, 1)] for at, share in enumerate(own) if share > 0],
        }
        for (depth, label, tests, outcome, rows), own in zip(nodes, shares.tolist(), strict=True)
    ]
    tested: dict[str, list[Condition]] = {own.name: [] for own in attributes}
    for condition in (own for node in nodes for own in node[2]):
        tested[condition.attribute.name].append(condition)
    columns = [
        {"name": printable(own.name), "kind": own.kind, "choices": _choices(own, tested[own.name])}
        for own in attributes
    ]
    blanks = {"blankKey": str(BLANK_KEY), "blankCode": BLANK_CODE, "unseenCode": UNSEEN_CODE}
    data = {"columns": columns, "nodes": records, "legend": legend, **blanks}
    return Widget("explorer", data | {"nested": isinstance(model, Tree)})


def _branches(tree: Tree) -> Iterator[tuple[int, _Node]]:
    rows, leaves = tree.by_node(tree.rows).astype(np.int64).tolist(), tree.leaf_numbers.tolist()
    yield 0, (0, "All rows", (), leaves[0], rows[0])
    for node, depth, condition in tree.walk():
        yield node, (depth, condition_text(condition), (condition,), leaves[node], rows[node])


def _rules(model: Decider, phrase: Phraser) -> Iterator[_Node]:
    yield 0, "", (), -1, 0
    for at, rule in enumerate(model.conjunctions):
        label = f"{at + 1}. If {phrase(rule)}" if rule else "Otherwise" if at else "Always"
        yield 1, label, rule, at, 0


def _classes(model: Decider, counts: Array) -> tuple[list[tuple[str, str]], Array]:
    colours = class_colours(counts[0])
    legend = [(value_text(model.target.categories[k]), own) for k, own in colours.items()]
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1e-300)
    if len(colours) == counts.shape[1]:
        return legend, shares
    others = np.delete(shares, list(colours), axis=1).sum(axis=1)
    return [*legend, ("others", GREY)], np.column_stack([shares[:, list(colours)], others])


def _means(model: Decider, moments: Array) -> tuple[list[tuple[str, str]], Array]:
    means = model.means[0] + moments[:, 1] / np.maximum(moments[:, 0], 1e-300)
    low, high = model.means.min(), model.means.max()
    legend = f"mean {printable(model.target.name)}, from {quantity(low)} to {quantity(high)}"
    return [(legend, BLUE)], ((means - low) / ((high - low) or 1))[:, None]


def _choices(attribute: Attribute, conditions: Sequence[Condition]) -> list[Any]:
    """Categories for the form. Of many, which may be people's names, only those that matter."""
    codes = np.arange(len(attribute.categories))
    if len(codes) > _MOST_CHOICES:
        keys = np.append(codes, UNSEEN_CODE)
        passes = (own.holds(keys) for own in conditions)
        codes = np.flatnonzero(sum((own != own[-1] for own in passes), np.zeros(len(keys), int)))
    return [[code, value_text(attribute.categories[code])] for code in codes.tolist()]
