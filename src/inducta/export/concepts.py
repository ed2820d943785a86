"""A version space and its working, in words."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from operator import ne
from typing import Any

from inducta.core.errors import counted
from inducta.data.schema import Value
from inducta.export.blocks import Block, Box, Heading, Lines, Link, Picture
from inducta.export.wording import condition_text, printable, value_text
from inducta.model.concept_steps import Boundaries, RowStep
from inducta.model.hypotheses import Hypotheses
from inducta.model.version_space import ANY, Domain, Hypothesis, VersionSpace

OTHER = "any other value"
_MOST_LISTED, _MOST_DRAWN = 30, 8


def value_name(domain: Domain, code: int) -> Value:
    """A category as it is, and anything else in words."""
    if domain.attribute.ordered:
        return condition_text(domain.condition(code))
    return (*domain.attribute.categories, OTHER)[code]


def conjunction_text(space: VersionSpace, hypothesis: Hypothesis | None) -> str:
    """A hypothesis, with its columns' names."""
    return " and ".join(_tests(space, hypothesis))


def _tests(space: VersionSpace, hypothesis: Hypothesis | None) -> list[str]:
    if hypothesis is None:
        return ["nothing"]
    tests = (
        str(value_name(domain, code))
        if domain.attribute.ordered
        else f"{printable(domain.attribute.name)} = {value_text(value_name(domain, code))}"
        for domain, code in zip(space.domains, hypothesis, strict=True)
        if code != ANY
    )
    return list(tests) or ["anything"]


def conflict_text(space: VersionSpace) -> str:
    """Why no hypothesis fits."""
    why = ""
    if space.conflict:
        negative, *positives = map(printable, space.conflict)
        covered = ", ".join(positives)
        why = f": any that covers the positive {covered} also covers the negative {negative}"
    return f"No conjunction fits{why}. For noise or for alternatives, try `inducta rules`."


def concept_blocks(space: VersionSpace, held: Hypotheses) -> Iterator[Block]:
    """The boundaries, and how far they are from meeting."""
    if space.collapsed:
        yield Lines([conflict_text(space)])
        return
    lines = ["Most specific (S):", f"  {conjunction_text(space, space.specific)}"]
    if held.general is None:
        lines.append("Most general (G): too many to list")
    else:
        lines += [
            "Most general (G):",
            *(f"  {conjunction_text(space, own)}" for own in held.general[:_MOST_LISTED]),
        ]
        lines += [f"  and {len(held.general) - _MOST_LISTED:,} more"] * (
            len(held.general) > _MOST_LISTED
        )
    yield Lines(lines)
    yield Lines([remaining_text(held.size)])


def concept_step_blocks(
    space: VersionSpace, steps: Sequence[RowStep], n_rows: int
) -> Iterator[Block]:
    """For each row, what left each boundary and why, and what replaced it."""

    def text(codes: Hypothesis | None, blank: str = "?") -> str:
        if codes is None:
            return "(nothing)"
        pairs = zip(space.domains, codes, strict=True)
        values = (
            blank if code == ANY else value_text(value_name(own, code)) for own, code in pairs
        )
        return f"({', '.join(values)})"

    def listed(hypotheses: Sequence[Hypothesis | None]) -> str:
        texts = list(map(text, hypotheses)) or ["none"]
        line = f" {', '.join(texts)}"
        return line if len(line) < 70 else "\n    ".join(["", *texts])

    def changes(step: RowStep) -> Iterator[str]:
        before, after = step.before, step.after
        if after.specific != before.specific:
            yield f"{text(before.specific)} leaves S, since it does not cover the row."
            yield f"  Its least generalisation replaces it: {text(after.specific)}"
        if after.size == 0:
            yield f"{text(after.specific)} covers a negative row, so nothing is left in S or G."
        elif before.general is not None and after.general is not None:
            for old in (own for own in before.general if own not in after.general):
                new = [
                    own
                    for own in after.general
                    if own not in before.general and _specialises(own, old)
                ]
                if step.positive:
                    yield f"{text(old)} leaves G, since it does not cover the row."
                else:
                    yield f"{text(old)} leaves G, since it covers the row."
                    yield f"  Its least specialisations that belong in G replace it:{listed(new)}"

    def state(after: Boundaries) -> Iterator[str]:
        if after.size != 0:
            yield f"S: {text(after.specific)}"
            yield f"G:{' too many to list' if after.general is None else listed(after.general)}"
            yield remaining_text(after.size)
        if after.members and after.size != 1:
            yield f"All of them:{listed([*[None] * (after.specific is None), *after.members])}"

    names = ", ".join(printable(own.name) for own in space.attributes)
    yield Lines(
        [
            f"A hypothesis lists ({names}), with ? for any value.",
            "S starts at nothing, and G at anything.",
        ]
    )
    for step in steps:
        sign = "positive" if step.positive else "negative"
        yield Heading(f"{printable(step.name)}: {text(step.codes, 'blank')} is {sign}")
        if step.after.size != 0:
            yield lattice(space, step.after)
        yield Lines(
            [
                *(list(changes(step)) or ["No member of S or G that is listed changes."]),
                *state(step.after),
            ]
        )
    if n_rows > len(steps):
        yield Lines([f"{counted(n_rows - len(steps), 'more row was', 'more rows were')} left out."])


def lattice(space: VersionSpace, held: Boundaries) -> Picture:
    """S above G, with what lies between; or if that is much, with its number."""
    general = list(held.general or ())

    def box(own: Hypothesis | None) -> Box:
        tests = _tests(space, own)
        role = ", ".join(["S"] * (own == held.specific) + ["G"] * (own in general))
        tone: Any = "first" if own == held.specific else "second" if role else "plain"
        return Box([f"{role}: {tests[0]}" if role else tests[0], *tests[1:]], tone)

    caption = "From the most specific hypothesis, S, down to the most general, G."
    if held.members is not None and held.specific is not None:
        pairs = permutations(enumerate(held.members), 2)
        links = [
            Link(start, end)
            for (start, one), (end, other) in pairs
            if _specialises(one, other) and sum(map(ne, one, other)) == 1
        ]
        return Picture(caption, list(map(box, held.members)), links)
    between = "very many"
    if held.size is not None and held.general is not None:
        between = _count(held.size - 1 - len(general))
    boxes = [
        box(held.specific),
        Box([f"{between} between"], "faint"),
        *map(box, general[:_MOST_DRAWN]),
    ]
    if held.general is None or len(general) > _MOST_DRAWN:
        more = f"{len(general) - _MOST_DRAWN:,} more" if general else "too many to list"
        boxes.append(Box([f"G: {more}"], "second"))
    return Picture(caption, boxes, [Link(min(at - 1, 1), at) for at in range(1, len(boxes))])


def _count(size: int) -> str:
    return f"{size:,}" if size < 10**18 else f"about 2^{size.bit_length() - 1}"


def _specialises(hypothesis: Hypothesis, other: Hypothesis) -> bool:
    return all(wider in (ANY, own) for own, wider in zip(hypothesis, other, strict=True))


def remaining_text(size: int | None) -> str:
    """How many hypotheses are left."""
    if size is None:
        return "Not converged: too many hypotheses remain to count."
    return (
        "Converged: 1 hypothesis remains."
        if size == 1
        else f"Not converged: {_count(size)} hypotheses remain."
    )
