import json
import pickle
import time

import numpy as np
import polars as pl
import pytest

import inducta
from inducta import learn_tree, read_table
from inducta.api.tables import training_rows
from inducta.data import identifiers
from inducta.export import predictions
from inducta.read import body, delimited, files, scans, table
from tests.support.shops import in_files
from tests.support.tables import random_table

ROWS = random_table(5, 6_000, 3).with_columns(day=(pl.int_range(6_000) * 7 % 400).cast(pl.Date))


@pytest.fixture(autouse=True)
def _small_memory(monkeypatch, compiled):
    monkeypatch.setattr(files, "CHUNK", 50_000)
    monkeypatch.setattr(scans, "BATCH_ROWS", 700)
    monkeypatch.setattr(table, "HELD", 20_000)
    monkeypatch.setattr(table, "_ROWS_FOR_EACH_COLUMN", 100)
    monkeypatch.setattr(predictions, "_HELD", 20_000)


@pytest.fixture(params=[".parquet", ".csv"])
def folder(request, tmp_path):
    """Twelve files, so that part.10 must come after part.2."""
    return in_files(ROWS.iter_slices(520), tmp_path / "rows", request.param)


@pytest.mark.parametrize("bins", [None, 16])
def test_a_tree_from_files_is_the_tree_from_the_frame(folder, bins):
    options = {"algorithm": "c45", "bins": bins}
    whole = str(learn_tree(ROWS, "y", **options))
    for source in (folder, folder / "part.*", ROWS.lazy()):
        assert str(learn_tree(source, "y", **options)) == whole


@pytest.mark.parametrize("algorithm", ["auto", "c45", "cart"])
def test_bins_change_nothing_where_each_value_gets_one(algorithm):
    rows = ROWS.with_columns(pl.col("many").round(1)).drop("day").head(1500)
    trees = (learn_tree(rows, "y", algorithm=algorithm, bins=bins) for bins in (None, 255))
    assert str(next(trees)) == str(next(trees))


@pytest.mark.parametrize("algorithm", ["auto", "c45", "cart"])
def test_thresholds_part_the_real_values_as_they_parted_the_bins(algorithm):
    tree = learn_tree(ROWS, "y", algorithm=algorithm, bins=9, prune="none")
    assert (
        np.bincount(tree.outcomes(ROWS), minlength=tree.size).tolist() == tree.model.rows.tolist()
    )


def test_bins_are_quantiles_of_a_byte_each():
    data = training_rows(ROWS.drop_nulls("many"), "y", bins=10)
    (column,) = (
        own for own in pickle.loads(pickle.dumps(data)).columns if own.attribute.name == "many"
    )
    assert column.values.dtype == np.uint8
    assert np.ptp(np.bincount(column.values)) <= 1


def test_folds_of_a_binned_table_score_as_the_real_values_do():
    rows = ROWS.with_columns(pl.col("many").round(1)).drop("day")
    scores = [
        inducta.cross_validate(learn_tree, rows, "y", algorithm="cart", bins=bins).accuracy
        for bins in (None, 255)
    ]
    assert scores[0] == scores[1]


def test_names_of_rows_are_set_aside_before_binning(monkeypatch, notices):
    monkeypatch.setattr(identifiers, "_MANY_ROWS", 100)
    rows = ROWS.with_row_index("id").with_columns(who=pl.format("n{}", "id"))
    assert {"id", "who"}.isdisjoint(learn_tree(rows, "y", bins=50, max_depth=1).importance)
    assert sum("only names the rows" in own for own in notices) == 2


def test_a_table_that_will_not_fit(cli, folder):
    assert "--bins 255" in cli("tree", folder, "--target", "y", "--memory", "0.3MB", status=2).err
    cli("tree", folder, "--target", "y", "--memory", "0.3MB", "--bins", "255", "--max-depth", "2")


@pytest.mark.parametrize("suffix", [".csv", ".tsv.gz", ".parquet", ".json", ".jsonl", ".xlsx"])
def test_predictions_in_batches(cli, folder, tmp_path, suffix):
    (tree := learn_tree(ROWS, "y", max_depth=3)).save(model := tmp_path / "model.json")
    cli("predict", model, folder, "--why", "--output", output := tmp_path / f"scored{suffix}")
    read = {
        ".json": pl.read_json,
        ".jsonl": lambda path: pl.read_ndjson(path, infer_schema_length=None),
    }
    scored = read.get(suffix, read_table)(output)
    assert scored.select("prediction", "reason").equals(tree.explain(ROWS)[:, :2])
    assert scored["many"].equals(ROWS["many"])


