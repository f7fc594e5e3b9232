"""A game: its types, their chart, its moves, the effects that bend the chart, and its dex."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pokeclass.game.spellings import meant_by, standard_type, type_key
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import key, label_key, unknown

# The median power of the attacks that have one.
USUAL_POWER = 75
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


@dataclass(frozen=True, repr=False)
class Game:
    name: str
    types: tuple[str, ...]
    chart: Mapping[str, Mapping[str, float]]  # by attacking type, then by defending type
    moves: Mapping[str, Move]
    abilities: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = ()
    # The type whose moves all species learn, so that they say little.
    common_type: str = ""
    # The name of its table of species, and that table's rows unless it is bundled.
    dex: str = ""
    species: tuple[Mapping[str, str], ...] = ()
    forms: tuple[Form, ...] = ()

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"<Game: {self.name}>"

    @cached_property
    def _names(self) -> dict[str, dict[str, str]]:
        kinds: dict[str, Iterable[str]] = {"move": self.moves, "ability": self.abilities}
        by_key = {kind: {key(name): name for name in names} for kind, names in kinds.items()}
        return by_key | {"type": {label_key(name): name for name in self.chart}}

    def find_type(self, label: str) -> str | None:
        """The type that a label names, in any language or case."""
        types = self._names["type"]
        return types.get(label_key(label)) or types.get(label_key(standard_type(label) or ""))

    def find_move(self, name: str) -> Move | None:
        """By any of its spellings. Simulators append the power to some ids, as in return102."""
        if name in self.moves:
            return self.moves[name]
        found = self._names["move"].get(key(name))
        found = found or next(iter(self._find("move", key(name).rstrip("0123456789"))), None)
        return self.moves[found] if found else None

    def find_abilities(self, name: str) -> list[str]:
        """As One is two abilities, which only their holder tells apart."""
        return self._find("ability", name)

    def find_ability(self, name: str) -> str | None:
        return next(iter(self.find_abilities(name)), None)

    def find_form(self, name: str) -> Form | None:
        return next((form for form in self.forms if key(form.name) == key(name)), None)

    def _find(self, kind: str, name: str) -> list[str]:
        names = self._names[kind]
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
        raise unknown(name, labels, noun)

    def choose_typing(self, text: str, labels: Collection[str]) -> list[str]:
        """The one or two labels of a typing that is written like fire/flying."""
        with suppress(PokeclassError):
            return [self.choose_type(text, labels)]
        names = re.split("[/|,\uff0f]", text) if re.search("[/|,\uff0f]", text) else text.split()
        if not 1 <= len(names) <= 2:
            raise PokeclassError(f"A typing has one or two types, unlike {quote(text)}.")
        return list(dict.fromkeys(self.choose_type(name.strip(), labels) for name in names))
