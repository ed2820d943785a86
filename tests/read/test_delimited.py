import csv
import gzip
import io
import json

import pytest

from inducta import InputError, read_table
from inducta.read.table import open_table

ROWS = [
    ("name", "size", "note"),
    ("Zoë Müller", 1.5, 'said "hi", twice'),
    ("François", 20.0, "a;b|c"),
    ("Renée Çelik", -3.25, "two\nlines"),
]


def written(**dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(ROWS)
    return text.getvalue()


def check(file, **options):
    table = read_table(file, **options)
    assert [tuple(table.columns), *table.rows()] == ROWS


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_NONNUMERIC, csv.QUOTE_ALL])
def test_dialects(write, delimiter, ending, quoting):
    check(write(written(delimiter=delimiter, lineterminator=ending, quoting=quoting)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_gzipped_or_not(write, notices, encoding):
    check(write(written().encode(encoding)))
    check(write(gzip.compress(written().encode(encoding)), "table.csv.gz"))
    assert bool(notices) == (encoding == "cp1252")


def test_a_given_encoding_overrides_the_guess(write):
    assert read_table(write(b"a,b\n\xa3,1\n"), encoding="cp1252")["a"][0] == "£"


def test_a_late_accent(write):
    file = write(("a,b\n" + "plain,1\n" * 100_000 + "café,2\n").encode())
    assert read_table(file)["a"][-1] == "café"


def test_the_csv_spectrum(data):
    files = sorted((data / "formats" / "csv").glob("*.csv"))
    assert len(files) == 11
    for file in files:
        twin = json.loads(file.with_suffix(".json").read_text("utf-8"))
        assert open_table(file).frame().fill_null("").to_dicts() == twin, file.name


def test_repeated_and_empty_names(write, notices):
    assert read_table(write(",a,a,\n1,2,3,\n")).columns == ["unnamed_1", "a", "a_2"]
    assert "More than one column is called 'a'" in notices[0]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("a,b,c\n1,2,3\n4,5\n", "Line 3 .* has 2 cells, but the header, on line 1, has 3"),
        ("a,b\n1,2\n\n3,4,5\n", "Line 4 .* has 3 cells"),
        ('a,b\n1,2\n3,"open\n5,6\n', "Line 3 .* never closed"),
        ("land,2020\nChad,1950\nPeru,2013\n", "--header 1 if it names them"),
        (gzip.compress(b"a,b\n1,2\n", mtime=0)[:-6], "damaged or cut short"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is not text"),
    ],
)
def test_a_bad_file_names_the_cause_and_the_place(write, contents, message):
    with pytest.raises(InputError, match=message):
        read_table(write(contents))


def test_a_missing_file_suggests_the_near_one(write):
    with pytest.raises(InputError, match=r"no file .* Did you mean 'table.csv'"):
        read_table(write("a\n").with_name("tabel.csv"))


@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_a_nul_character_gets_a_message(write, encoding):
    path = write("a,b\n" + "one,two\n" * 300 + "th\0ree,four\n")
    with pytest.raises(InputError, match=r"Line 302 .* NUL"):
        read_table(path, encoding=encoding)


def test_codes_that_show_their_zeros_only_late(write):
    codes = [str(at % 1000) for at in range(15_000)] + ["007", "0042"] * 2_000
    table = read_table(write("code,y\n" + "".join(f"{own},yes\n" for own in codes)))
    assert table["code"].to_list() == codes
