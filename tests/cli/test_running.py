"""The program in a process of its own."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

import inducta
from tests.support.outside import COMMAND, EXAMPLES, TENNIS
from tests.support.tables import random_table


def run(command, **options):
    return subprocess.run(command, capture_output=True, check=True, **options).stdout.decode()


def test_a_textbook_table_from_standard_input_needs_no_compiler():
    script = "from inducta.cli.main import run; import sys; run(['tree', '-', '--steps']);"
    script += "print({'numba', 'sklearn', 'scipy', 'pandas'} & set(sys.modules))"
    out = run([sys.executable, "-c", script], input=TENNIS.read_bytes())
    assert "from 14 rows" in out
    assert out.endswith("set()\n")


def test_the_demo():
    assert "-> Gentoo" in run([sys.executable, EXAMPLES / "penguins.py"])


def test_a_closed_pipe_leaves_no_traceback(tmp_path):
    inducta.learn_tree(TENNIS).save(tmp_path / "model.json")
    header, *rows = TENNIS.read_text().splitlines(keepends=True)
    (tmp_path / "long.csv").write_text(header + "".join(rows) * 500)
    command = [*COMMAND, "predict", "model.json", "long.csv"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=PIPE, stderr=PIPE) as process:
        assert process.stdout.readline().startswith(b"Day,")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_stops_even_the_compiler_and_leaves_no_file(tmp_path):
    random_table(0, rows=50_000).write_parquet(tmp_path / "t.parquet")
    command = [*COMMAND, "tree", "t.parquet", "--target", "y", "--save", "model.json"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")},
        stderr=PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline().startswith(b"Compiling")
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == b"Stopped.\n"
        assert process.wait() == 130
    assert {path.name for path in tmp_path.iterdir()} <= {"t.parquet", "cache"}


def test_kernels_compile_where_no_cache_can_be_written(tmp_path):
    # A file in each folder's place stops even a user who may write anywhere.
    package = shutil.copytree(
        Path(inducta.__file__).parent, tmp_path / "inducta", ignore=lambda *_: ["__pycache__"]
    )
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    home = str(package / "__pycache__")
    script = (
        "import numpy; from inducta.data import schema; print(schema.__file__);"
        "print(schema.Attribute('x', schema.Kind.NUMBER).keys(numpy.zeros(10**6)).sum());"
        "print(bool(schema._order_bits.compiled))"
    )
    variables = {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": ""}
    out = run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | variables)
    assert out.splitlines() == [str(package / "data" / "schema.py"), "0", "True"]


def test_a_full_disk_leaves_the_old_file_and_nothing_else(write, tmp_path):
    old = write("old", "model.json")
    capped = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", *COMMAND]
    ran = subprocess.run([*capped, "tree", TENNIS, "--save", old], capture_output=True, text=True)
    assert (ran.returncode, old.read_text(), list(tmp_path.iterdir())) == (2, "old", [old])
    assert "Cannot write" in ran.stderr


@pytest.mark.parametrize(
    "command", ["inspect", "tree", "rules", "concept", "perceptron", "itemsets", "associate"]
)
def test_control_characters_never_reach_the_terminal(cli, write, command):
    rows = "\x1b[2Ja\x9b,yes\n" * 9 + "b\x07\u202e,no\n" * 9
    options = ["--layout", "table", "--min-count", 2] * (command in ("itemsets", "associate"))
    steps = ["--steps"] * (command != "inspect")
    shown = cli(command, write(f"x\x1b,y\n{rows}", "\x1b.csv"), *options, *steps)
    assert "\\x1b" in shown.out
    assert (shown.out + shown.err).replace("\n", "").isprintable()
