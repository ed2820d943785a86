"""Readers and loaders as functions of bytes, for seeded tests and for the fuzzer.

Any bytes must give a result, an InputError or a LimitError. The fuzzer runs outside the tests:

    pip install atheris
    python -m tests.support.fuzzing arff -max_total_time=300
"""

import json
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import polars as pl

import inducta
from inducta.core.events import Listener, listening
from tests.support.outside import TENNIS, TEXTBOOK
from tests.support.tables import random_table

ROWS = random_table(3, 40, 3).with_columns(day=pl.int_range(40).cast(pl.Date))


def _table(folder, data, name="table.csv"):
    (folder / name).write_bytes(data)
    inducta.read_table(folder / name)
    inducta.inspect(folder / name)


def _c45(folder, data):
    names, _, rows = data.partition(b"=====")
    (folder / "table.names").write_bytes(names)
    _table(folder, rows, "table.data")


def _baskets(folder, data):
    (folder / "baskets.csv").write_bytes(data)
    for options in ({}, {"layout": "lines"}, {"basket": "order", "item": "item"}):
        with suppress(inducta.InputError):
            list(inducta.read_baskets(folder / "baskets.csv", **options))


def _prolog(folder, data):
    (folder / "theory.pl").write_bytes(data)
    str(inducta.generalize(folder / "theory.pl", "cup(obj1)", max_inferences=500, steps=True).steps)


def _model(folder, data):
    """Whatever loads must also work. Kernels run as plain Python here, which checks bounds."""
    (folder / "model.json").write_bytes(data)
    model = inducta.load(folder / "model.json")
    str(model), repr(model), model.save(folder / "again.json")
    if hasattr(model, "to_frame"):
        model.to_frame()
    if hasattr(model, "recommend"):
        model.recommend(["A", "B"])
    if hasattr(model, "to_sql"):
        model.to_sql("sqlite"), model.to_python(), model.to_logic(), model.importance
    if hasattr(model, "explain"):
        rows = TEXTBOOK / "enjoy-sport.csv" if isinstance(model, inducta.Concept) else ROWS
        model.predict(rows), model.explain(rows)
        len(model.classes) and model.predict_proba(rows)


TARGETS = {
    "csv": _table,
    "arff": lambda folder, data: _table(folder, data, "table.arff"),
    "c45": _c45,
    "baskets": _baskets,
    "prolog": _prolog,
    "model": _model,
}


class _Deaf(Listener):
    def notice(self, text):
        pass


def attempt(target, folder, data):
    """Whether the bytes gave a result."""
    with listening(_Deaf()), suppress(inducta.InputError, inducta.LimitError):
        TARGETS[target](folder, data)
        return True
    return False


@cache
def samples(target):
    """Sound inputs, to be changed a little."""
    if target == "model":
        with listening(_Deaf()):
            return list(_models())
    return {
        "csv": [
            TENNIS.read_bytes(),
            b'Title\n\na;b;c\n;kg;\n"x\ny";1.234,5 $;31/01/2024 10:00\nX;2;Feb 3, 2024\nTotal;3;\n',
        ],
        "arff": [
            b"% c\n@relation r\n@attribute x numeric\n@attribute d date 'yyyy-MM-dd HH:mm'\n"
            b"@attribute 's t' string\n@attribute y {a,'b c'}\n@data\n"
            b"1.5,'2020-01-02 03:04','q\\n',a,{2}\n{0 1, 3 'b c'}\n?,?,?,?\n"
        ],
        "c45": [
            b"a, b. | c\nx: continuous.\nk: p, q\\,r.\nz: ignore.\n=====1,p,0,a.\n?,q\\,r,1,b\n"
        ],
        "baskets": [
            b'Till\n\nbread,milk\n"a, b",Milk\njam\nbread,jam,milk\nTotal 4\n',
            b"order,item,qty\n1,a,1\n1,b,-1\n2,A,2\n",
            b"a,b,c\n1,0,1\n0,1,t\n",
            b"1 2 3\n2 3\n",
        ],
        "prolog": [
            (TEXTBOOK / "cup.pl").read_bytes(),
            b"cup(X) :- w(X, [H|_], 'a b'), Y is H * 2 ** 3 - 0.5, Y >= 1, \\+ v(X).\n"
            b"w(obj1, [1, s], _). /* c */ v(0'a).\n:- dynamic v/1.\n",
        ],
    }[target]


