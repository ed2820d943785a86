"""How a model did on rows whose classes are known."""

from dataclasses import dataclass

import numpy as np

from inducta.core.arrays import Array
from inducta.data.schema import Value
from inducta.model.decider import Decider
from inducta.model.neural.network import Network

# What gives every row an answer.
Model = Decider | Network


@dataclass(frozen=True, eq=False)
class Scores:
    """A confusion matrix, and the figures that follow from it. Weighted rows count by weight."""

    classes: tuple[Value, ...]
    # One row for each true class, and one column for each predicted class.
    confusion: Array
    rows: int
    # The area under the ROC curve, where there are two classes and both occur.
    auc: float | None
    # Which rows were scored, to follow "Accuracy" in a sentence.
    method: str

    @property
    def accuracy(self) -> float:
        """The share of rows that were predicted right."""
        return float(np.trace(self.confusion) / self.confusion.sum())

    @property
    def majority(self) -> Value:
        """The most common class among the scored rows."""
        return self.classes[int(self.confusion.sum(axis=1).argmax())]

    @property
    def baseline(self) -> float:
        """The accuracy of always answering with the majority class."""
        return float(self.confusion.sum(axis=1).max() / self.confusion.sum())

    @property
    def recall(self) -> dict[Value, float]:
        """For each class that occurs, the share of its rows that were predicted right."""
        totals, right = self.confusion.sum(axis=1).tolist(), self.confusion.diagonal().tolist()
        by_class = zip(self.classes, right, totals, strict=True)
        return {value: part / total for value, part, total in by_class if total}


@dataclass(frozen=True, eq=False)
class Misses:
    """How far a model's numbers were from the true ones. Weighted rows count by weight."""

    weight: float
    # The true values' mean and variance, and the mean squared and absolute errors.
    mean: float
    variance: float
    squared: float
    mae: float
    rows: int
    method: str
    accuracy: None = None

    @property
    def rmse(self) -> float:
        """The root of the mean squared error."""
        return float(np.sqrt(self.squared))

    @property
    def baseline(self) -> float:
        """The RMSE of always answering with the mean."""
        return float(np.sqrt(self.variance))

    @property
    def r2(self) -> float:
        """The share of the variance that the model accounts for."""
        return 1 - self.squared / self.variance if self.variance else float(not self.squared)


@dataclass(frozen=True)
class Size:
    """The models of at most so many leaves or rules, and how they did."""

    most: int
    scores: Scores | Misses


@dataclass(frozen=True)
class Estimate:
    """How a learner does on rows that it did not see, at its own size and at others."""

    scores: Scores | Misses
    sizes: tuple[Size, ...]
    # The model from each fold.
    models: tuple[Model, ...]
