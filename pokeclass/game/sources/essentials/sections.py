"""The section of one species or form becomes a `Species`, before evolution adds to its moves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from math import isnan
from pathlib import Path

from pokeclass.game.reading.cells import measure
from pokeclass.game.sources.essentials import pbs
from pokeclass.game.sources.essentials.chart import Chart
from pokeclass.game.sources.essentials.folder import Folder, shown_name, undefined_text
from pokeclass.game.sources.essentials.keys import EVERY_KEY, TYPE_KEYS
from pokeclass.game.sources.essentials.moves import AbilityBook, MoveBook
from pokeclass.game.sources.essentials.pbs import Section
from pokeclass.game.species import Origin, Species, Stats
from pokeclass.messages import quote

_HIDDEN = ("hiddenability", "hiddenabilities")
# These keys have a field of `Species`, or are of no use as a feature.
_NOT_EXTRAS = {
    *_HIDDEN,
    *TYPE_KEYS,
    *("name", "basestats", "height", "weight", "color", "egggroups", "compatibility"),
    *("abilities", "moves", "tutormoves", "pokedex"),
}

# A thousand species share a few hundred numbers.
_cached_measure = lru_cache(maxsize=2**12)(measure)


@dataclass
class SpeciesReader:
    folder: Folder
    chart: Chart
    moves: MoveBook
    abilities: AbilityBook
    # These keys list the moves that a species can be taught.
    taught_keys: list[str] = field(default_factory=lambda: ["tutormoves"])
    # The older tm.txt teaches these moves, by the ID of a species or of a form such as VULPIX_1.
    machines: dict[str, list[str | None]] = field(default_factory=dict)
    # A form inherits regular abilities, hidden ones and each list of moves, separately.
    _lists: dict[str, dict[str, list[str | None]]] = field(default_factory=dict)
    _slots: dict[str, tuple[list[str], list[str]]] = field(default_factory=dict)

    def find_move_lists(self, sections: Iterable[Section]) -> None:
        """Read tm.txt, and find the game's own keys whose values are mostly IDs of its moves."""
        for machine in self.folder.read_machines():
            moves = self.moves.names(machine, "", [machine.id])
            for learner in machine.items("species"):
                self.machines.setdefault(learner.upper(), []).extend(moves)
        values: dict[str, set[str]] = {}
        for section in sections:
            for own_key in sorted(section.fields.keys() - EVERY_KEY):
                values.setdefault(own_key, set()).update(pbs.without_levels(section.items(own_key)))
        self.taught_keys += [own_key for own_key, ids in values.items() if self._are_moves(ids)]

    def _are_moves(self, ids: set[str]) -> bool:
        # PSYCHIC is a type as well as a move.
        moves, others = self.folder.names["move"], self.folder.names["type"]
        return 2 * sum(each in moves and each not in others for each in ids) > len(
            ids - others.keys()
        )

    def species(self, section: Section, number: int, name: str) -> Species:
        if not (section.items("basestats") or section.doubt or "basestats" in section.misspelt):
            self.folder.add_problem(section, "basestats", "It has no BaseStats.")
        blank = Species(number, name, (), origin=Origin(section.id))
        return self._over(blank, section, pbs.type_ids(section) or ["NORMAL"])

    def form(self, section: Section, number: int, name: str, base: Species) -> Species:
        """A form inherits what it leaves out."""
        origin = Origin(base.origin.id, number, section.fields.get("formname", ""))
        form = self._over(replace(base, name=name, origin=origin), section, pbs.type_ids(section))
        faults = self.folder.faults.get("pokemon", {})
        if not section.items("types", "type1"):
            if section.items("type2"):
                form = replace(form, types=tuple(dict.fromkeys(base.types[:1] + form.types)))
            else:
                form = replace(form, types=base.types, unknown_types=base.unknown_types)
            if base.name in faults:
                faults.setdefault(name, faults[base.name])
        return form

    def _over(self, inherited: Species, section: Section, type_ids: Sequence[str]) -> Species:
        origin, fields = inherited.origin, section.fields
        if section.doubt:
            self.folder.add_fault("pokemon", inherited.name, section, *section.doubt[:2])
        self._check_layout(section, type_ids)
        lists = self._move_lists(section, origin)
        learned, taught = lists.pop("moves"), list(chain.from_iterable(lists.values()))
        # No model reads egg moves, but one that is not defined is a problem.
        self._listed_moves(section, "eggmoves")
        types = self._types(section, type_ids, inherited.name)
        return replace(
            inherited,
            types=_distinct(types),
            unknown_types=tuple(i for i, name in zip(type_ids, types, strict=True) if not name),
            stats=self._stats(section) if section.items("basestats") else inherited.stats,
            height=self._measure(section, "height") if "height" in fields else inherited.height,
            weight=self._measure(section, "weight") if "weight" in fields else inherited.weight,
            color=shown_name(fields.get("color", inherited.color)),
            egg_groups=_distinct(section.items("egggroups", "compatibility"))
            or inherited.egg_groups,
            abilities=self._abilities(section, origin),
            moves=_distinct(learned),
            taught_moves=_distinct(taught),
            has_unknown_moves=None in learned or None in taught,
            extras={**inherited.extras, **{k: fields[k] for k in fields if k not in _NOT_EXTRAS}},
            origin=origin._replace(file=Path(section.path).name, line=section.line_of("moves")),
            stats_line=section.line_of("basestats") if section.items("basestats") else 0,
        )

    def _check_layout(self, section: Section, type_ids: Sequence[str]) -> None:
        for field_key in TYPE_KEYS[1:]:
            if (its_id := section.fields.get(field_key)) and not set(
                section.items(field_key)
            ) <= set(type_ids):
                text = (
                    f"Its {field_key.title()} is passed over beside Types. Add {its_id} to Types."
                )
                self.folder.add_wrong_line(section, section.line_of(field_key), text)
        if not pbs.are_levels_and_moves(section.items("moves")):
            text = "Its Moves needs a level before each move, as in 1,TACKLE,5,EMBER."
            self.folder.add_wrong_line(section, section.line_of("moves"), text)

    def _move_lists(self, section: Section, origin: Origin) -> dict[str, list[str | None]]:
        """Return the moves under each key, and those of tm.txt under the empty key."""
        lists = {k: self._listed_moves(section, k) for k in ("moves", *self.taught_keys)}
        its_id = f"{origin.id}_{origin.form}" if origin.form else origin.id
        lists[""] = self.machines.get(its_id.upper(), [])
        of_species = self._lists.setdefault(origin.id, lists)
        return {field_key: moves or of_species[field_key] for field_key, moves in lists.items()}

    def _listed_moves(self, section: Section, field_key: str) -> list[str | None]:
        return self.moves.names(section, field_key, section.items(field_key))

    def _types(self, section: Section, ids: Sequence[str], name: str) -> list[str | None]:
        """A type that is not defined has no name, and no matchup of this species is answered."""
        types = []
        for its_id in ids:
            field_key = next((k for k in TYPE_KEYS if its_id in section.items(k)), "")
            types.append(self.chart.type_named(section, field_key, its_id))
            if not types[-1]:
                text = undefined_text("type", its_id)
                self.folder.add_fault("pokemon", name, section, section.line_of(field_key), text)
        return types

    def _stats(self, section: Section) -> Stats:
        """The game reads the first six values. With fewer, it is not plain which one is lost."""
        texts, wanted = section.items("basestats"), len(pbs.STAT_ORDER)
        if len(texts) != wanted:
            text = f"Its BaseStats has {len(texts)} values, and needs six."
            self.folder.add_wrong_line(section, section.line_of("basestats"), text)
        pairs = zip(pbs.STAT_ORDER, texts if len(texts) >= wanted else (), strict=False)
        return Stats(**{stat: self._number(section, "basestats", stat, t) for stat, t in pairs})

    def _measure(self, section: Section, field_key: str) -> float | None:
        return self._number(section, field_key, field_key, section.fields[field_key])

    def _number(self, section: Section, field_key: str, column: str, text: str) -> float | None:
        try:
            return None if isnan(value := _cached_measure(text, column)) else value
        except ValueError as error:
            wrong = f"Its {column} {quote(text)} {error}."
            self.folder.add_wrong_line(section, section.line_of(field_key), wrong)
            return None

    def _abilities(self, section: Section, origin: Origin) -> tuple[str, ...]:
        regular = self.abilities.names(section, "abilities")
        hidden = self.abilities.names(section, *_HIDDEN)
        of_species = self._slots.setdefault(origin.id, (regular, hidden))
        return _distinct((regular or of_species[0]) + (hidden or of_species[1]))


def _distinct(names: Iterable[str | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, names)))
