"""Leaves and rules in words: their answers, the rows behind them, and the reasons that rows get."""

from functools import cache

from inducta.core.errors import counted
from inducta.export.wording import exact_text, percent, printable, quantity, value_text
from inducta.model.condition import Condition
from inducta.model.decider import Decider


def answer_texts(model: Decider) -> list[str]:
    """Each outcome's class, or its mean."""
    if model.regression:
        return list(map(quantity, model.means.tolist(), model.spreads.tolist()))
    classes = [value_text(value) for value in model.target.categories]
    return [classes[label] for label in model.labels.tolist()]


def support_texts(model: Decider, noun: str = "row") -> list[str]:
    """Each outcome's training rows, and the share that it gets right, or their spread."""
    if model.regression:
        fits = [f"spread {quantity(spread)}" for spread in model.spreads.tolist()]
    else:
        fits = [f"{percent(right)} right" for right in model.shares_right.tolist()]
    pairs = zip(model.rows.tolist(), fits, strict=True)
    return [f"{counted(rows, noun)}, {fit}" if rows else f"no {noun}s" for rows, fit in pairs]


def reasons(model: Decider) -> list[str]:
    """Why a row is in each outcome. Blanks and unseen values are spelled out."""

    @cache
    def spelled_out(condition: Condition) -> str:
        test, others = exact_text(condition)
        return f"{test} (or {' or '.join(others)})" if others else test

    texts = []
    for at, (rule, support) in enumerate(
        zip(model.conjunctions, support_texts(model, "training row"), strict=True)
    ):
        earlier = ["no earlier rule matched"] if at and model.overlapping else []
        texts.append(f"{' and '.join([*map(spelled_out, rule), *earlier]) or 'always'}: {support}")
    return texts


def weight_notes(model: Decider) -> list[str]:
    """Footnotes on how the rows were weighted."""
    notes = [f"Shares are weighted by {printable(model.weight_name)}."] if model.weight_name else []
    if model.balanced:
        notes.append("The classes are balanced, so the answer may be a class that few rows have.")
    return notes


def importance_text(importance: dict[str, float], most: int = 8) -> str:
    """The columns that matter most, each with its share."""
    used = [f"{printable(name)} {percent(share)}" for name, share in importance.items() if share]
    more = f", and {len(used) - most:,} more" if len(used) > most else ""
    return f"Importance: {', '.join(used[:most])}{more}" if used else ""
