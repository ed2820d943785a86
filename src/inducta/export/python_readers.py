"""The functions by which an exported `predict` reads a row. Their source is copied into it.

Each gives None for a blank. They use only the standard library, and nothing of each other.
"""

import datetime

_BLANKS: tuple[str, ...] = ()  # the export has its own


def _number(value: object) -> float | None:
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if str(value).strip() in _BLANKS:
        return None
    return value.total_seconds() if isinstance(value, datetime.timedelta) else float(value)  # type: ignore[arg-type]


def _whole(value: object) -> float | None:
    text = str(int(value) if isinstance(value, bool) else value).strip()
    if text in _BLANKS:
        return None
    return int(text) if text.lstrip("+-").isdecimal() else float(text)


def _truth(value: object) -> object:
    text = str(value).strip()
    truths = {"true": True, "1": True, "1.0": True, "false": False, "0": False, "0.0": False}
    return None if text in _BLANKS else truths.get(text.lower(), text)


def _text(value: object, spaces: str, blanks: tuple[str, ...]) -> str | None:
    if not isinstance(value, str) and str(value) in _BLANKS:
        return None
    text = str(value).lower() if isinstance(value, bool) else str(value).strip(spaces)
    return None if text in blanks else text


def _day(value: object) -> datetime.date | None:
    text = str(value).strip()
    if text in _BLANKS:
        return None
    moment = datetime.datetime.fromisoformat(text)
    return (moment - (moment.utcoffset() or datetime.timedelta())).date()


def _moment(value: object) -> datetime.datetime | None:
    text = str(value).strip()
    if text in _BLANKS:
        return None
    moment = datetime.datetime.fromisoformat(text)
    return moment.replace(tzinfo=None) - (moment.utcoffset() or datetime.timedelta())
