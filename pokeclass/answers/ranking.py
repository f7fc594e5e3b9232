"""What `predict` and `scout` give back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokeclass.battle.advice import Pairs, chart_covers, expected_multipliers
from pokeclass.core.arrays import Floats
from pokeclass.dex.table import Dex
from pokeclass.game.types import standard_types
from pokeclass.reporting import note


class Attack(NamedTuple):
    type: str
    expected_multiplier: float


@dataclass(frozen=True)
class Prediction:
    id: int | None
    name: str | None
    predicted: str
    probabilities: dict[str, float] | None  # likeliest first
    scores: dict[str, float] | None  # for least squares, which has no probabilities
    actual: list[str] | None
    in_training_set: bool | None
    model: str
    attacks: list[Attack] | None  # best first

    def __repr__(self) -> str:
        return f"Prediction(id={self.id}, name={self.name!r}, predicted={self.predicted!r})"


def best_attacks(probabilities: Floats, pairs: Pairs, rows: Dex) -> list[list[Attack]] | None:
    if not chart_covers(pairs):
        note("The type chart does not know these types, so no attacks are suggested.")
        return None
    ranked = rank(expected_multipliers(probabilities, pairs, rows), standard_types())
    return [list(map(Attack._make, row.items())) for row in ranked]


def rank(values: Floats, names: Sequence[str]) -> list[dict[str, float]]:
    """Each row as a mapping, largest first."""
    order = np.argsort(-values, axis=1, kind="stable")
    labels = np.array(names, dtype=object)[order].tolist()
    ranked = np.take_along_axis(values, order, axis=1).tolist()
    return [dict(zip(*row, strict=True)) for row in zip(labels, ranked, strict=True)]


def assemble(
    rows: Dex,
    model: str,
    ranked: Sequence[dict[str, float]],
    in_training_set: Sequence[bool | None],
    attacks: Sequence[list[Attack]] | None,
    are_probabilities: bool = True,
) -> list[Prediction]:
    identities = zip(rows.numbers(), rows["name"], rows["type1"], rows["type2"], strict=True)
    return [
        Prediction(
            id=number,
            name=name or None,
            predicted=next(iter(ranked[row])),
            probabilities=ranked[row] if are_probabilities else None,
            scores=None if are_probabilities else ranked[row],
            actual=[label for label in (first, second) if label] if first else None,
            in_training_set=in_training_set[row],
            model=model,
            attacks=attacks[row] if attacks else None,
        )
        for row, (number, name, first, second) in enumerate(identities)
    ]
