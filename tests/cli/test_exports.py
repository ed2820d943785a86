import json

import polars as pl
import pytest

from inducta import cross_validate, learn_rules, load
from tests.support.outside import TENNIS


@pytest.fixture(params=["tree", "rules"])
def model(request, cli, tmp_path):
    algorithm = {"tree": ["id3"], "rules": ["post-prune", "--validation", TENNIS]}[request.param]
    out = cli(
        request.param, TENNIS, "--algorithm", *algorithm, "--save", tmp_path / "m.json", "--json"
    ).out
    assert json.loads(out)["size"] == 5
    return tmp_path / "m.json"


def test_each_form_is_the_one_that_python_gives(cli, model, tmp_path):
    loaded = load(model)
    assert cli("export", model).out == f"{loaded}\n"
    assert cli("export", model, "--to", "logic").out == f"{loaded.to_logic()}\n"
    sql = cli("export", model, "--to", "sql", "--dialect", "mysql", "--answer", "reason").out
    assert sql == loaded.to_sql("mysql", "reason") + "\n"
    cli("export", model, "--output", tmp_path / "m.py")
    assert (tmp_path / "m.py").read_text() == loaded.to_python()
    assert (
        "goes with sql"
        in cli("export", model, "--to", "python", "--dialect", "mysql", status=2).err
    )
    if hasattr(loaded, "to_png"):
        cli("export", model, "--output", tmp_path / "m.png")
        assert (tmp_path / "m.png").read_bytes() == loaded.to_png()
    else:
        assert "only a tree" in cli("export", model, "--to", "svg", status=2).err


def test_predict_gives_reasons_and_takes_a_cut_off(cli, model):
    scored = pl.read_csv(cli("predict", model, TENNIS, "--why").out.encode())
    assert scored[:, -2:].equals(load(model).explain(TENNIS)[:, :2])
    out = cli("predict", model, TENNIS, "--positive", "No", "--threshold", 0, "--json").out
    assert set(json.loads(out)["predictions"]) == {"No"}
    assert json.loads(cli("evaluate", model, TENNIS, "--json").out)["accuracy"] == 1


def test_compare_uses_the_folds_of_cross_validation(cli, data):
    file = data / "tables/iris.arff"
    rows = {
        own["learner"]: own for own in json.loads(cli("compare", file, "--json").out)["learners"]
    }
    assert rows["rules"]["accuracy"] == pytest.approx(cross_validate(learn_rules, file).accuracy)
    assert rows["baseline"]["accuracy"] == pytest.approx(1 / 3)
    assert "spread" in cli("compare", file, "--learners", "c45,cart").out
