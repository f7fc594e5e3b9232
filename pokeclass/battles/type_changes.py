"""A foe can change its type during a fight, as with Transform or Color Change.

It then gets a guise: a stand-in for its species, which takes the hits and ends with the fight.
The table of effects says which moves and abilities do this. A guise's typing is only the best
guess, so a hit that contradicts it starts a new guise and is never refused.

A move such as Foresight or Magnet Rise changes only what attacks of one type do. Those hits are
left out for the rest of the fight.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from pokeclass.battles.attacks import ALTERS_TARGET, Hit
from pokeclass.battles.contradictions import refusal
from pokeclass.battles.damage import damage
from pokeclass.battles.evidence import Individual
from pokeclass.battles.state import State
from pokeclass.battles.world import World
from pokeclass.game.rules import Effect, Game, Move
from pokeclass.reporting import note
from pokeclass.typings.chances import members

# No chart has this type, so it takes normal damage from everything.
_TYPELESS = "Typeless"


def changing_effect(game: Game, ability: str | None) -> Effect | None:
    """Return the effect by which an ability changes its holder's type, if it has one."""
    return next((e for e in game.effects_of("defender", ability) if e.does == "becomes"), None)


@dataclass(frozen=True)
class TypeChanges:
    world: World

    def after_move(self, state: State, move: Move) -> State:
        """Apply any change of type that follows from a move that the foe used."""
        if state.foe.hits_before_move is None:
            state = state.with_foe(hits_before_move=len(state.species.current.hits))
        state = self._triggered(state.with_foe(last_move=move), "each move", move.type)
        if not state.foe.has_changed or state.foe.undecided:
            state = self._triggered(state, "first move", move.type)
        for effect in self.world.game.effects_of("move", move.name):
            if effect.does == "becomes":
                state = self._become(state, effect.value, move.type)
            elif effect.does == "sheds":
                known = self.world.known_typing(state.target)
                left = tuple(name for name in known if name != effect.value)
                state = self._changed(state, left or (_TYPELESS,) * bool(known))
            elif effect.does == "shifts":
                state = _skewed(state, effect)
        return state

    def may_matter(self, state: State, hits: Iterable[Hit]) -> bool:
        """Return whether a change of type could come before, between or after these hits."""
        moves = filter(None, (state.foe.last_move, *(hit.attack for hit in hits)))
        effects = (e for move in moves for e in self.world.game.effects_of("move", move.name))
        by_move = any(effect.does in ("rests", *ALTERS_TARGET) for effect in effects)
        return by_move or bool(state.foe.guise or state.foe.skews) or self.may_change(state)

    def with_individual(self, state: State, individual: Individual) -> State:
        """Judge the guise by a new ability or item. If its hits no longer fit, it starts afresh."""
        guise = replace(state.target, current=individual)
        changed = state.with_foe(guise=guise)
        return changed if self.world.is_possible(state, guise) else self._changed(changed, ())

    def before_hit(self, state: State) -> State:
        """An ability such as Forecast may have changed the type at any time."""
        return state if state.foe.guise else self._triggered(state, "any time", "")

    def is_left_out(self, state: State, hit: Hit) -> bool:
        """Return whether a move such as Roost or Foresight may have decided the hit's result."""
        game, last = self.world.game, state.foe.last_move
        for effect in state.foe.skews:
            if effect.value == self._type_of(hit):
                note(f"After {effect.name}, {hit} tells nothing sure, so it is left out.")
                return True
        for effect in game.effects_of("move", last.name) if last else ():
            if effect.does == "rests" and self._multiplier(hit, effect.value) != 1:
                note(
                    f"{effect.name} hides the {effect.value} type for a turn, so {hit} is left out."
                )
                return True
        return False

    def hit_guise(self, state: State, hit: Hit) -> State:
        guise = state.target
        landed = replace(guise, current=guise.current.with_hits([hit]))
        if self.world.is_possible(state, landed):
            return state.with_foe(guise=landed)
        return self.changed_to_fit(state, hit)

    def changed_to_fit(self, state: State, hit: Hit) -> State:
        """Take a hit that the foe's typing cannot give as a sign that its type has changed."""
        guise = (changed := self._changed(state, ())).target
        guise = replace(guise, current=guise.current.with_hits([hit]))
        if not guise.possible.any():
            raise refusal(self.world, changed, guise)
        note(f"{hit} fits only if its type changed, so that is assumed. If it was a slip, undo.")
        return changed.with_foe(guise=guise)

    def after_hit(self, state: State, hit: Hit) -> State:
        """Apply any change of type that follows from a move of the player's."""
        if hit.result in ("none", 0):
            return state
        for effect in self.world.game.effects_of("move", hit.attack.name):
            if effect.does == "makes":
                state = self._changed(state, (effect.value,))
            elif effect.does == "gives":
                known = self.world.known_typing(state.target)
                state = self._changed(
                    state, tuple(dict.fromkeys((*known, effect.value))) if known else ()
                )
            elif effect.does == "exposes":
                state = _skewed(state, effect)
        its_type = self._type_of(hit) if hit.attack.is_attack else ""
        return self._triggered(state, "hit taken", its_type) if its_type else state

    def after_ability(self, state: State) -> State:
        """An ability that changes types was at work before it was named, so recount the hits."""
        foe, current = state.foe, state.species.current
        effect = changing_effect(self.world.game, current.shown)
        if effect is None or foe.tera:
            return state
        if foe.has_changed:
            its_type = foe.undecided.get(effect.attack)
            return self._changed(state, (its_type,)) if its_type else state
        counts = {"hit taken": 1, "entry": 0, "any time": 0}
        unchanged = counts.get(effect.attack, foe.hits_before_move)
        before = current.hits[:unchanged]
        later = (*current.hits[len(before) :], *(foe.guise.current.hits if foe.guise else ()))
        state = state.with_current(current.with_only(before)).with_foe(guise=None)
        if effect.attack == "hit taken":
            state = self.after_hit(state, before[0]) if before else state
        elif effect.attack == "entry":
            state = self._become(state, effect.value, "")
        elif foe.last_move and effect.value == "move":
            # Only the last move counts, and it is not known which hits came after it.
            return self._become(state, effect.value, foe.last_move.type)
        else:
            state = self.in_doubt(state)
        for hit in later:
            state = self.after_hit(self.hit_guise(state, hit), hit)
        return state

    def may_change(self, state: State) -> bool:
        """Return whether one of the abilities that the foe may have changes its type."""
        return any(self._effects(state))

    def in_doubt(self, state: State) -> State:
        """The foe most likely has its own typing, but hits on it must not count for its species."""
        return state.with_foe(guise=state.species, has_changed=False, is_copy=False)

    def _effects(self, state: State) -> Iterable[Effect | None]:
        """Return the effect of each ability that the foe may have, unless that could be any."""
        abilities = state.target.current.abilities
        is_open = state.foe.is_copy or None in abilities
        return [] if is_open else [changing_effect(self.world.game, name) for name in abilities]

    def _triggered(self, state: State, event: str, move_type: str) -> State:
        """Apply the foe's ability, if it is sure to have one that changes its type."""
        effects = list(self._effects(state))
        acting = [effect for effect in effects if effect and effect.attack == event]
        if not (acting and all(effects)):
            return state
        if acting == effects:
            return self._become(state, acting[0].value, move_type)
        return self._perhaps_become(state, event, move_type)

    def _perhaps_become(self, state: State, event: str, move_type: str) -> State:
        """Only one of the foe's abilities acts now, so it has the move's type or is as it was."""
        if state.foe.tera:
            return state
        world, before = self.world, state.target
        possible = before.possible & world.given_typings(before)
        possible |= world.given_typings(replace(before, typing=(move_type,)))
        guise = replace((changed := self._changed(state, ())).target, possible_before=possible)
        return changed.with_foe(guise=guise, undecided={**state.foe.undecided, event: move_type})

    def _become(self, state: State, what: str, move_type: str) -> State:
        if state.foe.tera:
            return state
        if what == "unknown":
            return self.in_doubt(state)
        if what == "any":
            low, high = members(len(self.world.types))
            guise = (state := self._changed(state, ())).target
            return state.with_foe(guise=replace(guise, possible_before=low == high))
        if what == "move":
            return self._changed(state, (move_type,))
        me = state.party.get(state.me or "")
        known = self.world.known_typing
        mine = me.typing or known(self.world.species(state, me.name)) if me else ()
        state = self._changed(state, mine)
        if what == "opponent":
            return state
        copied = replace(self.world.individual(None, mine), shown=state.my_ability)
        return state.with_foe(guise=replace(state.target, current=copied, moves=()), is_copy=True)

    def _changed(self, state: State, typing: tuple[str, ...]) -> State:
        """Give the foe a new guise with this typing. With none, the typing is unknown."""
        before, odd = state.target, self.world.individual(None, typing).odd_typing
        current = replace(before.current, odd_typing=odd).with_only(())
        guise = replace(before, row=None, typing=typing).with_individuals([current])
        return state.with_foe(guise=guise, has_changed=True, undecided={})

    def _type_of(self, hit: Hit) -> str:
        return damage(self.world.game, (hit.attack,), ("",), hit.situation).types[0]

    def _multiplier(self, hit: Hit, defender: str) -> float:
        situation = hit.situation._replace(types=(defender,), item=None)
        return float(damage(self.world.game, (hit.attack,), ("",), situation).announced[0, 0])


def _skewed(state: State, effect: Effect) -> State:
    return state.with_foe(skews=tuple(dict.fromkeys((*state.foe.skews, effect))))
