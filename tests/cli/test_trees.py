import json

import polars as pl
import pytest

from inducta import load
from tests.support.outside import TENNIS
from tests.support.tables import random_table


@pytest.fixture
def model(cli, tmp_path):
    cli("tree", TENNIS, "--algorithm", "id3", "--save", tmp_path / "model.json")
    return tmp_path / "model.json"


def test_adult_from_file_to_predictions(cli, data, tmp_path):
    train, test = (data / "tables" / f"adult-{part}.csv.gz" for part in ("train", "test"))
    model, scored = tmp_path / "model.json", tmp_path / "scored.csv"
    out = cli("tree", train, "--target", "income", "--test", test, "--save", model, "--json").out
    result = json.loads(out)
    assert (result["rows"], result["target"]) == (32_561, "income")
    assert result["accuracy"] > 0.85
    assert result["baseline"] == pytest.approx(12_435 / 16_281)

    cli("predict", model, test, "--output", scored)
    rows = pl.read_csv(scored)
    assert rows.drop("prediction").equals(pl.read_csv(test))
    assert (rows["prediction"] == rows["income"]).mean() == pytest.approx(result["accuracy"])
    assert json.loads(cli("evaluate", model, test, "--json").out)["auc"] == result["auc"]


def test_results_and_notices_go_to_their_own_streams(cli):
    out, err = cli("tree", TENNIS, "--algorithm", "id3", "--steps")
    assert "Outlook = Overcast -> Yes  (4 rows, 100% right)" in out
    for part in ("Gain(Wind)", "5-fold cross-validation", "Baseline   64.3%", "AUC", "recall"):
        assert part in out
    assert "Note" not in out
    assert "last column, 'PlayTennis'" in err


def test_the_output_shows_accuracy_against_size_and_stability(cli, data):
    record = json.loads(cli("tree", data / "tables/vote.arff", "--json").out)
    assert [own["size"] for own in record["by_size"]][:4] == [1, 2, 3, 4]
    assert record["by_size"][0]["accuracy"] == pytest.approx(record["baseline"])
    assert record["stability"][0] == {
        "column": "physician-fee-freeze",
        "place": "first",
        "folds": 5,
    }


def test_a_large_table_is_scored_on_a_hold_out(cli, tmp_path):
    random_table(0, rows=100_000).write_parquet(tmp_path / "t.parquet")
    result = json.loads(cli("tree", tmp_path / "t.parquet", "--max-depth", 2, "--json").out)
    assert (result["rows"], result["rows_scored"]) == (100_000, 20_000)


def test_one_row_has_no_accuracy(cli, write):
    result = json.loads(cli("tree", write("x,y\n1,a\n"), "--json").out)
    assert (result["size"], result["accuracy"]) == (1, None)


def test_options_reach_the_learner(cli, write):
    out = cli("tree", TENNIS, "--algorithm", "cls", "--order", "Wind,Humidity").out
    assert "Wind = Strong  (6 rows)\n|  Humidity" in out
    file = write("age,y\n" + "20,a\n40,b\n60,a\n" * 3)
    assert "30 < age <= 45 -> b" in cli("tree", file, "--algorithm=id3", "--cuts", "age=30,45").out


def test_predict_prints_the_rows_with_their_answers(cli, model):
    lines = cli("predict", model, TENNIS, "--proba").out.splitlines()
    assert lines[0].endswith(",PlayTennis,prediction,probability_No,probability_Yes")
    assert lines[1] == "D1,Sunny,Hot,High,Weak,No,No,1.0,0.0"
    result = json.loads(cli("predict", model, TENNIS, "--json").out)
    assert result["predictions"] == load(model).predict(TENNIS).tolist()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tree", "absent.csv"], "There is no file absent.csv"),
        (["tree", TENNIS, "--target", "Playtenis"], "Did you mean 'PlayTennis'"),
        (["tree", TENNIS, "--max-depth", "deep"], "max-depth"),
        (["tree", TENNIS, "--output", "tree.doc"], "must be one of"),
        (["tree", TENNIS, "--save", "absent/model.json"], "no folder absent"),
        (["predict", TENNIS, TENNIS], "not a whole inducta model"),
        (["tre"], "tree"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    out, err = cli(*arguments, status=2)
    assert not out
    assert err.startswith("Error: ") and err.count("\n") == 1
    assert message in err


def test_an_input_is_never_written_over(cli, model, write):
    file = write(TENNIS.read_bytes())
    link = file.with_name("link.csv")
    link.symlink_to(file)
    for arguments in (
        ["tree", file, "--save", file],
        ["tree", TENNIS, "--test", file, "--save", link],
        ["predict", model, file, "--output", file],
        ["predict", model, file, "--output", model],
    ):
        assert "also an input" in cli(*arguments, status=2).err
    assert file.read_bytes() == TENNIS.read_bytes()
