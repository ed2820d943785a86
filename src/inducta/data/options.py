"""What a user can say about a file, where the file itself leaves a doubt."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, get_args

from inducta.core.errors import check_choice, check_range, near_match

Decimal = Literal["point", "comma"]
DateOrder = Literal["dmy", "mdy", "ymd"]
Spellings = Literal["auto", "merge", "keep"]


@dataclass(frozen=True, kw_only=True)
class FileOptions:
    """How a file is read.

    Args:
        encoding: A file's encoding, if the guess is wrong.
        sheet: A workbook's sheet, by its name or its number.
        header: The row that names the columns, counted from 1; or 0, if none does.
        decimal: The decimal mark, for numbers such as 1,234.
        dates: The order of day, month and year, for dates such as 01/02/2024.
        spellings: Whether to merge values that differ only in case, or to keep them all apart.
            By default words are merged, and codes are not.
    """

    encoding: str | None = None
    sheet: str | None = None
    header: int | None = None
    decimal: Decimal | None = None
    dates: DateOrder | None = None
    spellings: Spellings = "auto"

    def __post_init__(self) -> None:
        check_range("header", self.header, 0, whole=True)
        for name, choices in (("decimal", Decimal), ("dates", DateOrder), ("spellings", Spellings)):
            if getattr(self, name) is not None:
                check_choice(name, getattr(self, name), get_args(choices))

    def for_another_file(self) -> FileOptions:
        """For a second file in one job, such as that of `--test`, which has a layout of its own."""
        return replace(self, sheet=None, header=0 if self.header == 0 else None)


USUAL = FileOptions()
FILE_OPTIONS = tuple(own.name for own in fields(FileOptions))


def file_options(keywords: Mapping[str, Any]) -> FileOptions:
    """The options among a function's further keywords, which must be all of those."""
    check_keywords(keywords, FILE_OPTIONS)
    return FileOptions(**keywords) if keywords else USUAL


def check_keywords(given: Iterable[str], known: Iterable[str]) -> None:
    """Refuse a keyword as Python would, but with a suggestion."""
    for keyword in sorted(set(given).difference(known)):
        raise TypeError(f"There is no option {keyword!r}.{near_match(keyword, known)}")
