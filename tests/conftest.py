import os
from pathlib import Path

import pytest

from inducta.cli.main import run
from inducta.core import kernel
from inducta.core.events import Listener, listening
from tests.support.outside import missing


@pytest.fixture(autouse=True)
def _full_budget(monkeypatch):
    """Each test starts as a new process would, whatever ran before it."""
    monkeypatch.setattr(kernel._Process, "budget", kernel.PLAIN_BUDGET)


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(kernel._Process, "budget", -1)


@pytest.fixture
def plain(monkeypatch):
    monkeypatch.setattr(kernel._Process, "budget", float("inf"))


@pytest.fixture(params=[float("inf"), -1], ids=["plain", "compiled"])
def either_mode(request, monkeypatch):
    monkeypatch.setattr(kernel._Process, "budget", request.param)


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    if os.environ.get("INDUCTA_DATA") == "none":
        pytest.skip("INDUCTA_DATA says that there are no public data sets here")
    if not os.environ.get("INDUCTA_DATA"):
        missing("INDUCTA_DATA does not name the folder of public data sets")
    return Path(os.environ["INDUCTA_DATA"]).resolve()


@pytest.fixture
def notices():
    heard = []

    class Keeper(Listener):
        def notice(self, text):
            heard.append(text)

    with listening(Keeper()):
        yield heard


@pytest.fixture
def write(tmp_path):
    def write(contents, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    return write


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, checks its status, and gives its `out` and `err`."""

    def cli(*arguments, status=0):
        ended = run([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        assert ended == status, captured.err
        return captured

    return cli
