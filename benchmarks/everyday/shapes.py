"""Seeded inputs, each hard in its own way."""

from collections.abc import Callable

import numpy as np
import polars as pl


def table(
    rows: int,
    numbers: int = 8,
    words: int = 4,
    *,
    categories: int = 7,
    classes: int = 2,
    length: int = 6,
    blanks: float = 0.0,
) -> pl.DataFrame:
    """Columns of numbers and of words. The class, `y`, follows the first few, with noise."""
    random = np.random.default_rng(rows + numbers)
    names = pl.Series([f"w{at}".ljust(length, "z") for at in range(categories)])
    x, codes = (
        random.gamma(2, size=(numbers, rows)),
        random.integers(categories, size=(words, rows)),
    )
    signal = x[0] + np.sin(3 * x[1]) + codes[0] % 3 + random.normal(size=rows) / 2
    labels = np.quantile(signal, np.arange(1, classes) / classes).searchsorted(signal)
    columns = [pl.Series(f"x{at}", own.round(3)) for at, own in enumerate(x)]
    columns += [names.gather(own).alias(f"k{at}") for at, own in enumerate(codes)]
    if blanks:
        columns = [own.set(pl.Series(random.random(rows) < blanks), None) for own in columns]
    return pl.DataFrame([*columns, ("c" + pl.Series(labels).cast(pl.String)).alias("y")])


def order_lines(baskets: int, size: int, items: int, length: int = 8) -> pl.DataFrame:
    """Baskets of about `size` items, of which some are far commoner than others."""
    random = np.random.default_rng(baskets)
    names = pl.Series([f"i{at}".ljust(length, "z") for at in range(items)])
    orders = np.sort(random.integers(baskets, size=baskets * size))
    codes = (items * random.random(len(orders)) ** 2).astype(int)
    lines = pl.DataFrame({"order": orders, "item": names.gather(codes)})
    return lines.unique(maintain_order=True)


TABLES: dict[str, Callable[[], pl.DataFrame]] = {
    "tiny": lambda: table(24, 3, 2),
    "medium": lambda: table(20_000),
    "large": lambda: table(400_000),
    "5,000 columns": lambda: table(400, 4_000, 1_000),
    "10,000 categories": lambda: table(60_000, categories=10_000),
    "500 classes": lambda: table(20_000, classes=500),
    "long text": lambda: table(10_000, categories=40, length=2_000),
    "mostly blanks": lambda: table(50_000, 20, 10, blanks=0.9),
}
# Each with its least count.
BASKETS: dict[str, tuple[Callable[[], pl.DataFrame], int]] = {
    "tiny": (lambda: order_lines(12, 4, 8), 2),
    "medium": (lambda: order_lines(20_000, 9, 900), 10),
    "large": (lambda: order_lines(400_000, 9, 30_000), 20),
    "very long baskets": (lambda: order_lines(600, 3_000, 200_000), 90),
    "long text": (lambda: order_lines(10_000, 9, 500, length=1_000), 10),
}
