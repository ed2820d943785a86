"""Candidate elimination beside a tree, and a proof among many facts beside reading them."""

import logging
from functools import partial

import numpy as np
import polars as pl

import inducta
from benchmarks.timing import best_time, header, milliseconds, row
from inducta.read.prolog import read_program


def run() -> None:
    """Each job, and its yardstick."""
    logging.disable()
    header("Concept learning, in milliseconds", ["Job", "Time", "Yardstick", "Time"])
    random = np.random.default_rng(0)
    for kind in ("categories", "numbers"):
        values = random.random((1_000_000, 30))
        table = pl.DataFrame(values).with_columns(y=(values[:, :3] < 0.5).all(axis=1))
        if kind == "categories":
            table = table.with_columns(
                (pl.exclude("y") * 2).cast(int).cast(str).cast(pl.Categorical)
            )
        fits = [partial(learn, table, "y") for learn in (inducta.learn_concept, inducta.learn_tree)]
        ours, tree = (min(best_time(fit)[0] for _ in range(2)) for fit in fits)
        row([f"1,000,000 rows of 30 {kind}", milliseconds(ours), "A tree", milliseconds(tree)])

    program = "far(X, Z) :- next(X, Y), next(Y, Z).\n"
    program += "".join(f"next(n{at}, n{at + 1}).\n" for at in range(100_000))
    goals = [f"far(n{at}, n{at + 2})" for at in range(0, 99_000, 99)]
    jobs = partial(inducta.generalize, program, goals), partial(read_program, [("", program)])
    ours, reading = (milliseconds(best_time(job)[0]) for job in jobs)
    row(["1,000 goals among 100,000 facts", ours, "Reading them", reading])
