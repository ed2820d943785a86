"""The closest fit in three levels, between the greedy tree and the proven optimum."""

from functools import partial

import inducta
from benchmarks.quality.defaults import reference_table
from benchmarks.timing import best_time, header, row

TABLES = ("iris", "glass", "diabetes", "ionosphere", "segment-challenge", "letter")


def run() -> None:
    """Training accuracy, and the seconds of one fit."""
    from pycontree import ConTree
    from sklearn.tree import DecisionTreeClassifier

    columns = ["Table", "Greedy", "Optimum", "inducta", "Gap closed", "Seconds", "pycontree's"]
    header("Depth 3", columns)
    for name in TABLES:
        table = reference_table(name)
        x, y = table[:, :-1].to_numpy(), table[:, -1].to_physical().to_numpy().astype(int)
        greedy = DecisionTreeClassifier(max_depth=3, random_state=0).fit(x, y).score(x, y)
        theirs, optimal = best_time(partial(ConTree(max_depth=3).fit, x, y))
        fit = partial(inducta.learn_tree, table, table.columns[-1], max_depth=3, prune="none")
        ours = inducta.evaluate(fit(), table).accuracy
        best = (optimal.predict(x) == y).mean()
        shares = (f"{share:.2%}" for share in (greedy, best, ours))
        closed = f"{(ours - greedy) / (best - greedy):.0%}"
        row([name, *shares, closed, f"{best_time(fit)[0]:.2f}", f"{theirs:.2f}"])
