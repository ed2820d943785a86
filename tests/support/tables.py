"""Seeded random tables."""

import numpy as np
import polars as pl


def random_table(seed, rows=None, classes=None, blanks=True, categories=6):
    """Numbers with few and many values, and categories; `y` depends on them, with noise."""
    random = np.random.default_rng(seed)
    rows = rows or int(random.integers(5, 90))
    classes = classes or int(random.integers(2, 5))
    columns = {
        "few": random.integers(-2, 4, rows).astype(float),
        "many": random.normal(size=rows).round(6),
        "kind": random.integers(categories, size=rows),
        "flag": random.integers(2, size=rows),
    }
    signal = columns["few"] / 2 + columns["many"] + columns["kind"] % 3 * (columns["flag"] - 0.5)
    labels = np.floor(signal + random.normal(size=rows) / 2).astype(int) % classes
    frame = pl.DataFrame(columns).with_columns(
        pl.format("k{}", "kind").alias("kind"), pl.col("flag") == 1
    )
    if blanks:
        shares = random.choice([0, 0.1, 0.4], frame.width)
        frame = pl.DataFrame(
            column.set(pl.Series(random.random(rows) < share), None)
            for column, share in zip(frame, shares, strict=True)
        )
    return frame.with_columns(y=pl.Series([f"c{label}" for label in labels]))


def with_weights(frame, seed, whole):
    random = np.random.default_rng(seed)
    weights = random.integers(1, 5, len(frame)) if whole else random.uniform(0.1, 3, len(frame))
    return frame.with_columns(w=weights)


def chain(n_leaves):
    """A table whose full tree takes off one row at each level."""
    return pl.DataFrame({"x": np.arange(n_leaves), "y": np.arange(n_leaves) % 2})
