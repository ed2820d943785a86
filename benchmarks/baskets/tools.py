"""Each tool's way from its own preferred input to a table of all results."""

import gzip
import warnings
from collections.abc import Callable, Sized
from functools import lru_cache, partial
from typing import Any

import numpy as np

from benchmarks.timing import THREADS, data_file

CONFIDENCE = 0.8
# The ways in which a tool can do a job. Its best is taken.
Ways = list[Callable[[], Sized]]


@lru_cache(1)
def lists(name: str) -> list[list[int]]:
    """A file's baskets."""
    lines = gzip.decompress(data_file(f"baskets/{name}.dat.gz").read_bytes()).splitlines()
    return [list(map(int, line.split())) for line in lines if line.strip()]


def matrix(name: str) -> Any:
    """The same, as a sparse matrix."""
    from scipy import sparse

    baskets = [sorted(set(basket)) for basket in lists(name)]
    codes = np.unique(np.concatenate(baskets), return_inverse=True)[1].astype(np.int32)
    starts = np.cumsum([0, *map(len, baskets)]).astype(np.int32)
    return sparse.csr_matrix((np.ones(len(codes), np.uint8), codes, starts))


def inducta(name: str, count: int, job: str, algorithm: str = "auto") -> Ways:
    """From what `read_baskets` returns."""
    from inducta import association_rules, frequent_itemsets, read_baskets

    baskets = read_baskets(lists(name))
    options = {"min_count": count, "algorithm": algorithm, "threads": THREADS}
    if job == "rules":
        rules = {"min_confidence": CONFIDENCE, "max_consequent": 1, "max_results": 10**8}
        return [lambda: association_rules(baskets, **options, **rules).to_frame()]
    return [lambda: frequent_itemsets(baskets, kind=job, **options).to_frame()]


def pyfim(name: str, count: int, job: str) -> Ways:
    """From lists. Rules come with their count, confidence and lift."""
    import fim

    options = {"target": "s" if job == "all" else job[0], "supp": -count}
    if job == "rules":  # `o` makes the support that of the whole rule, as it is for the others
        options |= {"conf": 100 * CONFIDENCE, "mode": "o", "report": "acl", "zmin": 2}
    return [partial(mine, lists(name), **options) for mine in (fim.fpgrowth, fim.eclat)]


def rusket(name: str, count: int, job: str) -> Ways:
    """From a sparse matrix, or a dense one. It has no maximal sets, nor rules of one consequent."""
    import rusket

    warnings.simplefilter("ignore")
    sparse = matrix(name)
    forms = [sparse, sparse.toarray()] if sparse.shape[1] < 2000 else [sparse]

    def lcm(form: Any, support: float, **options: Any) -> Any:
        return rusket.LCM(form, min_support=support, **options).mine()

    miners = {"all": (rusket.fpgrowth, rusket.eclat), "closed": (lcm,)}.get(job, ())
    support = (count - 0.5) / sparse.shape[0]
    return [partial(mine, form, support, use_colnames=False) for mine in miners for form in forms]


def mlxtend(name: str, count: int, job: str) -> Ways:
    """From a one-hot frame of only the frequent items."""
    import pandas as pd
    from mlxtend.frequent_patterns import fpgrowth

    sparse = matrix(name)
    frequent = sparse[:, np.flatnonzero(sparse.getnnz(axis=0) >= count)]
    frame = pd.DataFrame(frequent.toarray().astype(bool))
    return [partial(fpgrowth, frame, (count - 0.5) / len(frame))]


def efficient_apriori(name: str, count: int, job: str) -> Ways:
    """From tuples."""
    from efficient_apriori import itemsets_from_transactions

    baskets = list(map(tuple, lists(name)))

    def mine() -> list[Any]:
        levels = itemsets_from_transactions(baskets, (count - 0.5) / len(baskets), 100)[0]
        return [itemset for level in levels.values() for itemset in level]

    return [mine]


TOOLS = {
    "inducta": inducta,
    "inducta's Apriori": partial(inducta, algorithm="apriori"),
    "PyFIM": pyfim,
    "rusket": rusket,
    "mlxtend": mlxtend,
    "efficient-apriori": efficient_apriori,
}
