"""`inducta inspect`."""

from pathlib import Path

from inducta.api import inspecting
from inducta.cli.learning import TableOptions
from inducta.cli.results import TABLE_FORMATS, Delivery
from inducta.core.errors import counted
from inducta.export.blocks import Block, Grid, Lines
from inducta.export.wording import printable
from inducta.read.table import open_table


def inspect(
    file: str,
    /,
    *,
    table: TableOptions | None = None,
    output: Path | None = None,
    json: bool = False,
) -> None:
    """Show how a table is read.

    Args:
        file: CSV, Parquet, Excel, ARFF or C4.5; a folder or a pattern; or - for standard input.
        output: Write the result to a file: CSV, TSV, Parquet, Excel, JSON, .txt, .md or .tex.
        json: Print the result as one JSON object.
    """
    to, table = Delivery(output, json).checked(TABLE_FORMATS, [file]), table or TableOptions()
    source = open_table(file, table.reading, sought=[table.target] if table.target else ())
    options = table.keywords()
    del options["weight_kind"]
    frame = inspecting.inspect(source, **options)

    def blocks(_: int) -> list[Block]:
        size = f"{counted(source.n_rows, 'row')}, {counted(frame.height, 'column')}"
        rows = [
            [printable(name), kind, f"{blanks:,}", f"{distinct or 0:,}", role, printable(values)]
            for name, kind, blanks, distinct, role, values in frame.rows()
        ]
        return [Lines([f"{printable(source.name)}: {size}"]), Grid(frame.columns, rows, 2, 2)]

    to.send_table(blocks, {"rows": source.n_rows}, ("columns", lambda: frame))
