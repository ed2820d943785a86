"""Apriori's working, in words and tables."""

from collections.abc import Iterable, Iterator

from inducta.core.errors import counted
from inducta.export.associations import items_text
from inducta.export.blocks import Block, Grid, Heading, Lines
from inducta.model.association_steps import AssociationStep, RuleScan, Scan, Trial


def association_blocks(steps: Iterable[AssociationStep]) -> Iterator[Block]:
    """Every step, as blocks."""
    for step in steps:
        yield from _scan(step) if isinstance(step, Scan) else _rules(step)


def _scan(scan: Scan) -> Iterator[Block]:
    yield Heading(f"Scan {scan.length}: itemsets of {counted(scan.length, 'item')}")
    candidates = counted(scan.n_candidates, "candidate")
    if scan.length == 1:
        lines = [f"Each item is a candidate. The minimum count is {scan.min_count:,}."]
    elif scan.length == 2:
        lines = [f"Joining the frequent items in pairs gives {candidates}."]
    else:
        lines = [
            f"Joining frequent itemsets that differ only in the last item gives {candidates}.",
            f"The subset test removes {scan.n_removed:,}.",
        ]
    yield Lines(lines)
    rows = [
        [f"{{{items_text(trial.items)}}}", *_verdict(trial, scan.min_count)]
        for trial in scan.candidates
    ]
    pruned = {at for at, trial in enumerate(scan.candidates) if trial.count is None}
    yield Grid(["candidate", "count", ""], rows, remarks=1, struck=pruned)
    left_out = scan.n_candidates - len(rows)
    omitted = [f"{counted(left_out, 'more candidate was', 'more candidates were')} left out."]
    yield Lines(
        [*omitted * (left_out > 0), f"Frequent: {scan.n_frequent:,} of {scan.n_candidates:,}."]
    )


def _verdict(trial: Trial, min_count: int) -> tuple[str, str]:
    if trial.count is None:
        return "", f"removed: {{{items_text(trial.rare_subset or ())}}} is not frequent"
    return f"{trial.count:,}", "frequent" if trial.count >= min_count else "too rare"


def _rules(scan: RuleScan) -> Iterator[Block]:
    if not scan.rules:
        return
    yield Heading("Rules")
    yield Lines(
        [
            "Confidence is the count of both sides over the count of the left. "
            f"It must be at least {float(scan.min_confidence):.4g}."
        ]
    )
    rows = [
        [
            f"{items_text(rule.antecedent)} => {items_text(rule.consequent)}",
            f"{rule.count}/{rule.antecedent_count} = {rule.count / rule.antecedent_count:.4f}",
            "confident" if rule.confident else "too weak",
        ]
        for rule in scan.rules
    ]
    yield Grid(["rule", "confidence", ""], rows, remarks=1)
    if not scan.whole:
        yield Lines([f"Only the first {len(rows):,} are shown."])