def test_predictions_in_python_and_as_json(cli, folder, tmp_path):
    for model in (
        learn_tree(ROWS, "y", max_depth=3),
        inducta.learn_perceptron(ROWS, "y", epochs=2),
    ):
        for source in (folder, ROWS.lazy()):
            assert (model.predict(source) == model.predict(ROWS)).all()
            assert np.allclose(model.predict_proba(source), model.predict_proba(ROWS))
        model.save(tmp_path / "model.json")
        record = json.loads(
            cli("predict", tmp_path / "model.json", folder, "--json", "--proba").out
        )
        assert record["predictions"] == model.predict(ROWS).tolist()
        assert np.allclose(record["probabilities"], model.predict_proba(ROWS))


def test_a_column_keeps_its_text_unless_every_batch_has_numbers(cli, tmp_path):
    learn_tree(ROWS, "y", max_depth=0).save(model := tmp_path / "model.json")
    parts = [
        {"code": ["1.50"], "n": ["1"], "late": [None]},
        {"n": ["2.5"], "code": ["x"], "late": ["3"]},
    ]
    folder = in_files(map(pl.DataFrame, parts), tmp_path / "rows", ".csv")
    cli("predict", model, folder, "--output", output := tmp_path / "scored.parquet")
    assert pl.read_parquet(output)[:, :3].rows() == [("1.50", 1.0, None), ("x", 2.5, 3)]
    assert read_table(folder).rows() == [("1.50", 1.0, None), ("x", 2.5, 3)]


def test_an_unreadable_part_leaves_no_output(cli, folder, tmp_path):
    learn_tree(ROWS, "y", max_depth=2).save(model := tmp_path / "model.json")
    (folder / "part.99.parquet").write_bytes(b"PAR1\xff cut short")
    for output in ([], ["--output", tmp_path / "scored.csv"]):
        failed = cli("predict", model, folder, *output, status=2)
        assert not failed.out
        assert "part.99.parquet is a damaged Parquet file" in failed.err
    assert sorted(own.name for own in tmp_path.iterdir()) == ["model.json", "rows"]


def test_what_a_folder_stands_for(tmp_path, notices):
    ROWS.write_parquet(tmp_path / "rows", partition_by="y")
    for name in ("_SUCCESS", ".part.crc", "README.md"):
        (tmp_path / "rows" / name).write_text("x")
    read = read_table(tmp_path / "rows")
    assert read.sort(ROWS.columns).select(ROWS.columns).equals(ROWS.sort(ROWS.columns))
    assert len(notices) == 1
    assert "'README.md'" in notices[0]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        (ROWS.drop("few"), "part.1.parquet and the files before it differ in the columns 'few'"),
        (ROWS.with_columns(few=pl.lit("x")), "'few' is String in .*part.1.parquet"),
    ],
)
def test_files_that_do_not_belong_together(tmp_path, other, message):
    for read in (read_table, learn_tree):
        with pytest.raises(inducta.InputError, match=message):
            read(in_files([ROWS, other], tmp_path))


def test_nothing_to_read_and_nothing_to_overwrite(cli, folder, tmp_path):
    assert "no files that match" in cli("tree", tmp_path / "*.csv", status=2).err
    output = next(folder.iterdir())
    assert "also an input" in cli("itemsets", folder, "--output", output, status=2).err


def test_no_notice_is_lost_from_a_block_that_was_read_ahead(write, notices, monkeypatch):
    def slowly(frame, *arguments):
        time.sleep(0.3 * ("y" in frame["y"]))  # only the blocks that hold the header again
        return body.data_rows(frame, *arguments)

    monkeypatch.setattr(delimited, "data_rows", slowly)
    monkeypatch.setattr(files, "CHUNK", 100_000)  # smaller blocks get no threads
    tree = learn_tree(ROWS, "y", max_depth=2)
    assert len(tree.predict(write(ROWS.write_csv() * 4))) == 4 * len(ROWS)
    assert any(own.startswith("Left out 3 rows") for own in notices)
