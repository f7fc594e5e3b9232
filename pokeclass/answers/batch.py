"""The answers to a block of rows. They stay arrays, and a field is built when it is asked for."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from pokeclass.answers.prediction import Attack, Prediction, Probe, Typing
from pokeclass.battles.advice import Advice
from pokeclass.battles.attacks import RankedMove
from pokeclass.battles.known import Known, exact_matchups, exact_multipliers
from pokeclass.core.arrays import Floats
from pokeclass.game.dex import Dex
from pokeclass.game.rules import Game
from pokeclass.results import Block, Row
from pokeclass.typings.chances import TypingChances

_TYPINGS_KEPT = 10
_FIELDS = [field.name for field in fields(Prediction)]
_ATTACK_KEYS = "type", "expected_multiplier", "super_effective", "no_effect"

# For some of a prediction's fields, what gives its value in every row, as JSON has it.
Makers = dict[str, Callable[[], Any]]


@dataclass(eq=False, repr=False)
class Batch:
    """Beside a prediction's fields it has a few that spare CSV and tables from building those."""

    size: int
    makers: Makers

    def __getitem__(self, name: str) -> Any:
        return self.makers[name]() if name in self.makers else [None] * self.size

    def predictions(self) -> list[Prediction]:
        columns = {name: self[name] for name in _FIELDS}
        for name, build in _OBJECTS.items():
            columns[name] = [value and build(value) for value in columns[name]]
        return [Prediction(*values) for values in zip(*columns.values(), strict=True)]

    def documents(self) -> Iterator[Row]:
        """Keys that do not apply to the model are left out."""
        always = ("probabilities", "actual", "in_training_set", "id", "name")
        keys = [name for name in _FIELDS if name in self.makers or name in always]
        return (
            dict(zip(keys, row, strict=True))
            for row in zip(*map(self.__getitem__, keys), strict=True)
        )

    def columns(self) -> Block:
        """Those of CSV."""
        prefix = "score" if "scores" in self.makers else "p"
        columns = {name: self[name] for name in ("id", "name", "predicted", "probability")}
        columns["actual"] = ["|".join(typing or ()) for typing in self["actual"]]
        columns |= {name: self[name] for name in ("in_training_set", "model", "best_attack")}
        columns |= {f"{prefix}_{name}": values for name, values in sorted(self["by_type"].items())}
        if "typing" in self.makers:
            columns["typing"] = list(map("|".join, self["typing"]))
            columns["typing_probability"] = self["typing_probability"]
        if "next_probe" in self.makers:
            columns["next_probe"] = [p and (p["move"] or p["type"]) for p in self["next_probe"]]
        if "my_moves" in self.makers and any(
            best := [m[0]["move"] if m else None for m in self["my_moves"]]
        ):
            columns["best_move"] = best
        return columns | {"game": self["game"]}

    @classmethod
    def of_rows(cls, rows: Dex, model: str, makers: Makers) -> "Batch":
        known: Makers = {
            "id": rows.numbers,
            "name": lambda: [name or None for name in rows["name"]],
            "actual": lambda: [list(typing) or None for typing in rows.typings()],
            "model": lambda: [model] * len(rows),
            "game": lambda: [rows.game.name] * len(rows),
        }
        return cls(len(rows), known | makers)

    @classmethod
    def of_predictions(cls, given: Sequence[Prediction]) -> "Batch":
        """The reverse of `predictions`."""
        first, values = given[0], [p.probabilities or p.scores or {} for p in given]
        applies = {"matchups": first.attacks is not None, "next_probe": first.model == "scout"}
        columns: dict[str, Any] = {
            name: [_plain(getattr(p, name)) for p in given]
            for name in [*_FIELDS, "best_attack"]
            if applies.get(name, any(getattr(p, name) is not None for p in given))
        }
        columns["probability"] = [(p.probabilities or {}).get(p.predicted) for p in given]
        columns["by_type"] = {name: [row.get(name) for row in values] for name in values[0]}
        columns["typing_probability"] = [p.typings and p.typings[0].probability for p in given]
        return cls(len(given), {name: column.copy for name, column in columns.items()})


