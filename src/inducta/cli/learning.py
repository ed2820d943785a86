"""What the commands that learn from a table share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from inspect import signature
from pathlib import Path
from typing import Any, Literal

from cyclopts import Parameter

from inducta.api.predictor import Predictor
from inducta.api.readable import ReadableModel
from inducta.api.scoring import fitter, on_table, plain_models
from inducta.api.tables import training_rows, validation_rows
from inducta.api.trees import learn_tree
from inducta.cli.help import options_of
from inducta.cli.options import USUALLY, Reading
from inducta.cli.results import TEXT_FORMATS, Delivery
from inducta.core.errors import InputError, counted
from inducta.data.dataset import Dataset
from inducta.data.source import Source
from inducta.data.targets import Task
from inducta.distributed.cluster import connected, crew_for
from inducta.export.blocks import Block, Lines
from inducta.export.estimates import estimate_blocks, estimate_record
from inducta.export.outcomes import importance_text
from inducta.export.scores import scores_blocks, scores_record
from inducta.export.wording import printable
from inducta.learn.tree.settings import bins_to_read_in
from inducta.model.evaluation import Estimate
from inducta.read.table import open_table
from inducta.scoring.folds import Validation


@Parameter(name="*")
@options_of(learn_tree)
@dataclass(kw_only=True)
class TableOptions:
    """How the table is read."""

    target: str | None = None
    task: Task = "auto"
    ignore: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    use: tuple[str, ...] = ()
    weight: str | None = None
    weight_kind: Literal["auto", "counts", "relative"] = "auto"
    reading: Reading = USUALLY

    def keywords(self) -> dict[str, Any]:
        """As `training_rows` takes them."""
        own = vars(self).copy()
        return {**vars(own.pop("reading")), **own}


@Parameter(name="*")
@options_of(learn_tree)
@dataclass(kw_only=True)
class RunOptions:
    """How the model is measured, and where it goes.

    Args:
        test: A file to measure accuracy on. Without one, some rows are held back in turn.
        folds: The number of folds for cross-validation, 5 by default.
        steps: Show the working.
        save: Write the model to this JSON file.
        output: Write the result to a .txt or .json file, or a worked solution to .md or .tex.
        report: Write a report to this HTML file.
        json: Print the result as one JSON object.
        scheduler: Fit the folds on the Dask cluster whose scheduler has this address.
    """

    test: str | None = None
    folds: int | None = None
    steps: bool = False
    save: Path | None = None
    output: Path | None = None
    report: Path | None = None
    json: bool = False
    seed: int = 0
    threads: int | None = None
    scheduler: str | None = None


class Lesson:
    """One run of a learner, from the files to the printed result."""

    def __init__(
        self,
        file: str,
        table: TableOptions | None,
        run: RunOptions | None,
        validation: str | None = None,
    ) -> None:
        self._table, self._run = table or TableOptions(), run or RunOptions()
        run, self._validation = self._run, validation
        self._to = Delivery(run.output, run.json, run.report, run.steps)
        self._to.checked(TEXT_FORMATS, [file, run.test, validation], run.save)
        if run.test and run.folds is not None:
            raise InputError("Give --test or --folds, not both: each is a way to measure accuracy.")
        reading, sought = self._table.reading, [self._table.target] if self._table.target else []
        self.source: Source = open_table(file, reading, sought=sought, lazily=True)
        self._test = (
            open_table(run.test, reading.for_another_file(), sought=sought, lazily=True)
            if run.test
            else None
        )

    def teach(
        self,
        learner: Callable[..., Predictor],
        options: dict[str, Any],
        nouns: tuple[str, str, str],
        mentioned: Iterable[str] = (),
    ) -> None:
        """Learn, measure, save and print. The nouns are the model's, and its parts' for 1 and 2."""
        run = self._run
        data: Dataset = training_rows(
            self.source,
            **self._table.keywords(),
            mentioned=mentioned,
            threads=run.threads,
            bins=bins_to_read_in(options),
            memory=options.get("memory"),
        )
        options = options | {"threads": run.threads}
        if self._validation:
            options["validation"] = validation_rows(self._validation, data, self._table.reading)
        sized = options | dict.fromkeys(
            {"other_sizes"} & signature(learner).parameters.keys(), True
        )
        steps = self._to.needs_steps
        model = learner(data, steps=steps, seed=run.seed, **sized if self._test else options)
        estimate: Estimate | None = None
        if self._test:
            estimate = on_table(*plain_models(model), self._test, run.threads)
        elif len(data) > 1:
            with connected(run.scheduler) as client:
                validation = Validation(run.folds, run.seed, run.threads, crew_for(client))
                estimate = validation.estimate(fitter(learner, data, run.seed, sized), data)
        if run.save:
            model.save(run.save)
        size, algorithm = model.model.size, model.model.algorithm
        importance = model.importance if isinstance(model, ReadableModel) else {}

        def blocks() -> Iterator[Block]:
            subject = f"{printable(model.target)} ({model.task})"
            title = (
                f"{nouns[0].capitalize()} for {subject}, by {algorithm}, "
                f"from {counted(len(data), 'row')}: {counted(size, *nouns[1:])}"
            )
            yield Lines([title])
            yield from model._blocks()
            if used := importance_text(importance):
                yield Lines([used])
            if estimate:
                yield from scores_blocks(estimate.scores)
                yield from estimate_blocks(model.model, estimate)
            else:
                yield Lines(["One row is too few to measure accuracy."])

        def record() -> dict[str, Any]:
            facts = {
                "rows": len(data),
                "target": model.target,
                "task": model.task,
                "algorithm": algorithm,
                "size": size,
            }
            figures = scores_record(estimate.scores if estimate else None) | estimate_record(
                model.model, estimate
            )
            return {**facts, **figures, "importance": importance, nouns[0]: str(model)}

        self._to.write_report(lambda: model._page(estimate), model.steps)
        self._to.send(blocks, record, model.steps)
