"""A table's rows with a model's answers beside them, as `inducta predict` writes them."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import polars as pl

from inducta.api.concepts import Concept
from inducta.api.predictor import Predictor
from inducta.core.errors import InputError
from inducta.core.events import without_notices
from inducta.data.schema import spell
from inducta.data.source import Source
from inducta.export.predictions import Answered, answered


@dataclass(frozen=True)
class Questions:
    """What is asked about each row."""

    model: Predictor | Concept
    why: bool
    proba: bool
    positive: str | None
    threshold: float | None
    threads: int | None
    # Whether cells that all stand for numbers or dates are to become those.
    typed: bool

    def answer(self, source: Source) -> Answered:
        """The answers for one batch."""
        model = self.model
        options: dict[str, Any] = {"threads": self.threads}
        if self.positive is not None or self.threshold is not None:
            if isinstance(model, Concept):
                raise InputError(
                    "A concept has no cut-off: it answers where all its hypotheses agree."
                )
            options |= {"positive": self.positive, "threshold": self.threshold}
        # Text is read once, however many things are asked about it.
        rows = source if isinstance(model, Concept) else model.encoded(source, threads=self.threads)
        if self.why or isinstance(model, Concept):
            answers = model.explain(rows, **options).get_columns()[: 1 + self.why]
        else:
            answers = [model._predictions(rows, **options)]
        if self.proba:
            with without_notices():
                shares = model.predict_proba(rows, threads=self.threads).T
            pairs = zip(model.classes.tolist(), shares, strict=True)
            answers += [pl.Series(f"probability_{spell(value)}", own) for value, own in pairs]
        return answered(source, answers, self.typed)

    def json(self, batches: Iterable[Answered], n_rows: int) -> Iterator[str]:
        """One JSON object, in pieces, with a list for each thing that was asked."""
        yield json.dumps({"rows": n_rows, "target": self.model.target})[:-1]
        keys = ["predictions", *["reasons"] * self.why]
        for at, key in enumerate(keys):
            yield from _json_list(key, (own.answers[:, at].to_list() for own in batches))
        if self.proba:
            yield from _json_list("classes", [self.model.classes.tolist()])
            shares = (own.answers[:, len(keys) :].to_numpy().tolist() for own in batches)
            yield from _json_list("probabilities", shares)
        yield "}\n"


def _json_list(key: str, parts: Iterable[list[Any]]) -> Iterator[str]:
    yield f', "{key}": ['
    for at, part in enumerate(filter(None, parts)):
        yield ", " * bool(at) + json.dumps(part, default=str)[1:-1]
    yield "]"
