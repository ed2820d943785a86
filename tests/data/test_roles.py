import polars as pl
import pytest

from inducta import InputError, LimitError, learn_tree

SORTED = pl.DataFrame({"x": [0, 1] * 15, "y": ["a"] * 15 + ["b"] * 15})
WORDS = [f"n{number}" for number in range(30)]


def kept(table, **options):
    return [attribute.name for attribute in learn_tree(table, "y", **options).model.attributes]


@pytest.mark.parametrize("name", ["id", "", "Unnamed: 0", "CustomerID", "customer_number", "Row"])
def test_a_row_number_is_set_aside_unless_asked_for(notices, name):
    table = SORTED.with_columns(pl.Series(name, range(30)).alias(name))
    assert kept(table) == ["x"]
    assert "only names the rows" in notices[0]
    assert kept(table, use=[name]) == ["x", name]


@pytest.mark.parametrize("name", ["year", "dose", "paid", "humid"])
def test_a_measurement_whose_values_all_differ_is_kept(name):
    assert kept(SORTED.with_columns(pl.Series(name, range(30)))) == ["x", name]


def test_distinct_words_are_set_aside_but_not_in_a_few_rows():
    table = SORTED.with_columns(who=pl.Series(WORDS))
    assert kept(table) == ["x"]
    assert kept(table[12:17]) == ["x", "who"]


def test_the_target_is_the_last_column_by_default(notices):
    assert learn_tree(SORTED).target == "y"
    assert "last column, 'y'" in notices[0]


@pytest.mark.parametrize("algorithm", ["auto", "id3", "cls", "c45", "cart"])
@pytest.mark.parametrize("rows", [1, 15])
def test_one_class_or_one_row_gives_one_leaf(algorithm, rows):
    tree = learn_tree(SORTED[:rows], "y", algorithm=algorithm)
    assert tree.n_leaves == 1
    assert set(tree.predict(SORTED)) == {"a"}


def test_rows_without_a_target_are_left_out_and_counted(notices):
    table = pl.DataFrame({"x": [1, 2, 3, 4], "y": ["a", None, "b", ""]})
    assert learn_tree(table, "y").model.rows.sum() == 2
    assert notices == ["Left out 2 rows of the table where the target is blank."]


def test_numbers_can_be_categories():
    table = pl.DataFrame({"zone": [1, 2, 3] * 10, "y": list("aba") * 10})
    assert "zone in {1, 3} -> a" in str(learn_tree(table, "y", categorical="zone"))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (SORTED, {"target": "yy"}, "no column 'yy' in the table. Did you mean 'y'"),
        (SORTED, {"ignore": "xx"}, "Did you mean 'x'"),
        (SORTED, {"ignore": "x"}, "no column in the table to learn from"),
        (SORTED, {"target": "y", "ignore": "y"}, "both the target and ignored"),
        (SORTED.clear(), {}, "no rows"),
        (SORTED.with_columns(x=pl.Series(WORDS)), {}, "only name the rows"),
        (SORTED.with_columns(y=None), {}, "blank in all"),
        ([[1, 2]], {}, "not list"),
    ],
)
def test_bad_input_names_its_cause(table, options, message):
    with pytest.raises(InputError, match=message):
        learn_tree(table, **options)


def test_too_many_classes():
    table = pl.DataFrame({"x": range(2001), "y": [f"c{n}" for n in range(2001)]})
    with pytest.raises(LimitError, match="2,001, and the limit is 2,000"):
        learn_tree(table, "y")
