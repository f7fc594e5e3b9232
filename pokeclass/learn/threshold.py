"""With two classes, a threshold says from which probability on one of them is the answer."""

from collections.abc import Sequence
from contextlib import suppress
from math import log
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.messages import PokeclassError, option, quote, wrong_value
from pokeclass.names import key
from pokeclass.table.labels import Naming

F1, BALANCED_ACCURACY = "f1", "balanced-accuracy"
# A chosen threshold is this far from 0 and 1 at least, so that its log-odds are finite.
_EDGE = 1e-12


class Threshold(NamedTuple):
    label: str
    probability: float

    @property
    def log_odds(self) -> float:
        return log(self.probability / (1 - self.probability))


class WantedThreshold(NamedTuple):
    """This is a threshold as the user gave it, before the classes are known."""

    label: str | None
    value: float | str  # a probability, or the measure that chooses one

    @property
    def measure(self) -> str | None:
        return self.value if isinstance(self.value, str) else None

    def class_among(self, types: Sequence[str], naming: Naming) -> int | None:
        """Return the place of the class that was named, if one was."""
        if len(types) != 2:
            raise PokeclassError(
                f"{option('threshold')} needs two classes, and there are {len(types)}. "
                f"Choose two with {option('types')}, or shift the answers with {option('priors')}."
            )
        return None if self.label is None else types.index(naming.choose_type(self.label, types))


def parse_threshold(given: object) -> WantedThreshold:
    """Read 0.2, "20%", "Yes=0.2", {"Yes": 0.2} or the name of a measure."""
    if isinstance(given, dict):
        ((name, share),) = given.items()
        given = f"{name}={share}"
    label, _, text = (part.strip() for part in str(given).rpartition("="))
    for measure in (F1, BALANCED_ACCURACY):
        if key(text) == key(measure):
            return WantedThreshold(label or None, measure)
    with suppress(ValueError):
        probability = float(text.removesuffix("%") + "e-2" * text.endswith("%"))
        if 0 < probability < 1:
            return WantedThreshold(label or None, probability)
    wanted = f"a probability between 0 and 1, as in 0.2 or Yes=20%, or {F1} or {BALANCED_ACCURACY}"
    raise wrong_value("threshold", quote(str(given)), wanted)


def best_probability(measure: str, log_odds: Floats, is_class: Ints) -> float:
    """Return the threshold at which held-out rows score highest, halfway between two of them."""
    order = np.argsort(-log_odds, kind="stable")
    ranked, found = log_odds[order], np.cumsum(is_class[order])
    answered, total = np.arange(1, len(order) + 1), found[-1]
    if measure == F1:
        scores = 2 * found / (answered + total)
    else:
        scores = found / max(total, 1) - (answered - found) / max(len(order) - total, 1)
    following = np.append(ranked[1:], ranked[-1] - 2)
    # No threshold parts rows that have the same probability.
    best = np.where(following < ranked, scores, -np.inf).argmax()
    low, high = (1 + np.tanh(np.array([following[best], ranked[best]]) / 2)) / 2
    middle = float(np.clip((low + high) / 2, _EDGE, 1 - _EDGE))
    # The shortest decimal that gives the same answers is the easiest to read and to type again.
    rounded = (float(f"{middle:.{digits}g}") for digits in range(3, 17))
    return next((each for each in rounded if low < each < min(high, 1)), middle)
