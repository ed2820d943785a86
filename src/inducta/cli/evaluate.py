"""`inducta evaluate`."""

from pathlib import Path

from inducta.api import scoring
from inducta.api.loading import load_predictor
from inducta.cli.options import USUALLY, Reading
from inducta.cli.results import TEXT_FORMATS, Delivery
from inducta.export.scores import scores_blocks, scores_record


def evaluate(
    model: str,
    file: str,
    /,
    *,
    reading: Reading = USUALLY,
    output: Path | None = None,
    report: Path | None = None,
    json: bool = False,
    threads: int | None = None,
) -> None:
    """Score a saved model on rows whose classes are known.

    Args:
        model: A model that --save wrote.
        file: The rows, with the model's target; - for standard input.
        output: Write the result to a .txt, .json, .md or .tex file.
        report: Write a report to this HTML file.
        json: Print the result as one JSON object.
        threads: The most threads to use. By default, one for each core.
    """
    to = Delivery(output, json, report).checked(TEXT_FORMATS, [model, file])
    loaded = load_predictor(model)
    scores = scoring.evaluate(loaded, file, threads=threads, **vars(reading))
    record = {"rows": scores.rows, "target": loaded.target, "size": loaded.size}
    to.write_report(lambda: loaded._page(scores.estimate))
    to.send(lambda: scores_blocks(scores.scores), lambda: record | scores_record(scores.scores))
