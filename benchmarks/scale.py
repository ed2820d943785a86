"""Beyond memory and beyond one machine: peak memory, growth, Spark, and the bytes that move."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import polars as pl

import inducta
from benchmarks.timing import THREADS, Process, best_time, data_file, header, row, summary
from benchmarks.trees.tables import Shape, make_table
from inducta.core.events import without_notices
from inducta.learn.association import partition
from inducta.read.scans import BATCH_ROWS

ORDERS = {"basket": "order", "item": "item"}
_IN_A_FILE = 5_000_000


def write_orders(folder: Path, lines: int, items: int = 20_000) -> Path:
    """Baskets of about ten items, with pairs that go together, and tastes that move by the file.

    One line in twenty is in the file after its basket's, as when orders are amended.
    """
    folder.mkdir()
    late = pl.DataFrame(schema={"order": pl.Int64, "item": pl.String})
    names = pl.Series([f"item {number}" for number in range(items)])
    n_files = -(-lines // _IN_A_FILE)
    for file in range(n_files):
        random, size = np.random.default_rng(file), lines // n_files
        orders = file * _IN_A_FILE + np.cumsum(random.random(size) < 0.1)
        codes = (items ** random.random(size) * 20 % items).astype(np.int64)
        codes = np.where(random.random(size) < 0.2, (codes + 500 * file) % items, codes)
        paired = np.flatnonzero(random.random(size - 1) < 0.1)
        codes[paired + 1] = codes[paired] ^ 1
        frame = pl.DataFrame({"order": orders, "item": names.gather(codes)})
        moved = pl.Series(random.random(size) < 0.05 * (file + 1 < n_files))
        pl.concat([late, frame.filter(~moved)]).write_parquet(folder / f"{file}.parquet")
        late = frame.filter(moved)
    return folder


def write_rows(folder: Path, rows: int) -> Path:
    """Twenty columns of all-distinct numbers, and two classes with noise."""
    folder.mkdir()
    for file in range(rows // 1_000_000):
        random = np.random.default_rng(file)
        x = random.normal(size=(20, 1_000_000))
        signal = 0.7 ** np.arange(10) @ x[:10] + x[1] * x[2]
        labels = (signal > 0) ^ (random.random(len(signal)) < 0.025)
        columns = {f"x{at}": own for at, own in enumerate(x)}
        pl.DataFrame(columns | {"y": labels}).write_parquet(folder / f"{file}.parquet")
    return folder


def command(*arguments: object) -> tuple[float, float]:
    """A whole command's seconds, and the most gigabytes that it had in memory."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    # Linux counts a parent's size in its child's peak, so a small process goes between.
    watch = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=-3); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    line = [sys.executable, "-c", watch, sys.executable, "-m", "inducta", *map(str, arguments)]
    peak = subprocess.run(line, check=True, stdout=subprocess.PIPE, stderr=quiet).stdout
    return time.perf_counter() - start, int(peak) * 1024 / 1e9


def run() -> None:
    """Whole commands on folders of Parquet files, at two sizes."""
    header("Whole commands", ["Command", "Size", "Seconds", "Peak GB"])

    def report(name: str, size: int, *arguments: object) -> None:
        seconds, peak = command(*arguments)
        row([name, f"{size:,}", f"{seconds:.1f}", f"{peak:.2f}"])

    columns = "--basket", "order", "--item", "item"
    for lines in (1_000_000, 50_000_000, 200_000_000):
        with tempfile.TemporaryDirectory() as folder:
            shop = write_orders(Path(folder, "shop"), lines)
            report("itemsets", lines, "itemsets", shop, *columns, "--min-support", "0.01%")
            report("associate", lines, "associate", shop, *columns)
    for rows in (1_000_000, 10_000_000, 30_000_000):
        with tempfile.TemporaryDirectory() as folder:
            table, model = write_rows(Path(folder, "rows"), rows), Path(folder, "model.json")
            report("tree", rows, "tree", table, "--bins", 255, "--save", model)
            report("predict", rows, "predict", model, table, "--output", f"{folder}/out.parquet")


def run_both_ways() -> None:
    """From files to a result: streamed, and by reading the whole frame with polars first."""
    header("On data that fits both ways", ["Job", "In memory, s", "Streamed, s", "Ratio"])
    with tempfile.TemporaryDirectory() as folder, without_notices():
        shop = write_orders(Path(folder, "shop"), 40_000_000)
        table = write_rows(Path(folder, "rows"), 4_000_000)
        tree = inducta.learn_tree(table / "0.parquet", max_depth=8, prune="none")
        few = {"min_support": "0.01%", **ORDERS}
        jobs = {
            "Itemsets": (shop, inducta.frequent_itemsets, few, {}),
            "Itemsets, in parts": (shop, inducta.frequent_itemsets, few, {"memory": "500MB"}),
            "Useful rules": (shop, inducta.association_rules, ORDERS, {}),
            "Useful rules, in parts": (
                shop,
                inducta.association_rules,
                ORDERS,
                {"memory": "500MB"},
            ),
            "A tree": (table, inducta.learn_tree, {}, {}),
            "A tree, in bins": (table, inducta.learn_tree, {}, {"bins": 255}),
            "Predictions": (table, tree.predict, {}, {}),
        }
        for name, job in jobs.items():
            whole, streamed = _both_ways(*job)
            row([name, f"{whole:.2f}", f"{streamed:.2f}", f"{streamed / whole:.2f}"])


def _both_ways(folder: Path, job: Any, options: Any, more: Any) -> tuple[float, float]:
    whole = best_time(lambda: job(pl.read_parquet(folder), **options), 20, 3)[0]
    return whole, best_time(lambda: job(folder, **options, **more), 20, 3)[0]


