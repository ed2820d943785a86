"""Write the made-up loans and orders that the manual uses. No real person or shop is in them."""

from pathlib import Path

import numpy as np
import polars as pl

HERE = Path(__file__).parent
STAPLES = ["bread", "milk", "eggs", "apples", "coffee", "tea", "pasta", "rice", "cheese", "soap"]
# What a shopper who has one thing adds, and how often.
HABITS = [
    ("bread", "butter", 0.6),
    ("butter", "jam", 0.5),
    ("pasta", "tomatoes", 0.7),
    ("coffee", "sugar", 0.5),
    ("tea", "biscuits", 0.55),
]


def loans(rows: int, first: int) -> pl.DataFrame:
    """Risk rises with missed payments, with a large loan on a low income, and with a new job."""
    random = np.random.default_rng(first)
    income = (random.lognormal(10.5, 0.4, rows) // 500 * 500).astype(int)
    amount, missed = random.integers(4, 120, rows) * 250, random.poisson(0.6, rows)
    years, housing = random.integers(0, 20, rows), random.choice(["own", "rent", "family"], rows)
    risky = (missed > 1) | (amount > 15_000) & (income < 32_000) | (years < 3) & (housing == "rent")
    return pl.DataFrame(
        {
            "id": np.arange(first, first + rows),
            "age": 19 + years + random.integers(0, 30, rows),
            "income": income,
            "amount": amount,
            "purpose": random.choice(["car", "home", "study", "other"], rows),
            "housing": housing,
            "years_in_job": pl.Series(years).set(pl.Series(random.random(rows) < 0.04), None),
            "missed_payments": missed,
            "default": np.where(random.random(rows) < np.where(risky, 0.85, 0.05), "yes", "no"),
        }
    )


def orders(month: int) -> pl.DataFrame:
    """Three hundred baskets, a line for each item."""
    random, lines = np.random.default_rng(month), []
    for invoice in range(1000 * month, 1000 * month + 300):
        items = list(random.choice(STAPLES, random.integers(1, 5), replace=False))
        for have, add, chance in HABITS:
            items += [add] * int(random.random() < (chance if have in items else 0.04))
        lines += [(invoice, str(item), int(random.integers(1, 4))) for item in items]
    return pl.DataFrame(lines, ["InvoiceNo", "Description", "Quantity"], orient="row")


if __name__ == "__main__":
    loans(800, 1).write_csv(HERE / "loans.csv")
    loans(200, 801).write_csv(HERE / "march.csv")
    loans(4, 1001).drop("default").write_csv(HERE / "new.csv")
    (HERE / "orders").mkdir(exist_ok=True)
    for month, name in enumerate(("january", "february", "march"), 1):
        orders(month).write_csv(HERE / "orders" / f"{name}.csv")
