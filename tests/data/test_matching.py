import pandas as pd
import polars as pl
import pytest

from inducta import InputError, learn_tree, read_table
from tests.support.tables import random_table

CODES = "code,y\n" + "007,bond\n7,seven\nA1,other\n" * 5


def test_columns_are_found_by_name():
    table = random_table(0, rows=300)
    tree = learn_tree(table, "y")
    other = table.select(pl.lit(1).alias("extra"), *table.columns[::-1]).drop("y")
    assert (tree.predict(other) == tree.predict(table)).all()
    with pytest.raises(InputError, match=r"no column 'many'.*Did you mean 'manny'"):
        tree.predict(table.rename({"many": "manny"}))
    assert (tree.predict(table.rename({"many": "MANY "})) == tree.predict(table)).all()
    assert len(tree.predict(table.clear())) == 0


def test_a_file_is_read_with_the_types_of_the_model(write):
    tree = learn_tree(write(CODES), "y")
    for code, label in (("007", "bond"), ("7", "seven")):
        file = write(f"code,n\n{code},1\n{code},2\n", "new.csv")
        assert tree.predict(file).tolist() == [label] * 2
        assert tree.predict(read_table(file)).tolist() == [label] * 2


def test_unseen_values_take_the_largest_branch_and_are_counted(notices):
    tree = learn_tree(pl.DataFrame({"k": list("pppqqqqq"), "y": list("aaabbbbb")}), "y")
    assert tree.predict(pl.DataFrame({"k": ["new", None, "p"]})).tolist() == ["b", "b", "a"]
    assert notices == ["1 cell holds a value that training never saw, in 'k'."]


def test_a_model_from_a_file_reads_pandas_and_the_reverse(write):
    text = "flag,zone,day,y\n" + "".join(
        f"{n % 2 == 0},{n % 3 if n % 7 else ''},2024-01-{n % 28 + 1:02},"
        f"c{n % 2}{n % 3}{n % 28 > 9:d}\n"
        for n in range(400)
    )
    file = write(text)
    frame = pd.read_csv(file, parse_dates=["day"])
    for taught in (file, frame):
        tree = learn_tree(taught, "y", categorical="zone")
        assert set(tree.columns) == {"flag", "zone", "day"}
        assert (tree.predict(file) == tree.predict(frame)).all()


def test_words_where_numbers_should_be(write):
    tree = learn_tree(pl.DataFrame({"x": [1] * 4 + [9] * 4, "y": list("aaaabbbb")}), "y")
    with pytest.raises(InputError, match=r"should hold numbers, but row 1 .* has 'low'"):
        tree.predict(write("x,n\nlow,1\nhigh,2\n"))