def run_bins() -> None:
    """Accuracy on rows held out, with exact numbers and with 255 bins."""
    header("Percent right", ["Table", "Exact", "255 bins", "Difference"])
    tables = {
        str(shape): make_table(shape, seed=7)
        for kind in ("numeric", "mixed")
        for classes in (2, 26)
        for shape in [Shape(kind, "many", classes, 1_000_000)]
    }
    for name, table in (tables | {"adult": data_file("tables/adult-train.csv.gz")}).items():
        with without_notices():
            exact, binned = (
                100 * inducta.cross_validate(inducta.learn_tree, table, bins=bins).accuracy
                for bins in (None, 255)
            )
        row([name, f"{exact:.2f}", f"{binned:.2f}", f"{binned - exact:+.2f}"])


@contextmanager
def cluster(workers: int = THREADS) -> Iterator[Any]:
    """A client of so many processes, with a thread each."""
    from distributed import Client

    own = {"n_workers": workers, "threads_per_worker": 1, "dashboard_address": None}
    with Client(host="127.0.0.1", env={"POLARS_MAX_THREADS": "1"}, **own) as client:
        yield client


def _spark(folder: str, min_count: int) -> tuple[float, int]:
    from pyspark.ml.fpm import FPGrowth
    from pyspark.sql import SparkSession, functions

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {"spark.ui.enabled": False, "spark.ui.showConsoleProgress": False}
    settings |= {"spark.driver.memory": "12g", "spark.sql.shuffle.partitions": 4 * THREADS}
    spark = SparkSession.builder.master(f"local[{THREADS}]").config(map=settings).getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")

    def mine() -> int:
        lines = spark.read.parquet(folder)
        baskets = lines.groupBy("order").agg(functions.collect_set("item").alias("items")).cache()
        miner = FPGrowth(minSupport=(min_count - 0.5) / baskets.count())
        found = miner.fit(baskets).freqItemsets.count()
        baskets.unpersist()
        return found

    return best_time(mine, budget=20, most=2)


def _as_order_lines(name: str, folder: Path) -> Path:
    baskets = inducta.read_baskets(data_file(f"baskets/{name}.dat.gz"))
    lists = baskets.contents
    lines = pl.DataFrame({"order": lists.owners, "item": baskets.items.gather(lists.codes)})
    folder.mkdir()
    for at, part in enumerate(lines.iter_slices(len(lines) // 4 + 1)):
        part.write_parquet(folder / f"{at}.parquet")
    return folder


def run_spark() -> None:
    """From Parquet files of order lines to all the itemsets, once each tool has warmed up.

    The counts are high, since Spark falls further behind as they fall.
    """
    header("Seconds", ["Files", "Least count", "Itemsets", "Spark", "inducta on Dask", "Ratio"])
    ratios = []
    with tempfile.TemporaryDirectory() as root, cluster() as client, Process() as spark:
        cases = [
            (_as_order_lines(name, Path(root, name)), count)
            for name, count in (("retail", 88), ("T10I4D100K", 1_000))
        ]
        cases.append((write_orders(Path(root, "20,000,000 lines"), 20_000_000), 30_000))
        spark.run(_spark, str(cases[0][0]), 1_000)
        for folder, count in cases:
            theirs, wanted = spark.run(_spark, str(folder), count)
            options = {"min_count": count, "client": client, **ORDERS}
            ours, found = best_time(
                lambda own=options, at=folder: len(inducta.frequent_itemsets(at, **own)), 10, 4
            )
            if found != wanted:
                raise SystemExit(f"On {folder.name}, Spark finds {wanted} and we find {found}.")
            ratios.append(theirs / ours)
            row(
                [
                    folder.name,
                    count,
                    f"{found:,}",
                    f"{theirs:.1f}",
                    f"{ours:.2f}",
                    f"{ratios[-1]:.1f}",
                ]
            )
    summary({"Against Spark": ratios})


def _loopback_bytes() -> int:
    return int(Path("/sys/class/net/lo/statistics/rx_bytes").read_text())


def run_traffic() -> None:
    """The bytes that cross loopback in each pass, beside the formulas of docs/scale.md."""
    header("MB moved", ["Workers", "Lines", "Stage", "Measured", "Formula"])
    for workers, lines in ((2, 20_000_000), (4, 40_000_000)):
        with tempfile.TemporaryDirectory() as root, cluster(workers) as client:
            shop = write_orders(Path(root, "shop"), lines)
            for stage, figures in _traffic(shop, lines, workers, client).items():
                row([workers, f"{lines:,}", stage, *(f"{own / 1e6:.0f}" for own in figures)])


def _traffic(shop: Path, lines: int, workers: int, client: Any) -> dict[str, tuple[int, int]]:
    unite, found, marks = partition._united, [], []

    def watched(one: Any, other: Any) -> Any:
        """The first pass ends with the last of these."""
        both = unite(one, other)
        found.extend(len(own.ranks) for own in ([other] if found else [one, other]))
        marks.append((_loopback_bytes(), len(both.ranks)))
        return both

    start = _loopback_bytes()
    baskets = inducta.read_baskets(shop, client=client, **ORDERS)
    dealt, batches = _loopback_bytes(), -(-lines // BATCH_ROWS)
    with patch.object(partition, "_united", watched):
        inducta.frequent_itemsets(baskets, min_support="0.002%")
    (between, candidates), parts = marks[-1], len(baskets.parts)
    return {
        "Dealing": (
            dealt - start,
            4 * lines + 12 * len(baskets) + 50 * len(baskets.items) * batches,
        ),
        "First pass": (between - dealt, 24 * sum(found)),
        "Second pass": (_loopback_bytes() - between, (8 * parts + 12 * workers + 12) * candidates),
    }
