"""`inducta predict`."""

import sys
from pathlib import Path

from inducta.api.answering import Questions
from inducta.api.loading import load_predictor
from inducta.api.streaming import over_batches
from inducta.cli.options import USUALLY, Reading, Scheduler
from inducta.cli.results import check_destinations, write_out
from inducta.core.errors import counted
from inducta.core.events import status
from inducta.distributed.cluster import connected
from inducta.export.files import FRAME_FORMATS, csv_bytes, format_of, replacing, write_frames
from inducta.export.predictions import AnsweredTable


def predict(
    model: str,
    file: str,
    /,
    *,
    why: bool = False,
    proba: bool = False,
    positive: str | None = None,
    threshold: float | None = None,
    output: Path | None = None,
    reading: Reading = USUALLY,
    json: bool = False,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> None:
    """Add a prediction to each row of a file.

    Args:
        model: A model that --save wrote.
        file: The rows, with the columns that the model tests: a file, a folder, a pattern, or - for
            standard input.
        why: Also add the reason: the row's rule, or the columns that contributed most.
        proba: Also add each class's probability.
        positive: The class that --threshold is for.
        threshold: Predict the positive class wherever its probability is at least this.
        output: A .csv, .tsv, .parquet, .xlsx, .json or .jsonl file. By default, CSV is printed.
        json: Print one JSON object, with the predictions in a list.
        threads: The most threads to use. By default, one for each core.
    """
    check_destinations([output], [model, file])
    extension = format_of(output, FRAME_FORMATS) if output else ".csv"
    loaded, typed = load_predictor(model), not extension.startswith((".csv", ".tsv"))
    asked = Questions(loaded, why, proba, positive, threshold, threads, typed)
    with connected(scheduler) as client:
        table = AnsweredTable(
            over_batches(
                file,
                reading,
                loaded.columns,
                asked.answer,
                client,
                threads=threads,
                every_column=True,
            )
        )
    if output:
        with replacing(output) as written:
            write_frames(table.frames(), extension, written)
        status(f"Wrote {counted(table.n_rows, 'row')} to {output}.")
    if json:
        sys.stdout.writelines(asked.json(table, table.n_rows))
    elif not output:
        for text in csv_bytes(table.frames()):
            write_out(text)
