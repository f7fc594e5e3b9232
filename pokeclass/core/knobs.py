"""A fit is told its knobs and reports its caveats. The defaults are maximum likelihood."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

Loss = Literal["cross-entropy", "squared"]


@dataclass(frozen=True)
class Knobs:
    shrinkage: float = 0.0
    pooling: float = 0.0
    smoothing: float = 1.0
    l2: float = 0.0
    second_type_weight: float = 0.0
    temperature: float = 1.0
    shared_l2: float = 0.0
    typing_temperature: float = 1.0


@dataclass(frozen=True)
class Descent:
    """Plain gradient descent takes the place of a model's own solver."""

    learning_rate: float = 1.0
    steps: int = 2000
    loss: Loss = "cross-entropy"


class Caveat(Enum):
    FLAT_CLASS = auto()
    FLAT_EVERYWHERE = auto()
    SEPARABLE = auto()
    NOT_CONVERGED = auto()
    DIVERGED = auto()


class Remark(NamedTuple):
    caveat: Caveat
    classes: tuple[int, ...] = ()
