"""`python -m benchmarks [NAME ...]` runs the named benchmarks, or all of them."""

import sys

from benchmarks import concepts, neural, reading, scale
from benchmarks.baskets import mining, script
from benchmarks.everyday import survey
from benchmarks.evolution import race
from benchmarks.quality import defaults, depth, regression
from benchmarks.trees import footprint, readable, speed

BENCHMARKS = {
    "trees": speed.run,
    "tree-memory": footprint.run_memory,
    "regression-speed": speed.run_regression,
    "defaults": defaults.run,
    "default-speed": defaults.run_speed,
    "depth": depth.run,
    "regression": regression.run,
    "readable": readable.run,
    "mining": mining.run,
    "apriori": mining.run_apriori,
    "mlxtend": mining.run_mlxtend,
    "orders": script.run,
    "concepts": concepts.run,
    "neural-accuracy": neural.run_accuracy,
    "neural": neural.run_speed,
    "evolution": race.run,
    "optima": race.run_optima,
    "reading": reading.run,
    "growth": reading.run_growth,
    "scale": scale.run,
    "both-ways": scale.run_both_ways,
    "bins": scale.run_bins,
    "spark": scale.run_spark,
    "traffic": scale.run_traffic,
    "everyday-tables": survey.run_tables,
    "everyday-baskets": survey.run_baskets,
    "start": footprint.run_start,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"No benchmark is called {min(unknown)}. There are: {', '.join(BENCHMARKS)}")
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
