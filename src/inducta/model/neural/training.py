"""Records of training."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from inducta.core.arrays import Array

# No more mistakes; weights that came round again; a loss that stopped falling; the last epoch.
Ending = Literal["converged", "cycling", "stalled", "limit"]


@dataclass(frozen=True)
class Training:
    """How it went."""

    ending: Ending
    # By epoch: a perceptron's mistakes or a network's mean loss, and the loss on rows held out.
    losses: tuple[float, ...]
    held_losses: tuple[float, ...] = ()
    # The epoch whose weights were kept, if they were chosen.
    best_epoch: int | None = None
    # Two epochs that ended with the same weights. The start is epoch 0.
    cycle: tuple[int, int] | None = None


@dataclass(frozen=True, eq=False)
class Plane:
    """With two inputs, what is drawn: the weights after some epochs, and with steps some rows."""

    weights: Mapping[int, Array] = field(default_factory=dict)
    # Both inputs, and the target.
    rows: Array | None = None


@dataclass(frozen=True)
class Rule:
    """The figures by which weights change."""

    rate: float
    momentum: float = 0.0
    batch: int = 1


@dataclass(frozen=True, eq=False)
class RowUpdate:
    """One row of `classic` training. Weights are as in a model's `weights`, one array a layer."""

    epoch: int
    row: str
    inputs: Array
    targets: Array
    weight: float
    # For each layer. A perceptron's deltas are its errors, t − o.
    sums: tuple[Array, ...]
    outputs: tuple[Array, ...]
    deltas: tuple[Array, ...]
    before: tuple[Array, ...]
    after: tuple[Array, ...]


@dataclass(frozen=True, eq=False)
class EpochEnd:
    """An epoch's mistakes or loss, and a `classic` perceptron's weights after it."""

    epoch: int
    loss: float
    held_loss: float | None = None
    weights: Array | None = None
