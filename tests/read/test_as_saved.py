"""A file as people really save it gives the same result as the clean one."""

import csv
import io
import json
import os
import sqlite3
import subprocess
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from xlsxwriter import Workbook

import inducta
from inducta import InputError, read_baskets, read_table
from inducta.read import files
from tests.support.outside import COMMAND

_RANDOM = np.random.default_rng(0)
CLEAN = pl.DataFrame(
    {
        "Order No": np.repeat(np.arange(100, 130), 2),
        "signed": [date(2023, 1, 1) + timedelta(days=7 * at) for at in range(60)],
        "city": _RANDOM.choice(["Zürich", "New York", "São Paulo, SP", "Leeds"], 60),
        "income": _RANDOM.uniform(900, 90_000, 60).round(2),
        "age": _RANDOM.integers(18, 80, 60),
    }
).with_columns(paid=pl.when(pl.col("income") > 40_000).then(pl.lit("yes")).otherwise(pl.lit("no")))
HEAD, ROWS = CLEAN.columns, [list(row) for row in CLEAN.rows()]
SUMS = [None, None, round(CLEAN["income"].sum(), 2), CLEAN["age"].sum(), None]
LAYOUTS = {
    "title": [["Loans, by city"], [], HEAD, *ROWS],
    "title without a gap": [["Loans"], ["# Exported: today"], HEAD, *ROWS],
    "facts above": [["Made by", "Ann", "on", "Monday"], ["Rows", 60], HEAD, *ROWS],
    "groups above": [["Who", None, None, "Figures", None, None], HEAD, *ROWS],
    "away from the corner": [[], [], *([None, None, *row] for row in [HEAD, *ROWS])],
    "blank rows": [HEAD, [], *ROWS[:9], [None] * 6, [" "], *ROWS[9:], [None] * 6],
    "blank column": [[*row[:2], None, *row[2:], None] for row in [HEAD, *ROWS]],
    "units": [HEAD, [None, None, None, "EUR", "(years)", None], *ROWS],
    "dashes": [HEAD, [None, None, None, "-", "-", None], *ROWS],
    "header again": [HEAD, *ROWS[:30], HEAD, *ROWS[30:]],
    "total": [HEAD, *ROWS, ["Total", *SUMS]],
    "total without a label": [HEAD, *ROWS, [None, *SUMS]],
    "subtotals": [HEAD, *ROWS[:9], ["Subtotal", *SUMS], *ROWS[9:], ["Grand Total", *SUMS]],
    "notes below": [HEAD, *ROWS, ["TOTAL:", *SUMS], [], ["Source: the bank"], ["All in euros"]],
}


def as_csv(rows, padded=False, **dialect):
    text, width = io.StringIO(), max(map(len, rows)) * padded
    csv.writer(text, **dialect).writerows([*row, *[None] * (width - len(row))] for row in rows)
    return text.getvalue()


def as_workbook(**sheets):
    file = io.BytesIO()
    with Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return file.getvalue()


SAVERS = {
    "csv": as_csv,
    "padded": lambda rows: as_csv(rows, True, delimiter=";", quoting=csv.QUOTE_ALL),
    "sep": lambda rows: "sep=|\r\n" + as_csv(rows, True, delimiter="|"),
    "utf-16": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "excel": lambda rows: as_workbook(Loans=rows),
}


@pytest.fixture(params=[files.CHUNK, 2000], ids=["whole", "in blocks"])
def any_blocks(request, monkeypatch):
    monkeypatch.setattr(files, "CHUNK", request.param)


@pytest.fixture(scope="module")
def tree():
    return inducta.learn_tree(CLEAN, "paid")


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_table_is_found_wherever_it_is(write, notices, tree, layout, saver, any_blocks):
    file = write(SAVERS[saver](LAYOUTS[layout]))
    assert_frame_equal(read_table(file), CLEAN)
    assert bool(notices) != layout.startswith(("blank", "away"))
    assert tree.predict(file).tolist() == CLEAN["paid"].to_list()
    options = {"basket": "order no", "item": "CITY"}
    assert list(read_baskets(file, **options)) == list(read_baskets(CLEAN, **options))


