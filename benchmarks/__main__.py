"""`python -m benchmarks [NAME ...]` runs the named benchmarks, or all of them."""

import sys

from benchmarks.baskets import mining, script
from benchmarks.trees import footprint, readable, speed

BENCHMARKS = {
    "trees": speed.run,
    "tree-memory": footprint.run_memory,
    "readable": readable.run,
    "mining": mining.run,
    "apriori": mining.run_apriori,
    "mlxtend": mining.run_mlxtend,
    "orders": script.run,
    "start": footprint.run_start,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"No benchmark is called {min(unknown)}. There are: {', '.join(BENCHMARKS)}")
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
