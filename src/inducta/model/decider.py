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
    # the weights of the rows around it.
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

    def labels_at(self, positive: int, threshold: float) -> Array:
        """Each outcome's class, if one class is chosen wherever its share reaches a threshold."""
        others = self.probabilities.copy()
        others[:, positive] = -1
        return np.where(
            self.probabilities[:, positive] >= threshold, positive, others.argmax(axis=1)
        )

    def trained_votes(self) -> Array:
        """The same weights, but zero where no row came."""
        votes: Array = self.counts * self.class_weights * (self.rows > 0)[:, None]
        return votes


def uncertainty(counts: Array) -> Array:
    """For each row of class weights, their sum times their entropy."""

    def n_log_n(values: Array) -> Array:
        products: Array = values * np.log2(np.where(values > 0, values, 1))
        return products

    bits: Array = n_log_n(counts.sum(axis=-1)) - n_log_n(counts).sum(axis=-1)
    return bits
