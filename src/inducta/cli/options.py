"""Options that several commands share."""

from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter

from inducta.cli.help import options_of
from inducta.data.options import FileOptions


@Parameter(name="*", group="Reading the file")
@options_of(FileOptions)
@dataclass(frozen=True, kw_only=True)
class Reading(FileOptions):
    """How a file is read, where it leaves a doubt."""


USUALLY = Reading()

Scheduler = Annotated[
    str | None, Parameter(help="Do the work on the Dask cluster whose scheduler has this address.")
]