@pytest.mark.parametrize("saver", ["csv", "excel"])
def test_no_header(write, notices, saver):
    table = read_table(write(SAVERS[saver](ROWS)))
    assert (table.columns[0], table.rows()) == ("column_1", CLEAN.rows())
    assert "--header 1" in notices[0]
    words = [[city, paid] for city, paid in CLEAN.select("city", "paid").rows()]
    assert len(read_table(write(SAVERS[saver](words)))) == 60
    assert len(read_table(write(SAVERS[saver](words)), header=1)) == 59


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("kind,n\nPart,1\nTotal,5\nPart,2\nPart,4\nTotal,3\n", (5, 2)),
        ("name,age,job\nAnn,30,cook\nBob,41,vet\nCy,52,vet\nDee Jones,,\n", (4, 3)),
        ("name,age,job\nAnn,unknown,cook\nBob,41,vet\nCy,52,vet\nDi,3,vet\nEd,9,vet\n", (5, 3)),
        ("name,age,size\nAnn,-,-\nBob,41,1\nCy,52,2\n", (3, 3)),
        ("land,2019,2020,2021\nChad,5,7,6\nPeru,9,8,7\n", (2, 4)),
        ("0,1,2\n5,7,6\n9,8,7\n", (2, 3)),
        (",y\n0,a\n1,b\n", (2, 2)),
        ("a,b\n1,\n2,\n3,\n,6\n", (4, 2)),
    ],
)
def test_rows_of_data_are_not_taken_for_anything_else(write, text, shape):
    assert read_table(write(text)).shape == shape


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", ["北京市朝阳区", "上海市浦东新区", "广州市天河区", "深圳市南山区"]),
        ("shift_jis", ["東京都しぶや区", "大阪府さかい市", "ほっかいどう", "カタカナの町"]),
        ("cp1252", ["Besançon", "Saint-Étienne", "Orléans", "Nîmes, à côté"]),
    ],
)
def test_legacy_encodings_are_reported_with_a_sample(write, notices, encoding, words, any_blocks):
    rows = [["city", "n"], *[["plain", 0]] * 400, *([own, 1] for own in words * 30)]
    table = read_table(write(as_csv(rows).encode(encoding), "données 2024.csv"))
    assert table["city"].to_list()[400:] == words * 30
    (said,) = notices
    assert words[0] in said
    assert "--encoding" in said


@pytest.mark.parametrize("late", ["007", "n/a", "1.5", '"two\nlines"'])
def test_blocks_make_no_difference(write, monkeypatch, notices, late):
    rows = "".join(f'{at},"a ""{at % 3}""\nb",{at / 4}\n' for at in range(900))
    file = write(f"n,text,x\n{rows}{late},c,1\n{rows}")
    whole = read_table(file)
    monkeypatch.setattr(files, "CHUNK", 1000)
    assert_frame_equal(read_table(file), whole)
    with pytest.raises(InputError, match=r"Line 1,802 .* has 2 cells"):
        read_table(write(f"n,text,x\n{rows}1,2\n{rows}"))


def test_codes_are_known_by_their_zeros_even_far_down(write, any_blocks):
    rows = "".join(f"{90_000 + at},{at}\n" for at in range(900))
    table = read_table(write(f"zip,n\n{rows}00501,07\n"))
    assert table.row(-1) == ("00501", 7)


def test_sheets(write, notices):
    table, other = [HEAD, *ROWS], [["a", "b", "c"], *[[1, 2, 3]] * 50]
    file = write(as_workbook(Empty=[], About=[["Read me"], ["Version", 2]], Loans=table))
    assert_frame_equal(read_table(file), CLEAN)
    assert "--sheet" in notices[0]
    file = write(as_workbook(Other=other, Loans=table))
    with pytest.raises(InputError, match=r"several tables: 'Other', 'Loans'.*--sheet"):
        read_table(file)
    assert read_table(file, sheet="loans").equals(read_table(file, sheet=2))
    assert inducta.learn_tree(file, "paid").columns == ("income",)


def test_a_sheet_loses_nothing(write):
    rows = [
        [0.100000000001, "007", True, "NA"],
        [1e-15, "7", False, "None"],
        ["n/a", "1", True, "ZA"],
    ]
    table = read_table(write(as_workbook(Sheet=[list("abcd"), *rows])))
    assert table.rows() == [*map(tuple, rows[:2]), (None, *rows[2][1:])]