def _models():
    baskets = TEXTBOOK / "letters.basket"
    with tempfile.TemporaryDirectory() as folder:
        for model in (
            inducta.learn_tree(ROWS, "y", algorithm="c45", max_depth=3, prune="none"),
            inducta.learn_tree(ROWS, "many", task="regression", max_leaves=4),
            inducta.learn_rules(ROWS, "y", algorithm="post-prune"),
            inducta.learn_concept(TEXTBOOK / "enjoy-sport.csv"),
            inducta.learn_perceptron(ROWS, "y", epochs=2),
            inducta.learn_network(ROWS, "y", hidden=2, epochs=2),
            inducta.frequent_itemsets(baskets, min_count=2),
            inducta.association_rules(baskets, min_count=2),
        ):
            model.save(path := Path(folder, "model.json"))
            yield path.read_bytes()


def changed_bytes(data, random):
    data = bytearray(data)
    for _ in range(random.randint(1, 4)):
        at, other = random.randrange(len(data) + 1), random.randrange(len(data) + 1)
        new = [
            b"",
            data[other : other + 12],
            bytes([random.choice(b"\n\r\"',;{}()[]%.\\-09 \xff")]),
        ]
        data[at : at + random.choice([0, 1, 1, 8])] = random.choice(new)
    return bytes(data)


def changed_json(data, random):
    """Sound JSON, in which one value is wrong."""
    whole, places = json.loads(data), []
    pending = [whole]
    while pending:
        holder = pending.pop()
        for key in range(len(holder)) if isinstance(holder, list) else holder:
            places.append((holder, key))
            pending += [holder[key]] * isinstance(holder[key], list | dict)
    holder, key = random.choice(places)
    old, kinds = holder[key], ["category", "number", "integer", "date", "datetime", ""]
    if isinstance(old, list):
        holder[key] = random.choice([[], old[1:], old + old[-1:], old[::-1]])
    elif isinstance(old, str):
        holder[key] = random.choice(kinds)
    else:
        holder[key] = random.choice(
            [-2, -1, 0, 1, 2, 3, 5, 99, 2**31 - 1, 2**63, 1e308, None, False]
        )
    return json.dumps(whole).encode()


if __name__ == "__main__":
    import random

    import atheris

    from inducta.core import kernel

    kernel._Process.budget = float("inf")
    target, scratch = sys.argv.pop(1), Path(tempfile.mkdtemp())
    (corpus := scratch / "corpus").mkdir()
    for number, sample in enumerate(samples(target)):
        (corpus / str(number)).write_bytes(sample)
        attempt(target, scratch, sample)  # which imports all that is to be watched
    for name, module in list(sys.modules.items()):
        if name.startswith(("inducta.read", "inducta.data", "inducta.model.stored")):
            for own in list(vars(module).values()):
                for part in vars(own).values() if isinstance(own, type) else [own]:
                    if hasattr(part, "__code__") and part.__module__ == name:
                        atheris.instrument_func(part)

    def mutate(data, size, seed):
        with suppress(ValueError, TypeError, IndexError):
            if target == "model" and seed % 4:
                return changed_json(data, random.Random(seed))
        return atheris.Mutate(data, size)

    options = [*sys.argv, f"-artifact_prefix={scratch}/", str(corpus)]
    atheris.Setup(options, lambda data: attempt(target, scratch, data), custom_mutator=mutate)
    atheris.Fuzz()
