from datetime import date, datetime

import pytest

from inducta import InputError, read_table


def column(write, *cells):
    return read_table(write("n\tx\n" + "".join(f"1\t{cell}\n" for cell in cells)))["x"].to_list()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", "", "?", "NA", " 3 "], [1, None, None, None, 3]),
        (["1.5", "1e3", "-inf"], [1.5, 1000, float("-inf")]),
        (["1,5", "2,25"], [1.5, 2.25]),
        (["$1,200.50", "$3"], [1200.5, 3]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["007", "7"], ["007", "7"]),
        (["2", "3", "5more", "5more"], ["2", "3", "5more", "5more"]),
        (["TRUE", "false"], [True, False]),
        (["2024-02-29", ""], [date(2024, 2, 29), None]),
        (["2024-02-29T10:30:00"], [datetime(2024, 2, 29, 10, 30)]),
        (["NA", "None", "ZA", "?"], ["NA", "None", "ZA", None]),
    ],
)
def test_cells_take_the_type_that_they_show(write, cells, values):
    assert column(write, *cells) == values


def test_a_word_is_blank_among_words_only_if_it_is_among_numbers(write):
    table = read_table(write("age,country,cover\n30,NA,None\nNA,ZA,full\n"))
    assert table.rows() == [(30, None, "None"), (None, "ZA", "full")]


def test_one_stray_word_does_not_make_numbers_categories(write, notices):
    assert column(write, *range(20), "oops") == [*range(20), None]
    assert "'oops' was read as blank in 1 row" in notices[0]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234,5", "12.000", "7"], [1234.5, 12000, 7]),
        (["1\u00a0234,50 €", "−3 €", "(12)"], [1234.5, -3, -12]),
        (["1,23,456", "₹5", "CHF 1'200"], [123456, 5, 1200]),
        (["\uff11\uff12\uff0e\uff15", "15 %"], [12.5, 15]),
        (["1.5", "2,5", "3.25"], [1.5, 2.5, 3.25]),
        (["4", "#DIV/0!", "\N{EM DASH}", "5"], [4, None, None, 5]),
        (["10²", "10³"], ["10²", "10³"]),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
    ],
)
def test_dressed_numbers(write, cells, values):
    assert column(write, *cells) == values


@pytest.mark.parametrize(
    "form",
    [
        *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%m/%d/%y", "%Y/%m/%d", "%d %b %Y"),
        *("%B %d, %Y", "%d-%b-%y", "%Y年%m月%d日", "%a, %d %b %Y"),
        *("%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%SZ"),
    ],
)
def test_dates_in_the_usual_spellings(write, form):
    days = [datetime(2024, 1, 2, 0, 5), datetime(1999, 12, 31, 12, 30), datetime(2024, 9, 3, 23)]
    expected = days if "%M" in form else [own.date() for own in days]
    assert column(write, *(own.strftime(form) for own in days)) == expected


@pytest.mark.parametrize(
    ("text", "option", "value"),
    [
        ("n,x\n1,01/02/2024\n2,03/04/2024\n", {"dates": "mdy"}, date(2024, 1, 2)),
        ("n,x\n1,13/02/2024\n2,02/14/2024\n3,14/02/2024\n", None, None),
        ("n,x\n1,24/01/31\n2,24/02/15\n", {"dates": "ymd"}, date(2024, 1, 31)),
        ("n;x\n1;1.234\n2;5.678\n", {"decimal": "comma"}, 1234),
        ("n\tx\n1\t1,234\n2\t5,678\n", {"decimal": "comma"}, 1.234),
    ],
)
def test_what_is_ambiguous_names_the_option_that_settles_it(write, text, option, value):
    with pytest.raises(InputError, match=f"column 'x'.*--{next(iter(option or ['dates']))}"):
        read_table(write(text))
    if option:
        assert read_table(write(text), **option)["x"][0] == value


def test_other_columns_show_the_decimal_mark(write):
    assert read_table(write("a;b\n1.234;0,5\n2.000;1,25\n"))["a"].to_list() == [1234, 2000]
    assert read_table(write("a;b\n1.234;0.5\n2.000;1.25\n"))["a"].to_list() == [1.234, 2]


def test_a_word_among_few_numbers_is_never_silent(write, notices):
    assert column(write, 0, 1, 1, "x", "x") == ["0", "1", "1", "x", "x"]
    assert "read as categories, since it also holds 'x'" in notices[0]


@pytest.mark.parametrize(
    "cells",
    [
        ["yes", "yes", "Yes", "YES ", "yes.", "\uff59es\u00a0"],
        ["New York", "New York", "new  york", "New\u00a0York"],
        ["café", "café", "cafe\u0301", "CAFÉ"],
        ["Y", "Y", "y"],
    ],
)
def test_stray_spellings_are_one_value(write, notices, cells):
    assert set(column(write, *cells)) == {cells[0]}
    assert "--spellings keep" in notices[-1]


@pytest.mark.parametrize(
    "cells",
    [["AA", "Aa", "aa"], ["85123A", "85123a"], ["AABB", "aabb"], ["AAA", "Aaa"], ["A", "a"]],
)
def test_case_may_carry_meaning(write, notices, cells):
    assert column(write, *cells) == cells
    assert "--spellings merge" in notices[-1]
    assert read_table(write("x\n" + "\n".join(cells)), spellings="merge")["x"].n_unique() == 1


@pytest.mark.parametrize("rows", [3_000, 24_000])
def test_a_long_column_is_read_as_its_values_would_be(write, rows):
    pools = [["a", "b", ""], ["yes", "yes", "Yes"], [" a", "b", "b"], ["007", "7", "1"]]
    pools += [["1", "NA", "2"], ["true", "false", ""], ["2024-01-02"] * 3, ["1.5", "2", "$3"]]
    lines = ["\t".join(row) for row in zip(*pools, strict=True)] * (rows // 3)
    table = read_table(write("\n".join(["\t".join(f"c{at}" for at in range(8)), *lines])))
    for own, pool in zip(table, pools, strict=True):
        assert own.to_list() == column(write, *pool * 4)[:3] * (rows // 3)


def test_a_wide_table_is_read_as_each_of_its_columns_would_be(write, notices):
    pools = [
        ["1", "2", ""],
        ["1.5", "2"],
        ["007", "7"],
        ["a", "b", ""],
        ["yes", "Yes"],
        [" a", "b"],
    ]
    pools += [["1", "nan"], ["true", "false"], ["2024-01-02"], ["1e3", "inf"], ["x1", "y"], [""]]
    columns = [[pool[row % len(pool)] for row in range(6)] for pool in pools * 2]
    lines = ["\t".join(row) for row in zip(*columns, strict=True)]
    table = read_table(write("\n".join(["\t".join(f"c{at}" for at in range(24)), *lines])))
    assert [own.to_list() for own in table] == [column(write, *own) for own in columns]
