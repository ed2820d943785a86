import json

import polars as pl
import pytest

from inducta import association_rules, load
from tests.support.outside import TENNIS, TEXTBOOK

LETTERS = TEXTBOOK / "letters.basket"


def test_the_output_says_how_the_file_was_read(cli):
    out = cli("itemsets", LETTERS, "--min-support", "50%", "--kind", "maximal").out
    assert "one basket a line, parted by commas: 4 baskets, 5 items" in out
    assert "2 maximal itemsets" in out
    assert "column=value" in cli("associate", TENNIS, "--min-count", 4).out


@pytest.mark.parametrize(
    ("command", "key", "count"), [("itemsets", "itemsets", 9), ("associate", "rules", 14)]
)
def test_json_is_one_object(cli, command, key, count):
    record = json.loads(cli(command, LETTERS, "--min-count", 2, "--json", "--steps").out)
    assert (record["baskets"], record["count"], len(record[key])) == (4, count, count)
    assert "Scan 3" in record["steps"]


def test_every_output_holds_every_rule(cli, tmp_path):
    expected = association_rules(LETTERS, min_count=2).to_frame()
    for extension in ("parquet", "csv", "json", "xlsx", "txt"):
        cli("associate", LETTERS, "--min-count", 2, "--output", tmp_path / f"rules.{extension}")
    assert pl.read_parquet(tmp_path / "rules.parquet").equals(expected)
    assert pl.read_json(tmp_path / "rules.json")["antecedent"].equals(expected["antecedent"])
    joined = expected["antecedent"].list.join(", ")
    assert pl.read_csv(tmp_path / "rules.csv")["antecedent"].equals(joined)
    assert pl.read_excel(tmp_path / "rules.xlsx")["antecedent"].equals(joined)
    assert (tmp_path / "rules.txt").read_text().count("=>") == len(expected)


def test_items_stay_text(cli, write, tmp_path):
    file = write('=1+1,"a,b",\x1b[2J汉\n' * 2, "hostile.basket")
    assert "\x1b" not in cli("itemsets", file, "--min-count", 2, "--steps").out
    assert ["\x1b[2J汉"] in [
        own["items"] for own in json.loads(cli("itemsets", file, "--json").out)["itemsets"]
    ]
    cli("itemsets", file, "--min-count", 2, "--output", tmp_path / "out.csv")
    assert {"'=1+1", '"a,b"'} <= set(pl.read_csv(tmp_path / "out.csv")["items"])


def test_from_order_lines_to_recommendations(cli, write, tmp_path):
    orders = write("order,item\n1,tea\n1,milk\n2,tea\n2,milk\n3,jam\n")
    model = tmp_path / "rules.json"
    cli(
        "associate",
        orders,
        "--basket",
        "order",
        "--item",
        "item",
        "--min-count",
        2,
        "--save",
        model,
    )
    assert len(load(model)) == 2
    assert "tea => milk" in cli("recommend", model, "tea").out
    assert "No rule suggests" in cli("recommend", model, "jam").out
    new = write("item,order\nmilk,A7\njam,A8\n", "new.csv")
    (row,) = json.loads(cli("recommend", model, "--file", new, "--json").out)["recommendations"]
    assert (row["basket"], row["item"]) == ("A7", "tea")
    assert "--file" in cli("recommend", model, new, status=2).err
    assert "inducta recommend" in cli("predict", model, orders, status=2).err


def test_help_describes_the_shared_options(cli):
    words = " ".join(cli("associate", "--help").out.split())
    assert "The column that names" in words
    assert "The least number of baskets" in words


def test_an_input_is_never_overwritten(cli, write):
    file = write("a,b\na,b\n")
    assert "also an input" in cli("itemsets", file, "--output", file, status=2).err
