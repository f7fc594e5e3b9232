"""A state is what a run knows after some lines. It never changes, so `undo` can go back to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

from pokeclass.battles.attacks import MyMoves
from pokeclass.battles.evidence import Individual
from pokeclass.core.arrays import Mask
from pokeclass.game.dex import Dex
from pokeclass.game.rules import Effect, Move
from pokeclass.names import key


@dataclass(frozen=True, eq=False)
class Species:
    """This lasts for the whole run. A form such as a Mega, or a mere label, counts as a species."""

    name: str  # empty for the opponent that no `foe` line has named
    row: Dex | None  # in the dex
    current: Individual
    past: tuple[Individual, ...] = ()
    possible_before: Mask | bool = True  # the typings that the past individuals leave
    moves: tuple[Move, ...] = ()
    typing: tuple[str, ...] = ()  # as the player gave it
    is_met: bool = False

    @property
    def possible(self) -> Mask:
        return self.possible_before & self.current.possible

    @property
    def individuals(self) -> tuple[Individual, ...]:
        return *self.past, self.current

    def with_individuals(self, individuals: Sequence[Individual]) -> "Species":
        """Return the species as it would be after just these individuals."""
        first = replace(self, current=individuals[0], past=(), possible_before=True)
        return reduce(Species.with_next, individuals[1:], first)

    def with_next(self, individual: Individual) -> "Species":
        """Keep what the current individual told, and go on with another."""
        told = (self.current,) if self.current.hits or self.current.shown else ()
        return replace(
            self, current=individual, past=self.past + told, possible_before=self.possible
        )


@dataclass(frozen=True)
class Foe:
    """This lasts for one fight."""

    name: str = ""
    form: str = ""  # the name of its `Species`, which an item can change
    ability: str | None = None
    item: str | None = None
    tera: tuple[str, ...] = ()
    # So many of its hits landed before its last item went, so a later item cannot explain them.
    hits_before_item: int = 0
    # Once its type may have changed, this takes the hits in place of its species.
    guise: Species | None = None
    has_changed: bool = False  # the guise has another typing, and is no mere precaution
    is_copy: bool = False  # it transformed, so its moves and its ability are not its own either
    # Until its ability is known, this holds the type that each kind of event may have given it.
    undecided: Mapping[str, str] = field(default_factory=dict)
    skews: tuple[Effect, ...] = ()  # of moves such as Foresight and Magnet Rise
    last_move: Move | None = None  # Roost and Protean depend on it
    hits_before_move: int | None = None  # so many hits landed before its first move


@dataclass(frozen=True)
class Member:
    name: str
    moves: MyMoves
    typing: tuple[str, ...] = ()  # as the player gave it
    ability: str | None = None


@dataclass(frozen=True)
class State:
    """Each mapping goes by the key of a name. The foe at hand stands apart, to spare copying."""

    species: Species
    foe: Foe = Foe()
    earlier_species: Mapping[str, Species] = field(default_factory=dict)
    earlier_foes: Mapping[str, Foe] = field(default_factory=dict)
    party: Mapping[str, Member] = field(default_factory=dict)
    me: str | None = None  # the key of the member that is out
    mine: MyMoves | None = None
    my_ability: str | None = None

    @property
    def target(self) -> Species:
        """The player's attacks land on this."""
        return self.foe.guise or self.species

    def with_foe(self, **changes: Any) -> "State":
        return replace(self, foe=replace(self.foe, **changes))

    def with_current(self, individual: Individual) -> "State":
        return replace(self, species=replace(self.species, current=individual))

    def find_species(self, name: str) -> Species | None:
        is_at_hand = key(name) == key(self.species.name)
        return self.species if is_at_hand else self.earlier_species.get(key(name))

    def all_species(self) -> dict[str, Species]:
        return {**self.earlier_species, key(self.species.name): self.species}

    def all_foes(self) -> dict[str, Foe]:
        return {**self.earlier_foes, key(self.foe.name): self.foe}

    def with_species(self, species: Species) -> "State":
        if key(species.name) == key(self.species.name):
            return replace(self, species=species)
        return replace(self, earlier_species={**self.earlier_species, key(species.name): species})
