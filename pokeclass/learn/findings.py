"""Findings are what `explain` and `plot effects` need to know of the training rows."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pokeclass.core.inference import Inference

# One feature or a pair of them, as rising places in `Encoder.features`.
Places = tuple[int, ...]


class Findings(NamedTuple):
    # The mean absolute contribution, largest first. Empty if the model has no contributions.
    importance: dict[Places, float]
    # Evenly spaced quantiles of each of the most important numbers, by the feature's name.
    quantiles: dict[str, tuple[float, ...]]
    # Only a plain maximum-likelihood fit of `logistic` has this.
    inference: "Inference | None"
