"""Every example in the manual runs, and prints what the manual shows below it."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import inducta
from inducta.cli.main import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"(?ms)^```(\w+)\n(.*?)^```")


def run_block(language, code, cli, capsys, names):
    if language == "sh":
        commands = [shlex.split(line, True) for line in code.replace("\\\n", "").splitlines()]
        # Installing and `make` are what CI itself does.
        assert {own[0] for own in commands} <= {"inducta", "pip", "make"}
        return "".join(cli(*own[1:]).out for own in commands if own[0] == "inducta")
    if "__main__" in code:
        Path("script.py").write_text(code)
        return subprocess.check_output([sys.executable, "script.py"], text=True)
    exec(code, names)
    return capsys.readouterr().out


@pytest.mark.parametrize(
    "page", [own for own in PAGES if BLOCK.search(own.read_text())], ids=lambda own: own.name
)
def test_the_examples(page, cli, capsys, tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    printed, names = "", {}
    for language, code in BLOCK.findall(page.read_text()):
        if language in ("sh", "python"):
            printed = run_block(language, code, cli, capsys, names)
        else:
            assert code in printed


def test_the_reference_has_every_public_name():
    listed = re.findall(r"::: inducta\.(\w+)", (ROOT / "docs/python.md").read_text())
    assert sorted(listed) == sorted([*inducta.__all__, "estimators", "operators"])


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_an_example_with_its_own_options(cli, command):
    shown = cli(command, "--help").out
    example, _, options = shown.partition("╭")
    assert f"Example: inducta {command} " in example
    assert all(option in options for option in re.findall(r"--[a-z-]+", example))


def test_completion_in_bash(cli, write):
    script = write(cli("completion", "bash").out, "inducta.bash")
    ask = "COMP_WORDS=(inducta tree --max-l); COMP_CWORD=2; _inducta; echo ${COMPREPLY[*]}"
    assert subprocess.check_output(["bash", "-c", f". {script}; {ask}"]) == b"--max-leaves\n"
