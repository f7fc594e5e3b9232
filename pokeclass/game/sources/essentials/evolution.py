"""Evolutions tie species into families, and pass moves on to later stages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from pokeclass.game.sources.essentials.pbs import Evolution
from pokeclass.game.species import Species
from pokeclass.names import key

# A stage is a species' ID in upper case and the number of a form, which is 0 for the species.
Stage = tuple[str, int]


class Link(NamedTuple):
    earlier: Stage
    later: Stage


def families(links: Sequence[tuple[str, list[str]]]) -> list[str]:
    """From each ID and what it evolves into, return the key of the first of its line."""
    earlier: dict[str, str] = {}

    def first(name: str) -> str:
        while name in earlier:
            name = earlier[name]
        return name

    for name, later in links:
        for other in map(key, later):
            if first(other) != first(key(name)):
                earlier[first(other)] = first(key(name))
    return [first(key(name)) for name, _ in links]


def earlier_stages(
    evolutions: Mapping[Stage, Sequence[Evolution]], megas: set[Stage]
) -> dict[Stage, Stage]:
    """Map each evolution to the first stage that evolves into it. `evolutions` has every stage."""
    earlier: dict[Stage, Stage] = {}
    for link in _links(evolutions, megas):
        earlier.setdefault(link.later, link.earlier)
    # Alolan Raichu and a Mega form come from whatever their species comes from.
    of_species = {stage: earlier[stage[0], 0] for stage in evolutions if (stage[0], 0) in earlier}
    return of_species | earlier


def _links(evolutions: Mapping[Stage, Sequence[Evolution]], megas: set[Stage]) -> Iterator[Link]:
    """A form keeps its number as it evolves, if the next species has such a form."""
    for (species, form), its_own in evolutions.items():
        of_species = [e.species for e in evolutions[species, 0] if e.happens]
        for later in [e.species for e in its_own if e.happens] if its_own else of_species:
            if (later, form) in evolutions and (later, form) not in megas:
                yield Link((species, form), (later, form))
            # Only Galarian Meowth becomes Perrserker, but no costume is needed to become Raichu.
            elif not form or later not in of_species:
                yield Link((species, form), (later, 0))


def with_inherited_moves(
    stage: Stage, species: Mapping[Stage, Species], earlier: Mapping[Stage, Stage]
) -> Species:
    """An evolution keeps the moves of all its earlier stages."""
    own, line = species[stage], {stage: species[stage]}
    # Evolutions may run in a circle.
    while (stage := earlier.get(stage, stage)) not in line:
        line[stage] = species[stage]
    learned = tuple(dict.fromkeys(chain.from_iterable(each.moves for each in line.values())))
    taught = tuple(chain.from_iterable(each.taught_moves for each in line.values()))
    # A full list of its own says more of an evolution's types than the few moves that it merely
    # keeps, so those count as taught ones. A short list only adds to the earlier stages' lists.
    if len(kept := learned[len(own.moves) :]) < len(own.moves):
        learned, taught = own.moves, taught + kept
    return replace(
        own,
        moves=learned,
        taught_moves=tuple(dict.fromkeys(taught)),
        has_unknown_moves=any(each.has_unknown_moves for each in line.values()),
    )
