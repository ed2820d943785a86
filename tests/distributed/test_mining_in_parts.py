import polars as pl
import pytest

import inducta
from inducta import association_rules, frequent_itemsets, read_baskets
from inducta.data.baskets import PartedBaskets
from inducta.learn.association import partition
from inducta.read import files, scans
from tests.support.baskets import brute_itemsets, itemsets_of, random_baskets
from tests.support.shops import ORDERS, in_files, scattered, seasons

LINES = seasons()


@pytest.fixture(scope="module", params=[".parquet", ".csv"])
def folder(request, tmp_path_factory):
    return scattered(LINES, tmp_path_factory.mktemp("shop"), request.param)


@pytest.fixture(scope="module")
def parted(folder):
    baskets = read_baskets(folder, **ORDERS, memory="300kB")
    assert len(baskets.parts) > 5
    return baskets


@pytest.mark.parametrize("seed", range(24))
def test_against_brute_force(seed, either_mode):
    baskets, kind = random_baskets(seed), ("all", "closed", "maximal")[seed % 3]
    min_count, length = max(len(baskets) // (4 + seed), 1), (None, 2, None, 3)[seed % 4]
    parted = read_baskets(baskets, memory=max(50 * len(baskets), 1000))
    found = frequent_itemsets(parted, min_count=min_count, kind=kind, max_length=length)
    assert itemsets_of(found) == brute_itemsets(baskets, min_count, kind, length)


def test_files_that_fit_are_joined_into_the_same_baskets(folder):
    whole, streamed = (read_baskets(own, **ORDERS) for own in (LINES, folder))
    assert list(streamed) == list(whole)
    assert streamed.names.equals(whole.names)


def test_each_basket_is_whole_in_one_part(parted):
    assert sorted(parted) == sorted(read_baskets(LINES, **ORDERS))


@pytest.mark.parametrize(
    "options",
    [{}, {"min_count": 1}, {"min_count": 40}, {"kind": "closed"}, {"algorithm": "apriori"}],
    ids=str,
)
def test_itemsets(parted, options, compiled):
    whole = frequent_itemsets(LINES, **ORDERS, **options)
    assert itemsets_of(frequent_itemsets(parted, **options)) == itemsets_of(whole)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"sort_by": "lift", "top": 100},
        {"then": "s1-twin", "exclude": "all-0"},
        {"min_count": 15, "min_confidence": 0.3},
        {"min_support": "3%", "steps": True},
    ],
    ids=str,
)
def test_rules(parted, options, compiled):
    whole, found = (
        association_rules(LINES, **ORDERS, **options),
        association_rules(parted, **options),
    )
    assert len(whole)
    assert found.to_frame().equals(whole.to_frame())
    assert str(found.steps) == str(whole.steps)


def test_too_many_candidates_leave_it_to_apriori(parted, monkeypatch, compiled):
    monkeypatch.setattr(partition, "_SPARE", 0)
    whole = frequent_itemsets(LINES, **ORDERS, min_count=6)
    found = frequent_itemsets(parted, min_count=6, max_results=len(whole))
    assert found.to_frame().equals(whole.to_frame())
    with pytest.raises(inducta.LimitError, match=r"--min-count \d+ gives"):
        frequent_itemsets(parted, min_count=6, max_results=len(whole) - 1)


@pytest.mark.parametrize("memory", [None, 1000])
def test_files_that_differ_in_types_and_spellings(tmp_path, memory, notices):
    texts = ["7,1,1\n8,1,1\n8,2,-1", "7,Milk,1\nC9,milk,1\n8,1,-1", "C9,milk,1\n8,milk,1\n007,1,1"]
    for at, text in enumerate(texts):
        (tmp_path / f"{at}.csv").write_text(f"order,item,qty\n{text}\n" + "7,1,1\n" * 9)
    (tmp_path / "3.csv").write_text("order,item,qty\n")
    baskets = read_baskets(tmp_path, **ORDERS, memory=memory or "1GB")
    assert sorted(baskets) == [["1"], ["1", "milk"], ["1", "milk"], ["milk"]]
    assert "Left out 2 order lines with a negative quantity (returns)." in notices


def test_one_long_file_and_a_lazy_frame(tmp_path, monkeypatch, compiled):
    monkeypatch.setattr(files, "CHUNK", 30_000)
    monkeypatch.setattr(scans, "BATCH_ROWS", 2_000)
    lines, whole = LINES.sample(fraction=1, shuffle=True, seed=0), read_baskets(LINES, **ORDERS)
    lines.write_csv(tmp_path / "a.csv"), lines.write_parquet(tmp_path / "a.parquet")
    for source in (tmp_path / "a.csv", tmp_path / "a.parquet", lines.lazy()):
        assert list(read_baskets(source, **ORDERS)) == list(whole)
        assert isinstance(read_baskets(source, **ORDERS, memory="0.2MB"), PartedBaskets)
    (tmp_path / "a.dat").write_text("".join(f"{' '.join(own)}\n" for own in whole))
    assert list(read_baskets(tmp_path / "a.dat")) == list(whole)


def test_other_layouts_in_a_folder(tmp_path):
    lists = [pl.DataFrame({"items": own}) for own in ([["a", "b"], ["c"]], [["b", "d"]])]
    assert list(read_baskets(in_files(lists, tmp_path / "l"))) == [["a", "b"], ["c"], ["b", "d"]]
    ticks = [pl.DataFrame({"a": [1, 0], "b": [0, 0]}), pl.DataFrame({"b": [1], "a": [1]})]
    folder = in_files(ticks, tmp_path / "t", ".csv")
    assert list(read_baskets(folder, layout="one-hot")) == [["a"], [], ["a", "b"]]


def test_a_quantity_in_only_some_files(tmp_path):
    folder = in_files([LINES.head(3), LINES.tail(3).with_columns(qty=1)], tmp_path)
    with pytest.raises(inducta.InputError, match="not alike"):
        read_baskets(folder, **ORDERS)


def test_the_command(cli, folder, compiled):
    columns = "--basket", "order", "--item", "item"
    assert cli("associate", folder, *columns, "--memory", "0.3MB") == cli(
        "associate", folder, *columns
    )
    assert "such as 500MB" in cli("itemsets", folder, *columns, "--memory", "4", status=2).err
