"""From a file of order lines to printed rules, as whole commands."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from benchmarks.timing import data_file, header, row

# As tutorials have it. 2% is the highest round support at which it finds thirty rules.
USUAL_SCRIPT = """
import sys
import pandas as pd
from mlxtend.frequent_patterns import association_rules, {miner}

lines = pd.read_csv(sys.argv[1], dtype={{"InvoiceNo": str}}).dropna(subset="Description")
lines["Description"] = lines["Description"].str.strip()
lines = lines[lines["Quantity"] > 0]
table = lines.groupby(["InvoiceNo", "Description"])["Quantity"].sum().unstack().fillna(0) > 0
rules = association_rules({miner}(table, min_support=0.02, use_colnames=True), min_threshold=0.5)
print(rules.nlargest(30, "leverage"))
"""


def run() -> None:
    """The median of three rounds, after one that fills the caches."""
    file = str(data_file("baskets/online-retail.csv.gz"))
    ours = [str(Path(sys.executable).with_name("inducta")), "associate", file]
    ours += ["--basket", "InvoiceNo", "--item", "Description", "--quantity", "Quantity"]
    commands = {"inducta": ours} | {
        f"pandas and mlxtend's {miner}": [
            sys.executable,
            "-c",
            USUAL_SCRIPT.format(miner=miner),
            file,
        ]
        for miner in ("apriori", "fpgrowth")
    }
    header("From order lines to rules", ["Command", "Seconds", "Peak memory, MB"])
    rounds = [[_cost(command) for command in commands.values()] for _ in range(4)][1:]
    for name, costs in zip(commands, zip(*rounds, strict=True), strict=True):
        seconds, peak = map(median, zip(*costs, strict=True))
        row([name, f"{seconds:.2f}", f"{peak:,.0f}"])


def _cost(command: list[str]) -> tuple[float, float]:
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    process = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024
