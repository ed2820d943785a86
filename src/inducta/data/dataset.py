"""Encoded columns, and the labelled rows that a learner is given."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from inducta.core.arrays import Array, pieces
from inducta.data.schema import BLANK_CODE, BLANK_KEY, Attribute, Kind, spell

_ROWS_AT_A_TIME = 2**18


@dataclass(frozen=True, eq=False)
class Column:
    """A column's codes, or its numbers in their own type. Often a view of the user's frame."""

    attribute: Attribute
    values: Array

    def values_at(self, rows: slice | Array) -> Array:
        """The values of some rows."""
        return self.values[rows]

    def keys(self, rows: slice | Array = slice(None), out: Array | None = None) -> Array:
        """The keys of some rows, or of all."""
        values = self.values[rows]
        if self.attribute.ordered:
            return self.attribute.keys(values, out)
        keys = np.empty(len(values), np.int64) if out is None else out
        keys[:] = values
        return keys

    def known(self) -> Array:
        """Which rows are not blank."""
        known: Array
        if self.attribute.kind is Kind.CATEGORY:
            known = self.values != BLANK_CODE
        elif self.attribute.kind is Kind.INTEGER:
            known = self.values != BLANK_KEY
        else:
            known = ~np.isnan(self.values)
        return known

    def take(self, rows: slice | Array, places: Array | None = None) -> Column:
        """The same column, with only these rows, whose `places` in the whole table may be known."""
        return Column(self.attribute, self.values[rows])


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows to learn from or to score. No target is blank, and no weight is zero."""

    columns: tuple[Column, ...]
    target: Column
    weights: Array | None = None
    weight_name: str | None = None
    # Whether a row of weight 3 stands for three rows, or only matters more than one of weight 1.
    weights_count_rows: bool = True
    # A column that was set aside because it names the rows. The steps use it to list them.
    row_names: Column | None = None
    # Each row's place in the table, if some were left out.
    places: Array | None = None

    def __len__(self) -> int:
        return len(self.target.values)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        """What is known about each column but the target."""
        return tuple(column.attribute for column in self.columns)

    @property
    def labels(self) -> Array:
        """Each row's class, as a code. Numeric targets are all of one class."""
        return np.zeros(len(self), np.int8) if self.regression else self.target.values

    @property
    def regression(self) -> bool:
        """Whether the target is a number, and not a class."""
        return self.target.attribute.ordered

    @property
    def n_classes(self) -> int:
        """The number of classes."""
        return len(self.target.attribute.categories) or 1

    @property
    def n_cases(self) -> int:
        """The number of rows, with each that stands for several counted as those."""
        repeats = self.repeats()
        return len(self) if repeats is None else int(repeats.sum())

    def repeats(self) -> Array | None:
        """How many rows each row stands for, if its weight says that."""
        weights = self.weights
        if weights is None or not self.weights_count_rows or weights.sum() > 2**53:
            return None
        return None if (weights % 1).any() else weights.astype(np.int64)

    def name_of(self, row: int) -> str:
        """What to call a row: its name, or else its number in the table."""
        if self.row_names and self.row_names.take(np.array([row])).known()[0]:
            return spell(
                self.row_names.attribute.value(int(self.row_names.keys(np.array([row]))[0]))
            )
        return f"row {(row if self.places is None else int(self.places[row])) + 1:,}"

    def class_totals(self) -> Array:
        """Each class's rows, or its weight."""
        return np.bincount(self.labels, self.weights, self.n_classes).astype(np.float64)

    def class_weights(self, balance: bool) -> Array:
        """Ones; or factors that give each class the same total, and leave the sum as it was."""
        totals, weights = self.class_totals(), np.ones(self.n_classes)
        if balance:
            present = totals > 0
            weights[present] = totals.sum() / (present.sum() * totals[present])
        return weights

    def weights_with(self, class_weights: Array) -> Array | None:
        """Each row's weight times its class's, or None if all are 1."""
        if (class_weights == 1).all():
            return self.weights
        weights: Array = class_weights[self.labels]
        return weights if self.weights is None else weights * self.weights

    def counts_with(self, class_weights: Array) -> Array | None:
        """The same, scaled so that limits and error estimates can take their sum for the rows."""
        weights = self.weights_with(class_weights)
        if weights is None or self.weights is None or self.weights_count_rows:
            return weights
        return weights / float(self.weights.mean())

    def summed(self, groups: Array, n_groups: int) -> Array:
        """Each group's weight in each class; or its weight, mean and variance of the target."""
        if not self.regression:
            cells, shape = (
                groups.astype(np.int64) * self.n_classes + self.labels,
                (n_groups, self.n_classes),
            )
            return (
                np.bincount(cells, self.weights, math.prod(shape)).astype(np.float64).reshape(shape)
            )
        values, totals = self.target.values, np.bincount(groups, self.weights, n_groups)
        means = np.zeros(n_groups)

        def mean_offset(power: int) -> Array:
            """A piece at a time, since a long table has no room for more arrays of its length."""
            sums = np.zeros(n_groups)
            for rows in pieces(len(self), max(n_groups, _ROWS_AT_A_TIME)):
                own = groups[rows]
                shares = (1 if self.weights is None else self.weights[rows]) / totals[own]
                sums += np.bincount(own, shares * (values[rows] - means[own]) ** power, n_groups)
            return sums

        means[groups] = values  # so that equal values have just that mean
        means += mean_offset(1)
        return np.column_stack([totals, means, mean_offset(2)])

    def take(self, rows: Array) -> Dataset:
        """The same columns, with only these rows."""
        places = rows if self.places is None else self.places[rows]
        return replace(
            self,
            columns=tuple(column.take(rows, places) for column in self.columns),
            target=self.target.take(rows),
            weights=None if self.weights is None else self.weights[rows],
            places=places,
            row_names=self.row_names and self.row_names.take(rows),
        )

    def arranged_as(self, attributes: Sequence[Attribute]) -> Dataset:
        """The same rows, with the columns in the order of these attributes."""
        by_name = {column.attribute.name: column for column in self.columns}
        return replace(self, columns=tuple(by_name[attribute.name] for attribute in attributes))
