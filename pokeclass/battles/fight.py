"""A battle that remembers: one line at a time, and a belief for each opponent."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Unpack

import numpy as np

from pokeclass.answers.batch import Batch
from pokeclass.answers.prediction import Prediction
from pokeclass.api.arguments import Table, make_source, public
from pokeclass.battles.advice import Adviser, Opponent
from pokeclass.battles.answers import warn_of_no_effect
from pokeclass.battles.attacks import (
    Hit,
    MyMoves,
    parse_hits,
    parse_move,
    parse_name,
    parse_tera,
    split_moves,
)
from pokeclass.battles.damage import RESULTS, Situation
from pokeclass.battles.known import note_limits, with_proven_abilities
from pokeclass.battles.notebook import Notebook
from pokeclass.battles.scout import Scout
from pokeclass.battles.scouting import advised
from pokeclass.core.arrays import Mask
from pokeclass.game.bundled import dex_of
from pokeclass.game.dex import Dex, as_column, respelled
from pokeclass.game.loading import load
from pokeclass.game.lookup import Index, battle_form, matched_rows
from pokeclass.game.schema import DexSource
from pokeclass.game.sources.official import official
from pokeclass.messages import PokeclassError, count, option, quote
from pokeclass.names import choose, key, nearest
from pokeclass.reporting import collecting_notes, note
from pokeclass.results import Block, Result, Row
from pokeclass.typings.chances import TypingChances, members

# Each word that a line may start with, and what follows it.
WORDS = {
    "foe": "NAME",
    "saw": "MOVE",
    "hit": "ATTACK=RESULT",
    "ability": "NAME",
    "item": "NAME",
    "tera": "TYPE",
    "mine": "MOVE, MOVE...",
    "my-ability": "NAME",
    "undo": "",
}
_NEAR_MISS = 0.8


@dataclass(frozen=True)
class _Foe:
    name: str | None = None
    species: str | None = None  # if its name gives its typing
    moves: tuple[str, ...] = ()
    hits: tuple[Hit, ...] = ()
    ability: str | None = None
    item: str | None = None
    tera: tuple[str, ...] = ()
    # The earlier hits were on another item, or on none.
    hits_before_item: int = 0


@dataclass(frozen=True)
class _State:
    foe: _Foe = _Foe()
    others: Mapping[str, _Foe] = field(default_factory=dict)  # by the key of their names
    mine: MyMoves | None = None
    my_ability: str | None = None


@dataclass(frozen=True)
class Turn(Result):
    """The answer to one line."""

    foe: str | None
    batch: Batch
    notes: list[str] = field(default_factory=list)

    @cached_property
    def prediction(self) -> Prediction:
        return self.batch.predictions()[0]

    def as_json(self) -> Row:
        return next(self.batch.documents()) | {"foe": self.foe}

    def as_blocks(self) -> list[Block]:
        return [self.batch.columns() | {"foe": [self.foe]}]

    def __repr__(self) -> str:
        return f"<Turn: {self.foe or 'unknown'}: {'/'.join(self.prediction.typing or ())}>"


class Battle:
    """`say` takes the lines of `pokeclass battle`, and so does calling the battle itself."""

    def __init__(self, source: DexSource, random_types: bool, path: str | None) -> None:
        self.notes: list[str] = []
        self._source, self._random_types, self._history = source, random_types, [_State()]
        self._notebook = None if path is None else Notebook(path)
        self._scout = Scout.of(source)
        if not self._scout.knows_chart:
            raise PokeclassError(
                "The type chart does not know these types, so attacks tell nothing."
            )
        if self._notebook:
            self._replay(self._notebook)

    def say(self, line: str) -> Turn:
        """A refused line raises PokeclassError and changes nothing. An empty one only answers."""
        if not isinstance(line, str) or len(line.strip().splitlines()) > 1:
            raise PokeclassError("A battle takes one line of text at a time.")
        with collecting_notes() as notes:
            history = self._after(line)
            batch = self._answer(history[-1])
            warn_of_no_effect(batch)
        if self._notebook and history is not self._history:
            self._notebook.add(line.strip())
        self._history = history
        return Turn(history[-1].foe.name, batch, notes)

    __call__ = say

    @property
    def has_begun(self) -> bool:
        return len(self._history) > 1

    def completions(self, word: str) -> list[str]:
        """The names that may follow a word of WORDS, or the = of a hit."""
        game, state = self._source.game, self._history[-1]
        if word == "=":
            return list(RESULTS)
        if word == "foe":
            return [*(foe.name or "" for foe in state.others.values()), *self._species.names]
        moves, abilities = list(game.moves), list(game.abilities)
        names = {
            "saw": moves,
            "mine": moves,
            "hit": [*game.types, *moves],
            "item": list(game.items),
        }
        return (
            names | {"ability": abilities, "my-ability": abilities, "tera": list(game.types)}
        ).get(word, [])

    def __repr__(self) -> str:
        return f"<Battle: {count(len(self._history) - 1, 'line')} in {self._source.game.name}>"

    @cached_property
    def _species(self) -> Index:
        with collecting_notes():
            return Index(load(self._source, ["type1"], ["name", "type1", "abilities"]))

    def _replay(self, notebook: Notebook) -> None:
        lines, accepted, is_torn = notebook.lines(), 0, False
        for number, line in enumerate(lines, 1):
            try:
                with collecting_notes():
                    history = self._after(line)
            except PokeclassError as error:
                if not (is_torn := number == len(lines) and notebook.is_cut_short and accepted > 0):
                    options = f"{option('game')} and {option('random_types', True)}"
                    hint = f" Or were {options} otherwise then?" * bool(accepted)
                    raise notebook.refusal(f"line {number}: {error}{hint}") from error
                note(f"The last line of {notebook.path} was cut short. It is now a comment.")
                break
            accepted, self._history = accepted + (history is not self._history), history
        if not accepted and "".join(lines).strip():
            raise notebook.refusal("no line of it is a battle's.")
        notebook.begin(drops_last=is_torn)

    def _after(self, line: str) -> list[_State]:
        if not (parts := line.split(None, 1)) or parts[0].startswith("#"):
            return self._history
        word, text = (
            choose(parts[0], {word: word for word in WORDS}, "word"),
            " ".join("".join(parts[1:]).split()),
        )
        if bool(text) != bool(WORDS[word]):
            raise PokeclassError(f"Write it as: {word} {WORDS[word]}".strip())
        if word != "undo":
            state = self._changed(self._history[-1], word, text)
            _, allowed, opponent = self._seen(state)
            Adviser(
                self._source.game, self._scout.model.types, (), self._scout.ability_rates
            ).check(opponent, allowed)
            return [*self._history, state]
        if not self.has_begun:
            raise PokeclassError("There is no line to take back.")
        return self._history[:-1]

    def _changed(self, state: _State, word: str, text: str) -> _State:
        game, foe = self._source.game, state.foe
        is_none = key(text) == "none"
        if word == "foe":
            return self._turned(state, text)
        if word == "mine":
            return replace(state, mine=None if is_none else MyMoves.named(text, game))
        if word == "my-ability":
            return replace(state, my_ability=None if is_none else parse_name("ability", text, game))
        if word == "saw":
            seen = (parse_move(name, game).spelling for name in split_moves(text) or [text])
            foe = replace(foe, moves=tuple(dict.fromkeys((*foe.moves, *seen))))
        elif word == "hit":
            hits = parse_hits(text, game, Situation(None, foe.item, state.my_ability, foe.tera))
            foe = replace(foe, hits=foe.hits + hits)
        elif word == "ability":
            foe = replace(foe, ability=None if is_none else parse_name("ability", text, game))
        elif word == "tera":
            foe = replace(foe, tera=() if is_none else parse_tera(text, game))
        else:
            item = None if is_none else parse_name("item", text, game)
            # A Mega form has its own types and ability, of which the earlier hits say nothing.
            is_formed = foe.species in game.items.get(item or "", ())
            foe = _holding(replace(foe, hits=()) if is_formed else foe, item)
        return replace(state, foe=foe)

    def _turned(self, state: _State, name: str) -> _State:
        species, game = None, self._source.game
        # A number, as in "foe 2", is a label.
        if not name.isdigit() and (match := self._species.find(name)):
            name = matched_rows(self._species.dex, [match])["name"][0]
            species = None if self._random_types else name
        elif not (self._random_types or key(name) in state.others):
            near = nearest(name, self._species.names, _NEAR_MISS)
            hint = f" Did you mean {near}? Then undo." if near else ""
            if near or (
                not game.is_latest and Index(dex_of(official())).find(name) and not name.isdigit()
            ):
                note(f"{quote(name)} is no species of {game.name}, so it is only a label.{hint}")
        others = {**state.others, key(state.foe.name or ""): state.foe}
        return replace(state, foe=others.get(key(name), _Foe(name, species)), others=others)

    def _seen(self, state: _State) -> tuple[Dex, Mask, Opponent]:
        """The opponent as a row, the typings that it may have, and all else that is known."""
        foe, game, types = state.foe, self._source.game, self._scout.model.types
        abilities, allowed = (
            (foe.ability,) if foe.ability else (),
            np.ones(len(members(len(types))[0]), dtype=bool),
        )
        row, hits = Dex.typed_in({"name": foe.name or "", "abilities": abilities}, game), foe.hits
        situation = Situation(None, foe.item, state.my_ability, foe.tera)
        if foe.species and (
            known := battle_form(self._species, foe.species, foe.item or "", abilities)
        ):
            row = respelled(known, types)
            if set(row.typings()[0]) & set(types):
                allowed = _certain(row, types).chances[0] > 0
            # A hit is judged by the form that it landed on, with any third type.
            hits = tuple(self._on_species(hit, foe.species) for hit in hits)
        row = row.with_columns(moves=as_column("moves", [foe.moves]))
        return (
            row,
            allowed,
            Opponent(tuple(filter(game.find_ability, row["abilities"][0])), hits, situation),
        )

    def _on_species(self, hit: Hit, species: str) -> Hit:
        form = battle_form(self._species, species, hit.situation.item or "", ())
        types = hit.situation.types or (form.whole_typings()[0] if form else ())
        return hit._replace(situation=hit.situation._replace(types=types))

    def _answer(self, state: _State) -> Batch:
        row, allowed, opponent = self._seen(state)
        typings = (
            self._scout.typings(row) if allowed.all() else _certain(row, self._scout.model.types)
        )
        row = with_proven_abilities(row, [opponent.hits])
        if tera := "".join(state.foe.tera):
            note(f"{state.foe.name or 'It'} takes damage as {tera}, until you say: tera none")
        note_limits(row, row.game.type_attacks, opponent.situation)
        return advised(self._scout, row, typings, [opponent], state.mine, opponent.situation)


def _certain(row: Dex, types: tuple[str, ...]) -> TypingChances:
    places = [types.index(name) for name in row.typings()[0] if name in types]
    ordered = np.zeros((1, len(types), len(types)))
    ordered[0, places[0], places[-1]] = 1
    return TypingChances(ordered)


def _holding(foe: _Foe, item: str | None) -> _Foe:
    """An item that shows was there all along. One that goes, or gives way, is gone from now on."""
    if foe.item or item is None:
        return replace(foe, item=item, hits_before_item=len(foe.hits))
    earlier, later = foe.hits[: foe.hits_before_item], foe.hits[foe.hits_before_item :]
    later = tuple(hit._replace(situation=hit.situation._replace(item=item)) for hit in later)
    return replace(foe, item=item, hits=earlier + later)


@public()
def battle(
    notes: str | os.PathLike[str] | None = None,
    *,
    random_types: bool = False,
    **table: Unpack[Table],
) -> Battle:
    """A battle to say lines to. `notes` is a file that keeps them, and is replayed first."""
    return Battle(
        make_source(table, DexSource("national")),
        random_types,
        None if notes is None else os.fspath(notes),
    )
