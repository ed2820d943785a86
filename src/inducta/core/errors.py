"""The two errors that users meet, and help with wording them."""

from collections.abc import Iterable, Sequence


class Expected(Exception):
    """An outcome that was foreseen, and is no fault of the program's."""


class InputError(Expected, ValueError):
    """The data or an option cannot be used. The message names the cause and the place."""


class AmbiguousError(InputError):
    """Cells can be read in two ways. The message names the option that settles it."""


class LimitError(Expected):
    """The work would pass a stated limit."""


def listing(names: Sequence[object], most: int = 8) -> str:
    """Quote the first few names, and count the rest."""
    shown = ", ".join(repr(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def near_match(name: str, choices: Iterable[str]) -> str:
    """A sentence, led by a space, that suggests the closest choice; or nothing."""
    from difflib import get_close_matches

    folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(name.casefold(), folded, n=1)
    return f" Did you mean {folded[close[0]]!r}?" if close else ""


def not_found(problem: str, name: object, choices: Sequence[str]) -> InputError:
    """An error that states the problem, then the near match or else the choices."""
    advice = near_match(str(name), choices) or f" The choices are {listing(choices)}."
    return InputError(f"{problem}.{advice}")


def check_choice(option: str, value: object, choices: Sequence[str]) -> None:
    """Refuse a value that is not among an option's choices."""
    if value not in choices:
        raise not_found(f"{option} cannot be {value!r}", value, choices)


def check_range(
    option: str, value: float | None, low: float, high: float | None = None, *, whole: bool = False
) -> None:
    """Refuse a value outside low..high, both ends included. None stands for "not set"."""
    from numbers import Integral, Real

    if value is None:
        return
    is_number = isinstance(value, Integral if whole else Real)
    if not (is_number and low <= value and (high is None or value <= high)):
        span = f"of at least {low}" if high is None else f"from {low} to {high}"
        kind = "a whole number" if whole else "a number"
        raise InputError(f"{option} must be {kind} {span}, not {value!r}.")


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun: "1 row", "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
