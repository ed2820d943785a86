"""The report on a tree or a list of rules."""

from collections.abc import Iterator

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import counted
from inducta.export.blocks import Grid, Heading, Lines
from inducta.export.estimates import stability_blocks
from inducta.export.logic import Phraser, rule_notes
from inducta.export.outcomes import answer_texts, support_texts
from inducta.export.render.charts import Chart, line_chart
from inducta.export.render.html import Page, Part
from inducta.export.reports.explorer import explorer
from inducta.export.reports.scores import score_parts, score_sentence
from inducta.export.tree_text import footnotes
from inducta.export.wording import percent, printable
from inducta.model.decider import Decider, uncertainty
from inducta.model.evaluation import Estimate, Misses, Scores
from inducta.model.splits import parents_of
from inducta.model.tree import Tree

_MOST_RULES, _MOST_COLUMNS = 2_000, 20


def decider_page(model: Decider, importance: dict[str, float], estimate: Estimate | None) -> Page:
    """The model to try, its rules, how it did, and what it rests on."""
    target, rows = printable(model.target.name), counted(int(model.rows.sum()), "row")
    phrase, scores = (
        Phraser(model.conjunctions),
        estimate.scores if estimate else _in_training(model),
    )
    parts: list[Part]
    if isinstance(model, Tree):
        title, what = "Decision tree", f"A tree of {counted(model.size, 'leaf', 'leaves')}"
        parts = [Heading("The tree"), explorer(model, phrase), Lines(footnotes(model))]
        parts += [Heading("The rules"), *_paths(model, phrase)]
    else:
        title, what = "Rules", f"A list of {counted(model.size, 'rule')}"
        parts = [Heading("The rules"), explorer(model, phrase), Lines(rule_notes(model, phrase))]
    used = {printable(name): share for name, share in importance.items() if share}
    chiefly = f", chiefly from {' and '.join(list(used)[:2])}" if used else ""
    answer = f"{what}, learned from {rows}, predicts {target}{chiefly}. "
    answer += score_sentence(scores)

    parts += score_parts(scores)
    if model.size > 1 or (estimate and estimate.sizes):
        parts += [Heading("Accuracy against size"), _by_size(model, estimate)]
    if used:
        top = list(used.items())[:_MOST_COLUMNS]
        lines, shades = (
            [[name, percent(own)] for name, own in top],
            [[own / top[0][1]] for _, own in top],
        )
        parts += [
            Heading("Importance"),
            Grid(["column", "share of what was learned"], lines, shades=shades),
        ]
        parts += stability_blocks(model, estimate) if estimate else ()
    return Page(f"{title} for {target}", answer, parts)


def _paths(tree: Tree, phrase: Phraser) -> Iterator[Part]:
    commonest = set(np.argsort(-tree.rows, kind="stable")[:_MOST_RULES].tolist())
    paths = [(leaf, path) for leaf, path in tree.paths() if leaf in commonest]
    answers, supports = answer_texts(tree), support_texts(tree)
    rows = [[phrase(path) if path else "always", answers[at], supports[at]] for at, path in paths]
    yield Grid(["if", "then", "in training"], rows, labels=3)
    fewer = [f"These are the {len(rows):,} with the most rows."] * (len(rows) < tree.size)
    yield Lines([*fewer, *phrase.footnotes])


def _in_training(model: Decider) -> Scores | Misses:
    rows, method = int(model.rows.sum()), "on its own training rows, which flatter it"
    if model.regression:
        moments = model.trained_votes()
        whole, weight = moments.sum(axis=0, keepdims=True), moments[:, 0].sum()
        variance, squared = (uncertainty(own, True).sum() / weight for own in (whole, moments))
        mean = model.means[0] + whole[0, 1] / weight
        return Misses(weight, mean, variance, squared, np.nan, rows, method)
    confusion = np.zeros((model.counts.shape[1],) * 2)
    np.add.at(confusion, model.labels, model.trained_counts())
    return Scores(model.target.categories, confusion.T, rows, None, method)


def _by_size(model: Decider, estimate: Estimate | None) -> Chart:
    nested = isinstance(model, Tree)
    labels = "leaves" if nested else "rules", "RMSE" if model.regression else "accuracy, %"
    if estimate and estimate.sizes:
        sizes = np.array([own.most for own in estimate.sizes])
        scores = [own.scores for own in estimate.sizes]
        figures = [own.rmse if isinstance(own, Misses) else 100 * own.accuracy for own in scores]
        caption = f"With at most so many {labels[0]}, {estimate.scores.method}."
    else:
        sizes, losses = (
            _cut_at_each_depth(model) if isinstance(model, Tree) else _first_rules(model)
        )
        figures = (np.sqrt(losses) if model.regression else 100 * (1 - losses)).tolist()
        cut = "The tree cut off at each depth" if nested else "The first rules alone"
        caption = f"{cut}, on the training rows. On new rows, size buys less than this."
    return line_chart(caption, labels, sizes, {labels[1]: figures}, ("this model", model.size))


def _losses(model: Decider, votes: Array) -> Array:
    """What each group of rows loses by having one answer, as a share of all the weight."""
    whole = model.trained_votes()
    if model.regression:
        return uncertainty(votes, True) / float(whole[:, 0].sum())
    losses: Array = (votes.sum(axis=1) - votes.max(axis=1)) / whole.sum()
    return losses


def _cut_at_each_depth(tree: Tree) -> tuple[Array, Array]:
    depths = np.zeros(len(tree.leaf_numbers), np.int64)
    for node, parent in enumerate(parents_of(tree.splits.nodes)[1:].tolist(), 1):
        depths[node] = depths[parent] + 1
    is_leaf = tree.leaf_numbers >= 0

    def summed(figures: Array) -> Array:
        """Over the leaves down to each depth, and the other nodes at that depth."""
        leaves, others = (np.bincount(depths, figures * own) for own in (is_leaf, ~is_leaf))
        sums: Array = leaves.cumsum() + others
        return sums

    return summed(np.ones(len(depths))), summed(_losses(tree, tree.by_node(tree.trained_votes())))


def _first_rules(model: Decider) -> tuple[Array, Array]:
    votes = model.trained_votes()
    own, rest = _losses(model, votes), _losses(model, votes[::-1].cumsum(axis=0)[::-1])
    return np.arange(len(votes)), own.cumsum() - own + rest
