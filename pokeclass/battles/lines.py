"""Each line of a battle makes a new state of the run."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from pokeclass.battles.attacks import (
    MyMoves,
    parse_hits,
    parse_move,
    parse_name,
    parse_seen_move,
    parse_tera,
    split_moves,
)
from pokeclass.battles.contradictions import refusal
from pokeclass.battles.damage import Situation
from pokeclass.battles.evidence import Individual
from pokeclass.battles.state import Foe, Member, Species, State
from pokeclass.battles.world import World
from pokeclass.game.bundled import dex_of
from pokeclass.game.lookup import Index, battle_form
from pokeclass.game.sources.official import official
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.names import choose, key, nearest, suggestion
from pokeclass.reporting import note

# A line starts with one of these words, and goes on as shown.
WORDS = {
    "foe": "NAME",
    "saw": "MOVE",
    "hit": "ATTACK=RESULT",
    "ability": "NAME",
    "item": "NAME",
    "tera": "TYPE",
    "type": "TYPING",
    "next": "",
    "foes": "",
    "mine": "MOVE, MOVE...",
    "my-ability": "NAME",
    "party": "NAME = MOVE, MOVE...",
    "me": "NAME",
    "undo": "",
}
_NEAR_MISS = 0.8
_NAME_AND_TYPING = re.compile(r"(.+?)\s*\(([^()]*)\)")


def parse_line(line: str) -> tuple[str, str]:
    """Return a line's word and the rest. An empty line or a comment has neither."""
    if not (parts := line.split()) or parts[0].startswith("#"):
        return "", ""
    word, text = choose(parts[0], {word: word for word in WORDS}, "word"), " ".join(parts[1:])
    if bool(text) != bool(WORDS[word]):
        raise _usage(word)
    return word, text


def _usage(word: str) -> PokeclassError:
    return PokeclassError(f"Write it as: {word} {WORDS[word]}".strip())


def _is_none(text: str) -> bool:
    return key(text) == "none"


