"""`inducta predict`."""

import json as json_format
from pathlib import Path
from typing import Any

import polars as pl

from inducta.api.concepts import Concept
from inducta.api.loading import load_predictor
from inducta.cli.options import USUALLY, Reading
from inducta.cli.results import check_destinations, write_out
from inducta.core.errors import InputError, counted
from inducta.core.events import status, without_notices
from inducta.data.schema import spell
from inducta.export.files import FRAME_FORMATS, format_of, frame_bytes, write_whole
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
    reading: Reading = USUALLY,
    json: bool = False,
    threads: int | None = None,
) -> None:
    """Add a prediction to each row of a file.

    Args:
        model: A model that --save wrote.
        file: The rows, with the columns that the model tests; - for standard input.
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
    loaded = load_predictor(model)
    needed = [loaded.model.attributes[at].name for at in loaded.model.used_columns]
    source = open_table(file, reading, sought=needed, as_written=True)
    options: dict[str, Any] = {"threads": threads}
    if positive is not None or threshold is not None:
        if isinstance(loaded, Concept):
            raise InputError("A concept has no cut-off: it answers where all its hypotheses agree.")
        options |= {"positive": positive, "threshold": threshold}
    # Text is read once, however many things are asked about it.
    rows = source if isinstance(loaded, Concept) else loaded.encoded(source, threads=threads)
    if why or isinstance(loaded, Concept):
        answers = loaded.explain(rows, **options).get_columns()[: 1 + why]
    else:
        answers = [pl.Series("prediction", loaded.predict(rows, **options).tolist())]
    record: dict[str, Any] = dict(zip(("predictions", "reasons"), answers, strict=False))
    if proba:
        with without_notices():
            record |= {
                "classes": loaded.classes,
                "probabilities": loaded.predict_proba(rows, threads=threads),
            }
        shares = zip(loaded.classes.tolist(), record["probabilities"].T, strict=True)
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
