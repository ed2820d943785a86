"""`inducta concept`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from inducta.api.concepts import Concept, learn_concept
from inducta.api.scoring import evaluate
from inducta.api.tables import training_rows
from inducta.api.trees import learn_tree
from inducta.cli.help import options_of
from inducta.cli.options import USUALLY, Reading
from inducta.cli.results import TEXT_FORMATS, Delivery
from inducta.cli.terminal import say
from inducta.cli.tree import cut_points
from inducta.core.errors import InputError, LimitError, counted
from inducta.data.schema import spell
from inducta.export.blocks import Block, Lines
from inducta.export.scores import scores_blocks, scores_record
from inducta.export.wording import printable
from inducta.learn.tree.settings import Discretisation

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False}


@options_of(learn_tree, learn_concept)
def concept(
    file: str,
    /,
    *,
    target: str | None = None,
    positive: str | None = None,
    ask: bool = False,
    discretise: Discretisation | None = None,
    bins: int | None = None,
    cuts: tuple[str, ...] = (),
    ignore: tuple[str, ...] = (),
    categorical: tuple[str, ...] = (),
    use: tuple[str, ...] = (),
    reading: Reading = USUALLY,
    test: str | None = None,
    steps: bool = False,
    save: Path | None = None,
    output: Path | None = None,
    report: Path | None = None,
    json: bool = False,
    seed: int = 0,
    threads: int | None = None,
) -> None:
    """Find every conjunction of values that fits the rows, by candidate elimination.

    Args:
        file: CSV, Parquet, Excel, ARFF or C4.5; a folder or a pattern; or - for standard input.
        ask: Put the most telling questions at the terminal, until one hypothesis is left.
        cuts: Your own cut points, as COLUMN=30,45. Repeat it for each column.
        test: A file to measure accuracy on. A row that is undecided counts as wrong.
        steps: Show the working.
        save: Write the model to this JSON file.
        output: Write the result to a .txt or .json file, or a worked solution to .md or .tex.
        report: Write a report to this HTML file.
        json: Print the result as one JSON object.
    """
    to = Delivery(output, json, report, steps).checked(TEXT_FORMATS, [file, test], save)
    if ask and file == "-":
        raise InputError(
            "--ask reads its answers from standard input, so the rows must be in a file."
        )
    points = dict(map(cut_points, cuts))
    roles: dict[str, Any] = {
        "ignore": ignore,
        "categorical": categorical,
        "use": use,
        "mentioned": points,
    }
    data = training_rows(
        file, target, **roles, task="classification", **vars(reading), threads=threads
    )
    first = learn_concept(
        data,
        positive=positive,
        discretise=discretise,
        bins=bins,
        cuts=points,
        steps=to.needs_steps,
        seed=seed,
        threads=threads,
    )
    model = _questioned(first) if ask else first
    scores = (
        evaluate(model, test, **vars(reading.for_another_file()))
        if test and model.size != 0
        else None
    )
    if save:
        model.save(save)

    def blocks() -> Iterator[Block]:
        yield Lines([f"Concept {printable(_subject(model))}, from {counted(len(data), 'row')}"])
        yield from model._blocks()
        if question := model.next_question():
            yield Lines([f"Most worth asking next: {printable(_instance(question))}"])
        if scores:
            yield from scores_blocks(scores.scores)

    def record() -> dict[str, Any]:
        general = None
        with suppress(LimitError):
            general = model.general
        facts = {
            "rows": len(data),
            "target": model.target,
            "positive": model.model.positive,
            "size": model.size,
        }
        state = {
            "converged": model.converged,
            "specific": model.specific,
            "general": general,
            "conflict": model.model.conflict,
        }
        return {**facts, **state, **scores_record(scores.scores if scores else None)}

    to.write_report(lambda: model._page(scores.estimate if scores else None), first.steps)
    to.send(blocks, record, first.steps)


def _questioned(model: Concept) -> Concept:
    """Ask until it converges, or until the answers end."""
    while question := model.next_question():
        say(f"{_instance(question)}. Is {_subject(model)}? [y]es, [n]o or [q]uit")
        answer = (sys.stdin.readline() or "q").strip().lower()
        if answer in ("q", "quit"):
            break
        if answer in _ANSWERS:
            model = model.with_example(question, _ANSWERS[answer])
    return model


def _subject(model: Concept) -> str:
    return f"{model.target} = {spell(model.model.positive)}"


def _instance(row: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {spell(value)}" for name, value in row.items())
