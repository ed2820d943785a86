"""`inducta compare`."""

from pathlib import Path

from inducta.api import comparing
from inducta.api.tables import training_rows
from inducta.api.trees import learn_tree
from inducta.cli.help import options_of
from inducta.cli.learning import TableOptions
from inducta.cli.options import Scheduler
from inducta.cli.results import TABLE_FORMATS, Delivery
from inducta.distributed.cluster import connected
from inducta.export.reports.scores import comparison_page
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
    report: Path | None = None,
    json: bool = False,
    seed: int = 0,
    threads: int | None = None,
    scheduler: Scheduler = None,
) -> None:
    """Cross-validate the learners on the same folds.

    Args:
        file: CSV, Parquet, Excel, ARFF or C4.5; a folder or a pattern; or - for standard input.
        output: Write the result to a file: CSV, TSV, Parquet, Excel, JSON, .txt, .md or .tex.
        report: Write a report to this HTML file.
        json: Print the result as one JSON object.
    """
    to = Delivery(output, json, report).checked(TABLE_FORMATS, [file])
    data = training_rows(file, **(table or TableOptions()).keywords(), threads=threads)
    chosen = learners.replace(",", " ").split()
    with connected(scheduler) as client:
        frame = comparing.compare(
            data, learners=chosen, folds=folds, seed=seed, threads=threads, client=client
        )
    target, folds = data.target.attribute.name, min(folds, len(data))
    facts = frame, target, len(data), folds
    record = {"rows": len(data), "target": target, "folds": folds}
    to.write_report(lambda: comparison_page(*facts))
    to.send_table(lambda _: comparison_blocks(*facts), record, ("learners", lambda: frame))