@dataclass
class Referee:
    """The referee applies a line to a state, and refuses one that cannot be true."""

    world: World
    # Notes that hold no options come from release 1.2, where a second ability corrected the
    # first, an ability could pass for a move, and random types meant any ability.
    is_lenient: bool = False
    # The species whose hits, read leniently, took an ability that they do not have.
    given_any_ability: list[str] = field(default_factory=list)

    def after(self, state: State, word: str, text: str) -> State:
        rules: dict[str, Callable[[State, str], State]] = {
            "foe": self._switch_foe,
            "saw": self._add_moves,
            "hit": self._add_hits,
            "ability": self._show_ability,
            "item": self._show_item,
            "tera": self._terastallise,
            "type": self._give_typing,
            "next": self._begin_fight,
            "mine": self._set_my_moves,
            "my-ability": self._set_my_ability,
            "party": self._set_member,
            "me": self._send_in,
        }
        return rules[word](state, text)

    def _switch_foe(self, state: State, name: str) -> State:
        if row := self.world.find_row(name):
            name = row["name"][0]
        elif not state.find_species(name):
            self._note_label(name)
        name = self.world.species(state, name).name
        foe = state.all_foes().get(key(name)) or Foe(name, name)
        return replace(self._facing(state, foe.form), foe=foe, earlier_foes=state.all_foes())

    def _facing(self, state: State, name: str) -> State:
        species = replace(self.world.species(state, name), is_met=True)
        return replace(state, species=species, earlier_species=state.all_species())

    def _note_label(self, name: str) -> None:
        game, near = self.world.game, nearest(name, self.world.index.names, _NEAR_MISS)
        is_elsewhere = not (game.is_latest or name.isdigit()) and Index(dex_of(official())).find(
            name
        )
        if near or is_elsewhere:
            hint = f" Did you mean {near}? Then undo." if near else ""
            note(f"{quote(name)} is no species of {game.name}, so it is only a label.{hint}")

    def _add_moves(self, state: State, text: str) -> State:
        parse = parse_move if self.is_lenient else parse_seen_move
        seen = (
            parse(name, self.world.game) for name in split_moves(text, self.world.game) or [text]
        )
        moves = tuple(dict.fromkeys((*state.species.moves, *seen)))
        return state.with_species(replace(state.species, moves=moves))

    def _add_hits(self, state: State, text: str) -> State:
        def landed(state: State) -> State:
            situation = Situation(None, state.foe.item, state.my_ability, state.foe.tera)
            hits = parse_hits(text, self.world.game, situation)
            return _with_individual(state, state.species.current.with_hits(hits))

        return self._on_some_individual(state, text, landed)

    def _show_ability(self, state: State, text: str) -> State:
        ability = None if _is_none(text) else parse_name("ability", text, self.world.game)

        def shown(state: State) -> State:
            return self._with_ability(replace(state, foe=replace(state.foe, ability=ability)))

        if ability is None:
            return self._checked(changed := shown(state), changed.species)
        before, now = state.species.current.shown, shown(state).species.current.shown
        is_second = before not in (None, now) and not self.is_lenient
        own = self.world.own_abilities(state.species.row)
        if own and now not in own and not self.world.randomizer.random_abilities:
            note(
                f"{now} is not an ability of {state.species.name}. It is counted all the same. "
                f"If abilities were drawn, the run needs {option('random_abilities', True)}."
            )
        earlier = {each.shown for each in (*state.species.past, state.species.current)} - {None}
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
        judged = replace(current, shown=shown).without_hits().with_hits(current.hits)
        return _with_individual(state, judged)

    def _show_item(self, state: State, text: str) -> State:
        item = None if _is_none(text) else parse_name("item", text, self.world.game)
        return self._on_some_individual(state, text, lambda state: self._holding(state, item))

    def _holding(self, state: State, item: str | None) -> State:
        """A new item was there all along. A removed or replaced one changes only later hits."""
        foe, current = state.foe, state.species.current
        row = state.species.row and battle_form(self.world.index, foe.name, item or "", ())
        if row and (form := row["name"][0]) != foe.form:
            return self._in_form(state, replace(foe, form=form, item=item, hits_before_item=0))
        if foe.item or item is None:
            return replace(state, foe=replace(foe, item=item, hits_before_item=len(current.hits)))
        earlier, later = current.hits[: foe.hits_before_item], current.hits[foe.hits_before_item :]
        later = tuple(hit._replace(situation=hit.situation._replace(item=item)) for hit in later)
        state = _with_individual(state, current.without_hits().with_hits(earlier + later))
        return replace(state, foe=replace(foe, item=item))

    def _in_form(self, state: State, foe: Foe) -> State:
        """A form has its own types and ability, of which the earlier hits say nothing."""
        moves = state.species.moves
        state = self._facing(state.with_species(self._renewed(state.species)), foe.form)
        moves = tuple(dict.fromkeys((*state.species.moves, *moves)))
        state = state.with_species(replace(self._renewed(state.species), moves=moves))
        ability = None if self.world.randomizer.random_abilities else foe.ability
        return self._with_ability(replace(state, foe=replace(foe, ability=ability)))

    def _terastallise(self, state: State, text: str) -> State:
        tera = () if _is_none(text) else parse_tera(text, self.world.game)
        return replace(state, foe=replace(state.foe, tera=tera))

    def _give_typing(self, state: State, text: str) -> State:
        typing = () if _is_none(text) else self._typing(text)
        # A member of this species follows it, whatever its brackets said.
        member = state.party.get(name := key(state.species.name))
        if member and (typing or self.world.randomizer.random_types):
            state = replace(state, party={**state.party, name: replace(member, typing=())})
        return self._retyped(state, state.species, typing)

    def _typing(self, text: str) -> tuple[str, ...]:
        return tuple(self.world.game.choose_typing(text, self.world.types))

    def _retyped(self, state: State, species: Species, typing: tuple[str, ...]) -> State:
        current, odd = species.current, self.world.individual(species.row, typing).odd_typing
        if odd != current.odd_typing:
            current = replace(current, odd_typing=odd).without_hits().with_hits(current.hits)
        species = replace(species, typing=typing, current=current)
        return self._checked(state.with_species(species), species)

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
                if self._is_possible(changed, changed.species):
                    return changed
            if not name:
                raise refusal(self.world, (changed := change(state)), changed.species)
        fresh = self._facing(state.with_species(self._renewed(state.species)), name)
        changed = change(replace(fresh, foe=Foe(name, name)))
        self._checked(changed, changed.species)
        note(
            f"Only another {name} fits {quote(said)}, so this is taken to be a new one. "
            "If it was a slip, undo."
        )
        return changed

    def _readings(self, state: State, change: Callable[[State], State]) -> Iterator[State]:
        yield (changed := change(state))
        if self.is_lenient and self.world.randomizer.random_types:
            current = changed.species.current
            widened = replace(current, pool=self.world.any_ability).without_hits()
            changed = _with_individual(changed, widened.with_hits(current.hits))
            if self._is_possible(changed, changed.species):
                self.given_any_ability.append(changed.species.name)
                yield changed

    def _is_possible(self, state: State, species: Species) -> bool:
        return bool((species.possible & self.world.allowed_typings(state, species)).any())

    def _checked(self, state: State, species: Species) -> State:
        if not self._is_possible(state, species):
            raise refusal(self.world, state, species)
        return state

    def _set_my_moves(self, state: State, text: str) -> State:
        mine = None if _is_none(text) else MyMoves.named(text, self.world.game)
        return replace(state, me=None, mine=mine)

    def _set_my_ability(self, state: State, text: str) -> State:
        ability = None if _is_none(text) else parse_name("ability", text, self.world.game)
        out = {state.me: replace(state.party[state.me], ability=ability)} if state.me else {}
        return replace(state, my_ability=ability, party={**state.party, **out})

    def _set_member(self, state: State, text: str) -> State:
        name, _, moves = (part.strip() for part in text.partition("="))
        typing: tuple[str, ...] = ()
        # A fan game may have brackets in a species' own name.
        if (parts := _NAME_AND_TYPING.fullmatch(name)) and not self.world.find_row(name):
            name, typing = parts[1], self._typing(parts[2])
        if row := self.world.find_row(name):
            name = row["name"][0]
        if name and _is_none(moves):
            gone = self._member(state, name)
            state = self._send_in(state, "none") if state.me == gone else state
            return replace(state, party={k: m for k, m in state.party.items() if k != gone})
        if not (name and (mine := MyMoves.named(moves, self.world.game))) or _is_none(name):
            raise _usage("party")
        species, randomizer = self.world.species(state, name), self.world.randomizer
        if row and typing and randomizer.random_types:
            # One that was caught shows the typing that was drawn for all of its species.
            state = self._retyped(state, species, typing)
        own = () if randomizer.random_abilities else self.world.own_abilities(row)
        member = state.party.get(key(name)) or Member(
            name, mine, (), own[0] if len(own) == 1 else None
        )
        member = replace(member, moves=mine, typing=typing or member.typing)
        if not (member.typing or self.world.proved_types(state, species)):
            hint = "" if row else suggestion(name, self.world.index.names)
            note(
                f"The typing of {name} is not known, so it has no bonus and takes normal damage."
                f"{hint} Give it as: party {name} (TYPING) = {moves}"
            )
        state = replace(state, party={**state.party, key(name): member})
        return replace(state, mine=mine) if state.me == key(name) else state

    def _send_in(self, state: State, name: str) -> State:
        if _is_none(name):
            return replace(state, me=None, mine=None, my_ability=None) if state.me else state
        member = state.party[me := self._member(state, name)]
        is_taken = state.me or any(m.ability == state.my_ability for m in state.party.values())
        ability = member.ability or (None if is_taken else state.my_ability)
        return replace(state, me=me, mine=member.moves, my_ability=ability)

    def _member(self, state: State, name: str) -> str:
        row = self.world.find_row(name)
        if (found := key(row["name"][0] if row else name)) not in state.party:
            hint = suggestion(name, [member.name for member in state.party.values()])
            raise PokeclassError(
                f"{quote(name)} is not in your party.{hint} Add one with: party {WORDS['party']}"
            )
        return found


def _with_individual(state: State, individual: Individual) -> State:
    return replace(state, species=replace(state.species, current=individual))
