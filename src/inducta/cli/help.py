"""Options are described once, in the functions that commands call."""

from collections.abc import Callable
from inspect import cleandoc
from typing import Any


def options_of[Command: Callable[..., Any]](
    *functions: Callable[..., Any],
) -> Callable[[Command], Command]:
    """Add the functions' descriptions of their options to a command's own, which take priority."""

    def describe(command: Command) -> Command:
        parts = [cleandoc(own.__doc__ or "").partition("Args:") for own in (*functions, command)]
        options = "".join(part[2] for part in parts).replace("`", "").replace("\n        ", " ")
        command.__doc__ = f"{parts[-1][0].rstrip()}\n\nArgs:{options}"
        return command

    return describe
