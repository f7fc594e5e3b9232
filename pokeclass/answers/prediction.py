"""What `predict` and `scout` say of one row."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pokeclass.battles.answers import Attack, Probe
    from pokeclass.battles.attacks import RankedMove


@dataclass(frozen=True)
class Typing:
    """A row may belong to these one or two classes, with this probability."""

    types: list[str]
    probability: float


@dataclass(frozen=True)
class Prediction:
    """The fields from `attacks` on are None unless a `Part` of the answer fills them."""

    id: int | str | None
    name: str | None
    predicted: str
    probabilities: dict[str, float] | None  # likeliest first
    scores: dict[str, float] | None  # for least squares, which has no probabilities
    actual: list[str] | None
    in_training_set: bool | None
    model: str
    attacks: "list[Attack] | None" = None  # best first
    typing: list[str] | None = None
    typings: list[Typing] | None = None  # likeliest first
    matchups: dict[str, float] | None = None
    next_probe: "Probe | None" = None
    my_moves: "list[RankedMove] | None" = None
    game: str | None = None

    @property
    def best_attack(self) -> str | None:
        """The exact matchups decide if they are known, and otherwise the model's belief."""
        ranked = [attack.type for attack in self.attacks or ()]
        if self.matchups:
            return max(ranked, key=self.matchups.__getitem__)
        return ranked[0] if ranked else None

    @property
    def best_move(self) -> str | None:
        return self.my_moves[0].move if self.my_moves else None

    def __repr__(self) -> str:
        return f"Prediction(id={self.id}, name={self.name!r}, predicted={self.predicted!r})"
