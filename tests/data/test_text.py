from datetime import date, datetime

import pytest

from inducta import read_table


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
