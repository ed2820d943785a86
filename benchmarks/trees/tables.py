"""Seeded tables whose classes depend on their columns, with noise, as real ones do."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

COLUMNS = 20


@dataclass(frozen=True)
class Shape:
    """One kind of table."""

    kind: str  # numeric, categorical or mixed
    values: str  # few or many distinct values in a column
    classes: int  # or 0, for a numeric target
    rows: int

    def __str__(self) -> str:
        target = f"{self.classes} classes" if self.classes else "a numeric target"
        return f"{self.kind}, {self.values} values, {target}, {self.rows:,} rows"


def make_table(shape: Shape, seed: int = 0) -> pd.DataFrame:
    """Twenty columns, of which a random half matter, and the class in `y`.

    Few values means 16 numbers or 6 categories; many means all-distinct numbers or 100 categories.
    One row in twenty has its class drawn at random.
    """
    random = np.random.default_rng(seed)
    n_numeric = {"numeric": COLUMNS, "categorical": 0, "mixed": COLUMNS // 2}[shape.kind]
    columns, effects = {}, []
    for position in range(COLUMNS):
        if position < n_numeric:
            values = random.normal(size=shape.rows)
            if shape.values == "few":
                values = np.floor(values * 3).clip(-8, 7) / 3
            columns[f"x{position}"] = values
            effects.append(values)
        else:
            count = 6 if shape.values == "few" else 100
            codes = random.integers(count, size=shape.rows)
            names = [f"v{code:03}" for code in range(count)]
            columns[f"x{position}"] = pd.Categorical.from_codes(codes, names)
            effects.append(random.normal(size=count)[codes])

    useful = [effects[position] for position in random.permutation(COLUMNS)[: COLUMNS // 2]]
    signal = sum(effect * 0.7**place for place, effect in enumerate(useful)) + useful[1] * useful[2]
    if not shape.classes:
        return pd.DataFrame(columns | {"y": signal + random.normal(size=shape.rows) / 3})
    edges = np.quantile(signal, np.arange(1, shape.classes) / shape.classes)
    labels = edges.searchsorted(signal)
    noisy = random.random(shape.rows) < 0.05
    labels[noisy] = random.integers(shape.classes, size=noisy.sum())
    return pd.DataFrame(columns | {"y": labels})
