"""Reading: a large CSV against polars, and how time and memory grow with each kind of size."""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl

import inducta
from benchmarks.timing import Process, best_time, header, memory, milliseconds, row
from inducta.core.events import without_notices


def mixed_table(rows: int, seed: int = 0) -> pl.DataFrame:
    """Six columns of decimals, three of whole numbers and four of words."""
    random = np.random.default_rng(seed)
    words = pl.Series(["north", "south", "east-west", "central"])
    return pl.DataFrame(
        {f"x{at}": random.normal(size=rows).round(5) for at in range(6)}
        | {f"n{at}": random.integers(10_000, size=rows) for at in range(3)}
        | {f"k{at}": words.gather(random.integers(4, size=rows)) for at in range(4)}
    )


def run() -> None:
    """A clean 1 GB CSV, with the two readers taking turns."""
    header("Seconds to read 1 GB", ["polars.read_csv", "inducta.read_table", "Ratio"])
    with tempfile.TemporaryDirectory() as folder:
        mixed_table(10_600_000).write_csv(file := Path(folder, "table.csv"))
        readers = pl.read_csv, inducta.read_table
        times = [[best_time(lambda own=own: own(file))[0] for own in readers] for _ in range(7)]
    theirs, ours = map(median, zip(*times, strict=True))
    row([f"{theirs:.2f}", f"{ours:.2f}", f"{ours / theirs:.2f}"])


def _wide(size: int) -> str:
    numbers = np.random.default_rng(0).integers(100, size=(100, size))
    return pl.DataFrame(numbers).write_csv()


def _messy(size: int) -> str:
    rows = (f"{at % 28 + 1}/3/2024;{at},5 €;{'Yes' if at % 99 else 'YES '}" for at in range(size))
    return "Title\n\nday;price;paid\n" + "\n".join(rows) + "\nTotal;1;\n"


def _arff(size: int) -> str:
    head = "@relation r\n@attribute x numeric\n@attribute y {a,b}\n@data\n"
    return head + "".join(f"{at}.5,{'ab'[at % 2]}\n" for at in range(size))


def _prolog(size: int) -> str:
    return "p(X) :- q(X, _).\n" + "".join(f"q(a{at}, f({at})).\n" for at in range(size))


# Each input's usual size, its text at a size, and its reader.
_GROWING = {
    "Rows": (200_000, lambda size: mixed_table(size).write_csv(), inducta.read_table),
    "Messy rows": (50_000, _messy, inducta.read_table),
    "Columns": (500, _wide, inducta.read_table),
    "Bytes in a cell": (
        50_000,
        lambda size: "a,b\n" + f"{'x' * size},1\n" * 50,
        inducta.read_table,
    ),
    "ARFF rows": (100_000, _arff, inducta.read_table),
    "Baskets": (
        100_000,
        lambda size: "".join(f"{at % 97} {at % 1009} {at % 13}\n" for at in range(size)),
        inducta.read_baskets,
    ),
    "Prolog facts": (5_000, _prolog, lambda file: inducta.generalize(file, "p(a1)")),
}


def _measured(name: str, file: Path) -> tuple[float, int]:
    _, text, read = _GROWING[name]
    (small := file.with_name("small")).write_text(text(30))
    with without_notices():
        read(small)
        before = memory("VmRSS")
        return best_time(lambda: read(file), most=2)[0], memory("VmHWM") - before


def run_growth() -> None:
    """Each kind of input at its usual size, and at ten times that."""
    header("At ten times the size", ["Input", "Size", "ms", "Times the time", "Times the memory"])
    for name, (size, text, _) in _GROWING.items():
        figures = []
        for own in (size, 10 * size):
            with tempfile.TemporaryDirectory() as folder, Process() as process:
                (file := Path(folder, "input")).write_text(text(own))
                figures.append(process.run(_measured, name, file))
        (seconds, used), (later, more) = figures
        row(
            [
                name,
                f"{size:,}",
                milliseconds(seconds),
                f"{later / seconds:.1f}",
                f"{more / used:.1f}",
            ]
        )
