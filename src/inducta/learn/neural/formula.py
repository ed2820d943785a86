"""Making an averaged perceptron's weights into a formula that people can use as it is printed."""

from dataclasses import replace

import numpy as np

from inducta.core.arrays import Array
from inducta.data.dataset import Dataset
from inducta.model.neural.network import Network

_SAMPLE_CELLS, _LEAST_SAMPLE = 4000, 500
_DIGITS = 4
_NEWTON_STEPS = 30


def as_formula(model: Network, data: Dataset, random: np.random.Generator) -> Network:
    """Scale the weights so that sums are log-odds, which changes no answer; and round them."""
    size = max(_SAMPLE_CELLS // model.units[0], _LEAST_SAMPLE)
    if len(data) > size:
        data = data.take(np.sort(random.choice(len(data), size, replace=False)))
    sums = model.each_block(
        dict(enumerate(data.columns)), len(data), 1, lambda *own: model.outputs(*own[:3]).copy()
    )
    labels, weights = data.labels, np.ones(len(data)) if data.weights is None else data.weights
    if model.units[0] == 1:
        sums, labels = np.hstack([0 * sums, sums]), (labels == model.positive).astype(np.int64)
    scaled = model.weights.reshape(-1, model.units[0]) * _best_scale(sums, labels, weights)

    # The bias makes up for the rounding, which matters in a column far from zero, such as a year.
    means, rounded = model.inputs.means, _to_digits(scaled)
    lost = np.einsum("i,ij->j", means, (scaled - rounded)[1 : 1 + len(means)])
    rounded[0] = np.round(scaled[0] + lost, _DIGITS)
    return replace(model, weights=rounded.ravel() + 0.0, output="softmax")


def _best_scale(sums: Array, labels: Array, weights: Array) -> float:
    """The factor under which the classes are likeliest, by Newton's method from below.

    As in Platt's scaling, each row keeps a little doubt, or a clean split would have no answer.
    """
    sums = np.ascontiguousarray((sums - sums.max(axis=1, keepdims=True)).T)
    shares, doubt = weights / weights.sum(), 1 / (len(labels) + 2)
    aim = (1 - doubt) * sums[labels, np.arange(len(labels))] + doubt * sums.mean(axis=0)
    least = scale = 0.1 / (float(-sums.min()) or 1.0)
    for _ in range(_NEWTON_STEPS):
        chances = np.exp(scale * sums)
        chances /= chances.sum(axis=0)
        mean = (chances * sums).sum(axis=0)
        curvature = (shares * ((chances * sums**2).sum(axis=0) - mean**2)).sum()
        step = float((shares * (aim - mean)).sum() / curvature) if curvature > 0 else 0.0
        scale = max(scale + step, least)
        if step < scale / 50:
            break
    return scale


def _to_digits(values: Array) -> Array:
    powers = _DIGITS - 1 - np.floor(np.log10(np.where(values == 0, 1, np.abs(values)).clip(1e-300)))
    digits = np.round(values * 10**powers)
    rounded: Array = np.where(powers > 0, digits / 10**powers, digits * 10**-powers)
    return rounded
