"""A classifier's real contributions, in a designer's words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pokeclass.core.arrays import Floats
from pokeclass.game.dex import Dex
from pokeclass.game.move_features import Moves
from pokeclass.game.rules import Game
from pokeclass.learn.classifier import Classifier
from pokeclass.table.features import Feature, Flag, List

_MOST = 3
# Of log-odds. A reason that is weaker than this, or than this share of the first, is left out.
_FAINT, _FAINT_SHARE = 0.02, 0.02


@dataclass(frozen=True)
class Reasoner:
    classifier: Classifier
    rows: Dex

    def reasons(self, row: int, answer: Sequence[str], rival: Sequence[str]) -> list[str]:
        """Why the row reads as the answer and not as the rival, strongest first."""
        said: dict[str, float] = {}
        told: list[Feature] = []
        for strength, feature, name, is_for in sorted(
            self._claims(row, answer, rival), key=lambda c: -c[0]
        ):
            if len(said) == _MOST or strength < max(
                _FAINT, _FAINT_SHARE * max(said.values(), default=0)
            ):
                break
            # An ability or an egg group that is for one type need not be told against another.
            is_new = isinstance(feature, Moves) or feature not in told
            if is_new and (sentence := self._sentence(row, feature, name, is_for, answer, rival)):
                said.setdefault(sentence, strength)
                told.append(feature)
        return list(said)

    @cached_property
    def _evidence(self) -> Floats:
        return self.classifier.evidence(self.rows)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {column.label: place for place, column in enumerate(self.classifier.encoder.columns)}

    def _claims(
        self, row: int, answer: Sequence[str], rival: Sequence[str]
    ) -> Iterator[tuple[float, Feature, str, bool]]:
        """The log-odds that a feature gives a type of the answer, or denies one of the rival.

        A type is set against those that could take its place, since a score that merely fails to
        rise is the commonest reason of all: no move of that type.
        """
        types = list(self.classifier.typing_types or self.classifier.types)
        gained, lost = [t for t in answer if t not in rival], [t for t in rival if t not in answer]
        if not set(lost) <= set(types):
            return
        for feature, parts in zip(
            self.classifier.encoder.features, self._evidence[row].T.tolist(), strict=True
        ):
            of = dict(zip(types, parts, strict=True))
            if np.isnan(net := sum(of[t] for t in gained) - sum(of[t] for t in lost)):
                continue
            if not isinstance(feature, List | Moves):
                yield net, feature, "", True
                continue
            yardstick = float(np.mean([of[t] for t in gained or answer]))
            yield from ((yardstick - of[t], feature, t, False) for t in lost)
            least = float(np.mean([of[t] for t in lost])) if lost else 0.0
            yield from ((min(of[t], of[t] - least), feature, t, True) for t in gained)

    def _sentence(
        self,
        row: int,
        feature: Feature,
        name: str,
        is_for: bool,
        answer: Sequence[str],
        rival: Sequence[str],
    ) -> str | None:
        value = self.rows[feature.name][row]
        if isinstance(feature, Moves):
            return _of_moves(self.rows.game, feature.name == "taught_moves", value, name, is_for)
        if isinstance(feature, List):
            return self._of_list(feature, value, name, is_for)
        contest = f"suits {'/'.join(answer)} better than {'/'.join(rival)}"
        if isinstance(feature, Flag):
            return f"That {feature.title} is {'yes' if value else 'no'} {contest}."
        level = (
            "high"
            if value > self.classifier.training.spread.mean[self._columns[feature.title]]
            else "low"
        )
        return f"Its {level} {feature.title} ({value:g}) {contest}."

    def _of_list(self, feature: List, values: Sequence[str], name: str, is_for: bool) -> str | None:
        """Names the value whose share among training rows of the type stands out most."""
        training, types = self.classifier.training, self.classifier.types
        places = {v: self._columns.get(f"{feature.title}: {v}") for v in values}
        if name not in types or not (known := {v: j for v, j in places.items() if j is not None}):
            return None
        means, overall = training.means[types.index(name)], training.spread.mean
        lifts = {v: (means[j] - overall[j]) * (1 if is_for else -1) for v, j in known.items()}
        if lifts[best := max(lifts, key=lifts.__getitem__)] <= 0:
            return None
        return f"Its {feature.title} {best} is {'typical of' if is_for else 'unusual for'} {name}."


def _of_moves(
    game: Game, is_taught: bool, names: Sequence[str], label: str, is_for: bool
) -> str | None:
    known = [move for move in map(game.find_move, names) if move and not move.type_varies]
    attacks, its_type = [move for move in known if move.is_attack], game.find_type(label)
    own = sorted((move for move in known if move.type == its_type), key=lambda m: -m.usual_power)
    hits, learns = (
        [move for move in own if move.is_attack],
        "can be taught" if is_taught else "learns",
    )
    if not (known and its_type) or (is_for and not own):
        return None
    if not is_for and not hits:
        return f"It {learns} no {label} attack."
    # Half of all its attacks are not few, whatever another type has.
    if not is_for and 2 * len(hits) >= len(attacks):
        return None
    if not is_for and its_type == game.common_type:
        return f"Its {label} attacks count for little, since nearly every species has some."
    shown = hits or own
    listed = " and ".join(move.name for move in shown[:2])
    if is_for and (len(shown) == 1 or not hits):
        noun = ("attack" if hits else "move") + "s" * (len(shown) > 1)
        return f"It {learns} the {label} {noun} {listed}."
    whole = (
        f"the {len(attacks)} attacks it can be taught"
        if is_taught
        else f"its {len(attacks)} attacks"
    )
    share = f"{'' if is_for else 'Only '}{len(hits)} of {whole} {'are' if hits[1:] else 'is'}"
    return f"{share} {label}" + (f", such as {listed}." if hits[2:] else f": {listed}.")
