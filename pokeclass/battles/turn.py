"""A line is answered with the belief about the foe, the best attacks, and whom to send in."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import compress
from typing import cast

import numpy as np

from pokeclass.answers.batch import Batch
from pokeclass.battles.advice import Advice, Adviser
from pokeclass.battles.answers import Attacks, Choices, best_probe, ranked_moves, warn_of_no_effect
from pokeclass.battles.attacks import MyMoves, RankedMove, note_unmodelled
from pokeclass.battles.damage import Situation, with_effects
from pokeclass.battles.evidence import weigh
from pokeclass.battles.known import Known, exact_dealt, known_rows, note_limits
from pokeclass.battles.prediction import DexPrediction
from pokeclass.battles.scouting import scout_batch
from pokeclass.battles.state import Member, State
from pokeclass.battles.type_changes import changing_effect
from pokeclass.battles.world import World
from pokeclass.game.dex import Dex, as_column
from pokeclass.game.rules import Move
from pokeclass.reporting import note
from pokeclass.results import Block, Result, Row
from pokeclass.typings.chances import members

# An ability that the foe may have is worth a word from this chance on.
_WORTH_A_WORD = 0.1
# An ability counts as ruled out below this chance.
_RULED_OUT = 1e-5
# A foe has attacks that nobody has seen yet, so a member is ranked as if it took this much more.
_UNSEEN_DAMAGE = 0.5
# A multiplier counts as a member's worst case from this chance on.
_REAL_RISK = 0.05


@dataclass(frozen=True)
class PartyMember:
    """A member with no attack to rank has no move, and no power."""

    name: str
    move: str | None
    expected_power: float
    takes: float  # the expected multiplier of the foe's best attack on it
    takes_at_most: float  # the largest such multiplier that has a chance of 5% or more
    typing: list[str]  # empty if it is not known, and then the member takes normal damage


@dataclass(frozen=True)
class ListedMember:
    name: str
    typing: list[str]  # empty if it is not known
    moves: list[str]
    is_out: bool


@dataclass(frozen=True)
class MetFoe:
    name: str
    typing: list[str]
    probability: float


@dataclass(frozen=True)
class Turn(Result):
    """This is the answer to one line."""

    foe: str | None
    batch: Batch
    notes: list[str] = field(default_factory=list)
    party: list[PartyMember] | None = None  # best to send in first
    foes: list[MetFoe] | None = None  # only for the line `foes`
    members: list[ListedMember] | None = None  # only for the line `party` alone

    @cached_property
    def prediction(self) -> DexPrediction:
        return cast(DexPrediction, self.batch.predictions()[0])

    def as_json(self) -> Row:
        lists = {"party": self.party, "foes": self.foes, "members": self.members}
        given = {name: [*map(asdict, items)] for name, items in lists.items() if items is not None}
        return next(self.batch.documents()) | {"foe": self.foe} | given

    def as_blocks(self) -> list[Block]:
        send_in = {"send_in": [self.party[0].name]} if self.party else {}
        return [self.batch.columns(foe=[self.foe], **send_in)]

    def __repr__(self) -> str:
        return f"<Turn: {self.foe or 'unknown'}: {'/'.join(self.prediction.typing or ())}>"


def met_foes(world: World, state: State) -> list[MetFoe]:
    """List the species in the order in which the run came to know them."""
    met = [species for species in state.all_species().values() if species.is_met and species.name]
    return [MetFoe(s.name, *world.typings(state, s).named(world.types, 1)[0][0]) for s in met]


def listed_party(world: World, state: State) -> list[ListedMember]:
    """List the members in the order in which they joined."""
    return [
        ListedMember(
            member.name,
            list(world.member_typing(state, member)),
            [move.spelling for move in member.moves.every],
            name == state.me,
        )
        for name, member in state.party.items()
    ]


class Outlook:
    """This is the foe at hand, as a state knows it."""

    def __init__(self, world: World, state: State) -> None:
        self.world, self.game, self.state, self.species = world, world.game, state, state.target
        self.typings = world.typings(state, self.species)
        _, self.shares = weigh(self.species.past, self.species.current)
        self.ability_chances = self.shares @ self.typings.chances[0]
        self.situation = Situation(None, state.foe.item, state.my_ability, state.foe.tera)
        self.row = self._row()

    def batch(self) -> Batch:
        me = self.state.party.get(self.state.me or "")
        mine = self._moves_of(me) if me else self.state.mine
        attacks = self.game.type_attacks + (mine.attacks if mine else ())
        advice = self._advice(attacks, self.situation)
        choices = Choices(
            [best_probe(advice, 0, attacks, len(self.game.types) if mine else 0)],
            [self._ranked(mine, advice, self.situation)] if mine else None,
        )
        by_type = Attacks.of(advice, known_rows(self.row, self.situation), self.game)
        batch = scout_batch(self.world.scout, self.row, self.typings, (by_type, choices))
        self._note_doubts(attacks)
        warn_of_no_effect(batch)
        return batch

    def party(self) -> list[PartyMember] | None:
        """The best member deals the most for what it takes in return."""
        found = [self._against(name, member) for name, member in self.state.party.items()]
        found.sort(key=lambda m: (-m.expected_power / (m.takes + _UNSEEN_DAMAGE), m.takes))
        return found or None

    def _row(self) -> Dex:
        """Return the foe as a row, with its typing if that is given and its likely abilities."""
        species = self.species
        row = None if self.world.randomizer.random_types else species.row
        possible = self._abilities_above(_RULED_OUT)
        # An empty name stands for all the abilities that change nothing.
        likely = (*self._abilities_above(_WORTH_A_WORD), None) if None in possible else possible
        values: dict[str, object] = {"name": species.name}
        if possible != [None] or self.game.abilities:
            values["abilities"] = tuple(dict.fromkeys(ability or "" for ability in likely))
        if species.typing:
            values |= dict(
                zip(("type1", "type2", "type3"), (*species.typing, "", ""), strict=False)
            )
        if row is None:
            return Dex.typed_in(values, self.game)
        if "abilities" not in row.columns and not species.current.shown:
            values.pop("abilities", None)
        return row.with_columns(**{c: as_column(c, [value]) for c, value in values.items()})

    def _abilities_above(self, chance: float) -> list[str | None]:
        return list(compress(self.species.current.abilities, self.ability_chances > chance))

    def _advice(self, attacks: tuple[Move, ...], situation: Situation) -> Advice:
        current = self.species.current
        situation = situation._replace(types=situation.types or current.odd_typing)
        adviser = Adviser(self.game, self.world.types, attacks)
        return adviser.advise_given(self.typings, current.abilities, self.shares, situation)

    def _ranked(self, mine: MyMoves, advice: Advice, situation: Situation) -> list[RankedMove]:
        # A drawn ability is never ruled out, so there the ranking goes by its odds.
        is_drawn = self.species.current.pool.is_drawn
        exact = None if is_drawn else known_rows(self.row, situation)[0]
        return ranked_moves(self.game, mine, advice, 0, exact, situation)

    def _note_doubts(self, attacks: tuple[Move, ...]) -> None:
        current, possible = self.species.current, self._abilities_above(_RULED_OUT)
        if tera := "".join(self.state.foe.tera):
            note(f"{self.state.foe.name or 'It'} takes damage as {tera}, until you say: tera none")
        if (foe := self.state.foe).guise:
            changed = "has" if foe.has_changed and not foe.undecided else "may have"
            note(
                f"{foe.name or 'It'} {changed} changed its type, so hits now count "
                "for this fight alone."
            )
        for effect in foe.skews:
            note(f"{effect.name} may change what {effect.value} attacks do. That is not modelled.")
        by_odds = current.pool.is_drawn and self.state.mine is not None
        note_limits(self.row, self.game.type_attacks, self.situation, by_odds)
        if current.hits and None in current.abilities and None not in possible:
            note(f"Only an ability explains these hits: {' or '.join(map(str, possible))}.")
        used = tuple(dict.fromkeys((*attacks, *(hit.attack for hit in current.hits[-1:]))))
        ability = possible[0] if len(possible) == 1 else None
        # A battle does follow an ability that changes types.
        ability = None if changing_effect(self.game, ability) else ability
        note_unmodelled(self.game, used, self.situation._replace(ability=ability))

    def _moves_of(self, member: Member) -> MyMoves:
        own = filter(None, map(self.game.find_type, self.world.member_typing(self.state, member)))
        return member.moves._replace(own_types=tuple(own))

    def _against(self, name: str, member: Member) -> PartyMember:
        ability = self.state.my_ability if name == self.state.me else member.ability
        mine, situation = self._moves_of(member), self.situation._replace(my_ability=ability)
        typing = self.world.member_typing(self.state, member)
        takes = self._takes(typing, ability)
        if not mine.attacks:
            return PartyMember(member.name, None, 0.0, *takes, list(typing))
        best = self._ranked(mine, self._advice(mine.attacks, situation), situation)[0]
        return PartyMember(member.name, best.move, best.expected_power or 0.0, *takes, list(typing))

    def _takes(self, typing: tuple[str, ...], ability: str | None) -> tuple[float, float]:
        """Return the mean and the worst case, over the foe's typings, of its best attack.

        The foe may use any attack that was seen, or one of its own types.
        """
        game, types = self.game, self.world.types
        seen = [move for move in self.species.moves if move.is_attack and not move.type_varies]
        third = self.species.current.odd_typing[2:]
        attacks = (*(Move(t, game.find_type(t) or "") for t in (*types, *third)), *seen)
        possible = self._abilities_above(_RULED_OUT)
        situation = Situation(
            None, None, possible[0] if len(possible) == 1 else None, typing or ("",)
        )
        known = Known(with_effects(game, (ability,) if ability else ()), situation)
        dealt = np.array(exact_dealt(game, known, attacks))
        low, high = members(len(types))
        worst = np.maximum(np.maximum(dealt[low], dealt[high]), dealt[len(types) :].max(initial=0))
        chances = self.typings.chances[0]
        multipliers, places = np.unique(worst, return_inverse=True)
        risks = np.bincount(places, chances).round(9)
        return float(chances @ worst), float(multipliers[risks >= min(_REAL_RISK, risks.max())][-1])
