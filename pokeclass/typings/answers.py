"""The likeliest typings are one part of an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from pokeclass.answers.batch import Part
from pokeclass.answers.prediction import Typing
from pokeclass.core.arrays import Floats, Ints
from pokeclass.results import Block
from pokeclass.typings.chances import TypingChances

_TYPINGS_KEPT = 10


@dataclass(frozen=True, eq=False, repr=False)
class LikeliestTypings(Part):
    """The arrays are (n, 10), likeliest first. A single type is both `first` and `second`."""

    types: Sequence[str]
    first: Ints
    second: Ints
    chances: Floats

    RECORDS: ClassVar = {"typings": Typing}

    @classmethod
    def of(cls, typings: TypingChances, types: Sequence[str]) -> "LikeliestTypings":
        return cls(types, *typings.likeliest(_TYPINGS_KEPT))

    def keys(self) -> dict[str, list[Any]]:
        rows = zip(self.first.tolist(), self.second.tolist(), self.chances.tolist(), strict=True)
        typings = [
            [{"types": self._named(a, b), "probability": p} for a, b, p in zip(*row, strict=True)]
            for row in rows
        ]
        return {"typing": self._likeliest(), "typings": typings}

    def columns(self) -> Block:
        typing = list(map("|".join, self._likeliest()))
        return {"typing": typing, "typing_probability": self.chances[:, 0]}

    def _likeliest(self) -> list[list[str]]:
        return list(map(self._named, self.first[:, 0].tolist(), self.second[:, 0].tolist()))

    def _named(self, first: int, second: int) -> list[str]:
        types = self.types
        return [types[first]] if first == second else [types[first], types[second]]
