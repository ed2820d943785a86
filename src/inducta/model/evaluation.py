"""How a model did on rows whose classes are known."""

from dataclasses import dataclass

import numpy as np

from inducta.core.arrays import Array
from inducta.data.schema import Value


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
