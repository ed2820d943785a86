"""Any input gives a result or one of the two errors, and input past a limit a quick refusal."""

import gzip
import io
import random
import subprocess
import zipfile

import pytest
from xlsxwriter import Workbook

from tests.support import fuzzing
from tests.support.outside import COMMAND


@pytest.mark.parametrize("target", fuzzing.TARGETS)
def test_changed_files(target, tmp_path, plain):
    chance, samples = random.Random(0), fuzzing.samples(target)
    change = fuzzing.changed_json if target == "model" else fuzzing.changed_bytes
    assert all(fuzzing.attempt(target, tmp_path, own) for own in samples)
    tries = 400 if target == "model" else 120
    results = [
        fuzzing.attempt(target, tmp_path, change(chance.choice(samples), chance))
        for _ in range(tries)
    ]
    assert any(results)


def test_a_date_form_with_minutes_but_no_hour(tmp_path):
    header = b"@relation r\n@attribute d date 'yyyy-MM-dd mm'\n@data\n"
    assert not fuzzing.attempt("arff", tmp_path, header + b"'2020-01-02 04'\n")


def far_corner():
    file = io.BytesIO()
    with Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "a"), sheet.write("XFD1048576", 1)
    return file.getvalue()


def swollen_workbook():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 210_000_000)
    return file.getvalue()


def sparse():
    columns = "".join(f"@attribute x{at} numeric\n" for at in range(20_000))
    return (f"@relation r\n{columns}@data\n" + "{}\n" * 20_000).encode()


PAST_A_LIMIT = {
    "Too many columns": lambda: b"a," * 2_000_000 + b"a\n" + b"1," * 2_000_000 + b"1\n",
    "Too many classes": lambda: b"x,y\n" + b"".join(b"1,c%d\n" % at for at in range(3000)),
    "bytes in a cell": lambda: b"x,y\n1," + b"a" * 3_000_000 + b"\n",
    "Line 1 ": lambda: gzip.compress(b"a" * 10_000_000) * 1000,
    "unpacks to more": lambda: gzip.compress(b"%s,b\n" % (b"a" * 99) * 100_000) * 1000,
    "200 times its size": swollen_workbook,
    "cells in a sheet": far_corner,
    "Too many cells": sparse,
}


@pytest.mark.parametrize("message", PAST_A_LIMIT)
def test_limits_hold_under_a_cap_on_memory_and_time(write, message):
    assert message in capped("tree", write(PAST_A_LIMIT[message]()))


def test_deep_nesting(write):
    deep = '{"format":"inducta","version":1,"model":"tree","x":' + "[" * 5_000_000
    assert "not a whole inducta model" in capped("export", write(deep), "--to", "text")
    deep = "p(X) :- q(X).\nq(" + "f(" * 3_000_000 + "a" + ")" * 3_000_001 + "."
    assert "nest" in capped("ebl", write(deep), "--goal", "p(X)")


def capped(*arguments):
    limited = ["sh", "-c", 'ulimit -d 1500000; ulimit -t 20; exec "$@"', "sh", *COMMAND]
    ran = subprocess.run([*limited, *arguments], capture_output=True, text=True)
    assert ran.returncode == 2, ran.stderr[-500:]
    return ran.stderr.splitlines()[-1]
