"""What trees and lists of rules share: every row ends in exactly one outcome, a leaf or a rule."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import Any

import numpy as np

from inducta.core.arrays import Array, frozen
from inducta.data.dataset import Column
from inducta.data.schema import Attribute
from inducta.model.condition import Conjunction


@dataclass(frozen=True, eq=False, kw_only=True)
class Decider(ABC):
    """Outcomes, and what the training rows in each were."""

    attributes: tuple[Attribute, ...]
    target: Attribute
    # Each outcome's training rows, and their weight in each class. One that no row reached has
    # the weights of the rows around it. For a numeric target: their weight, mean and variance.
    rows: Array
    counts: Array
    # What each class's weight is multiplied by before an outcome decides: ones, unless balanced.
    class_weights: Array
    algorithm: str
    weight_name: str | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), np.ndarray):
                object.__setattr__(self, field.name, frozen(value))

    def __reduce__(self) -> tuple[Callable[[], Any], tuple[()]]:
        # Through the constructor, so that a copy is read-only too, and carries no caches.
        return partial(
            type(self), **{own.name: getattr(self, own.name) for own in fields(self)}
        ), ()

    @property
    @abstractmethod
    def size(self) -> int:
        """The number of leaves, or of rules before the default."""

    @property
    @abstractmethod
    def used_columns(self) -> list[int]:
        """The positions of the attributes that are tested."""

    @property
    @abstractmethod
    def conjunctions(self) -> tuple[Conjunction, ...]:
        """What a row in each outcome meets, with one condition for each column."""

    @abstractmethod
    def outcomes(
        self, columns: Mapping[int, Column], n_rows: int, threads: int | None = None
    ) -> Array:
        """Each row's outcome, given the columns that are tested."""

    @abstractmethod
    def gains(self) -> Array:
        """How much of the target's uncertainty in training each attribute removes."""

    @property
    def overlapping(self) -> bool:
        """Whether a row may meet several conjunctions, of which the first decides."""
        return False

    @property
    def regression(self) -> bool:
        """Whether the target is a number, and not a class."""
        return self.target.ordered

    @property
    def means(self) -> Array:
        """Each outcome's mean of a numeric target."""
        return self.counts[:, 1]

    @property
    def spreads(self) -> Array:
        """The standard deviation around each mean."""
        return np.sqrt(self.counts[:, 2])

    @cached_property
    def labels(self) -> Array:
        """Each outcome's class. A tie goes to the class that comes first."""
        labels: Array = self.votes.argmax(axis=1)
        return labels

    @cached_property
    def probabilities(self) -> Array:
        """Each outcome's share of each class."""
        shares: Array = self.votes / self.votes.sum(axis=1, keepdims=True)
        return shares

    @cached_property
    def shares_right(self) -> Array:
        """The share of each outcome's training rows that have its class. NaN if there are none."""
        right = self.counts[np.arange(len(self.rows)), self.labels] / self.counts.sum(axis=1)
        return np.where(self.rows > 0, right, np.nan)

    @property
    def balanced(self) -> bool:
        """Whether the classes were given equal weight."""
        return bool((self.class_weights != 1).any())

    @property
    def votes(self) -> Array:
        """The weights by which each outcome decides."""
        return self.counts * self.class_weights if self.balanced else self.counts

    def predictions(
        self, columns: Mapping[int, Column], n_rows: int, threads: int | None = None
    ) -> Array:
        """Each row's class, as a code, or its number."""
        answers = self.means if self.regression else self.labels
        return answers.take(self.outcomes(columns, n_rows, threads))

    def shares(
        self, columns: Mapping[int, Column], n_rows: int, threads: int | None = None
    ) -> Array:
        """Each class's share of the training rows in each row's outcome."""
        return self.probabilities.take(self.outcomes(columns, n_rows, threads), axis=0)

    def trained_counts(self) -> Array:
        """The counts, but zero where no row came. Like them, moments can be added up."""
        figures = moments(self.counts, self.counts[0, 1]) if self.regression else self.counts
        counts: Array = figures * (self.rows > 0)[:, None]
        return counts

    def trained_votes(self) -> Array:
        """The same, with the classes' weights."""
        votes: Array = self.trained_counts() * self.class_weights
        return votes


def labels_at(probabilities: Array, positive: int, threshold: float) -> Array:
    """The likeliest class; but one class is chosen just where its share reaches a threshold."""
    others = probabilities.copy()
    others[:, positive] = -1
    return np.where(probabilities[:, positive] >= threshold, positive, others.argmax(axis=1))


def ladder(size: int) -> list[int]:
    """Round sizes, from 1 to a few times a model's own: 1, 2, 3, 4, 6, 8, 12 and so on."""
    sizes = sorted({1, *(base << shift for base in (2, 3) for shift in range(10))})
    return [own for own in sizes if own <= max(3 * size, 8)]


def moments(summaries: Array, centre: float) -> Array:
    """From rows of weight, mean and variance: the weighted sums of 1, y and y squared."""
    weights, offsets = summaries[:, 0], summaries[:, 1] - centre
    return np.column_stack([weights, weights * offsets, weights * (summaries[:, 2] + offsets**2)])


def uncertainty(counts: Array, regression: bool) -> Array:
    """Each row of class weights' sum times its entropy; or of moments, its squared error."""
    if regression:
        errors: Array = counts[:, 2] - counts[:, 1] ** 2 / np.maximum(counts[:, 0], 1e-300)
        return errors.clip(0)

    def n_log_n(values: Array) -> Array:
        products: Array = values * np.log2(np.where(values > 0, values, 1))
        return products

    bits: Array = n_log_n(counts.sum(axis=-1)) - n_log_n(counts).sum(axis=-1)
    return bits
