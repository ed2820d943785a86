"""`inducta compare`."""

from pathlib import Path

from inducta.api import comparing
from inducta.api.tables import training_rows
from inducta.api.trees import learn_tree
from inducta.cli.help import options_of
from inducta.cli.learning import TableOptions
from inducta.cli.results import check_destinations, check_frame_output, deliver_frame
from inducta.export.blocks import plain_text
from inducta.export.scores import comparison_blocks
from inducta.scoring.folds import FOLDS


@options_of(learn_tree, comparing.compare)
def compare(
    file: str,
    /,
    *,
    table: TableOptions | None = None,
    learners: str = "",
    folds: int = FOLDS,
    output: Path | None = None,
    json: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> None:
    """Cross-validate the learners on the same folds.

    Args:
        file: CSV, TSV, Parquet, Excel, ARFF or C4.5, gzipped or not; - for standard input.
        output: Write the result to a .csv, .tsv, .parquet, .xlsx, .json, .jsonl or .txt file.
        json: Print the result as one JSON object.
    """
    check_destinations([output], [file])
    check_frame_output(output)
    data = training_rows(file, **vars(table or TableOptions()), threads=threads)
    chosen = learners.replace(",", " ").split()
    frame = comparing.compare(data, learners=chosen, folds=folds, seed=seed, threads=threads)
    target, folds = data.target.attribute.name, min(folds, len(data))
    text = plain_text(comparison_blocks(frame, target, len(data), folds))
    record = {"rows": len(data), "target": target, "folds": folds}
    deliver_frame(lambda _: text, record, "learners", lambda: frame, json, output)
