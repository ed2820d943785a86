"""`inducta ebl`."""

from pathlib import Path

from inducta.api.explaining import generalize
from inducta.cli.help import options_of
from inducta.cli.results import DOCUMENT_FORMATS, Delivery
from inducta.core.events import status
from inducta.core.limits import MAX_INFERENCES
from inducta.export.explanations import learned_blocks
from inducta.read.text import read_text


@options_of(generalize)
def ebl(
    file: Path,
    /,
    *more: Path,
    goal: tuple[str, ...] = (),
    goals: str | None = None,
    operational: tuple[str, ...] = (),
    max_inferences: int = MAX_INFERENCES,
    encoding: str | None = None,
    steps: bool = False,
    output: Path | None = None,
    report: Path | None = None,
    save: Path | None = None,
    json: bool = False,
) -> None:
    """Turn the proof of an example into a general rule.

    Args:
        file: The theory and the example, in Prolog; - for standard input.
        more: Further Prolog files.
        goals: A file with one goal on each line.
        output: Write the rules to this Prolog file, or a worked solution to .md or .tex.
        save: Write the rules to this Prolog file.
        report: Write a report to this HTML file.
        json: Print the result as one JSON object.
    """
    prolog = output if output and output.suffix.lower() not in DOCUMENT_FORMATS else None
    to = Delivery(None if prolog else output, json, report, steps)
    to.checked(DOCUMENT_FORMATS, [*map(str, (file, *more)), goals], prolog, save)
    lines = read_text(goals, encoding).splitlines() if goals else []
    learned = generalize(
        [file, *more],
        [*goal, *(line for line in lines if line.strip() and not line.lstrip().startswith("%"))],
        operational=[name for given in operational for name in given.replace(",", " ").split()],
        max_inferences=max_inferences,
        encoding=encoding,
        steps=to.needs_steps,
    )
    for path in filter(None, (prolog, save)):
        learned.save(path)
        status(f"Wrote {path}.")
    record = {
        "size": len(learned),
        "rules": learned.rules,
        "unused_facts": learned.unused_facts,
        "inferences": dict(zip(("without_rules", "with_rules"), learned.inferences, strict=True)),
    }
    to.write_report(learned._page, learned.steps)
    to.send(lambda: learned_blocks(learned.model), lambda: record, learned.steps)
