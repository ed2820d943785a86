import sys

import pytest

from inducta.cli import terminal
from inducta.core.events import listening, progress


@pytest.mark.parametrize("is_terminal", [True, False])
def test_only_long_work_shows_its_progress(monkeypatch, capsys, is_terminal):
    clock = [0.0]
    monkeypatch.setattr(terminal.time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    with listening(terminal.Terminal()), progress("Working", 4) as report:
        report(1)
        assert capsys.readouterr().err == ""
        clock[0] = 60
        report(1)
    shown = capsys.readouterr().err
    assert "Working" in shown
    assert "50%" in shown
