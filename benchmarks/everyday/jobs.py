"""Each job as we do it, beside a peer's way; or beside reading the data, where there is no peer."""

import sys
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import fim
import joblib
import pandas as pd
import polars as pl
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, export_text

import inducta
from benchmarks.timing import command_time
from inducta.estimators import TreeClassifier

# A job's name, our call, and the yardstick's.
type Job = tuple[str, Callable[[], Any], Callable[[], Any]]

_TREE_SCRIPT = """
import sys, joblib, pandas as pd
from sklearn import compose, model_selection, pipeline, preprocessing, tree
X = pd.read_csv(sys.argv[1]); y = X.pop("y")
codes = preprocessing.OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
words = compose.make_column_transformer((codes, list(X.filter(like="k"))), remainder="passthrough")
model = pipeline.make_pipeline(words, tree.DecisionTreeClassifier())
fifth = model_selection.ShuffleSplit(1, test_size=0.2)
folds = model_selection.KFold(5) if len(X) < 100_000 else fifth
print(model_selection.cross_val_score(model, X, y, cv=folds).mean())
joblib.dump(model.fit(X, y), sys.argv[2])
"""
_PREDICT_SCRIPT = """
import sys, joblib, pandas as pd
X = pd.read_csv(sys.argv[1])
X.assign(prediction=joblib.load(sys.argv[2]).predict(X)).to_csv(sys.stdout, index=False)
"""
_MINING_SCRIPT = """
import sys, fim, pandas as pd
baskets = pd.read_csv(sys.argv[1]).groupby("order")["item"].agg(list)
print(pd.DataFrame(fim.fpgrowth(baskets.tolist(), supp=-int(sys.argv[2]))))
"""


def _command(*arguments: object) -> Callable[[], float]:
    return partial(command_time, [sys.executable, *map(str, arguments)])


def table_jobs(frame: pl.DataFrame, folder: Path) -> Iterator[Job]:
    """scikit-learn starts from pandas, and every model has its defaults but for the epochs."""
    frame.write_csv(file := folder / "table.csv")
    ours_saved, theirs_saved = folder / "model.json", folder / "model.joblib"
    pandas = frame.to_pandas()
    inputs, labels = pandas.drop(columns="y"), pandas["y"]
    words, numbers = (list(inputs.filter(like=own)) for own in "kx")
    read = partial(pd.read_csv, file)
    yield "read", partial(inducta.read_table, file), read

    codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    coding = make_column_transformer((codes, words), remainder="passthrough")
    peer, estimator = (
        make_pipeline(coding, DecisionTreeClassifier(random_state=0)),
        TreeClassifier(),
    )
    fit = partial(peer.fit, inputs, labels)
    yield "tree, polars", partial(inducta.learn_tree, frame, "y"), fit
    yield "tree, pandas", partial(inducta.learn_tree, pandas, "y"), fit
    yield "tree, estimator", partial(estimator.fit, inputs, labels), fit
    yield (
        "tree, unpruned",
        partial(inducta.learn_tree, pandas, "y", algorithm="cart", prune="none"),
        fit,
    )
    yield "rules", partial(inducta.learn_rules, frame, "y"), fit

    tree = estimator.model_
    for name, rows in (("predict", len(frame)), ("one row", 1)):
        some = inputs.head(rows)
        predict = partial(peer.predict, some)
        yield f"{name}, polars", partial(tree.predict, frame.head(rows)), predict
        yield f"{name}, pandas", partial(tree.predict, some), predict
        yield f"{name}, estimator", partial(estimator.predict, some), predict
    yield (
        "explain",
        partial(tree.explain, frame),
        lambda: peer[-1].decision_path(peer[0].transform(inputs)),
    )
    yield (
        "evaluate",
        partial(inducta.evaluate, tree, frame),
        lambda: metrics.confusion_matrix(labels, peer.predict(inputs)),
    )

    def saved_and_loaded() -> Any:
        tree.save(ours_saved)
        return inducta.load(ours_saved)

    yield "save and load", saved_and_loaded, lambda: joblib.load(*joblib.dump(peer, theirs_saved))

    def fresh() -> Any:
        """A model keeps what it has worded, and a copy does not."""
        return replace(tree, model=copy(tree.model))

    yield "text", lambda: str(fresh()), partial(export_text, peer[-1])
    yield "SQL", lambda: fresh().to_sql("postgres"), read
    yield "report", lambda: fresh().report(folder / "report.html"), read

    scaling = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
    dummies = OneHotEncoder(handle_unknown="ignore")
    for name, learn, rival in (
        ("perceptron", inducta.learn_perceptron, Perceptron(max_iter=2, tol=None)),
        ("network", inducta.learn_network, MLPClassifier(max_iter=2)),
    ):
        model = make_pipeline(make_column_transformer((dummies, words), (scaling, numbers)), rival)
        yield name, partial(learn, pandas, "y", epochs=2), partial(model.fit, inputs, labels)
        learned, first = learn(pandas, "y", epochs=1), inputs.head(1)
        yield f"{name}, predict", partial(learned.predict, inputs), partial(model.predict, inputs)
        yield f"{name}, one row", partial(learned.predict, first), partial(model.predict, first)

    yield (
        "tree, command",
        _command("-m", "inducta", "tree", file, "--save", ours_saved),
        _command("-c", _TREE_SCRIPT, file, theirs_saved),
    )
    yield (
        "predict, command",
        _command("-m", "inducta", "predict", ours_saved, file),
        _command("-c", _PREDICT_SCRIPT, file, theirs_saved),
    )


def basket_jobs(lines: pl.DataFrame, count: int, folder: Path) -> Iterator[Job]:
    """PyFIM gets its lists from the same library that holds the order lines."""
    lines.write_csv(file := folder / "orders.csv")
    columns, pandas = {"basket": "order", "item": "item"}, lines.to_pandas()
    to_lists = {
        "polars": lambda: lines.group_by("order").agg("item")["item"].to_list(),
        "pandas": lambda: pandas.groupby("order")["item"].agg(list).tolist(),
    }
    lists = to_lists["polars"]()

    def itemsets(source: Any, **options: Any) -> Any:
        return inducta.frequent_itemsets(source, min_count=count, **options).to_frame()

    def peer(baskets: Callable[[], Any]) -> Any:
        return fim.fpgrowth(baskets(), supp=-count)

    read = partial(pd.read_csv, file)
    yield (
        "read",
        partial(inducta.read_baskets, file, **columns),
        lambda: read().groupby("order")["item"].agg(list),
    )
    yield "itemsets, lists", partial(itemsets, lists), partial(peer, lambda: lists)
    for name, source in (("polars", lines), ("pandas", pandas)):
        yield (
            f"itemsets, {name}",
            partial(itemsets, source, **columns),
            partial(peer, to_lists[name]),
        )
    rules = partial(
        inducta.association_rules, lines, min_count=count, min_confidence=0.05, **columns
    )
    yield (
        "rules, polars",
        lambda: rules(max_consequent=1).to_frame(),
        lambda: fim.arules(to_lists["polars"](), supp=-count, conf=5, zmin=2, mode="o"),
    )
    found = rules()
    yield "recommend", partial(found.recommend, lists[0]), read
    yield (
        "save and load",
        lambda: (found.save(folder / "r.json"), inducta.load(folder / "r.json")),
        read,
    )
    yield "report", partial(found.report, folder / "report.html"), read
    options = "--basket", "order", "--item", "item", "--min-count", count
    yield (
        "itemsets, command",
        _command("-m", "inducta", "itemsets", file, *options),
        _command("-c", _MINING_SCRIPT, file, count),
    )
