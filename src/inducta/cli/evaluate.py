"""`inducta evaluate`."""

from pathlib import Path

from inducta.api import scoring
from inducta.api.loading import load_predictor
from inducta.cli.results import check_destinations, deliver
from inducta.export.scores import scores_record


def evaluate(
    model: str,
    file: str,
    /,
    *,
    encoding: str | None = None,
    output: Path | None = None,
    json: bool = False,
) -> None:
    """Score a saved model on rows whose classes are known.

    Args:
        model: A model that --save wrote.
        file: The rows, with the model's target; - for standard input.
        encoding: The file's encoding, if the guess is wrong.
        output: Write the result to a .txt or .json file, in place of printing it.
        json: Print the result as one JSON object.
    """
    check_destinations([output], [model, file])
    loaded = load_predictor(model)
    scores = scoring.evaluate(loaded, file, encoding=encoding)
    record = {"rows": scores.rows, "target": loaded.target, "size": loaded.size}
    deliver(lambda: str(scores), lambda: record | scores_record(scores.scores), json, output)
