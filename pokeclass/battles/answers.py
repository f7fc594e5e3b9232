"""What each attack will do, and what to try next, are two parts of an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, cast

import numpy as np

from pokeclass.answers.batch import Batch, Part, ranked
from pokeclass.answers.prediction import Prediction
from pokeclass.battles.advice import Advice
from pokeclass.battles.attacks import MyMoves, RankedMove
from pokeclass.battles.damage import Situation, damage
from pokeclass.battles.known import Known, exact_multipliers, exactly_ranked
from pokeclass.core.arrays import Floats, Ints
from pokeclass.game.rules import Game, Move
from pokeclass.reporting import note
from pokeclass.results import Block

if TYPE_CHECKING:
    from rich.console import RenderableType

    from pokeclass.battles.prediction import DexPrediction

# An attack deserves a warning if it has this chance of doing nothing.
_RISKY = 0.1
# Below this, what a probe would tell is lost in rounding.
_FEWEST_BITS = 1e-6


@dataclass(frozen=True)
class Attack:
    """An attack unpacks as its type and its expected multiplier."""

    type: str
    expected_multiplier: float
    super_effective: float
    no_effect: float

    def __iter__(self) -> Iterator[Any]:
        return iter((self.type, self.expected_multiplier))


@dataclass(frozen=True)
class Probe:
    type: str
    move: str | None
    bits: float

    @property
    def name(self) -> str:
        return self.move or self.type


@dataclass(frozen=True, eq=False, repr=False)
class Attacks(Part):
    """An attack of each of k types is judged by the belief, and exactly if the typing is known."""

    types: Sequence[str]
    multiplier: Floats  # (n, k), as are the next two
    super_effective: Floats
    no_effect: Floats
    exact: list[list[float] | None]  # one for each distinct opponent
    opponents: Ints  # (n,): each row's place in `exact`

    RECORDS: ClassVar = {"attacks": Attack}

    @classmethod
    def of(cls, advice: Advice, known: Sequence[Known | None], game: Game) -> "Attacks":
        """The advice must begin with an attack of each of the game's types."""
        size = len(game.types)
        places = {each: place for place, each in enumerate(dict.fromkeys(known))}
        return cls(
            game.types,
            advice.multiplier[:, :size],
            advice.super_effective[:, :size],
            advice.no_effect[:, :size],
            [exact_multipliers(game, each) if each else None for each in places],
            np.array([places[each] for each in known], dtype=np.intp),
        )

    def keys(self) -> dict[str, list[Any]]:
        names, measures = ranked(self.types, self.multiplier, self.super_effective, self.no_effect)
        attacks = [
            [
                {"type": name, "expected_multiplier": x, "super_effective": up, "no_effect": none}
                for name, x, up, none in zip(*row, strict=True)
            ]
            for row in zip(names, *measures, strict=True)
        ]
        exact = (self.exact[place] for place in self.opponents.tolist())
        matchups = [each and dict(zip(self.types, each, strict=True)) for each in exact]
        return {"attacks": attacks, "matchups": matchups}

    def columns(self) -> Block:
        """The exact matchups choose the best attack, and the belief chooses among equals."""
        exact = np.array([each or [0.0] * len(self.types) for each in self.exact])[self.opponents]
        believed = np.where(exact == exact.max(axis=1, keepdims=True), self.multiplier, -1)
        return {"best_attack": np.array(self.types, dtype=object)[believed.argmax(axis=1)].tolist()}

    def lines(self, prediction: Prediction) -> Iterator["RenderableType"]:
        # The view is imported here, so that JSON and CSV need not load Rich.
        from pokeclass.battles.advice_view import attack_lines

        return attack_lines(cast("DexPrediction", prediction))


@dataclass(frozen=True, eq=False, repr=False)
class Choices(Part):
    """Each row has its next probe and, if the player named moves, their ranking."""

    probes: Sequence[Probe | None]
    my_moves: Sequence[Sequence[RankedMove]] | None = None

    RECORDS: ClassVar = {"next_probe": Probe, "my_moves": RankedMove}

    def keys(self) -> dict[str, list[Any]]:
        keys: dict[str, list[Any]] = {"next_probe": [p and dict(vars(p)) for p in self.probes]}
        if self.my_moves is not None:
            keys["my_moves"] = [[dict(vars(move)) for move in moves] for moves in self.my_moves]
        return keys

    def columns(self) -> Block:
        columns = {"next_probe": [probe.name if probe else None for probe in self.probes]}
        if self.my_moves and any(self.my_moves):
            columns["best_move"] = [moves[0].move if moves else None for moves in self.my_moves]
        return columns

    def lines(self, prediction: Prediction) -> Iterator["RenderableType"]:
        from pokeclass.battles.advice_view import choice_lines

        return choice_lines(cast("DexPrediction", prediction))


def best_probe(advice: Advice, row: int, attacks: Sequence[Move], start: int) -> Probe | None:
    """Choose among the attacks from `start` on. If that is not 0, they are the player's moves."""
    bits, multipliers = advice.bits[row, start:], advice.multiplier[row, start:]
    if bits.max(initial=0) < _FEWEST_BITS:
        return None
    # Of probes that tell as much, the one that also hurts more is best.
    best = int(np.lexsort((-multipliers, -bits.round(9)))[0])
    attack = attacks[start + best]
    return Probe(attack.type, attack.name if start else None, float(bits[best]))


def ranked_moves(
    game: Game, mine: MyMoves, advice: Advice, row: int, exact: Known | None, situation: Situation
) -> list[RankedMove]:
    """The advice must end with the player's attacks. A known opponent ranks them exactly."""
    if exact:
        return exactly_ranked(game, mine, exact)
    start = advice.multiplier.shape[1] - len(mine.attacks)
    return mine.ranked(
        damage(game, mine.attacks, ("",), situation).types,
        advice.multiplier[row, start:].tolist(),
        advice.no_effect[row, start:].tolist(),
    )


def note_no_chart() -> None:
    note("The type chart does not know these types, so no attacks are suggested.")


def warn_of_no_effect(batch: Batch) -> None:
    for prediction in batch.predictions():
        if prediction.matchups or not prediction.attacks:
            continue
        name, risk = prediction.attacks[0].type, prediction.attacks[0].no_effect
        if mine := prediction.my_moves:
            name, risk = mine[0].move, mine[0].no_effect or 0
        against = f" against {prediction.name}" if prediction.name else ""
        if round(risk, 2) == 1:
            note(f"No {'move of yours' if mine else 'attack'} is likely to work{against}.")
        elif risk >= _RISKY:
            note(f"{name} is best on average{against}, but its chance of no effect is {risk:.0%}.")
