"""The world is what is known before any fight. With a state, it gives a species' typing."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from pokeclass.battles.advice import unseen_abilities
from pokeclass.battles.evidence import KEPT_ABILITY, AbilityPool, Individual, weigh
from pokeclass.battles.randomizer import drawn_typings, inherited_typings, themed_log_likelihood
from pokeclass.battles.run_options import Randomizer
from pokeclass.battles.scout import Scout
from pokeclass.battles.state import Member, Species, State
from pokeclass.core.arrays import Floats, Mask
from pokeclass.game.dex import Dex, respelled
from pokeclass.game.families import Families
from pokeclass.game.loading import load
from pokeclass.game.lookup import Index, matched_rows
from pokeclass.game.schema import DexSource
from pokeclass.messages import PokeclassError
from pokeclass.reporting import collecting_notes
from pokeclass.typings.chances import TypingChances, members, typing_numbers

# No possible typing falls further behind than this logarithm, so that products cannot reach zero.
_FURTHEST_BEHIND = 60.0


class World:
    def __init__(self, source: DexSource, randomizer: Randomizer) -> None:
        self.source, self.game, self.randomizer = source, source.game, randomizer
        self.scout = Scout.of(source)
        if not self.scout.knows_chart:
            raise PokeclassError(
                "The type chart does not know these types, so attacks tell nothing."
            )
        self.types = self.scout.types

    @cached_property
    def index(self) -> Index:
        with collecting_notes():
            return Index(load(self.source, ["type1"], ["name", "type1", "abilities"]))

    @cached_property
    def families(self) -> Families:
        return Families.of(self.game, None if self.source.is_bundled else self.index)

    def dex_name(self, name: str) -> str:
        """Return a species' name as the dex spells it. Any other name comes back as it is."""
        return row["name"][0] if (row := self.find_row(name)) else name

    def parse_typing(self, text: str) -> tuple[str, ...]:
        return tuple(self.game.choose_typing(text, self.types))

    def find_row(self, name: str) -> Dex | None:
        # A number, as in "foe 2", is a label.
        match = self.index.find(name) if name and not name.isdigit() else None
        return respelled(matched_rows(self.index.dex, [match]), self.types) if match else None

    def species(self, state: State, name: str) -> Species:
        """Return what the state knows under a name as the dex spells it, or else a blank."""
        return state.find_species(name) or self.blank(name)

    def blank(self, name: str) -> Species:
        row = self.find_row(name)
        return Species(name, row, self.individual(row, ()))

    def individual(self, row: Dex | None, typing: tuple[str, ...]) -> Individual:
        """Return a member of a species of which nothing was seen yet."""
        typing = typing or self._dex_typing(row)
        is_odd = len(typing) > 2 or not set(typing) <= set(self.types)
        return Individual(self.game, self.types, self._pool(row), None, typing * is_odd)

    def own_abilities(self, row: Dex | None) -> tuple[str, ...]:
        listed = row["abilities"][0] if row else ()
        return tuple(dict.fromkeys(filter(None, map(self.game.find_ability, listed))))

    def _pool(self, row: Dex | None) -> AbilityPool:
        own = self.own_abilities(row)
        if self.randomizer.random_abilities and self.game.find_ability(KEPT_ABILITY) not in own:
            return self._drawn_abilities
        return _evenly(own) if own else self._unseen_abilities

    @cached_property
    def any_ability(self) -> AbilityPool:
        return AbilityPool.of_game(self.game)

    @cached_property
    def _drawn_abilities(self) -> AbilityPool:
        return replace(self.any_ability, is_drawn=True)

    @cached_property
    def _unseen_abilities(self) -> AbilityPool:
        abilities, shares = unseen_abilities(self.scout.ability_rates, len(self.types))
        # Once types are drawn, an ability no longer goes with any of them.
        is_unrelated = self.randomizer.random_types
        return AbilityPool(abilities, shares.mean(axis=1)[:, None] if is_unrelated else shares)

    def known_typing(self, species: Species) -> tuple[str, ...]:
        """Return the typing that the player or the dex gives, if either does."""
        return species.typing or self._dex_typing(species.row)

    def proved_types(self, state: State, species: Species) -> tuple[str, ...]:
        """Return the known typing, or else the types that every typing still open has."""
        if known := self.known_typing(species):
            return known
        is_open = species.possible & self.allowed_typings(state, species)
        low, high = (places[is_open] for places in members(len(self.types)))
        candidates = dict.fromkeys((*low[:1], *high[:1]))
        return tuple(self.types[c] for c in candidates if ((low == c) | (high == c)).all())

    def member_typing(self, state: State, member: Member) -> tuple[str, ...]:
        return member.typing or self.proved_types(state, self.species(state, member.name))

    def relatives(self, state: State, species: Species) -> list[Species]:
        """Return the other species of the run whose types the randomizer tied to this one's."""
        if not (self.randomizer.follow_evolutions and species.row):
            return []
        others = (
            name for name in self.families.sharing_types(species.name) if name != species.name
        )
        return list(filter(None, map(state.find_species, others)))

    def is_possible(self, state: State, species: Species) -> bool:
        """Return whether some typing fits all that was said of a species and its relatives."""
        return bool((species.possible & self.allowed_typings(state, species)).any())

    def _dex_typing(self, row: Dex | None) -> tuple[str, ...]:
        return row.whole_typings()[0] if row and not self.randomizer.random_types else ()

    def given_typings(self, species: Species) -> Mask:
        """Return the t typings that the player and the dex leave open."""
        allowed = np.ones(len(members(len(self.types))[0]), dtype=bool)
        if certain := self._certain(species):
            allowed &= certain.chances[0] > 0
        return allowed

    def family_typings(self, state: State, species: Species) -> Mask:
        """Return the t typings that the species' relatives leave open."""
        prior = self._drawn(state, species, lambda s: 1.0 * (s.possible & self.given_typings(s)))
        return np.asarray(TypingChances(prior[None]).chances[0] > 0)

    def allowed_typings(self, state: State, species: Species) -> Mask:
        """Return the t typings that are open before the species' own hits are counted."""
        given = self.given_typings(species)
        follows = self.randomizer.follow_evolutions
        return given & self.family_typings(state, species) if follows else given

    def typings(self, state: State, species: Species) -> TypingChances:
        """Return the belief about a species, given all that was said."""
        if certain := self._certain(species):
            return certain
        if self.randomizer.random_types:
            prior = TypingChances(self._drawn(state, species, self._likelihood)[None])
        else:
            prior = self.scout.typings(self._sighting(species))
        return prior.given(self._likelihood(species)[None])

    def _certain(self, species: Species) -> TypingChances | None:
        typing = self.known_typing(species)[:2]
        if not (places := [self.types.index(name) for name in typing if name in self.types]):
            return None
        ordered = np.zeros((1, len(self.types), len(self.types)))
        ordered[0, places[0], places[-1]] = 1
        return TypingChances(ordered)

    def _sighting(self, species: Species) -> Dex:
        shown = (each.shown for each in species.individuals if each.shown)
        seen = {
            "moves": tuple(move.spelling for move in species.moves),
            "abilities": () if self.randomizer.random_abilities else tuple(dict.fromkeys(shown)),
        }
        return Dex.typed_in(seen, self.game)

    def _likelihood(self, species: Species) -> Floats:
        """Return P(what was seen of the species | typing) for each of t, up to a factor."""
        logarithm, _ = weigh(species.past, species.current)
        if self.randomizer.themed_moves:
            logarithm += themed_log_likelihood(self.game, self.types, species.moves)
        is_open = species.possible & self.given_typings(species)
        behind = np.clip(logarithm[is_open].max() - logarithm, 0, _FURTHEST_BEHIND)
        return np.asarray(np.exp(-behind) * is_open)

    def _drawn(
        self, state: State, species: Species, likelihood: Callable[[Species], Floats]
    ) -> Floats:
        """Return the randomizer's chances (k, k), given the evidence on the species' relatives."""
        size = len(self.types)
        if not (self.randomizer.follow_evolutions and species.row):
            return drawn_typings(size)

        def of_relative(name: str) -> Floats:
            relative = state.find_species(name)
            return likelihood(relative)[typing_numbers(size)] if relative else np.ones((size, size))

        return inherited_typings(self.families, species.name, size, of_relative)


@lru_cache(maxsize=1024)
def _evenly(abilities: tuple[str, ...]) -> AbilityPool:
    """Individuals of a species share one pool, by which their evidence is grouped."""
    return AbilityPool.evenly(abilities)
