"""From a model's arrays to predictions: what `predict` and `scout` share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import chain, starmap
from typing import Any, cast

import numpy as np

from pokeclass.api.prediction import Attack, Prediction, Typing, prediction_json, prediction_row
from pokeclass.classifier.settings import feature_names
from pokeclass.combat.advice import Advice
from pokeclass.combat.matchups import Known, exact_matchups
from pokeclass.core.arrays import Floats
from pokeclass.core.typings import TypingChances
from pokeclass.dex.table import Dex
from pokeclass.game.rules import Game
from pokeclass.messages import some_of
from pokeclass.reporting import holding, note
from pokeclass.results import Result, Row

# So many answers or fewer are each shown in full.
FEW = 5
_TYPINGS_KEPT = 10
# The chance of doing nothing at which an attack deserves a warning.
_RISKY = 0.1
# How far past the training range is too far, as a share of that range.
_FAR = 0.5


class Predictions:
    """Made a block of rows at a time, so that a long table need not be held whole."""

    def __init__(self, blocks: Sequence[Dex], predict: Callable[[Dex], list[Prediction]]) -> None:
        self._blocks, self._predict = blocks, predict
        # A short table is answered at once, so that its errors and notes come before any output.
        self._made = [predict(block) for block in (blocks if len(self) <= FEW else blocks[:1])]
        if len(self) <= FEW:
            for prediction in self:
                warn_of_no_effect(prediction)

    def __len__(self) -> int:
        return sum(map(len, self._blocks))

    def __iter__(self) -> Iterator[Prediction]:
        later = map(self._predict, self._blocks[len(self._made) :])
        return chain.from_iterable(chain(self._made, later))


_is_streaming = ContextVar("is_streaming", default=False)


def streaming() -> AbstractContextManager[None]:
    """For a command: inside it, `predictions` are made as they are iterated over, and not kept."""
    return holding(_is_streaming, True)


@dataclass(frozen=True)
class Answers(Result):
    predictions: list[Prediction]
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, predictions: Predictions) -> "Answers":
        return cls(
            cast(list[Prediction], predictions) if _is_streaming.get() else list(predictions)
        )

    def as_json(self) -> Iterator[Row]:
        return map(prediction_json, self.predictions)

    def as_rows(self) -> Iterator[Row]:
        return map(prediction_row, self.predictions)

    def __repr__(self) -> str:
        each = (f"{p.name or 'unknown'}: {p.predicted}" for p in self.predictions)
        return f"<Answers: {some_of(each, len(self.predictions))}>"


# Some of a prediction's fields, each with its value for every row.
Fields = dict[str, list[Any]]


def assemble(rows: Dex, model: str, fields: Fields) -> list[Prediction]:
    fields = {
        "id": rows.numbers(),
        "name": [name or None for name in rows["name"]],
        "actual": [list(typing) or None for typing in rows.typings()],
        "model": [model] * len(rows),
        "game": [rows.game.name] * len(rows),
        **fields,
    }
    each = zip(*fields.values(), strict=True)
    return [Prediction(**dict(zip(fields, values, strict=True))) for values in each]


def first_type_fields(values: Floats, types: Sequence[str], are_probabilities: bool) -> Fields:
    names, (ranked,) = _ranked(types, values)
    mappings = [dict(zip(*row, strict=True)) for row in zip(names, ranked, strict=True)]
    nothing = [None] * len(values)
    return {
        "predicted": [row[0] for row in names],
        "probabilities": mappings if are_probabilities else nothing,
        "scores": nothing if are_probabilities else mappings,
    }


def typing_fields(typings: TypingChances, types: Sequence[str]) -> Fields:
    listed = [list(starmap(Typing, row)) for row in typings.named(types, _TYPINGS_KEPT)]
    return {"typing": [list(row[0].types) for row in listed], "typings": listed}


def attack_fields(advice: Advice, known: Sequence[Known | None], game: Game) -> Fields:
    """The advice is on an attack of each type, and perhaps on more after those."""
    types = game.types
    measures = advice.multiplier, advice.super_effective, advice.no_effect
    names, ranked = _ranked(types, *(measure[:, : len(types)] for measure in measures))
    return {
        "attacks": [list(map(Attack.of, *row)) for row in zip(names, *ranked, strict=True)],
        "matchups": [each and exact_matchups(game, each) for each in known],
    }


def note_extrapolation(rows: Dex, ranges: Mapping[str, tuple[float, float]]) -> None:
    outside = {
        feature: np.abs(rows[feature] - (low + high) / 2) > (0.5 + _FAR) * (high - low)
        for feature, (low, high) in ranges.items()
    }
    if far := {feature: mask for feature, mask in outside.items() if mask.any()}:
        where = rows.locate(np.any(list(far.values()), axis=0))
        note(
            f"The model is extrapolating, so do not trust its confidence. Far outside the training "
            f"range: {', '.join(feature_names(far))}, in {where}."
        )


def note_no_chart() -> None:
    note("The type chart does not know these types, so no attacks are suggested.")


def warn_of_no_effect(prediction: Prediction) -> None:
    if prediction.matchups or not prediction.attacks:
        return
    name, risk = prediction.attacks[0].type, prediction.attacks[0].no_effect
    if mine := prediction.my_moves:
        name, risk = mine[0].move, mine[0].no_effect or 0
    if risk >= _RISKY:
        against = f" against {prediction.name}" if prediction.name else ""
        note(f"{name} is best on average{against}, but its chance of no effect is {risk:.0%}.")


def _ranked(names: Sequence[str], *arrays: Floats) -> tuple[list[list[str]], list[Any]]:
    """The names and the arrays, with each row in falling order of the first array."""
    order = np.argsort(-arrays[0], axis=1, kind="stable")
    ranked = [np.take_along_axis(array, order, axis=1).tolist() for array in arrays]
    return np.array(names, dtype=object)[order].tolist(), ranked