def test_exports_match_every_spelling_of_training(write, notices, tmp_path):
    owns = [("yes", "good")] * 9 + [("Yes", "Good"), ("YES\u00a0", "good")] + [("no", "bad")] * 20
    tree = inducta.learn_tree(file := write(as_csv([["owns", "y"], *owns])), algorithm="id3")
    tree.save(tmp_path / "model.json")
    tree, expected = inducta.load(tmp_path / "model.json"), [y.lower() for _, y in owns]
    assert tree.n_leaves == 2
    assert tree.predict(file).tolist() == expected
    assert tree.predict(pl.DataFrame({"owns": [own for own, _ in owns]})).tolist() == expected
    query = f"SELECT {tree.to_sql('sqlite')} FROM (SELECT ? AS owns)"
    database = sqlite3.connect(":memory:")
    assert [database.execute(query, row[:1]).fetchone()[0] for row in owns] == expected
    exec(tree.to_python(), scope := {})
    assert [scope["predict"]({"owns": own}) for own, _ in owns] == expected

    assert tree.predict(write("OWNS\nyeS\nNO\n", "new.csv")).tolist() == ["good", "bad"]
    assert "'NO' as 'no'" in notices[-1]


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize(
    ("above", "below"),
    [([], []), ([["Till roll"], []], [["Total", 24]]), ([["# Exported today"]], [["(24 rows)"]])],
)
def test_one_basket_a_line(write, notices, saver, above, below):
    baskets = [["bread", "milk"], ["jam"], ["bread", "eggs", "jam"], ["eggs", "milk"]] * 6
    typed = [*baskets[:-1], ["Eggs", " MILK"]]
    assert list(read_baskets(write(SAVERS[saver]([*above, *typed, *below])))) == baskets


def test_inspect(cli, write):
    file = write(as_csv([["id", *HEAD], *([at, *row] for at, row in enumerate(ROWS))]))
    shown = json.loads(cli("inspect", file, "--ignore", "order_no", "--json").out)["columns"]
    assert [(own["type"], own["distinct"], own["role"]) for own in shown[:4]] == [
        ("number", 60, "names the rows"),
        ("number", 30, "ignored"),
        ("date", 60, "attribute"),
        ("category", 4, "attribute"),
    ]
    assert "target (quantity)" in cli("inspect", file, "--target", "Income").out


def test_an_ascii_locale(write):
    file = write(as_csv([HEAD, *ROWS]), "prêts à taux.csv")
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*COMMAND, "tree", file, "--target", "city", "--algorithm", "id3", "--steps"]
    ran = subprocess.run(command, env=os.environ | plain, capture_output=True, check=True)
    assert b"Tree for city" in ran.stdout


@pytest.mark.parametrize("learner", ["tree", "c45", "binned", "rules", "perceptron"])
@pytest.mark.parametrize("taught", range(2))
def test_percentages_mean_the_same_in_a_sheet_and_in_its_csv(write, tmp_path, learner, taught):
    tenths = [(at * 37) % 400 for at in range(120)]
    classes = ["high" if own > 123 else "low" for own in [*tenths, 123, 1200]]
    pairs = list(zip([*tenths, 123, 1200], classes, strict=True))
    files = [
        write("rate,y\n" + "".join(f"{own / 10}%,{y}\n" for own, y in pairs)),
        write(as_workbook(a=[["rate", "y"], *([own / 1000, y] for own, y in pairs)]), "a.xlsx"),
    ]
    options = {"c45": {"algorithm": "c45"}, "binned": {"bins": 255}}.get(learner, {})
    learned = getattr(inducta, f"learn_{learner}", inducta.learn_tree)(files[taught], **options)
    learned.save(tmp_path / "model.json")
    model, expected = inducta.load(tmp_path / "model.json"), learned.predict(files[taught])
    assert (expected == classes).mean() > 0.9
    assert model.predict(files[1 - taught]).tolist() == expected.tolist()
    assert inducta.evaluate(model, files[1 - taught]).accuracy == (expected == classes).mean()


def test_whole_percentages_in_a_sheet_keep_their_scale(write):
    sheet = write(as_workbook(a=[["rate", "y"], *([at, at > 12] for at in range(40))]), "a.xlsx")
    signed = write("rate,y\n" + "".join(f"{at}%,{at > 12}\n" for at in range(40)))
    for one, other in ((sheet, signed), (signed, sheet)):
        assert inducta.evaluate(inducta.learn_tree(one), other).accuracy == 1
