"""A refusal says why a line cannot be true, and which other setting would explain it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pokeclass.battles.advice import contradiction, fewest_impossible
from pokeclass.battles.attacks import Hit, explaining
from pokeclass.battles.evidence import AbilityPool, Individual
from pokeclass.battles.state import Species, State
from pokeclass.battles.world import World
from pokeclass.core.arrays import Mask
from pokeclass.game.bundled import dex_of
from pokeclass.game.lookup import Index, matched_rows
from pokeclass.game.sources.official import official
from pokeclass.messages import PokeclassError, option

# The type chart or many typings changed after each of these generations but the last.
_ERAS = (9, 5, 3, 1)

_Landed = tuple[Individual, Hit]


def refusal(world: World, state: State, species: Species) -> PokeclassError:
    """Name the fewest hits on a species that cannot all be true."""
    allowed, given = world.allowed_typings(state, species), world.given_typings(species)
    every = [(each, hit) for each in species.individuals for hit in each.hits]
    needed = fewest_impossible(every, partial(_is_possible, allowed=allowed))
    needs_ability = _is_possible(needed, allowed, world.any_ability)
    abilities = filter(None, (a for each, _ in needed for a in each.abilities if needs_ability))
    message = contradiction([hit for _, hit in needed], list(dict.fromkeys(abilities)), allowed)
    randomizer, settings = world.randomizer, []
    if needs_ability and species.name and not randomizer.random_abilities:
        settings.append(f"a run with {option('random_abilities', True)}")
    if is_family_at_fault := randomizer.follow_evolutions and _is_possible(needed, given):
        settings.append(f"a run without {option('follow_evolutions', True)}")
    if species.row and not (randomizer.random_types or species.typing):
        settings += [
            f"a run with {option('game', name)}" for name in _games(world, species, needed)
        ][:1]
        if _is_possible(needed, np.ones_like(allowed)):
            settings += [
                f"a run with {option('random_types', True)}",
                "a typing given by: type TYPING",
            ]
    message += f" It would also fit {', or '.join(settings)}." if settings else ""
    if species.typing:
        message += f" If {'/'.join(species.typing)} was a slip, give another typing, or: type none."
    elif needed[1:]:
        message += " If an earlier hit was a slip, give the typing (type TYPING) or say: forget."
    if is_family_at_fault:
        relatives = " or ".join(each.name for each in world.relatives(state, species))
        message += f" If a line about {relatives} was a slip, turn to it and say: forget."
    if species.name and not species.row:
        message += (
            f" The label {species.name} counts as one species for the whole run, so give another "
            f"Pokémon its own, as in: foe {species.name} 2"
        )
    return PokeclassError(message)


def _is_possible(hits: Sequence[_Landed], allowed: Mask, pool: AbilityPool | None = None) -> bool:
    """Given a pool, every individual may have any ability in it, whatever it showed."""
    by_individual: dict[Individual, list[Hit]] = {}
    for individual, hit in hits:
        by_individual.setdefault(individual, []).append(hit)
    for individual, its_hits in by_individual.items():
        blank = replace(individual, pool=pool, shown=None) if pool else individual
        allowed = allowed & blank.with_only(its_hits).possible
    return bool(allowed.any())


def _games(world: World, species: Species, hits: Sequence[_Landed]) -> Iterator[str]:
    """Yield the other official games in which this species would take these hits."""
    for game in map(official, _ERAS if world.game.is_shipped else ()):
        index = Index(dex_of(game))
        if game.name == world.game.name or not (match := index.find(species.name)):
            continue
        row = matched_rows(index.dex, [match])
        attacks = {attack.name: attack for attack in game.type_attacks} | dict(game.moves)
        if all(hit.attack.name in attacks for _, hit in hits):
            there = [
                hit._replace(attack=attacks[hit.attack.name]).against(row.typings()[0])
                for _, hit in hits
            ]
            if explaining(game, ("",), row["abilities"][0] or (None,), there).any():
                yield game.name
