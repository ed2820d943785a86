"""The options of `learn_perceptron` and `learn_network`, checked."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

from inducta.core.errors import InputError, check_choice, check_range
from inducta.model.neural.passes import ACTIVATIONS

Algorithm = Literal["auto", "classic"]
Activation = Literal["relu", "tanh", "sigmoid"]

_ONLY_IN = {
    "classic": ("start", "momentum"),
    "auto": ("batch_size", "weight_decay", "patience", "validation"),
}


@dataclass(frozen=True, kw_only=True)
class NeuralSettings:
    """None stands for the algorithm's own value."""

    algorithm: Algorithm
    rate: float | None
    epochs: int | None
    start: Any
    positive: Any
    balance: bool
    steps: bool
    seed: int
    threads: int | None
    hidden: tuple[int, ...] | None = None
    activation: Activation | None = None
    batch_size: int | None = None
    momentum: float | None = None
    weight_decay: float | None = None
    early_stopping: bool = True
    patience: int | None = None
    validation: Any = None
    bias: bool = True

    def __post_init__(self) -> None:
        check_choice("algorithm", self.algorithm, get_args(Algorithm))
        check_choice("activation", self.activation or "relu", ACTIVATIONS)
        for option in ("epochs", "batch_size", "patience", "threads"):
            check_range(option, getattr(self, option), 1, whole=True)
        for units in self.hidden or ():
            check_range("Each layer of hidden", units, 1, whole=True)
        check_range("seed", self.seed, 0, whole=True)
        check_range("momentum", self.momentum, 0, 1)
        check_range("weight_decay", self.weight_decay, 0, 1000)
        check_range("rate", self.rate, 0)
        if self.rate in (0, math.inf):
            raise InputError(f"rate must be above 0 and finite, not {self.rate}.")
        other = "auto" if self.classic else "classic"
        for option in _ONLY_IN[other]:
            if getattr(self, option) is not None:
                raise InputError(f"{option} goes with the algorithm {other}, not {self.algorithm}.")
        if not (self.bias or self.classic):
            raise InputError("Only the algorithm classic can do without biases.")

    @property
    def classic(self) -> bool:
        """Whether to do just as the textbook does."""
        return self.algorithm == "classic"


def layer_sizes(hidden: int | str | Iterable[int] | None) -> tuple[int, ...] | None:
    """The hidden layers, from 16, (16, 8) or "16,8". An empty list, or 0, means none."""
    if isinstance(hidden, str):
        words = hidden.replace(",", " ").split()
        if not all(word.isdecimal() for word in words):
            raise InputError(f"hidden takes the units in each layer, as in 16,8, not {hidden!r}.")
        hidden = map(int, words)
    if hidden is None:
        return None
    sizes = tuple(hidden) if isinstance(hidden, Iterable) else (hidden,)
    return () if sizes == (0,) else sizes
