"""This module reads attacks as a player names them, and hits: what the game said of an attack."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from pokeclass.battles.damage import RESULTS, Abilities, Situation, damage, unless_inert
from pokeclass.core.arrays import Mask
from pokeclass.game.rules import LATEST, Game, Move
from pokeclass.game.sources.official import find_in, lacks, official, unknown_in
from pokeclass.messages import PokeclassError, quote, some
from pokeclass.names import Names, key, split_names, suggestion
from pokeclass.reporting import note

# A move of its user's own type is so much stronger.
_OWN_TYPE_BONUS = 1.5
_COMMA = r"\s*[,\uff0c\u3001]\s*"


@dataclass(frozen=True)
class RankedMove:
    """A move of unknown type has None for the rest."""

    move: str
    type: str | None
    expected_multiplier: float | None
    expected_power: float | None
    no_effect: float | None


def split_moves(names: Names, game: Game) -> list[str]:
    """Split a list of moves, but not at the commas within a move's name."""
    groups = [names] if isinstance(names, str) else names
    return split_names(_without_inner_commas(group, game) for group in groups)


def _without_inner_commas(text: str, game: Game) -> str:
    # 10,000,000 Volt Thunderbolt stays whole even where a game lacks it, to be refused by name.
    text = re.sub(r"(?<=\d),(?=000)", "", text)
    for name in _names_with_commas(game):
        text = name.sub(lambda found: re.sub(_COMMA, " ", found[0]), text)
    return text


@lru_cache(maxsize=16)
def _names_with_commas(game: Game) -> list[re.Pattern[str]]:
    parts = (re.split(_COMMA, name) for name in game.moves)
    names = (_COMMA.join(map(re.escape, each)) for each in parts if len(each) > 1)
    return [re.compile(rf"(?<!\w){name}(?!\w)", re.IGNORECASE) for name in names]


def parse_move(text: str, game: Game, others: Iterable[str] = ()) -> Move:
    """`others` are further names worth suggesting."""
    if move := game.find_move(text):
        return move
    if lacks(game, "type", last := text.rpartition(" ")[2]) and not lacks(game, "move", text):
        raise unknown_in(game, "type", last, ())
    raise unknown_in(game, "move", text, [*game.moves, *others])


def parse_seen_move(text: str, game: Game) -> Move:
    """Refuse an ability or an item, even Flash Fire, which passes for Flash of the Fire type."""
    move = game.find_move(text)
    if move is None or "given type" in move.traits:
        for kind in ("ability", "item"):
            if name := find_in(game, kind, text) or find_in(official(), kind, text):
                raise PokeclassError(f"{name} is an {kind}, not a move. Say: {kind} {name}")
    return parse_move(text, game)


def parse_name(kind: str, text: str, game: Game) -> str:
    """Return an ability, an item or a type as the game spells it."""
    if isinstance(found := find_in(game, kind, text), str):
        return found
    known = {"ability": game.abilities, "item": game.items, "type": game.types}
    raise unknown_in(game, kind, text, known[kind])


def parse_tera(text: str, game: Game) -> tuple[str, ...]:
    """Return the type that a Pokémon then takes damage as. Stellar leaves it its own types."""
    if 0 < game.generation < LATEST:
        raise PokeclassError(f"Nothing terastallises in {game.name}, so it has no Tera type.")
    is_stellar = key(text) == "stellar" and not game.find_type(text)
    return () if is_stellar else (parse_name("type", text, game),)


def parse_situation(game: Game, item: str | None, my_ability: str | None) -> Situation:
    return Situation(
        item=None if item is None else parse_name("item", item, game),
        my_ability=None if my_ability is None else parse_name("ability", my_ability, game),
    )


def note_unmodelled(game: Game, attacks: Iterable[Move], situation: Situation) -> None:
    for effect in damage(game, tuple(attacks), ("",), situation).unmodelled:
        note(f"{effect.name} {effect.value}. That is not modelled.")


class MyMoves(NamedTuple):
    attacks: tuple[Move, ...]
    untyped: tuple[Move, ...]
    every: tuple[Move, ...]  # as they were named, with those that do no damage
    own_types: tuple[str, ...] = ()  # of their user, if that is known

    @classmethod
    def named(cls, names: Names, game: Game) -> "MyMoves | None":
        if not (
            given := list(
                dict.fromkeys(parse_move(name, game) for name in split_moves(names, game))
            )
        ):
            return None
        attacks = tuple(move for move in given if move.is_attack and not move.type_varies)
        untyped = tuple(move for move in given if move.type_varies)
        note(*map(_type_varies, untyped))
        if idle := [move.name for move in given if not move.is_attack]:
            note(f"Not ranked, for doing no damage: {some(idle)}.")
        if unsteady := [move for move in attacks if "varying power" in move.traits]:
            taken = some([f"{move.name} as {move.usual_power}" for move in unsteady])
            note(f"Power varies, so the ranking takes {taken}.")
        return cls(attacks, untyped, tuple(given))

    def ranked(
        self, types: Iterable[str], multipliers: Iterable[float], no_effect: Iterable[float]
    ) -> list[RankedMove]:
        """Rank the moves by expected power. Each argument has a value for each of `attacks`."""
        ranked = [
            RankedMove(m.name, kind or "Typeless", times, self._power(m, kind) * times, fails)
            for m, kind, times, fails in zip(
                self.attacks, types, multipliers, no_effect, strict=True
            )
        ]
        ranked.sort(key=lambda move: -(move.expected_power or 0))
        return ranked + [RankedMove(move.name, None, None, None, None) for move in self.untyped]

    def _power(self, move: Move, its_type: str) -> float:
        has_bonus = its_type in self.own_types and "set damage" not in move.traits
        return move.usual_power * move.strikes * (_OWN_TYPE_BONUS if has_bonus else 1)


