from datetime import date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.io.arff import loadarff

from inducta import InputError, learn_tree, read_table
from tests.support.tables import random_table

ARFF = {
    "airline": (144, (432, date(1960, 12, 1))),
    "mixed-types": (21, ("humpty", "b", 0, "lazy", "a", 3.4, None)),
    "quoted-nominal": (6, (11, "no")),
    "quoted-nominal-spaces": (6, (11, "no  ")),
    "sparse-quoted": (2, (0, "U", "W", "U", "class B")),
    "strings": (5, ("AS281", "Astronomy, Assyro-Babylonian.;Moon -- Tables.")),
    "timestamps": (2, (datetime(2001, 5, 3, 12, 59, 55),)),
}
HEADER = "@relation r\n@attribute x numeric\n@attribute y {yes,no}\n@data\n"


@pytest.mark.parametrize("name", ARFF)
def test_arff_features(data, name):
    table = read_table(data / "formats" / "arff" / f"{name}.arff")
    assert (len(table), table.row(-1)) == ARFF[name]


def test_sparse_arff(data):
    binary = read_table(data / "formats" / "arff" / "sparse-binary.arff")
    ones = [at for at, cell in enumerate(binary.row(-1)) if float(cell)]
    assert (len(binary), ones) == (61, [198, 209, 303, 339, 369, 409, 412, 482, 501])
    weighted = read_table(data / "formats" / "arff" / "sparse-weighted.arff")
    assert weighted["@weight"].to_list() == [0.5, 0.625, 0.75, 0.875]


@pytest.mark.parametrize("name", ["credit-g", "labor", "glass", "vote"])
def test_arff_agrees_with_scipy(data, name):
    file = data / "tables" / f"{name}.arff"
    rows, _ = loadarff(file)
    for column, theirs in zip(read_table(file), rows.dtype.names, strict=True):
        if column.dtype.is_numeric():
            np.testing.assert_array_equal(column.to_numpy(), rows[theirs])
        else:
            words = [word.decode().strip("'") for word in rows[theirs]]
            assert column.cast(pl.String).fill_null("?").to_list() == words


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "1,yes\n2,yess\n", "Line 6 .* 'yess' .* Did you mean 'yes'"),
        (HEADER + "1\n", "Line 5 .* has 1 value"),
        (HEADER + "{7 1}\n", "Line 5 .* from 0 to 1"),
        (HEADER.replace("numeric", "relational"), "Line 2 .* 'relational'"),
        (HEADER.replace("@data\n", ""), "no @data"),
    ],
)
def test_bad_arff(write, text, message):
    with pytest.raises(InputError, match=message):
        read_table(write(text, "table.arff"))


def test_c45_files(data):
    car = read_table(data / "tables" / "c45" / "car.names")
    assert car.rows() == read_table(data / "tables" / "car.arff").rows()
    thyroid = read_table(data / "tables" / "c45" / "allhypo.data")
    assert thyroid.shape == (2800, 30)
    assert (thyroid["age"][0], thyroid["class"][0], thyroid["TBG"].count()) == (41, "negative", 0)


def test_c45_escapes_and_ignored_columns(write):
    write("yes, no. | classes\nwho: ignore.\nsize: continuous.\nk: a\\,b, c.\n", "t.names")
    table = read_table(write("Ann, 1.5, a\\,b, yes.\nBo, ?, c, no | note\n", "t.data"))
    assert table.rows() == [(1.5, "a,b", "yes"), (None, "c", "no")]


def test_every_form_of_a_table_gives_one_tree(tmp_path):
    table = random_table(5, rows=300).with_columns(
        day=pl.date(2024, 1, pl.col("y").str.slice(1).cast(int) + pl.int_range(300) % 3 + 1)
    )
    table.write_csv(tmp_path / "t.csv")
    table.write_csv(tmp_path / "t.tsv", separator="\t")
    table.write_parquet(tmp_path / "t.parquet")
    table.write_excel(tmp_path / "t.xlsx")
    expected = learn_tree(table, "y")
    assert "day" in expected.columns
    frames = [table.lazy(), table.to_arrow(), table.to_pandas(use_pyarrow_extension_array=True)]
    for form in [*frames, *tmp_path.iterdir()]:
        assert str(learn_tree(form, "y")) == str(expected), form


@pytest.mark.parametrize("dtype", [object, "category", "string", "string[python]"])
def test_pandas_words(dtype):
    frame = pd.DataFrame({"k": pd.Series(["p", "q", None] * 5, dtype=dtype), 7: [1, 2, 2] * 5})
    tree = learn_tree(frame)
    assert "k = q or blank -> 2" in str(tree)
    assert tree.predict(frame).tolist() == [1, 2, 2] * 5


@pytest.mark.parametrize("dtype", ["Int64", "Float32", "float32", "int64[pyarrow]", object])
def test_pandas_numbers(dtype):
    frame = pd.DataFrame({"x": pd.Series([1, 9, None] * 5, dtype=dtype), "y": list("aba") * 5})
    assert "x <= 5 or blank -> a" in str(learn_tree(frame, "y"))


@pytest.mark.parametrize(
    ("contents", "name"), [(b"PAR1 no", "t.parquet"), (b"PK\x03\x04 no", "t.xlsx")]
)
def test_damaged_binary_files(write, contents, name):
    with pytest.raises(InputError, match=name):
        read_table(write(contents, name))


def test_text_in_a_sheet_whose_points_may_part_thousands(tmp_path):
    frame = pl.DataFrame({"income": ["31.500", "8.250", "125.000"], "rate": [1.125, 0.5, 2.25]})
    frame.write_excel(file := tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="--decimal"):
        read_table(file)
    assert read_table(file, decimal="comma").rows()[0] == (31_500, 1.125)
