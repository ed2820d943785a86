"""`inducta recommend`."""

from functools import partial
from pathlib import Path

from inducta.api.associations import AssociationRules
from inducta.api.loading import load_as
from inducta.cli.mining import ReadingOptions
from inducta.cli.results import TABLE_FORMATS, Delivery
from inducta.core.errors import InputError
from inducta.export.associations import recommendations_blocks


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
        output: Write the result to a file: CSV, TSV, Parquet, Excel, JSON, .txt, .md or .tex.
        json: Print the result as one JSON object.
    """
    if bool(items) == (file is not None):
        raise InputError("Give either the items of one basket, or a file of baskets with --file.")
    to = Delivery(output, json).checked(TABLE_FORMATS, [model, file])
    rules = load_as(AssociationRules, model)
    if file is not None:
        frame = rules.recommend_many(file, top, **(reading or ReadingOptions()).keywords())
    elif len(items) == 1 and Path(items[0]).suffix and Path(items[0]).exists():
        raise InputError(f"{items[0]} is a file. To read baskets from it, give --file {items[0]}")
    else:
        frame = rules.recommend(items, top)
    blocks = partial(recommendations_blocks, frame)
    to.send_table(blocks, {"count": frame.height}, ("recommendations", lambda: frame))