def _type_varies(move: Move) -> str:
    return f'The type of {move.name} varies. Add the one that it has, as in "{move.name} Fire".'


# The words for each result, as the games and players write them, without spaces or punctuation.
_SPELLINGS = {
    "super": "se supereffective itssupereffective",
    "normal": "neutral",
    "resisted": "nve resist resists notveryeffective itsnotveryeffective",
    "none": "immune noeffect doesntaffect itdoesntaffect unaffected",
}
RESULT_WORDS = {
    word: result for result in RESULTS for word in (result, *_SPELLINGS[result].split())
}
# These verbs of the table of effects change how a move's target takes later attacks.
ALTERS_TARGET = ("makes", "gives", "exposes")
# A comma inside a number, as in 0,5, parts no hits.
_BETWEEN_HITS = re.compile(r"[|;]|,(?!000)(?=(?:[^,=]|,000)*=|\s*[^\W\d])")
_FRACTIONS = {"½": "1/2", "¼": "1/4", "⅛": "1/8"}


class Hit(NamedTuple):
    attack: Move
    result: str | float  # one of RESULTS, or an exact multiplier
    situation: Situation  # as it was then, but for the ability, which may be unknown

    def __str__(self) -> str:
        result = self.result if isinstance(self.result, str) else f"{self.result:g}"
        return f"{self.attack.spelling}={result}"

    def against(self, typing: tuple[str, ...]) -> "Hit":
        """Return the hit as it lands on this typing, unless a Tera type took it."""
        return self._replace(situation=self.situation.against(typing))


def explaining(
    game: Game, types: tuple[str, ...], abilities: Abilities, hits: Sequence[Hit]
) -> Mask:
    """Return where all of these hits would come about, as (abilities, t)."""
    fits = (_fits(game, types, abilities, hit) for hit in hits)
    return reduce(np.logical_and, fits, np.array(is_steady(hits)))


def is_steady(hits: Sequence[Hit], earlier: Sequence[Hit] = ()) -> bool:
    """An ability can give an attack two exact multipliers, but a player keeps to one reading."""
    exact = {(h.attack, h.situation): h.result for h in hits if not isinstance(h.result, str)}
    return not exact or all(
        isinstance(hit.result, str)
        or exact.get((hit.attack, hit.situation), hit.result) == hit.result
        for hit in (*hits, *earlier)
    )


@lru_cache(maxsize=1024)
def _fits(game: Game, types: tuple[str, ...], abilities: Abilities, hit: Hit) -> Mask:
    def fits(ability: str | None) -> Mask:
        done = damage(game, (hit.attack,), types, hit.situation._replace(ability=ability))
        if isinstance(hit.result, str):
            may_mislead = done.is_muddled & (hit.result in ("super", "resisted"))
            return np.asarray((done.results == RESULTS.index(hit.result)) | may_mislead)
        # A player may work a multiplier out with an ability such as Thick Fat, or without.
        return np.asarray((done.announced == hit.result) | (done.dealt == hit.result))

    acting = [unless_inert(game, (hit.attack,), ability, hit.situation) for ability in abilities]
    found = {ability: fits(ability) for ability in dict.fromkeys(acting)}
    return np.hstack([found[ability] for ability in acting]).T


def parse_hits(
    text: str, game: Game, situation: Situation, follows_type_changes: bool = False
) -> tuple[Hit, ...]:
    """Read hits that are written as fire=super|water=0.5, or as "scratch not very effective".

    A move such as Soak is a hit only for a caller that follows changes of type.
    """
    parts = map(str.strip, _BETWEEN_HITS.split(_without_inner_commas(text, game)))
    hits = (_parse_hit(part, game, situation, follows_type_changes) for part in parts if part)
    return tuple(dict.fromkeys(hits))


def _parse_result(text: str) -> str | float | None:
    number = text.strip(" xX×").replace(",", ".")
    if parts := re.fullmatch(r"(\d*\.?\d+)(?:/([1-9]\d?))?", _FRACTIONS.get(number, number)):
        return float(parts[1]) / int(parts[2] or 1)
    return RESULT_WORDS.get(key(text))


def _attack_and_result(text: str) -> tuple[str, str]:
    """Split a hit at its = or, if it has none, before the longest ending that is a result."""
    attack, equals, result = text.partition("=")
    for gap in () if equals else re.finditer(r"[\s:]+", text):
        if _parse_result(text[gap.end() :]) is not None:
            return text[: gap.start()], text[gap.end() :]
    return attack, result


@lru_cache(maxsize=1024)
def _parse_hit(text: str, game: Game, situation: Situation, follows_type_changes: bool) -> Hit:
    attack, said = _attack_and_result(text)
    if (result := _parse_result(said)) is None:
        raise PokeclassError(
            f"Cannot read the hit {quote(text)}.{suggestion(said, RESULTS)} Write ATTACK=RESULT, "
            "with super, normal, resisted or none, or an exact multiplier such as 4 or 0.25."
        )
    if its_type := game.find_type(attack := attack.strip()):
        return Hit(Move(its_type, its_type), result, situation)
    if (move := parse_move(attack, game, game.types)).type_varies:
        raise PokeclassError(_type_varies(move))
    effects = game.effects_of("move", move.name)
    if follows_type_changes and any(effect.does in ALTERS_TARGET for effect in effects):
        return Hit(move, result, situation)
    plain = Situation(my_ability=situation.my_ability)
    if not move.is_attack and damage(game, (move,), game.types, plain).announced.all():
        raise PokeclassError(
            f"{move.name} does no damage and no type stops it, so it tells nothing. Give an attack."
        )
    return Hit(move, result, situation)
