"""What tests need from outside the package."""

import os
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
TEXTBOOK = EXAMPLES / "textbook"
TENNIS = TEXTBOOK / "play-tennis.csv"
COMMAND = [sys.executable, "-m", "inducta"]


def missing(reason):
    """Skip on a user's machine, and fail in CI, which must run everything."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
