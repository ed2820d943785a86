import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from inducta import InputError, read_baskets

BASKETS = [["bread", "milk"], ["bread", "jam", "milk"], ["jam"], ["bread", "jam"]]
ONE_HOT = [[1, 0, 1], [1, 1, 1], [0, 1, 0], [1, 1, 0]]
ITEMS = ["bread", "jam", "milk"]
ORDERS = "order,item\n" + "".join(f"{n},{item}\n" for n, own in enumerate(BASKETS) for item in own)


def one_hot(true, false):
    return "bread,jam,milk\n" + "\n".join(",".join([false, true][c] for c in r) for r in ONE_HOT)


@pytest.mark.parametrize(
    "text",
    [
        "milk,milk,bread\nbread,jam,milk\njam\nbread,jam\n",
        "milk, bread\r\n\r\nbread , jam,milk,\r\njam\r\nbread,jam",
        "milk;bread\rbread;jam;milk\rjam\rbread;jam",
        "milk\tbread\nbread\tjam\tmilk\njam\nbread\tjam",
        "milk bread \nbread  jam milk \njam \nbread jam \n",
        "milk,bread,\nbread,jam,milk\n,,\njam,,\nbread,jam,\n",
        "Item 1,Item 2,Item 3\nmilk,bread,\nbread,jam,milk\njam,,\nbread,jam,\n",
        "0,1,2\nmilk,bread,\nbread,jam,milk\njam,,\nbread,jam,\n",
        '"milk","bread"\n"bread","jam","milk"\n"jam"\n"bread","jam"\n',
        'items\n"milk,bread"\n"bread,jam,milk"\njam\n"bread,jam"\n',
        one_hot("1", "0"),
        one_hot("1.0", ""),
        one_hot("TRUE", "FALSE"),
        one_hot("t", ""),
        "id,bread,jam,milk\n1,1,0,1\n2,1,1,1\n3,0,1,0\n4,1,1,0\n",
    ],
)
def test_files_as_people_save_them(write, text):
    assert list(read_baskets(write(text))) == BASKETS


@pytest.mark.parametrize(
    "source",
    [
        lambda: (iter(basket * 2) for basket in BASKETS),
        lambda: [{*basket, None, float("nan")} for basket in BASKETS],
        lambda: dict(enumerate(BASKETS)),
        lambda: pl.Series(BASKETS),
        lambda: pd.Series(BASKETS),
        lambda: pl.DataFrame({"id": range(4), "items": BASKETS}),
        lambda: pd.DataFrame({"items": BASKETS}),
        lambda: pd.DataFrame(ONE_HOT, columns=ITEMS).astype(bool),
        lambda: pd.DataFrame(ONE_HOT, columns=ITEMS).astype(pd.SparseDtype(bool, False)),
        lambda: pl.DataFrame(ONE_HOT, ITEMS, orient="row").lazy(),
    ],
)
def test_baskets_in_memory(source):
    assert list(read_baskets(source())) == BASKETS


