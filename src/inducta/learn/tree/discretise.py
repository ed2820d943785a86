"""Cutting ordered columns into intervals, before learning from them as categories."""

import numpy as np

from inducta.core.arrays import Array
from inducta.core.errors import listing, not_found
from inducta.core.events import notice
from inducta.core.threads import Workers
from inducta.data.dataset import Column, Dataset
from inducta.data.intervals import at_points, by_frequency, by_width
from inducta.data.names import resolved
from inducta.learn.tree.grower import Grower
from inducta.learn.tree.settings import Settings
from inducta.learn.tree.stopping import shortens_description


def intervals_of(
    data: Dataset, weights: Array | None, settings: Settings
) -> dict[int, tuple[str, Array]]:
    """For each ordered column, how it is cut, and at which keys."""
    names = [attribute.name for attribute in data.attributes]
    given = {resolved(name, names): points for name, points in settings.cuts.items()}
    for name in given:
        if name not in names:
            raise not_found(f"There is no usable column {name!r} to cut", name, names)

    def cut(position: int) -> tuple[str, Array]:
        column, method = data.columns[position], str(settings.discretise)
        if names[position] in given:
            return "given", at_points(column, given[names[position]])
        if method == "entropy":
            return method, by_entropy(column, data.target, weights)
        if method == "width":
            return method, by_width(column, settings.bins)
        return method, by_frequency([column], settings.bins, weights)[0]

    chosen = [at for at, own in enumerate(data.attributes) if own.ordered or own.name in given]
    with Workers(settings.threads, len(data)) as workers:
        cuts = dict(zip(chosen, workers.map(cut, chosen), strict=True))
    if uncut := [
        names[at] for at, (method, keys) in cuts.items() if method == "entropy" and not len(keys)
    ]:
        notice(
            f"Entropy discretisation found no cut worth making in {listing(uncut)}. To cut "
            "anyway, use --discretise width, --discretise frequency or --cuts."
        )
    return cuts


def by_entropy(column: Column, target: Column, weights: Array | None) -> Array:
    """Fayyad and Irani's cuts: a tree on the one column, for as long as each cut pays its way."""
    rows = np.flatnonzero(column.known())
    if not len(rows):
        return np.empty(0, np.int64)
    data = Dataset((column.take(rows),), target.take(rows))
    weights = None if weights is None else weights[rows]
    grower = Grower(data, weights, Settings("cart", threads=1), accept=shortens_description)
    return np.sort(grower.grow().structure().keys)
