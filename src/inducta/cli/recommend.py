"""`inducta recommend`."""

from pathlib import Path

from inducta.api.associations import AssociationRules
from inducta.api.loading import load_as
from inducta.cli.mining import ReadingOptions
from inducta.cli.results import check_destinations, check_frame_output, deliver_frame
from inducta.core.errors import InputError
from inducta.export.associations import recommendations_blocks
from inducta.export.blocks import plain_text


def recommend(
    model: str,
    /,
    *items: str,
    file: str | None = None,
    top: int = 5,
    reading: ReadingOptions | None = None,
    output: Path | None = None,
    json: bool = False,
) -> None:
    """Suggest items for a basket.

    Args:
        model: Rules that associate --save wrote.
        items: The items in the basket.
        file: A file of baskets, in place of the items; - for standard input.
        top: The most items to suggest for each basket, 5 by default.
        output: Write the result to a .csv, .tsv, .parquet, .xlsx, .json, .jsonl or .txt file.
        json: Print the result as one JSON object.
    """
    if bool(items) == (file is not None):
        raise InputError("Give either the items of one basket, or a file of baskets with --file.")
    check_destinations([output], [model, file])
    check_frame_output(output)
    rules = load_as(AssociationRules, model)
    if file is not None:
        frame = rules.recommend_many(file, top, **vars(reading or ReadingOptions()))
    elif len(items) == 1 and Path(items[0]).suffix and Path(items[0]).exists():
        raise InputError(f"{items[0]} is a file. To read baskets from it, give --file {items[0]}")
    else:
        frame = rules.recommend(items, top)

    def text(most: int) -> str:
        return plain_text(recommendations_blocks(frame, most))

    deliver_frame(text, {"count": frame.height}, "recommendations", lambda: frame, json, output)