@pytest.mark.parametrize("form", [np.array, sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_a_matrix_numbers_its_items(form):
    assert list(read_baskets(form(ONE_HOT))) == [[0, 2], [0, 1, 2], [1], [0, 1]]


def test_a_workbook_without_a_header(tmp_path):
    padded = pl.DataFrame([own + [None] * (3 - len(own)) for own in BASKETS], orient="row")
    padded.write_excel(tmp_path / "baskets.xlsx", include_header=False, autofilter=False)
    assert list(read_baskets(tmp_path / "baskets.xlsx")) == BASKETS


def test_items_are_numbers_only_where_nothing_is_lost(write):
    assert list(read_baskets(write("10 9\n9\n", "a.dat"))) == [[9, 10], [9]]
    assert list(read_baskets(write("007 7\n7\n", "a.dat"))) == [["007", "7"], ["7"]]


def test_baskets_of_equal_length(write):
    assert list(read_baskets(write("A,B\nA,B\nA,C\nA,C\n"))) == [["A", "B"]] * 2 + [["A", "C"]] * 2


@pytest.mark.parametrize("quantity", [None, "Quantity"])
def test_returns_and_blanks_are_no_purchases(write, notices, quantity):
    lines = (
        "b,i,Quantity\n1,milk,2\n2,jam,-1\n1,,1\n1,milk ,1\n,tea,1\n3,jam,1\n3,tea,-2\n3,egg,0\n"
    )
    baskets = read_baskets(write(lines), basket="b", item="i", quantity=quantity)
    assert list(baskets) == [["milk"], ["jam"]]
    assert baskets.names.to_list() == [1, 3]
    assert notices == [
        "Left out 2 order lines with a negative quantity (returns).",
        "Left out 1 order line with quantity 0.",
        "Left out 1 order line with a blank basket.",
        "Left out 1 order line with a blank item.",
    ]


@pytest.mark.parametrize("returned", ["−1", "(1)", "1-"])
def test_a_return_however_it_is_written(write, returned):
    file = write(f"b,i,qty\n1,milk,2\n1,jam,{returned}\n")
    assert list(read_baskets(file, basket="b", item="i")) == [["milk"]]


def test_order_lines_in_frames(write):
    for frame in (
        pl.read_csv(write(ORDERS)).reverse(),
        pd.read_csv(write(ORDERS)).astype("category"),
    ):
        assert list(read_baskets(frame, basket="order", item="item")) == BASKETS


def test_cells_that_list_items(write):
    text = "id,bought\n" + "\n".join(f'{n},"{",".join(own)}"' for n, own in enumerate(BASKETS))
    assert list(read_baskets(write(text), item="bought")) == BASKETS


def test_a_table_keeps_its_columns_apart_and_cuts_its_numbers(write):
    rows = "".join(
        f"yes,{'yes' if age < 30 else 'no'},{age},{age % 20}\n" for age in range(10, 70, 10)
    )
    baskets = read_baskets(write("smoker,insured,age,rank\n" + rows), bins=3)
    assert next(iter(baskets)) == ["age=up to 25", "insured=yes", "rank=10", "smoker=yes"]
    assert baskets.items.to_list()[:2] == ["age=over 25 to 45", "age=over 45"]


def test_a_one_hot_table_with_another_column(data):
    baskets = read_baskets(data / "baskets/supermarket.arff.gz")
    assert len(baskets) == 4627
    assert {"bread and cake", "total=high"} <= set(baskets.items)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ORDERS, "--basket 'order' --item 'item'"),
        (ORDERS.removeprefix("order,item\n"), "--layout lines"),
        ("5.1,3.5,setosa\n5.1,3.5,setosa\n4.9,3.0,virginica\n", "--layout lines"),
        ("home,away\nA,B\nB,C\nC,A\n", "--layout table"),
        ("a,b,c\n2,0,0\n0,3,0\n0,0,5\n0,0,1\n", "--layout one-hot"),
        ("size,colour\nbig,red\nbig,blue\nsmall\nsmall,red\n", "Line 4 .* --layout lines"),
        ('a,b\n"c,a\nb\n', "quote"),
        (",,\n,,\n", "no items"),
    ],
)
def test_a_file_that_is_unclear_gets_the_option_that_settles_it(write, text, message):
    with pytest.raises(InputError, match=message):
        read_baskets(write(text))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"basket": "order"}, "--item"),
        ({"item": "item"}, "--basket"),
        ({"basket": "ordr", "item": "item"}, "Did you mean 'order'"),
        ({"basket": "order", "item": "item", "quantity": "item"}, "should hold numbers"),
    ],
)
def test_options_that_do_not_fit(write, options, message):
    with pytest.raises(InputError, match=message):
        read_baskets(write(ORDERS), **options)


@pytest.mark.parametrize("source", [["milk,bread", "jam"], [1, 2], 5, [], [[]], [[["a"], ["b"]]]])
def test_things_that_are_not_baskets(source):
    with pytest.raises(InputError):
        read_baskets(source)


def test_baskets_whose_names_are_errors_or_in_wide_digits(write, notices):
    lines = "b,Goods\n1,tea\n\uff11,jam\n#N/A,egg\n2,TEA\n#N/A,ham\n3,tea\n"
    assert list(read_baskets(write(lines), basket="b", item="Goods")) == [
        ["jam", "tea"],
        ["tea"],
        ["tea"],
    ]
    assert "2 order lines with a blank basket" in notices[0]
    assert notices[1].startswith("In 'Goods', read 'TEA' as 'tea'")
