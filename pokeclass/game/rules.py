"""A game: its types, their chart, its moves, the effects that bend the chart, and its dex."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pokeclass.game.spellings import meant_by, standard_type, type_key
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import key, label_key, unknown

# The median power of the attacks that have one.
USUAL_POWER = 75
LATEST = 9
# The effects whose value is a multiplier.
MULTIPLYING = ("charts", "totals", "announces", "scales")
_JOINER = re.compile(r"(?<=[^\W\d])[-_.'](?=[^\W\d])")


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
        """If so, `type` is only what the games list it as."""
        return "varying type" in self.traits

    @property
    def spelling(self) -> str:
        """What finds it again, with any type that it was given."""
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
    """A row of the table of effects. data/README.md says what each word means."""

    role: str
    name: str
    attack: str
    defender: str
    does: str
    value: str


class Form(NamedTuple):
    """One that differs from a row of the dex in its types or abilities alone."""

    name: str
    like: str  # the row with the same stats
    type1: str
    type2: str
    abilities: str  # joined with |


@dataclass(frozen=True)
class Problem:
    """Something in a game's files that its compiler or a player would trip on."""

    name: str
    problem: str
    line: int | None
    file: str


@dataclass(frozen=True, repr=False)
class Game:
    name: str
    types: tuple[str, ...]
    chart: Mapping[str, Mapping[str, float]]  # by attacking type, then by defending type
    moves: Mapping[str, Move]
    abilities: tuple[str, ...] = ()
    # Each with the forms that it gives, by the name of their holder.
    items: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    effects: tuple[Effect, ...] = ()
    # The type whose moves all species learn, so that they say little.
    common_type: str = ""
    # The name of its table of species, and that table's rows unless it is bundled.
    dex: str = ""
    species: tuple[Mapping[str, str], ...] = ()
    forms: tuple[Form, ...] = ()
    # By kind of thing: the names that its internal IDs stand for.
    ids: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # The generation whose battle rules hold, or 0 for a game with rules of its own.
    generation: int = 0
    # Its dex ships with pokeclass, and the built-in models have met its species.
    is_shipped: bool = False
    problems: tuple[Problem, ...] = field(default=(), compare=False)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<Game: {self.name}>"

    @property
    def is_latest(self) -> bool:
        """Whether this is the very game that the built-in models were trained on."""
        return self.is_shipped and self.generation == LATEST

    @cached_property
    def _names_by_kind(self) -> dict[str, dict[str, str]]:
        return {}

    def _names(self, kind: str) -> dict[str, str]:
        """By key. A name wins over another thing's ID."""
        if kind not in self._names_by_kind:
            own = {
                "type": self.chart,
                "move": self.moves,
                "ability": self.abilities,
                "item": self.items,
            }
            spell = label_key if kind == "type" else key
            pairs = [*self.ids.get(kind, {}).items(), *((name, name) for name in own.get(kind, ()))]
            self._names_by_kind[kind] = {spell(spelling): name for spelling, name in pairs}
        return self._names_by_kind[kind]

    def find_type(self, label: str) -> str | None:
        """The type that a label names, in any language or case."""
        types = self._names("type")
        return types.get(label_key(label)) or types.get(label_key(standard_type(label) or ""))

    def find_move(self, text: str) -> Move | None:
        """By any of its spellings, and with any type that is written after it: "tackle fire"."""
        if move := self.moves.get(text) or self._plain_move(text):
            return move
        words = re.sub(r"[():\[\]]", " ", text).split()
        for cut in range(max(len(words) - 3, 1), len(words)):
            its_type = self.find_type(" ".join(words[cut:]))
            if its_type and (move := self._plain_move(" ".join(words[:cut]))):
                return move.with_type(its_type)
        return None

    def _plain_move(self, name: str) -> Move | None:
        # Simulators append the power to some ids, as in return102.
        found = self._names("move").get(key(name))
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
        names = self._names(kind)
        spellings = [name] if key(name) in names else meant_by(kind, name)
        return [names[key(spelling)] for spelling in spellings if key(spelling) in names]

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
        """A plain attack of each type."""
        return tuple(Move(name, name) for name in self.types)

    def covers(self, rows_by_type: Mapping[str, int]) -> bool:
        """Whether most rows have a type of its chart."""
        known = sum(rows for name, rows in rows_by_type.items() if self.find_type(name))
        return 2 * known > sum(rows_by_type.values())

    def in_order(self, labels: Iterable[str]) -> list[str]:
        """Its own types in the chart's order, then any others by name."""
        places: dict[str | None, int] = {name: n for n, name in enumerate(self.types)}
        last = len(places)
        return sorted(set(labels) - {""}, key=lambda t: (places.get(self.find_type(t), last), t))

    def type_key(self, label: str) -> str:
        """The same for two labels just when they name one type."""
        return self.find_type(label) or type_key(label)

    def choose_type(self, name: str, labels: Collection[str], noun: str = "type") -> str:
        """The label that a typed name means. `iris setosa` finds Iris-setosa; `A-` never A+."""
        for spell in (str, self.type_key, lambda label: _JOINER.sub("", label_key(label))):
            if len(found := [label for label in labels if spell(label) == spell(name)]) == 1:
                return found[0]
        if not self.is_latest and standard_type(name) and not self.find_type(name):
            raise PokeclassError(f"{self.name} has no type {quote(name)}.")
        raise unknown(name, labels, noun)

    def choose_typing(self, text: str, labels: Collection[str]) -> list[str]:
        """The one or two labels of a typing that is written like fire/flying."""
        with suppress(PokeclassError):
            return [self.choose_type(text, labels)]
        names = re.split("[/|,\uff0f]", text) if re.search("[/|,\uff0f]", text) else text.split()
        if not 1 <= len(names) <= 2:
            raise PokeclassError(f"A typing has one or two types, unlike {quote(text)}.")
        return list(dict.fromkeys(self.choose_type(name.strip(), labels) for name in names))
