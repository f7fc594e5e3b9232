"""A state is what a run knows after some lines. It never changes, so `undo` can go back to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pokeclass.battles.attacks import MyMoves
from pokeclass.battles.evidence import Individual
from pokeclass.core.arrays import Mask
from pokeclass.game.dex import Dex
from pokeclass.game.rules import Move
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
