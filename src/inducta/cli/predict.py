"""`inducta predict`."""

import json as json_format
from pathlib import Path
from typing import Any

import polars as pl

from inducta.api.loading import load_as
from inducta.api.readable import ReadableModel
from inducta.cli.results import check_destinations, write_out
from inducta.core.errors import counted
from inducta.core.events import status
from inducta.data.schema import spell
from inducta.export.files import FRAME_FORMATS, format_of, frame_bytes, write_whole
from inducta.export.outcomes import reasons
from inducta.export.predictions import with_answers
from inducta.read.table import open_table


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
    encoding: str | None = None,
    json: bool = False,
    threads: int | None = None,
) -> None:
    """Add a prediction to each row of a file.

    Args:
        model: A model that --save wrote.
        file: The rows, with the columns that the model tests; - for standard input.
        why: Also add the reason: the row's rule, its training rows and the share right.
        proba: Also add each class's probability.
        positive: The class that --threshold is for.
        threshold: Predict the positive class wherever its probability is at least this.
        output: A .csv, .tsv, .parquet, .xlsx, .json or .jsonl file. By default, CSV is printed.
        encoding: The file's encoding, if the guess is wrong.
        json: Print one JSON object, with the predictions in a list.
        threads: The most threads to use. By default, one for each core.
    """
    check_destinations([output], [model, file])
    extension = format_of(output, FRAME_FORMATS) if output else ".csv"
    loaded, source = load_as(ReadableModel, model), open_table(file, encoding)
    by_outcome, classes = loaded.answers(positive, threshold), loaded.model.target.categories
    if proba:
        loaded.check_classes("probabilities")
    outcomes = loaded.outcomes(source, threads=threads)
    answers = [pl.Series("prediction", by_outcome.tolist()).gather(outcomes)]
    record: dict[str, Any] = {"predictions": answers[0]}
    if why:
        record["reasons"] = pl.Series("reason", reasons(loaded.model)).gather(outcomes)
        answers.append(record["reasons"])
    if proba:
        record |= {"classes": loaded.classes, "probabilities": loaded.model.probabilities[outcomes]}
        shares = zip(classes, record["probabilities"].T, strict=True)
        answers += [pl.Series(f"probability_{spell(value)}", own) for value, own in shares]
    frame = with_answers(source, answers, as_written=extension.startswith((".csv", ".tsv")))

    if output:
        write_whole(output, frame_bytes(frame, extension))
        status(f"Wrote {counted(frame.height, 'row')} to {output}.")
    if json:
        lists = {
            key: own.to_list() if isinstance(own, pl.Series) else own.tolist()
            for key, own in record.items()
        }
        print(json_format.dumps({"rows": frame.height, "target": loaded.target, **lists}))
    elif not output:
        write_out(frame_bytes(frame, ".csv"))
