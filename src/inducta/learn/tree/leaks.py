"""Noticing a column that gives the target away."""

from inducta.core.events import notice
from inducta.data.dataset import Dataset
from inducta.learn.tree.draft import Draft

# The share of the baseline's errors that may be left.
_NEARLY_NONE = 0.025
# With fewer rows than this, or than these for each group of values, it may well be chance.
_FEW_ROWS, _FEW_PER_GROUP = 20, 4


def report_leak(draft: Draft, data: Dataset) -> None:
    """Name the root's column, if its tests at the top of the tree leave almost no errors."""
    nodes, column = draft.nodes, draft.nodes[0]["column"]
    if len(data) < _FEW_ROWS or not nodes[0]["n_children"]:
        return
    allowed, groups, pending = (
        _NEARLY_NONE ** (1 + data.regression / 4) * nodes[0]["errors"],
        len(data) // _FEW_PER_GROUP,
        [0],
    )
    while pending and allowed >= 0 and groups >= 0:
        node = nodes[pending.pop()]
        if node["n_children"] and node["column"] == column:
            pending += range(node["first_child"], node["first_child"] + node["n_children"])
        else:
            allowed, groups = allowed - node["errors"], groups - (node["weight"] > 0)
    if allowed >= 0 and groups >= 0:
        name = data.attributes[column].name
        notice(
            f"Column {name!r} alone gives {data.target.attribute.name!r} away. If it is not known "
            f"when you predict, leave it out: --ignore {name!r}"
        )
