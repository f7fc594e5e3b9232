"""The result of `predict` and `scout`, and the notes that the two share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from pokeclass.answers.batch import Batch
from pokeclass.answers.prediction import Prediction
from pokeclass.game.dex import Dex
from pokeclass.learn.settings import feature_names
from pokeclass.messages import some_of
from pokeclass.reporting import holding, note
from pokeclass.results import Block, Result, Row

# So many answers or fewer are each shown in full.
FEW = 5
# The chance of doing nothing at which an attack deserves a warning.
_RISKY = 0.1
# How far past the training range is too far, as a share of that range.
_FAR = 0.5

_is_streaming = ContextVar("is_streaming", default=False)


def streaming() -> AbstractContextManager[None]:
    """For a command: inside it, a long table's batches are made as they are read, and not kept."""
    return holding(_is_streaming, True)


@dataclass(frozen=True)
class Answers(Result):
    predictions: list[Prediction]
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, blocks: Sequence[Dex], answer: Callable[[Dex], Batch]) -> "Answers":
        # A short table is answered at once, so that its errors and notes come before any output.
        if (size := sum(map(len, blocks))) <= FEW:
            predictions = [each for block in blocks for each in answer(block).predictions()]
            for prediction in predictions:
                warn_of_no_effect(prediction)
            return cls(predictions)
        made = list(map(answer, blocks[:1] if _is_streaming.get() else blocks))
        return cls.streamed(size, lambda: chain(made, map(answer, blocks[len(made) :])))

    @classmethod
    def streamed(cls, size: int, batches: Callable[[], Iterator[Batch]]) -> "Answers":
        """With no `predictions` until someone asks for them."""
        answers = object.__new__(cls)
        vars(answers).update(notes=[], _size=size, _batches=batches)
        return answers

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name != "predictions" or "_batches" not in vars(self):
                raise AttributeError(name)
            batches, _ = vars(self).pop("_batches"), vars(self).pop("_size")
            vars(self)[name] = [each for batch in batches() for each in batch.predictions()]
            return self.predictions

    def __getstate__(self) -> dict[str, Any]:
        return {"predictions": self.predictions, "notes": self.notes}

    @property
    def size(self) -> int:
        return vars(self).get("_size") or len(self.predictions)

    def batches(self) -> Iterator[Batch]:
        if make := vars(self).get("_batches"):
            yield from make()
        elif self.predictions:
            yield Batch.of_predictions(self.predictions)

    def as_json(self) -> Iterator[Row]:
        return chain.from_iterable(batch.documents() for batch in self.batches())

    def as_blocks(self) -> Iterator[Block]:
        return (batch.columns() for batch in self.batches())

    def __repr__(self) -> str:
        pairs = (
            pair for b in self.batches() for pair in zip(b["name"], b["predicted"], strict=True)
        )
        each = (f"{name or 'unknown'}: {predicted}" for name, predicted in pairs)
        return f"<Answers: {some_of(each, self.size)}>"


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
