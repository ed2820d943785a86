"""Names and values that other tools get wrong, and tables made of them."""

import math
from datetime import date, datetime, timedelta
from functools import partial

import numpy as np
import polars as pl

from inducta import learn_rules, learn_tree

NAMES = [
    'a"b',
    "it's",
    "<script>",
    "back\\",
    "new\nline",
    "=1+1",
    "汉字",
    "select",
    "{0}`]",
    "%s",
    "Row",
]
WORDS = [*NAMES, "a", "A", "NA", "None", "007", "7", "'; DROP TABLE t; --", "a, b", "\\N"]
LEARNERS = {
    "auto": learn_tree,
    "id3": partial(learn_tree, algorithm="id3", discretise="frequency"),
    "cls": partial(learn_tree, algorithm="cls", discretise="width", max_depth=3),
    "c45": partial(learn_tree, algorithm="c45", prune="none"),
    "cart": partial(learn_tree, algorithm="cart", prune="none", balance=True),
    "rules": learn_rules,
    "post-prune": partial(learn_rules, algorithm="post-prune"),
    "paths": lambda *table, **options: learn_tree(*table, algorithm="c45", **options).to_rules(),
}


def hostile_tables(seed):
    """Rows to learn from, and rows with blanks and values that those did not have."""
    random = np.random.default_rng(seed)
    floats = (random.normal(size=8) * 10.0 ** random.integers(-20, 20, 8)).tolist()
    pools = [
        (
            pl.Float64,
            [0.1, 0.1 + 1e-12, 0.3, 0.1 + 0.2, 16777216.0, 16777217.0, -math.inf, math.inf],
        ),
        (pl.Float64, floats),
        (pl.Float32, [0.1, 0.2, 0.3, 1.1, 2.5, 7.0]),
        (pl.Int64, [2**60, 2**60 + 1, 2**60 + 2, -(2**60), 0, 5]),
        (pl.Int64, [1, 2, 3, 5, 8, 9]),
        (pl.String, random.choice(WORDS, 7, replace=False).tolist()),
        (pl.String, ["a", "b", " a", "b ", "c", "a\n"][:: 1 if seed % 2 else -1]),
        (pl.String, ["x", "y", "z", " x ", "X"]),
        (pl.Boolean, [True, False, True, False]),
        (pl.Date, [date(1960, 1, 1) + timedelta(days=day**5) for day in range(8)]),
        (
            pl.Datetime,
            [datetime(2020, 1, 1) + timedelta(microseconds=9**k) for k in range(0, 16, 2)],
        ),
    ]
    names = random.permutation(NAMES).tolist()
    taught, new, signal = {}, {}, 0
    for at in sorted({4, *random.choice(len(pools), 3).tolist()}):
        (dtype, values), name = pools[at], names[at]
        blanks = [None] + [math.nan] * dtype.is_float() + ["", "?"] * (dtype == pl.String)
        known = values[: -2 * (seed % 3 > 0) or None] + blanks * int(random.integers(2))
        picks = random.integers(len(known), size=150)
        signal = signal + random.normal(size=len(known))[picks]
        taught[name] = pl.Series([known[pick] for pick in picks], dtype=dtype)
        every = values + blanks
        new[name] = pl.Series(
            [every[pick] for pick in random.integers(len(every), size=200)], dtype=dtype
        )
    classes = [WORDS[seed % 17 :][:3], [1, 2, 30], [0.5, 1.0, -2.0], [True, False]][seed % 4]
    labels = [classes[int(own) % len(classes)] for own in signal + random.normal(size=150) / 3]
    options = {"categorical": [names[4]] * (seed % 2), "use": list(taught)}
    return pl.DataFrame(taught).with_columns(y=pl.Series(labels)), pl.DataFrame(new), options


def at_thresholds(model, frame):
    """More rows, whose values lie exactly at the model's thresholds."""
    parts = [frame]
    for condition in {
        own for rule in model.model.conjunctions for own in rule if own.high is not None
    }:
        name, value = condition.attribute.name, condition.attribute.value(condition.high)
        parts.append(frame[:4].with_columns(pl.Series(name, [value] * 4).cast(frame[name].dtype)))
    return pl.concat(parts)
