"""`inducta export`."""

import json as json_format
from pathlib import Path
from typing import Literal

from inducta.api.loading import load_as
from inducta.api.readable import Output, ReadableModel
from inducta.api.trees import DecisionTree
from inducta.cli.results import check_destinations, write_out
from inducta.core.errors import InputError
from inducta.core.events import status
from inducta.export.files import write_whole

Form = Literal["text", "logic", "sql", "python", "dot", "svg", "png"]
_EXTENSIONS: dict[str, Form] = {
    ".sql": "sql",
    ".py": "python",
    ".dot": "dot",
    ".gv": "dot",
    ".svg": "svg",
    ".png": "png",
}
_PICTURES = ("dot", "svg", "png")


def export(
    model: str,
    /,
    *,
    to: Form | None = None,
    dialect: str | None = None,
    answer: Output = "label",
    positive: str | None = None,
    threshold: float | None = None,
    max_depth: int | None = None,
    output: Path | None = None,
    json: bool = False,
) -> None:
    """Write a tree or rules in another form.

    Args:
        model: A model that --save wrote.
        to: The form. By default, the one that the extension of --output names, or else text.
        dialect: For SQL: sqlite, duckdb, postgres (the default), mysql, bigquery, snowflake
            or sqlserver.
        answer: What the SQL or the Python gives for each row.
        positive: The class whose probability is given, or that --threshold is for.
        threshold: Answer with the positive class wherever its probability is at least this.
        max_depth: How deep a picture goes. By default, as deep as is readable.
        output: The file to write, in place of printing.
        json: Print one JSON object, with the export as its `text`.
    """
    check_destinations([output], [model])
    named = _EXTENSIONS.get(output.suffix.lower()) if output else None
    form = to or named or ("sql" if dialect else "text")
    if named not in (None, form):
        raise InputError(f"{output} is a name for {named}, and --to asks for {form}.")
    for option, given, forms in (
        ("dialect", dialect, ("sql",)),
        ("answer", answer != "label" or None, ("sql", "python")),
        ("positive", positive, ("sql", "python")),
        ("threshold", threshold, ("sql", "python")),
        ("max-depth", max_depth, _PICTURES),
        ("json", json or None, ("text", "logic", "sql", "python", "dot", "svg")),
    ):
        if given is not None and form not in forms:
            raise InputError(f"--{option} goes with {' or '.join(forms)}, not with {form}.")

    result: str | bytes
    loaded = load_as(ReadableModel, model)  # type: ignore[type-abstract]
    if form in _PICTURES:
        if not isinstance(loaded, DecisionTree):
            raise InputError(f"{model} holds rules, and only a tree can be drawn. Try --to logic.")
        result = getattr(loaded, f"to_{form}")(max_depth)
    elif form == "sql":
        result = loaded.to_sql(
            dialect or "postgres", answer, positive=positive, threshold=threshold
        )
    elif form == "python":
        result = loaded.to_python(answer, positive=positive, threshold=threshold)
    else:
        result = loaded.to_logic() if form == "logic" else str(loaded)

    data = result if isinstance(result, bytes) else f"{result.rstrip()}\n".encode()
    if output:
        write_whole(output, data)
        status(f"Wrote {output}.")
    if json:
        print(json_format.dumps({"to": form, "text": result}))
    elif not output:
        write_out(data, binary=form == "png")
