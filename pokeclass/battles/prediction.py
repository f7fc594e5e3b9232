"""An answer about a Pokémon may also hold its typing, and what to attack it with."""

from dataclasses import dataclass
from itertools import islice
from typing import ClassVar

from pokeclass.answers.batch import Batch
from pokeclass.answers.prediction import Prediction, Typing
from pokeclass.battles.answers import Attack, Probe
from pokeclass.battles.attacks import RankedMove
from pokeclass.display.output import chance
from pokeclass.results import Block, with_columns_after

_FIRST_TYPES_SHOWN = 3


@dataclass(frozen=True, repr=False)
class DexPrediction(Prediction):
    """Each field is None unless a `Part` of the answer fills it."""

    attacks: list[Attack] | None = None  # best first
    typing: list[str] | None = None
    typings: list[Typing] | None = None  # likeliest first
    matchups: dict[str, float] | None = None
    next_probe: Probe | None = None
    my_moves: list[RankedMove] | None = None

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

    def shown_answer(self) -> tuple[str, str]:
        if not self.typings:
            return super().shown_answer()
        return "/".join(self.typings[0].types), chance(self.typings[0].probability, digits=0)

    def likeliest(self) -> list[Typing]:
        return [t for t in self.typings if t.probability] if self.typings else super().likeliest()

    def remarks(self) -> list[str]:
        first_types = islice((self.probabilities or {}).items(), _FIRST_TYPES_SHOWN)
        listed = ", ".join(f"{name} {chance(p)}" for name, p in first_types if p)
        return [f"First type: {listed}"] if self.typings else []


class DexBatch(Batch):
    PREDICTION: ClassVar = DexPrediction

    def row_numbers(self) -> list[int | None]:
        """A Pokémon that was described on the command line is in no table."""
        numbers = zip(super().row_numbers(), self.rows.lines.tolist(), strict=True)
        return [number if line else None for number, line in numbers]

    def listed(self) -> dict[str, list[str]]:
        block, listed = self.columns(), super().listed()
        if "typing" in block:
            listed["Answer"] = [typing.replace("|", "/") for typing in block["typing"]]
            listed["Chance"] = [chance(p, digits=0) for p in block["typing_probability"]]
        probes = zip(block.get("next_probe", [None] * len(self)), block["actual"], strict=True)
        return listed | {
            "Attack": [attack or "" for attack in block.get("best_move") or block["best_attack"]],
            "Probe": [probe if probe and not actual else "" for probe, actual in probes],
        }

    def _main_columns(self) -> Block:
        columns, size = super()._main_columns(), len(self)
        best_attack = {"best_attack": columns.pop("best_attack", [None] * size)}
        return with_columns_after(columns, model=best_attack) | {"game": [self.game] * size}
