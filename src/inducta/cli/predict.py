"""`inducta predict`."""

import json as json_format
import sys
from pathlib import Path

import polars as pl

from inducta.api.loading import load_as
from inducta.api.trees import DecisionTree
from inducta.cli.results import check_destinations
from inducta.core.errors import counted
from inducta.core.events import status
from inducta.export.files import FRAME_FORMATS, format_of, frame_bytes, write_whole
from inducta.export.predictions import with_predictions
from inducta.export.wording import printable
from inducta.read.table import open_table


def predict(
    model: str,
    file: str,
    /,
    *,
    proba: bool = False,
    output: Path | None = None,
    encoding: str | None = None,
    json: bool = False,
    threads: int | None = None,
) -> None:
    """Add a prediction to each row of a file.

    Args:
        model: A model that --save wrote.
        file: The rows, with the columns that the model tests; - for standard input.
        proba: Also add each class's probability.
        output: A .csv, .tsv, .parquet, .xlsx, .json or .jsonl file. By default, CSV is printed.
        encoding: The file's encoding, if the guess is wrong.
        json: Print one JSON object, with the predictions in a list.
        threads: The most threads to use. By default, one for each core.
    """
    check_destinations([output], [model, file])
    extension = format_of(output, FRAME_FORMATS) if output else ".csv"
    tree, source = load_as(DecisionTree, model), open_table(file, encoding)
    leaves = tree.leaves(source, threads=threads)
    as_written = extension.startswith((".csv", ".tsv"))
    frame = with_predictions(source, tree.model, leaves, proba, as_written)

    if output:
        write_whole(output, frame_bytes(frame, extension))
        status(f"Wrote {counted(frame.height, 'row')} to {output}.")
    if json:
        labels = tree.classes[tree.model.labels[leaves]].tolist()
        record = {"rows": frame.height, "target": tree.target, "predictions": labels}
        if proba:
            shares = tree.model.probabilities[leaves].tolist()
            record |= {"classes": tree.classes.tolist(), "probabilities": shares}
        print(json_format.dumps(record))
    elif not output:
        _print_csv(frame)


def _print_csv(frame: pl.DataFrame) -> None:
    data = frame_bytes(frame, ".csv")
    if sys.stdout.isatty():
        print(*map(printable, data.decode().removesuffix("\n").split("\n")), sep="\n")
    else:
        sys.stdout.buffer.write(data)
