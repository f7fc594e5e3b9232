"""A game is its types, their chart, its moves, the effects that bend the chart, and its dex."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from pokeclass.game.files import data_rows
from pokeclass.game.spellings import is_official_move, meant_by, standard_type, type_key
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import key, label_key, unknown
from pokeclass.table.labels import AS_WRITTEN

if TYPE_CHECKING:
    from pokeclass.game.species import Species
    from pokeclass.problems import Problem

# This is the median power of the attacks that have one.
USUAL_POWER = 75
LATEST = 9
# The value of each of these effects is a multiplier.
MULTIPLYING = ("charts", "totals", "announces", "scales")
_JOINER = re.compile(r"(?<=[^\W\d])[-_.'](?=[^\W\d])")
# Learnsets write a level or a machine beside a move: 1:ember, Lv. 5 Ember, TM24 or Ember (Lv 5).
_LEVEL = r"(?:(?:level|lvl?|l|tm|hm|tr)\W*)?\d{1,3}"
_BESIDE_MOVE = rf"(?i)^\W*(?:{_LEVEL}(?!\d)|(?:start|evo|evolve|evolution)\s*[:-])|\W{_LEVEL}\W*$"


class Move(NamedTuple):
    name: str
    type: str
    category: str = ""
    power: int = 0
    traits: str = ""  # joined with |, as data/README.md lists them
    strikes: float = 1.0

    @property
    def is_attack(self) -> bool:
        return self.category != "Status"

    @property
    def type_varies(self) -> bool:
        """For such a move, `type` is only what the games list it as."""
        return "varying type" in self.traits

    @property
    def spelling(self) -> str:
        """This text finds the move again, with any type that it was given."""
        return f"{self.name} {self.type}" if "given type" in self.traits else self.name

    def with_type(self, its_type: str) -> "Move":
        if its_type == self.type and not self.type_varies:
            return self
        traits = self.traits.replace("varying type", "fixed type")
        return self._replace(type=its_type, traits=f"{traits}|given type")

    @property
    def usual_power(self) -> int:
        """The games list no power for an attack such as Low Kick."""
        return self.power or USUAL_POWER * self.is_attack


class Effect(NamedTuple):
    """An effect is a row of the table of effects. data/README.md says what each word means."""

    role: str
    name: str
    attack: str
    defender: str
    does: str
    value: str


class Form(NamedTuple):
    """A form that differs from a row of the dex only in types or abilities has no row."""

    name: str
    like: str  # the row with the same stats
    type1: str
    type2: str
    abilities: tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Game:
    name: str
    types: tuple[str, ...]
    chart: Mapping[str, Mapping[str, float]]  # by attacking type, then by defending type
    moves: Mapping[str, Move]
    abilities: tuple[str, ...] = ()
    # Each item maps the name of a holder to the form that it gives that holder.
    items: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    effects: tuple[Effect, ...] = ()
    # All species learn moves of this type, so those moves say little.
    common_type: str = ""
    # These types of the chart are meant for attacks, though a species may have one.
    pseudo_types: tuple[str, ...] = ()
    # This is the name of the table of species. A shipped game keeps that table in a file.
    dex: str = ""
    species: tuple["Species", ...] = ()
    forms: tuple[Form, ...] = ()
    # For each kind of thing, this maps internal IDs and other spellings to names.
    ids: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # The battle rules of this generation hold. A game with rules of its own has 0.
    generation: int = 0
    # A shipped game's data comes with pokeclass, and the built-in models have met its species.
    is_shipped: bool = False
    # The game was just read from its files, unlike the copy that a saved model keeps.
    is_fresh: bool = field(default=False, compare=False)
    problems: tuple["Problem", ...] = field(default=(), compare=False)
    # For each kind of thing, this maps a name to the error for an answer that depends on it.
    faults: Mapping[str, Mapping[str, str]] = field(default_factory=dict, compare=False)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<Game: {self.name}>"

    @property
    def is_latest(self) -> bool:
        """The built-in models were trained on the latest shipped game."""
        return self.is_shipped and self.generation == LATEST

    @cached_property
    def earlier_stages(self) -> dict[str, str]:
        """Map the name of each evolution in the dex to the name of the row that it comes from."""
        if self.is_shipped:
            rows = data_rows("evolutions.csv")[1:]
            return {name: before for name, before, span in rows if is_within(self.generation, span)}
        return {each.name: each.earlier_stage for each in self.species if each.earlier_stage}

    def fault_of(self, kind: str, name: str) -> str | None:
        """Return the file, the line and the cause, if the definition of this thing is broken."""
        faults = self.faults.get(kind, {})
        return next((faults[each] for each in faults if label_key(each) == label_key(name)), None)

    @cached_property
    def _names_by_kind(self) -> dict[str, dict[str, str]]:
        return {}

    def _names(self, kind: str) -> dict[str, str]:
        """Map keys to names. A name wins over another thing's ID, and over a later name."""
        if kind not in self._names_by_kind:
            own = {
                "type": self.chart,
                "move": self.moves,
                "ability": self.abilities,
                "item": self.items,
            }
            spell = label_key if kind == "type" else key
            pairs = [*((name, name) for name in own.get(kind, ())), *self.ids.get(kind, {}).items()]
            self._names_by_kind[kind] = {spell(spelling): name for spelling, name in pairs[::-1]}
        return self._names_by_kind[kind]

    @cached_property
    def _exact_names(self) -> dict[tuple[str, str], str]:
        """Only punctuation tells Plus+ from Plus-, and no shipped game has such a pair."""
        own = {} if self.is_shipped else {"move": self.moves, "ability": self.abilities}
        return {(kind, label_key(name)): name for kind in own for name in own[kind]}

    def _named(self, kind: str, name: str) -> str | None:
        exact = self._exact_names.get((kind, label_key(name))) if self._exact_names else None
        return exact or self._names(kind).get(key(name))

    def find_type(self, label: str) -> str | None:
        """Return the type that a label names, in any language or case."""
        types = self._names("type")
        return types.get(label_key(label)) or types.get(label_key(standard_type(label) or ""))

    def find_move(self, text: str) -> Move | None:
        """Find a move by any spelling, past a level ("1:ember") or with a type ("tackle fire")."""
        if name := text if text in self.moves else self._named("move", text):
            return self.moves[name]
        # An older game lacks Struggle Bug, and must not take it for Struggle of the Bug type.
        if is_official_move(text):
            return None
        if move := self._plain_move(text):
            return move
        words = re.sub(r"[():\[\]]", " ", text).split()
        for cut in range(max(len(words) - 3, 1), len(words)):
            its_type = self.find_type(" ".join(words[cut:]))
            if its_type and (move := self._plain_move(" ".join(words[:cut]))):
                return move.with_type(its_type)
        return self._plain_move(re.sub(_BESIDE_MOVE, "", text))

    def _plain_move(self, name: str) -> Move | None:
        # Simulators append the power to some ids, as in return102.
        found = self._named("move", name)
        found = found or next(iter(self._find("move", key(name).rstrip("0123456789"))), None)
        return self.moves[found] if found else None

    def find_item(self, name: str) -> str | None:
        return self._names("item").get(key(name)) if name else None

    def species_with_id(self, internal_id: str) -> str | None:
        return self._names("pokemon").get(key(internal_id))

    def find_abilities(self, name: str) -> list[str]:
        """As One is two abilities, which only their holder tells apart."""
        return self._find("ability", name)

    def find_ability(self, name: str) -> str | None:
        return next(iter(self.find_abilities(name)), None)

    def find_form(self, name: str) -> Form | None:
        return next((form for form in self.forms if key(form.name) == key(name)), None)

    def _find(self, kind: str, name: str) -> list[str]:
        if found := self._named(kind, name):
            return [found]
        return [found for meant in meant_by(kind, name) if (found := self._named(kind, meant))]

    @cached_property
    def _effects(self) -> dict[tuple[str, str | None], list[Effect]]:
        grouped: dict[tuple[str, str | None], list[Effect]] = {}
        for effect in self.effects:
            grouped.setdefault((effect.role, effect.name), []).append(effect)
        return grouped

    def effects_of(self, role: str, name: str | None) -> list[Effect]:
        return self._effects.get((role, name), [])

    @cached_property
    def type_attacks(self) -> tuple[Move, ...]:
        """These are plain attacks, one of each type."""
        return tuple(Move(name, name) for name in self.types)

    def covers(self, rows_by_type: Mapping[str, int]) -> bool:
        """Tell whether most rows have a type of the chart."""
        known = sum(rows for name, rows in rows_by_type.items() if self.find_type(name))
        return 2 * known > sum(rows_by_type.values())

    def in_order(self, labels: Iterable[str]) -> list[str]:
        """Return the game's types in the chart's order, and then others as in any table."""
        places: dict[str | None, int] = {name: n for n, name in enumerate(self.types)}
        others = AS_WRITTEN.in_order(labels)
        return sorted(others, key=lambda label: places.get(self.find_type(label), len(places)))

    def type_key(self, label: str) -> str:
        """Two labels have the same key just when they name one type."""
        return self.find_type(label) or type_key(label)

    def choose_type(self, name: str, labels: Collection[str], noun: str = "type") -> str:
        """Return the label that a typed name means, though `A-` never means A+."""
        for spell in (str, self.type_key, lambda label: _JOINER.sub("", label_key(label))):
            if len(found := [label for label in labels if spell(label) == spell(name)]) == 1:
                return found[0]
        if not self.is_latest and standard_type(name) and not self.find_type(name):
            raise PokeclassError(f"{self.name} has no type {quote(name)}.")
        raise unknown(name, labels, noun)

    def choose_typing(self, text: str, labels: Collection[str]) -> list[str]:
        """Return the one or two labels of a typing that is written like fire/flying."""
        with suppress(PokeclassError):
            return [self.choose_type(text, labels)]
        names = re.split("[/|,\uff0f]", text) if re.search("[/|,\uff0f]", text) else text.split()
        if not 1 <= len(names) <= 2:
            raise PokeclassError(f"A typing has one or two types, unlike {quote(text)}.")
        return list(dict.fromkeys(self.choose_type(name.strip(), labels) for name in names))


def is_within(generation: int, span: str) -> bool:
    """The bundled files write a span as 4, 2-4 or 5-. An empty span holds every generation."""
    first, dash, last = span.partition("-")
    return int(first or 1) <= generation <= int((last if dash else first) or LATEST)
