"""What a tree costs beyond its fitting: memory, and the start of a command."""

import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.timing import THREADS, Process, command_time, header, memory, row
from benchmarks.trees.tables import COLUMNS, Shape, make_table
from benchmarks.trees.tools import inducta_tree

TEXTBOOK = Path(__file__).parents[2] / "examples" / "textbook" / "play-tennis.csv"


def bytes_per_cell(shape: Shape, algorithm: str) -> float:
    """The peak of resident memory during a fit, less what was resident before it."""
    import ctypes

    import inducta

    def fit(frame: object) -> object:
        if algorithm == "unpruned":
            return inducta_tree(frame, None, THREADS)[0]()
        return inducta.learn_tree(frame, "y", algorithm=algorithm)

    fit(make_table(Shape("mixed", "many", 2, 50_000)))
    frame = make_table(shape)
    ctypes.CDLL(None).malloc_trim(0)  # or the fit would reuse freed memory, unseen
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = memory("VmRSS")
    fit(frame)
    return (memory("VmHWM") - before) / (shape.rows * COLUMNS)


def run_memory() -> None:
    """Measure full trees on a million rows."""
    algorithms = ["auto", "c45", "unpruned"]
    header("Extra memory, in bytes a cell", ["Table", *algorithms])
    for kind in (("numeric", "many", 2), ("numeric", "many", 26), ("mixed", "few", 26)):
        shape, figures = Shape(*kind, 1_000_000), []
        for algorithm in algorithms:
            with Process() as process:
                figures.append(f"{process.run(bytes_per_cell, shape, algorithm):.1f}")
        row([shape, *figures])


def run_start() -> None:
    """Time whole commands beside scikit-learn's import."""
    header("Whole commands", ["Command", "Seconds", "Times the import"])
    tree = [str(Path(sys.executable).with_name("inducta")), "tree"]
    rounds = []
    with tempfile.TemporaryDirectory() as folder:
        table = f"{folder}/table.csv"
        make_table(Shape("mixed", "many", 2, 1000)).to_csv(table, index=False)
        commands = {
            "import sklearn.tree": [sys.executable, "-c", "import sklearn.tree"],
            "A textbook table": [*tree, str(TEXTBOOK)],
            "1,000 rows, compiling": [*tree, table],
            "1,000 rows, from the cache": [*tree, table],
        }
        for number in range(5):
            cache = f"{folder}/cache-{number}"
            rounds.append([command_time(c, NUMBA_CACHE_DIR=cache) for c in commands.values()])
    medians = [median(times) for times in zip(*rounds, strict=True)]
    for name, seconds in zip(commands, medians, strict=True):
        row([name, f"{seconds:.2f}", f"{seconds / medians[0]:.2f}"])
