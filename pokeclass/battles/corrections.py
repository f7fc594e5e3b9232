"""A player corrects a run: a stated typing overrules hits, and `forget` clears a species."""

from collections.abc import Iterator
from dataclasses import replace

from pokeclass.battles.attacks import Hit
from pokeclass.battles.evidence import Individual
from pokeclass.battles.state import Foe, Species, State
from pokeclass.battles.world import World
from pokeclass.core.arrays import Mask
from pokeclass.messages import option, some
from pokeclass.names import key
from pokeclass.reporting import note


def with_typing(world: World, state: State, species: Species, typing: tuple[str, ...]) -> State:
    """Give a species its typing, and set aside all that disagrees, about it or its relatives.

    With no typing, the species goes back to what the dex says.
    """
    species = _typed(world, species, typing)
    state = state.with_species(species)
    if not world.is_possible(state, species):
        state = _without_disagreement(world, state, species)
    # A guise that is only a precaution is a copy of the foe's species, which may have changed.
    guise = state.foe.guise
    return state.with_foe(guise=state.species) if guise and not state.foe.has_changed else state


def without_brackets(state: State, species: Species) -> State:
    """Let a party member of this species follow it, whatever typing its own line gave."""
    if member := state.party.get(name := key(species.name)):
        return replace(state, party={**state.party, name: replace(member, typing=())})
    return state


def _typed(world: World, species: Species, typing: tuple[str, ...]) -> Species:
    odd = world.individual(species.row, typing).odd_typing
    if odd != (current := species.current).odd_typing:
        current = replace(current, odd_typing=odd).with_only(current.hits)
    return replace(species, typing=typing, current=current)


def _without_hits(species: Species) -> Species:
    return species.with_individuals([each.with_only(()) for each in species.individuals])


def _overruled(state: State, relative: Species, species: Species) -> State:
    note(
        f"Set aside, since {species.name} is {'/'.join(species.typing)}: {relative.name} being "
        f"{'/'.join(relative.typing)}. If the new typing was a slip, undo. Both would fit a run "
        f"without {option('follow_evolutions', True)}."
    )
    return without_brackets(state, relative)


def _without_disagreement(world: World, state: State, species: Species) -> State:
    # The relatives' typings and all hits are taken away. Then each that still fits is put back.
    relatives = world.relatives(state, species)
    state = state.with_species(_without_hits(species))
    for each in relatives:
        state = state.with_species(_typed(world, _without_hits(each), ()))
    disputed = [species]
    for each in relatives:
        restored = state.with_species(_without_hits(each))
        is_kept = world.allowed_typings(restored, species).any()
        state = restored if is_kept else _overruled(state, each, species)
        disputed.append(each if is_kept else _typed(world, each, ()))
    for each in disputed:
        set_aside: list[Hit] = []
        kept = list(_fitting(each, world.allowed_typings(state, each), set_aside))
        state = state.with_species(each.with_individuals(kept[::-1]))
        if hits := list(dict.fromkeys(map(str, set_aside[::-1]))):
            note(
                f"Set aside, since {species.name or 'it'} is "
                f"{'/'.join(world.known_typing(species))}: {some(hits)}"
                f"{'' if each is species else f' on {each.name}'}. If the typing was a slip, undo."
            )
    return state


def _fitting(species: Species, allowed: Mask, set_aside: list[Hit]) -> Iterator[Individual]:
    """Yield each individual with the hits that fit. Where two hits disagree, the later one wins."""
    for individual in reversed(species.individuals):
        kept = individual.with_only(())
        for hit in reversed(individual.hits):
            if ((tried := kept.with_hits([hit])).possible & allowed).any():
                kept = tried
            else:
                set_aside.append(hit)
        allowed = allowed & kept.possible
        yield replace(kept, hits=kept.hits[::-1])


def without_foe(world: World, state: State) -> State:
    """Drop all that was said of the foe's species, in this fight and in earlier ones."""
    name, known = state.foe.name, state.all_species()
    for form in {name, state.species.name}:
        # The brackets of a party member are not about the foe, so they still hold.
        member = state.party.get(key(form)) if world.randomizer.random_types else None
        blank = world.blank(form)
        known[key(form)] = replace(blank, is_met=True, typing=member.typing if member else ())
    note(f"Forgot all that was seen of {name or 'this foe'}. To bring it back, undo.")
    return replace(state, species=known[key(name)], earlier_species=known, foe=Foe(name, name))
