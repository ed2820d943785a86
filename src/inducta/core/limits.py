"""The stated limits. docs/limits.md lists them for users."""

from inducta.core.errors import LimitError

MAX_COLUMNS = 50_000
# In bytes.
MAX_CELL = 1_000_000
MAX_LINE = 50_000_000
# A packed file may unpack to so many bytes, or to so many times its size, whichever is more.
MAX_UNPACKED, MAX_PACKING = 200_000_000, 200
# In a sheet, or a sparse ARFF file, with the empty ones among them.
MAX_CELLS = 100_000_000
# A row number, a class and a rank share one 64-bit entry while a tree grows.
MAX_ROWS = 67_000_000
MAX_CLASSES = 2_000
MAX_BRANCHES = 65_000
MAX_NODES = 20_000_000
MAX_STEPS = 200
# In a whole population; and its size where every pair is compared, for several objectives.
MAX_GENES = 100_000_000
MAX_PARETO_POPULATION = 10_000
MAX_WEIGHTS = 50_000_000
# Members of G; and steps in counting a version space.
MAX_BOUNDARY = 10_000
MAX_COUNTING = 1_000_000
# For one Prolog goal.
MAX_INFERENCES = 500_000
MAX_PROOF_DEPTH = 50_000
MAX_NESTING = 100_000
MAX_TERM_SIZE = 2_000_000
MAX_DRAWN = 5_000
# Itemsets or rules in a report's table.
MAX_REPORTED = 10_000
MAX_PROOFS_DRAWN = 10
# Itemsets or rules, unless the user sets `max_results`, and their average number of items.
MAX_RESULTS = 10_000_000
ITEMS_PER_RESULT = 16
# Baskets and purchases together, since a position among them has 32 bits.
MAX_PURCHASES = 2_000_000_000
# In bytes. It is the same on every machine, so that each does the same work.
MINING_MEMORY = 2_000_000_000


def check_limit(what: str, count: int, limit: int, advice: str) -> None:
    """Raise a LimitError if there are more than `limit` of something."""
    if count > limit:
        raise LimitError(f"Too many {what}: {count:,}, and the limit is {limit:,}. {advice}")
