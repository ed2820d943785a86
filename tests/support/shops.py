"""Order lines in several files, laid out to catch a miner that trusts the files' bounds."""

import numpy as np
import polars as pl

ORDERS = {"basket": "order", "item": "item"}


def seasons(seed=0, baskets=3_000):
    """Three seasons that share only a few items, each with a pair that goes together."""
    random, lines = np.random.default_rng(seed), []
    for order in range(baskets):
        season = 3 * order // baskets
        items = {f"s{season}-{own}" for own in random.zipf(1.6, random.integers(1, 7)) % 12}
        items |= {f"all-{own}" for own in random.integers(6, size=random.integers(3))}
        items |= {f"s{season}-twin"} if f"s{season}-2" in items and random.random() < 0.8 else set()
        lines += [(order, item) for item in sorted(items)]
    return pl.DataFrame(lines, ["order", "item"], orient="row")


def scattered(lines, folder, suffix=".parquet", files=4):
    """Most lines stay in their season's file. A fifth go to any, and some are there twice."""
    random = np.random.default_rng(1)
    lines = pl.concat([lines, lines.sample(fraction=0.05, seed=1)])
    home = lines["order"].to_numpy() * files // (lines["order"].max() + 1)
    place = np.where(random.random(len(lines)) < 0.2, random.integers(files, size=len(lines)), home)
    return in_files([lines.filter(place == at) for at in range(files)], folder, suffix)


def in_files(frames, folder, suffix=".parquet"):
    folder.mkdir(exist_ok=True)
    for at, frame in enumerate(frames):
        write = frame.write_csv if suffix == ".csv" else frame.write_parquet
        write(folder / f"part.{at}{suffix}")
    return folder
