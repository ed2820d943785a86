"""A model as nested cases, from which both SQL and Python are written.

Parsers allow little nesting. A split's deepest branch is therefore not nested, but follows its
siblings as what is left; and at the limit, the rest of a subtree is listed path by path.
"""

from inducta.model.condition import Conjunction, merged
from inducta.model.decider import Decider
from inducta.model.tree import Tree

# The first case that holds leads to an outcome, or to more cases. The last has no conditions.
type Cases = list[tuple[Conjunction, int | Cases]]

# SQL Server allows ten, and the query around the model may need some.
_DEEPEST = 8


def cases_of(model: Decider) -> Cases:
    """Cases that lead each row to the outcome that `predict` gives it."""
    if isinstance(model, Tree):
        return _below(model, _nestings(model), 0, 1)
    rules = model.conjunctions
    return [(rules[at], at) for at in range(rules.index(()) + 1)]


def _nestings(tree: Tree) -> list[int]:
    """How deeply each node's cases would nest: its Strahler number."""
    nodes = tree.splits.nodes[["first_child", "n_children"]].tolist()
    nestings = [0] * len(nodes)
    for at, (first, count) in reversed(list(enumerate(nodes))):
        if count:
            *_, second, deepest = sorted(nestings[first : first + count])
            nestings[at] = max(deepest, second + 1)
    return nestings


def _below(tree: Tree, nestings: list[int], node: int, level: int) -> Cases:
    cases: Cases = []
    while branches := tree.branches(node):
        # Of equals, the one that takes blanks goes last, and so needs no test for them.
        node, _ = max(branches, key=lambda branch: (nestings[branch[0]], branch[1].takes_blank))
        for child, condition in branches:
            if child != node and nestings[child] and level < _DEEPEST:
                cases.append(((condition,), _below(tree, nestings, child, level + 1)))
            elif child != node:
                cases += [(merged([condition, *path]), leaf) for leaf, path in tree.paths(child)]
    return [*cases, ((), int(tree.leaf_numbers[node]))]