_OBJECTS: dict[str, Callable[[Any], Any]] = {
    "attacks": lambda attacks: [Attack.of(*attack.values()) for attack in attacks],
    "typings": lambda typings: [Typing(**typing) for typing in typings],
    "my_moves": lambda moves: [RankedMove(**move) for move in moves],
    "next_probe": lambda probe: Probe(**probe),
}


def _plain(value: Any) -> Any:
    if isinstance(value, Attack):
        return {name: getattr(value, name) for name in _ATTACK_KEYS}
    if isinstance(value, list):
        return list(map(_plain, value))
    return vars(value) if isinstance(value, Typing | RankedMove | Probe) else value


def first_type_fields(values: Floats, types: Sequence[str], are_probabilities: bool) -> Makers:
    def by_rank() -> list[dict[str, float]]:
        names, (ranked,) = _ranked(types, values)
        return list(map(dict, map(zip, names, ranked)))

    makers: Makers = {
        "predicted": lambda: np.array(types, dtype=object)[values.argmax(axis=1)].tolist(),
        "by_type": lambda: dict(zip(types, values.T, strict=True)),
    }
    if not are_probabilities:
        return makers | {"scores": by_rank}
    return makers | {"probabilities": by_rank, "probability": lambda: values.max(axis=1)}


def typing_fields(typings: TypingChances, types: Sequence[str]) -> Makers:
    def listed() -> list[list[Row]]:
        rows = typings.named(types, _TYPINGS_KEPT)
        return [[{"types": typing, "probability": p} for typing, p in row] for row in rows]

    return {
        "typing": lambda: [row[0][0] for row in typings.named(types, 1)],
        "typing_probability": lambda: typings.chances.max(axis=1),
        "typings": listed,
    }


def attack_fields(advice: Advice, known: Sequence[Known | None], game: Game) -> Makers:
    """The advice is on an attack of each type, and perhaps on more after those."""
    types = game.types

    def attacks() -> list[list[Row]]:
        measures = advice.multiplier, advice.super_effective, advice.no_effect
        names, ranked = _ranked(types, *(measure[:, : len(types)] for measure in measures))
        return [
            [
                {
                    "type": name,
                    "expected_multiplier": times,
                    "super_effective": up,
                    "no_effect": none,
                }
                for name, times, up, none in zip(*row, strict=True)
            ]
            for row in zip(names, *ranked, strict=True)
        ]

    def best() -> Any:
        """As Prediction.best_attack goes: by the exact matchups, and among equals by the belief."""
        unknown = [0.0] * len(types)
        places = {each: place for place, each in enumerate(dict.fromkeys(known))}
        certain = np.array([exact_multipliers(game, each) if each else unknown for each in places])
        certain = certain[list(map(places.__getitem__, known))]
        is_top = certain == certain.max(axis=1, keepdims=True)
        believed = np.where(is_top, advice.multiplier[:, : len(types)], -1)
        return np.array(types, dtype=object)[believed.argmax(axis=1)].tolist()

    return {
        "attacks": attacks,
        "best_attack": best,
        "matchups": lambda: [each and exact_matchups(game, each) for each in known],
    }


def _ranked(names: Sequence[str], *arrays: Floats) -> tuple[list[list[str]], list[Any]]:
    """The names and the arrays, with each row in falling order of the first array."""
    order = np.argsort(-arrays[0], axis=1, kind="stable")
    ranked = [np.take_along_axis(array, order, axis=1).tolist() for array in arrays]
    return np.array(names, dtype=object)[order].tolist(), ranked


def prediction_json(prediction: Prediction) -> Row:
    return next(Batch.of_predictions([prediction]).documents())
