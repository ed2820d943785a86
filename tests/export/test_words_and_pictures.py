import io
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from sklearn.tree import DecisionTreeClassifier

from inducta import LimitError, learn_rules, learn_tree
from tests.support.outside import TENNIS
from tests.support.tables import chain, random_table

BY_HAND = ["Humidity", "High/Wind", "High/*/Outlook", "Normal/Outlook", "Normal/Rain/Wind"]


def test_the_textbook_tree_as_logic():
    logic = learn_tree(TENNIS, algorithm="id3", split=BY_HAND).to_logic().replace("*", "")
    yes = logic.split("PlayTennis = Yes IF\n")[1].split("PlayTennis")[0].split("\n\n")[0]
    terms = [line.split("(")[1].rstrip(")").split(" AND ") for line in yes.splitlines()]
    assert {" ".join(test.split(" = ")[1] for test in term) for term in terms} == {
        *("High Strong Overcast", "High Weak Overcast", "High Weak Rain"),
        *("Normal Sunny", "Normal Overcast", "Normal Rain Weak"),
    }
    assert logic.count("never met") == 1


def test_a_reason_spells_out_blanks_and_gives_the_rows_behind_it():
    rows = pl.DataFrame({"Outlook": ["Sunny", None], "Humidity": "Normal", "Wind": "Strong"})
    assert learn_tree(TENNIS, algorithm="id3").explain(rows).rows() == [
        ("Yes", "Outlook = Sunny and Humidity = Normal: 2 training rows, 100% right", 2, 1),
        (
            "No",
            "Outlook = Rain (or blank or unseen) and Wind = Strong: 2 training rows, 100% right",
            2,
            1,
        ),
    ]


def test_conditions_on_one_column_merge():
    table = pl.DataFrame({"age": [30, 31, 45, 46] * 6, "y": list("abba") * 6})
    assert "if 30 < age <= 45" in str(
        learn_rules(table, "y", algorithm="post-prune", validation=table)
    )


def test_rules_that_overlap_say_so():
    rules = learn_rules(TENNIS, algorithm="post-prune", validation=TENNIS)
    assert [line.split()[0] for line in rules.to_logic().splitlines()[:6]] == ["IF"] + ["ELSE"] * 5
    later = rules.explain(TENNIS)["reason"].str.contains("no earlier rule matched")
    assert later.to_list() == (rules.outcomes(TENNIS) > 0).tolist()


def test_importance_is_that_of_scikit_learn():
    random = np.random.default_rng(0)
    x = random.normal(size=(600, 4))
    y = x @ [3, 2, 1, 0] + random.normal(size=600) > 0
    table = pl.DataFrame(x, schema=list("abcd")).with_columns(y=y)
    ours = learn_tree(table, "y", algorithm="cart", criterion="entropy", max_depth=3, prune="none")
    theirs = DecisionTreeClassifier(criterion="entropy", max_depth=3).fit(x, y)
    assert [ours.importance[name] for name in "abcd"] == pytest.approx(theirs.feature_importances_)
    shares = learn_rules(table, "y").importance
    assert (next(iter(shares)), sum(shares.values())) == ("a", pytest.approx(1))


@pytest.mark.parametrize("learn", [learn_tree, learn_rules])
@pytest.mark.parametrize(
    "leak",
    [
        pl.col("y") + "!",
        pl.col("y").str.slice(1).cast(int) + pl.int_range(300) / 999,
        pl.when(pl.col("y") == "c0").then(1),
    ],
)
def test_a_column_that_gives_the_target_away_is_named(notices, learn, leak):
    table = random_table(0, rows=300, classes=2)
    learn(table, "y")
    assert not any("away" in text for text in notices)
    learn(table.with_columns(refund=leak), "y")
    assert sum("'refund' alone gives 'y' away" in text for text in notices) == 1


def test_hostile_names_stay_text_in_a_picture():
    words = ["<script>", 'a"b&amp;', "back\\N\\", "汉字", "]", "x\ny"]
    table = pl.DataFrame({"</TD>\\G": words * 2, "y": words * 2})
    tree = learn_tree(table, "y", algorithm="id3")
    page = ElementTree.parse(io.StringIO(tree.to_svg()))
    texts = {own.text.strip() for own in page.iter("{http://www.w3.org/2000/svg}text")}
    assert {*words[:-1], "x\\ny", "</TD>\\G?"} <= texts
    assert tree.to_png().startswith(b"\x89PNG")


def test_a_large_tree_is_drawn_to_a_readable_depth(compiled):
    tree = learn_tree(chain(3000), "y", algorithm="cart", prune="none")
    assert tree.to_dot().count(" -> ") == 62
    assert "2,998 leaves" in tree.to_dot(max_depth=2)
    with pytest.raises(LimitError, match="max-depth"):
        tree.to_svg(max_depth=3000)
