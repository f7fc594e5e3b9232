"""What `predict` and `scout` say of one Pokémon."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from pokeclass.battles.attacks import RankedMove


class _AttackPair(NamedTuple):
    type: str
    expected_multiplier: float


class Attack(_AttackPair):
    """Programs unpack it as a pair, so the two chances are attributes outside the tuple."""

    super_effective: float
    no_effect: float

    @classmethod
    def of(cls, type: str, multiplier: float, super_effective: float, no_effect: float) -> Self:
        attack = tuple.__new__(cls, (type, multiplier))
        attack.super_effective, attack.no_effect = super_effective, no_effect
        return attack

    def _replace(self, **changes: Any) -> Self:
        chances = {name: changes.pop(name, value) for name, value in vars(self).items()}
        attack = super()._replace(**changes)
        vars(attack).update(chances)
        return attack


@dataclass(frozen=True)
class Typing:
    types: list[str]
    probability: float


@dataclass(frozen=True)
class Probe:
    type: str
    move: str | None
    bits: float

    @property
    def name(self) -> str:
        return self.move or self.type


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
    attacks: list[Attack] | None = None  # best first
    typing: list[str] | None = None
    typings: list[Typing] | None = None  # likeliest first
    matchups: dict[str, float] | None = None
    next_probe: Probe | None = None
    my_moves: list[RankedMove] | None = None
    game: str = "gen9"

    @property
    def best_attack(self) -> str | None:
        """By the exact matchups if they are known, and otherwise by the model's belief."""
        ranked = [attack.type for attack in self.attacks or ()]
        if self.matchups:
            return max(ranked, key=self.matchups.__getitem__)
        return ranked[0] if ranked else None

    @property
    def best_move(self) -> str | None:
        return self.my_moves[0].move if self.my_moves else None

    def __repr__(self) -> str:
        return f"Prediction(id={self.id}, name={self.name!r}, predicted={self.predicted!r})"
