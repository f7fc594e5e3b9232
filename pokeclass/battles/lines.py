"""Each line of a battle makes a new state of the run."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from pokeclass.battles.attacks import (
    Hit,
    parse_hits,
    parse_move,
    parse_name,
    parse_seen_move,
    parse_tera,
    split_moves,
)
from pokeclass.battles.contradictions import refusal
from pokeclass.battles.corrections import with_typing, without_brackets, without_foe
from pokeclass.battles.damage import Situation
from pokeclass.battles.evidence import Individual
from pokeclass.battles.foe_names import note_label, species_named
from pokeclass.battles.party import PartyRules
from pokeclass.battles.state import Foe, Species, State
from pokeclass.battles.type_changes import TypeChanges, changing_effect
from pokeclass.battles.words import is_none
from pokeclass.battles.world import World
from pokeclass.game.lookup import battle_form
from pokeclass.game.rules import Move
from pokeclass.messages import option, quote, some
from pokeclass.names import key
from pokeclass.reporting import note


@dataclass
class Referee:
    """The referee applies a line to a state, and refuses one that cannot be true."""

    world: World
    # Notes that hold no options come from release 1.2, where a second ability corrected the
    # first, an ability could pass for a move, and random types meant any ability.
    is_lenient: bool = False
    # Up to release 2.0, "wild Onix" was a label, no foe changed its type, and no member evolved.
    is_literal: bool = False
    # The species whose hits, read leniently, took an ability that they do not have.
    given_any_ability: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._changes = TypeChanges(self.world)
        self._party = PartyRules(self.world, replaces_earlier_stages=not self.is_literal)

    def after(self, state: State, word: str, text: str) -> State:
        rules: dict[str, Callable[[State, str], State]] = {
            "foe": self._switch_foe,
            "saw": self._add_moves,
            "hit": self._add_hits,
            "ability": self._show_ability,
            "item": self._show_item,
            "tera": self._terastallise,
            "type": self._give_typing,
            "forget": lambda state, _: without_foe(self.world, state),
            "next": self._begin_fight,
            "mine": self._party.set_my_moves,
            "my-ability": self._party.set_my_ability,
            "party": self._party.set_member,
            "me": self._party.send_in,
        }
        return rules[word](state, text)

    def _switch_foe(self, state: State, text: str) -> State:
        name = self.world.dex_name(text)
        if not state.find_species(name):
            if not self.is_literal and (species := species_named(self.world, text)):
                name = species
            elif not self.world.find_row(name):
                note_label(self.world, name)
        name = self.world.species(state, name).name
        foe = state.all_foes().get(key(name)) or Foe(name, name)
        changed = replace(self._facing(state, foe.form), foe=foe, earlier_foes=state.all_foes())
        # A foe that left the field has its own type again, but in a double battle it stayed.
        is_back = foe.guise and foe is not state.foe
        return self._changes.in_doubt(changed) if is_back else changed

    def _facing(self, state: State, name: str) -> State:
        species = replace(self.world.species(state, name), is_met=True)
        return replace(state, species=species, earlier_species=state.all_species())

    def _add_moves(self, state: State, text: str) -> State:
        parse, game = parse_move if self.is_lenient else parse_seen_move, self.world.game
        for move in [parse(name, game) for name in split_moves(text, game) or [text]]:
            if not state.foe.is_copy:
                state = state.with_species(_with_moves(state.species, (move,)))
            if guise := state.foe.guise:
                state = state.with_foe(guise=_with_moves(guise, (move,)))
            state = state if self.is_literal else self._changes.after_move(state, move)
        return state

    def _add_hits(self, state: State, text: str) -> State:
        def parsed(state: State) -> tuple[Hit, ...]:
            situation = Situation(None, state.foe.item, state.my_ability, state.foe.tera)
            return parse_hits(text, self.world.game, situation, follows_type_changes=True)

        def landing(start: int, end: int | None) -> Callable[[State], State]:
            # The hits are read again, since a new individual has no item and no Tera type.
            return lambda s: s.with_current(s.species.current.with_hits(parsed(s)[start:end]))

        changes, hits = self._changes, parsed(state)
        if self.is_literal or not changes.may_matter(state, hits):
            return self._on_some_individual(state, text, landing(0, None))
        for place, hit in enumerate(hits):
            if changes.is_left_out(state, hit):
                state = changes.after_hit(state, hit)
                continue
            state, land = changes.before_hit(state), landing(place, place + 1)
            if state.foe.guise:
                state = changes.hit_guise(state, hit)
            elif changes.may_change(state) and not self._is_possible(land(state)):
                state = changes.changed_to_fit(state, hit)
            else:
                state = self._on_some_individual(state, str(hit), land)
            state = changes.after_hit(state, hit)
        return state.with_foe(last_move=None)

    def _show_ability(self, state: State, text: str) -> State:
        ability = None if is_none(text) else parse_name("ability", text, self.world.game)
        # A foe that transformed shows the ability that it copied, which is not its species'.
        if not state.foe.is_copy:
            state = self._show_own_ability(state, ability, text)
            state = state if self.is_literal else self._changes.after_ability(state)
        if (guise := state.foe.guise) and not (state.foe.is_copy and self._copies(ability)):
            shown = replace(guise.current, shown=ability).with_only(guise.current.hits)
            return self._changes.with_individual(state, shown)
        return state

    def _copies(self, ability: str | None) -> bool:
        effect = changing_effect(self.world.game, ability)
        return effect is not None and effect.value == "copy"

    def _show_own_ability(self, state: State, ability: str | None, text: str) -> State:
        def shown(state: State) -> State:
            return self._with_ability(state.with_foe(ability=ability))

        if ability is None:
            return self._checked(shown(state))
        before, now = state.species.current.shown, shown(state).species.current.shown
        is_second = before not in (None, now) and not self.is_lenient
        own = self.world.own_abilities(state.species.row)
        if own and now not in own and not self.world.randomizer.random_abilities:
            note(
                f"{now} is not an ability of {state.species.name}, but it is counted. "
                f"If abilities are random, the run needs {option('random_abilities', True)}."
            )
        earlier = {each.shown for each in state.species.individuals} - {None}
        if state.species.current.pool.is_drawn and now not in earlier and len(earlier) > 1:
            note(
                f"{state.species.name or 'It'} has shown {some(sorted(map(str, earlier)))}, and "
                f"a species has two abilities besides any hidden one. If {now} was a slip, undo."
            )
        return self._on_some_individual(state, text, shown, is_another=is_second)

    def _with_ability(self, state: State) -> State:
        """Judge the foe's hits by the ability that it showed. A Mega form has its own instead."""
        foe, current = state.foe, state.species.current
        shown = foe.ability
        if shown and state.species.row and not self.world.randomizer.random_abilities:
            form = battle_form(self.world.index, foe.name, foe.item or "", (shown,))
            shown = next(iter(self.world.own_abilities(form)), shown)
        if shown == current.shown:
            return state
        return state.with_current(replace(current, shown=shown).with_only(current.hits))

    def _show_item(self, state: State, text: str) -> State:
        item = None if is_none(text) else parse_name("item", text, self.world.game)
        is_first = item and not state.foe.item
        state = self._on_some_individual(state, text, lambda state: self._holding(state, item))
        if item and is_first and (guise := state.foe.guise):
            return self._changes.with_individual(state, _with_item(guise.current, item))
        return state

    def _holding(self, state: State, item: str | None) -> State:
        """A new item was there all along. A removed or replaced one changes only later hits."""
        foe, current = state.foe, state.species.current
        row = state.species.row and battle_form(self.world.index, foe.name, item or "", ())
        if row and (form := row["name"][0]) != foe.form:
            return self._in_form(state, Foe(foe.name, form, foe.ability, item, foe.tera))
        if foe.item or item is None:
            return state.with_foe(item=item, hits_before_item=len(current.hits))
        return state.with_current(_with_item(current, item, foe.hits_before_item)).with_foe(
            item=item
        )

    def _in_form(self, state: State, foe: Foe) -> State:
        """A form has its own types and ability, of which the earlier hits say nothing."""
        moves = state.species.moves
        state = self._facing(state.with_species(self._renewed(state.species)), foe.form)
        state = state.with_species(_with_moves(self._renewed(state.species), moves))
        ability = None if self.world.randomizer.random_abilities else foe.ability
        return self._with_ability(replace(state, foe=replace(foe, ability=ability)))

    def _terastallise(self, state: State, text: str) -> State:
        tera = () if is_none(text) else parse_tera(text, self.world.game)
        return state.with_foe(tera=tera)

    def _give_typing(self, state: State, text: str) -> State:
        typing = () if is_none(text) else self.world.parse_typing(text)
        if typing or self.world.randomizer.random_types:
            state = without_brackets(state, state.species)
        state = with_typing(self.world, state, state.species, typing)
        return self._changes.in_doubt(state) if state.foe.guise else state

    def _begin_fight(self, state: State, _: str) -> State:
        species = state.all_species()
        for form in {key(foe.form) for foe in state.all_foes().values()}:
            species[form] = self._renewed(species[form])
        # An opponent that was never named cannot be told again, so the next one starts blank.
        species[""], name = self.world.blank(""), state.foe.name
        return replace(
            state,
            species=species[key(name)],
            foe=Foe(name, name),
            earlier_species=species,
            earlier_foes={},
        )

    def _renewed(self, species: Species) -> Species:
        return species.with_next(self.world.individual(species.row, species.typing))

    def _on_some_individual(
        self, state: State, said: str, change: Callable[[State], State], is_another: bool = False
    ) -> State:
        """Apply evidence to the foe or, if only another of its species fits, to a new one."""
        name = state.foe.name
        if not (name and is_another):
            for changed in self._readings(state, change):
                if self._is_possible(changed):
                    return changed
            if not name:
                raise refusal(self.world, (changed := change(state)), changed.species)
        fresh = self._facing(state.with_species(self._renewed(state.species)), name)
        changed = self._checked(change(replace(fresh, foe=Foe(name, name))))
        note(
            f"Only another {name} fits {quote(said)}, so this is taken to be a new one. "
            "If it was a slip, undo."
        )
        return changed

    def _readings(self, state: State, change: Callable[[State], State]) -> Iterator[State]:
        yield (changed := change(state))
        if self.is_lenient and self.world.randomizer.random_types:
            current = changed.species.current
            widened = replace(current, pool=self.world.any_ability).with_only(current.hits)
            if self._is_possible(changed := changed.with_current(widened)):
                self.given_any_ability.append(changed.species.name)
                yield changed

    def _is_possible(self, state: State) -> bool:
        return self.world.is_possible(state, state.species)

    def _checked(self, state: State) -> State:
        if not self._is_possible(state):
            raise refusal(self.world, state, state.species)
        return state


def _with_moves(species: Species, moves: tuple[Move, ...]) -> Species:
    return replace(species, moves=tuple(dict.fromkeys((*species.moves, *moves))))


def _with_item(individual: Individual, item: str, start: int = 0) -> Individual:
    """Judge the hits from `start` on again, as hits on the holder of an item."""
    earlier, later = individual.hits[:start], individual.hits[start:]
    later = tuple(hit._replace(situation=hit.situation._replace(item=item)) for hit in later)
    return individual.with_only(earlier + later)
