import csv
import io
import zipfile

import polars as pl
import pytest

from inducta import learn_tree, read_table
from inducta.export.files import frame_bytes, write_whole

HOSTILE = ["=1+1", "@SUM(A1)", "-cmd|x", "<script>", "a\"b'c", "back\\slash", "two\nlines", "汉字"]
FRAME = pl.DataFrame({"=name": HOSTILE, "n": range(-4, 4)})


@pytest.mark.parametrize("extension", [".csv", ".tsv", ".csv.gz", ".parquet", ".xlsx"])
def test_what_is_written_reads_back_the_same(write, extension):
    assert read_table(write(frame_bytes(FRAME, extension), f"t{extension}")).equals(FRAME)


def test_no_text_becomes_a_formula():
    rows = csv.reader(io.StringIO(frame_bytes(FRAME, ".csv").decode()))
    assert not any(row[0].startswith(("=", "@", "-")) for row in rows)
    with zipfile.ZipFile(io.BytesIO(frame_bytes(FRAME, ".xlsx"))) as book:
        assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")


def test_signs_and_numbers_are_written_as_they_are_and_sums_are_not():
    safe, sums = ["+", "-", "-1", "-1,200.5", "+1e5", "+/-"], ["+1+1", "-2*3", "\t=A1", "-\n1+A1"]
    rows = csv.reader(io.StringIO(frame_bytes(pl.DataFrame({"x": safe + sums}), ".csv").decode()))
    assert [row[0] for row in rows] == ["x", *safe, *(f"'{own.lstrip()}" for own in sums)]


def test_a_terminal_is_shown_control_characters_and_never_sent_them():
    table = pl.DataFrame({"a\x1b[2J": ["x\ny", "\x07"] * 4, "y": ["汉字", "\rb"] * 4})
    tree = learn_tree(table, "y", steps=True)
    assert "a\\x1b[2J = x\\ny -> 汉字" in str(tree)
    assert not set(f"{tree}{tree.steps}") & set("\x1b\x07\r")


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(write, monkeypatch):
    file = write("old")

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(type(file), "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_whole(file, b"new")
    assert (list(file.parent.iterdir()), file.read_text()) == ([file], "old")
