"""A search under way, with its checkpoint and its steps. `Evolution` and `evolve` drive it."""

import hashlib
import os
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from inducta.api.evolved import Evolved
from inducta.api.steps import Steps
from inducta.core.arrays import Array
from inducta.core.errors import InputError, counted
from inducta.core.events import notice
from inducta.export.evolution import generation_blocks
from inducta.learn.evolution.judging import Caller, Function, costs_and_misses
from inducta.learn.evolution.search import Proposal, Search
from inducta.learn.evolution.settings import SearchSettings
from inducta.model.evolution import Generation, Scored

_CANDIDATES_SHOWN, _LARGEST_SHOWN = 200, 100


class Run:
    """A search, and the generation that is waiting for its scores."""

    def __init__(
        self,
        search: Search,
        caller: Caller,
        improve: Function | None,
        checkpoint: str | os.PathLike[str] | None,
        steps: bool,
    ) -> None:
        self.search, self.caller = search, caller
        self._improve, self._proposal = improve, list[Proposal]()
        self._records = list[Generation]() if steps else None
        self.checkpoint = None if checkpoint is None else Path(checkpoint).expanduser()
        if self.checkpoint and self.checkpoint.exists():
            self._resume(self.checkpoint)
        else:
            self.save()  # so that a folder that cannot be written to shows before any work

    @property
    def asked(self) -> bool:
        """Whether any candidates are waiting."""
        return bool(self._proposal)

    def proposed(self) -> Array:
        """The candidates to score, as the search holds them. They stay the same until `advance`."""
        if not self._proposal:
            self._proposal = [self.search.propose(self._improved if self._improve else None)]
        return self._proposal[0].genes

    def scored(self, scores: Any, constraints: Any, count: int) -> Scored:
        """The first so many of the candidates that were asked for, with their scores."""
        genes, spreads = self._proposal[0][:2]
        judged = costs_and_misses(scores, constraints, count, self.search.settings.signs)
        return Scored(genes[:count], *judged, spreads[:count])

    def advance(self, children: Scored) -> None:
        """End the generation."""
        proposal, (parents, _, progress, _) = self._proposal[0], self.search.state
        records, size = self._records, self.search.settings.population
        if (
            records is not None
            and size <= _LARGEST_SHOWN
            and len(records) <= _CANDIDATES_SHOWN // size
        ):
            number, broods = progress.generation + 1, tuple(proposal.broods)
            records.append(Generation(number, parents, proposal.shares, broods, children))
        self.search.accept(proposal, children)
        self._proposal = []

    def finished(self, stopped: str | None, unfinished: Scored | None = None) -> Evolved:
        """The result, with any part of a generation that was scored. That is not kept."""
        search, signs = self.search, self.search.settings.signs
        state, lines = search.state, search.history[: search.state.progress.generation + 1]
        if unfinished:
            state, line = search.after(unfinished)
            lines.append(line)
        steps = None
        if self._records is not None:
            records = list(self._records)
            steps = Steps(records, partial(generation_blocks, records, signs, len(lines)))
        return Evolved(state, signs, lines, stopped, steps=steps)

    def save(self) -> None:
        """Write the checkpoint, if there is one, as of the last whole generation."""
        if self.checkpoint:
            from inducta.export.files import write_whole
            from inducta.model.stored.checkpoint import stored_checkpoint
            from inducta.model.stored.files import to_json

            search, state = self.search, self.search.state
            history = search.history[: state.progress.generation + 1]
            remembered = list(islice(search.remembered, state.n_remembered))
            stored = stored_checkpoint(self._identity(), state, history, remembered)
            write_whole(self.checkpoint, to_json(stored))

    def _resume(self, path: Path) -> None:
        import msgspec

        from inducta.model.stored.checkpoint import CheckpointFile, loaded_checkpoint
        from inducta.model.stored.files import header_of, reading
        from inducta.read.files import read_bytes

        search, data = self.search, read_bytes(path)
        with reading(str(path)):
            if (kind := header_of(data, str(path)).model) != "checkpoint":
                raise InputError(f"{path} is not a checkpoint: it holds a {kind!r}.")
            file = msgspec.json.decode(data, type=CheckpointFile)
            for option, value in self._identity().items():
                if file.search.get(option) != value:
                    raise InputError(
                        f"{path} is of a search whose {option} was {file.search.get(option)}, not "
                        f"{value}. Go on with the same, or name another checkpoint."
                    )
            search.state, history, remembered = loaded_checkpoint(file, search.state.population)
        search.history, search.remembered = (
            list(map(tuple, history.tolist())),
            dict.fromkeys(remembered),
        )
        for own in (search.state.population, search.state.best):
            search.settings.genome.checked(own.genes, f"What {path} holds")
        if done := search.state.progress.evaluations:
            notice(f"Going on from {path}, after {counted(done, 'evaluation')}.")

    def _identity(self) -> dict[str, str]:
        settings = self.search.settings
        options = {name: getattr(settings, name) for name in SearchSettings.__dataclass_fields__}
        bounds = hashlib.sha256(settings.genome.identity()).hexdigest()[:12]
        options["bounds"] = bounds
        options["direction"] = ", ".join(
            "minimize" if own > 0 else "maximize" for own in settings.signs
        )
        return {name: "a function" if callable(own) else str(own) for name, own in options.items()}

    def _improved(self, genes: Array) -> Array:
        results = self.caller.joined(list(self.caller.each([self._improve], genes)), 0)  # type: ignore[list-item]
        improved = self.search.settings.genome.checked(results, "What improve gives")
        if len(improved) != len(genes):
            raise InputError(f"improve got {len(genes):,} candidates, and gave {len(improved):,}.")
        return improved
