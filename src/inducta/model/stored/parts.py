"""What the files of all models share."""

from typing import Annotated

from msgspec import Meta, Struct

FORMAT = "inducta"
VERSION = 1

Index = Annotated[int, Meta(ge=0, lt=2**31)]


class Header(Struct):
    """The fields that say how to read the rest."""

    format: str
    version: int
    model: str


class Damaged(Exception):
    """The parts of a file do not fit together."""


def require(holds: object, otherwise: str) -> None:
    """Refuse a file, for this reason, unless something holds."""
    if not holds:
        raise Damaged(otherwise)
