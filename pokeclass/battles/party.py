"""The lines about the player's own side: `party`, `me`, `mine` and `my-ability`."""

import re
from dataclasses import dataclass, replace

from pokeclass.battles.attacks import MyMoves, parse_name
from pokeclass.battles.corrections import with_typing
from pokeclass.battles.state import Member, State
from pokeclass.battles.words import WORDS, is_none, usage
from pokeclass.battles.world import World
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import key, suggestion
from pokeclass.reporting import note

_FULL_PARTY = 6
_NAME_AND_TYPING = re.compile(r"(.+?)\s*\(([^()]*)\)")


@dataclass(frozen=True)
class PartyRules:
    world: World
    replaces_earlier_stages: bool = True

    def set_my_moves(self, state: State, text: str) -> State:
        mine = None if is_none(text) else MyMoves.named(text, self.world.game)
        return replace(state, me=None, mine=mine)

    def set_my_ability(self, state: State, text: str) -> State:
        ability = None if is_none(text) else parse_name("ability", text, self.world.game)
        out = {state.me: replace(state.party[state.me], ability=ability)} if state.me else {}
        return replace(state, my_ability=ability, party={**state.party, **out})

    def send_in(self, state: State, name: str) -> State:
        if is_none(name):
            return replace(state, me=None, mine=None, my_ability=None) if state.me else state
        member = state.party[me := self._key_of_member(state, name)]
        is_taken = state.me or any(m.ability == state.my_ability for m in state.party.values())
        ability = member.ability or (None if is_taken else state.my_ability)
        return replace(state, me=me, mine=member.moves, my_ability=ability)

    def set_member(self, state: State, text: str) -> State:
        """Add, change or remove a member."""
        named, _, moves = (part.strip() for part in text.partition("="))
        name, typing = self._name_and_typing(named)
        if name and is_none(moves):
            gone = self._key_of_member(state, name)
            return _without(self.send_in(state, "none") if state.me == gone else state, gone)
        earlier = self._earlier_stage(state, name)
        # An evolution keeps its moves, so they need not be typed again.
        mine = MyMoves.named(moves, self.world.game) or (earlier.moves if earlier else None)
        if not (name and mine) or is_none(name):
            raise usage("party")
        species = self.world.species(state, name)
        if species.row and typing and self.world.randomizer.random_types:
            # One that was caught shows the typing that was drawn for all of its species.
            state = with_typing(self.world, state, species, typing)
        is_new = key(name) not in state.party
        member = state.party.get(key(name)) or Member(name, mine, (), self._ability(name, earlier))
        member = replace(member, moves=mine, typing=typing or member.typing)
        if not self.world.member_typing(state, member):
            hint = "" if species.row else suggestion(name, self.world.index.names)
            note(
                f"The typing of {name} is not known, so it has no bonus and takes normal damage."
                f"{hint} Give it as: party {name} (TYPING) = {moves or 'MOVE, MOVE'}"
            )
        state = replace(state, party={**state.party, key(name): member})
        if earlier:
            return self._evolved(state, earlier, name)
        if is_new and len(state.party) > _FULL_PARTY:
            note(
                f"Your party now has {len(state.party)} members, and a game allows six. All are "
                "ranked. Remove one with: party NAME = none"
            )
        return replace(state, mine=mine) if state.me == key(name) else state

    def _name_and_typing(self, text: str) -> tuple[str, tuple[str, ...]]:
        name, typing = text, tuple[str, ...]()
        # A fan game may have brackets in a species' own name.
        if (parts := _NAME_AND_TYPING.fullmatch(text)) and not self.world.find_row(text):
            name, typing = parts[1], self.world.parse_typing(parts[2])
        return self.world.dex_name(name), typing

    def _earlier_stage(self, state: State, name: str) -> Member | None:
        """Return the member that evolved into this species, if the species is new to the party."""
        if key(name) in state.party or not (state.party and self.replaces_earlier_stages):
            return None
        stages = map(key, self.world.families.earlier_stages(name))
        return next((state.party[stage] for stage in stages if stage in state.party), None)

    def _ability(self, name: str, earlier: Member | None) -> str | None:
        """Return the ability that a new member keeps from its earlier stage, or its only one."""
        if self.world.randomizer.random_abilities:
            return None
        own = self.world.own_abilities(self.world.find_row(name))
        if earlier and earlier.ability in own:
            return earlier.ability
        return own[0] if len(own) == 1 else None

    def _evolved(self, state: State, earlier: Member, name: str) -> State:
        note(
            f"{name} takes the place of {earlier.name}. "
            f"If you have both, add it again: party {earlier.name} = MOVE, MOVE"
        )
        if state.me == key(earlier.name):
            state = self.send_in(state, name)
        return _without(state, key(earlier.name))

    def _key_of_member(self, state: State, name: str) -> str:
        if (found := key(self.world.dex_name(name))) not in state.party:
            hint = suggestion(name, [member.name for member in state.party.values()])
            raise PokeclassError(
                f"{quote(name)} is not in your party.{hint} Add one with: party {WORDS['party']}"
            )
        return found


def _without(state: State, gone: str) -> State:
    return replace(state, party={name: m for name, m in state.party.items() if name != gone})
