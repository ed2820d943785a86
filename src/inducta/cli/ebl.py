"""`inducta ebl`."""

import json as json_format
from pathlib import Path

from inducta.api.explaining import generalize
from inducta.cli.help import options_of
from inducta.cli.results import check_destinations
from inducta.core.events import status
from inducta.core.limits import MAX_INFERENCES
from inducta.export.blocks import plain_text
from inducta.export.explanations import learned_blocks
from inducta.export.wording import printable
from inducta.read.files import decode, read_bytes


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
    save: Path | None = None,
    json: bool = False,
) -> None:
    """Turn the proof of an example into a general rule.

    Args:
        file: The theory and the example, in Prolog; - for standard input.
        more: Further Prolog files.
        goals: A file with one goal on each line.
        output: Write the rules to this Prolog file.
        save: The same as --output.
        json: Print the result as one JSON object.
    """
    check_destinations([output, save], [*map(str, (file, *more)), goals])
    lines = decode(read_bytes(goals), encoding, goals).splitlines() if goals else []
    learned = generalize(
        [file, *more],
        [*goal, *(line for line in lines if line.strip() and not line.lstrip().startswith("%"))],
        operational=[name for given in operational for name in given.replace(",", " ").split()],
        max_inferences=max_inferences,
        encoding=encoding,
        steps=steps,
    )
    for path in filter(None, (output, save)):
        learned.save(path)
        status(f"Wrote {path}.")
    working = str(learned.steps) if learned.steps is not None else None
    if json:
        before, after = learned.inferences
        record = {
            "size": len(learned),
            "rules": learned.rules,
            "unused_facts": learned.unused_facts,
        }
        print(
            json_format.dumps(
                record
                | {"inferences": {"without_rules": before, "with_rules": after}, "steps": working}
            )
        )
    else:
        text = "\n\n".join(filter(None, [working, plain_text(learned_blocks(learned.model))]))
        print(*map(printable, text.split("\n")), sep="\n")
