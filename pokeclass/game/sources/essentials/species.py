"""The species and forms of a PBS folder, as the rows of a game's dex."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from pokeclass.game.reading.cells import measure
from pokeclass.game.rules import Game, Move
from pokeclass.game.schema import MEASURES, STATS
from pokeclass.game.sources.essentials import pbs
from pokeclass.game.sources.essentials.folder import Folder, official_move
from pokeclass.game.sources.essentials.pbs import Section
from pokeclass.game.sources.official import official
from pokeclass.messages import PokeclassError, quote, some
from pokeclass.names import key
from pokeclass.reporting import note

_ABILITIES = ("abilities", "hiddenability", "hiddenabilities")
_TYPES = ("types", "type1", "type2", "type3")
# A form that differs in none of these is only a look.
_TELL_FORMS_APART = ("type1", "type2", "type3", *STATS, "abilities", "moves")
# The keys that become columns under other names, or no column.
_CONSUMED = {
    *_ABILITIES,
    *_TYPES,
    "basestats",
    "tutormoves",
    "egggroups",
    "compatibility",
    "pokedex",
}


def with_species(folder: Folder, game: Game) -> Game:
    if not (found := folder.read("pokemon", pbs.sections)):
        raise PokeclassError(f"{folder.files['pokemon']} holds no Pokémon. Add some.")
    if form := next((s for s in found if pbs.FORM.fullmatch(s.title)), None):
        raise form.error("", f"{quote(form.title)} is a form. Move it to the file of forms.")
    names = folder.name_all("pokemon", found)
    reader = _Reader(folder, game, dict(game.moves))
    forms = _forms(folder)
    links = [
        (
            s.id,
            [
                later
                for each in (s, *forms.get(s.id.upper(), {}).values())
                for later in reader.evolutions(each)
            ],
        )
        for s in found
    ]
    rows: list[dict[str, str]] = []
    items = {item: dict[str, str]() for item in official().items}
    for order, (species, name, family) in enumerate(
        zip(found, names, pbs.families(links), strict=True), 1
    ):
        number = species.title if species.title.isdecimal() else str(order)
        base = reader.row(species, species.id, {"id": number, "name": name, "family": family})
        rows.append(base)
        for n, form in forms.pop(species.id.upper(), {}).items():
            row = reader.row(_inheriting(form, species, name), f"{species.id}_{n}", base)
            form_name = f"{name}-{form.fields.get('formname') or n}"
            is_taken = any(key(other["name"]) == key(form_name) for other in rows[-30:])
            row["name"] = f"{name}-{n}" if is_taken else form_name
            spoken = [form.fields["formname"]] if name in form.fields.get("formname", "") else []
            if any(row.get(column) != base.get(column) for column in _TELL_FORMS_APART):
                rows.append(row)
            else:
                row = base
            folder.names["pokemon"] |= dict.fromkeys(
                (f"{species.id}_{n}", form_name, *spoken), row["name"]
            )
            if stone := form.fields.get("megastone"):
                items.setdefault(official().find_item(stone) or stone, {})[name] = row["name"]
    for form in (form for its_forms in forms.values() for form in its_forms.values()):
        folder.add_problem(form, "", "It is a form of a species that is not in pokemon.txt.")
        folder.undefined[form.title] = None
    if untyped := [name for s, name in zip(found, names, strict=True) if not pbs.types_of(s)]:
        note(f"With no Types, these are Normal, as in the game: {some(untyped)}.")
    if crowded := [row["name"] for row in rows if row["type2"] and row["type3"]]:
        note(f"A third type counts in matchups, but no model reads it: {some(crowded)}.")
    return reader.completed(replace(game, species=tuple(rows), items=items))


def _forms(folder: Folder) -> dict[str, dict[int, Section]]:
    """By their species' ID and their number."""
    forms: dict[str, dict[int, Section]] = {}
    for form in folder.read("pokemon_forms", pbs.sections) or folder.read(
        "pokemonforms", pbs.sections
    ):
        if not (parts := pbs.FORM.fullmatch(form.title)):
            raise form.error("", f"{quote(form.title)} is no form. Write it like [VULPIX,1].")
        forms.setdefault(parts[1].upper(), {})[int(parts[2])] = form
    return forms


def _inheriting(form: Section, species: Section, name: str) -> Section:
    """With the types that it leaves out. `_Reader.row` fills in the other columns."""
    fields = {"name": name} | form.fields
    if "type1" not in fields and "type2" in fields:
        fields["type1"] = (pbs.types_of(species) or ["NORMAL"])[0]
    return replace(form, fields=fields)


@dataclass
class _Reader:
    folder: Folder
    game: Game
    # The game's own, and any official ones that species use though the files lack them.
    moves: dict[str, Move]
    borrowed_abilities: dict[str, str] = field(default_factory=dict)

    @cached_property
    def machines(self) -> dict[str, list[str]]:
        """What the older tm.txt teaches, by the ID of a species or of a form, such as VULPIX_1."""
        taught: dict[str, list[str]] = {}
        for machine in self.folder.read("tm", partial(pbs.sections, bare_key="species")):
            for move in self._moves(machine, "", [machine.id]):
                for learner in machine.items("species"):
                    taught.setdefault(learner.upper(), []).append(move)
        return taught

    def evolutions(self, species: Section) -> list[str]:
        later = pbs.evolutions(species)
        return [
            each for each in later if self.folder.resolve("pokemon", species, "evolutions", each)
        ]

    def row(self, species: Section, its_id: str, inherited: dict[str, str]) -> dict[str, str]:
        """The columns that the section gives, over those that it inherits."""
        fields, is_form = species.fields, "moves" in inherited
        row = {
            name: value for name, value in fields.items() if name not in _CONSUMED
        } | pbs.stats_of(species)
        for column in (name for name in MEASURES if name in row):
            try:
                row[column] = f"{measure(row[column], column):g}".replace("nan", "")
            except ValueError as error:
                field_key = "basestats" if column in STATS else column
                raise species.error(
                    field_key, f"{quote(row[column])} {error}. Correct it."
                ) from error
        if (types := pbs.types_of(species)) or not is_form:
            row |= self._types(species, types or ["NORMAL"])
        taught = self._moves(species, "tutormoves", species.items("tutormoves"))
        is_mega = {"megastone", "abilities"} <= set(fields)
        lists = {
            "moves": self._moves(species, "moves", pbs.level_up_moves(species)),
            "taught_moves": taught + self.machines.get(its_id.upper(), []),
            "egg_groups": species.items("egggroups", "compatibility"),
            "regular": self._abilities(species, _ABILITIES[:1])
            or inherited.get("regular", "").split("|"),
            "hidden": self._abilities(species, _ABILITIES[1:])
            or ([] if is_mega else inherited.get("hidden", "").split("|")),
        }
        lists["abilities"] = lists["regular"] + lists["hidden"]
        for column, names in lists.items():
            row[column] = "|".join(filter(None, dict.fromkeys(names))) or inherited.get(column, "")
        self._moves(species, "eggmoves", species.items("eggmoves"))
        place = {
            "line": str(species.lines.get("moves", species.line)),
            "file": Path(species.path).name,
        }
        identity = {column: inherited[column] for column in ("id", "name", "family")}
        return (
            inherited
            | {k: v for k, v in row.items() if k not in ("legendary", "hits", "total")}
            | identity
            | place
        )

    def _types(self, species: Section, ids: list[str]) -> dict[str, str]:
        """A type that is not defined goes last, where no model reads it."""
        known: list[str] = []
        undefined: list[str] = []
        for its_id in ids:
            field_key = next((k for k in _TYPES if its_id in species.items(k)), "")
            name = self.folder.type_named(species, field_key, its_id)
            (known if name else undefined).append(name or its_id)
        first, second, *more = [*dict.fromkeys(known), "", ""]
        return {"type1": first, "type2": second, "type3": "|".join(filter(None, more + undefined))}

    def _moves(self, species: Section, field_key: str, ids: list[str]) -> list[str]:
        defined, names = self.folder.names["move"], []
        for its_id in dict.fromkeys(ids):
            name = defined.get(its_id)
            if not name and "moves" not in self.folder.files:
                name = getattr(official_move(self.folder, its_id), "name", None)
            name = name or self.folder.resolve("move", species, field_key, its_id)
            if not name and (move := official_move(self.folder, its_id)):
                name = self.moves.setdefault(move.name, move).name
            names += [name] if name else []
        return names

    def _abilities(self, species: Section, field_keys: tuple[str, ...]) -> list[str]:
        names = []
        for field_key in field_keys:
            for its_id in species.items(field_key):
                twin = (
                    official().find_ability(its_id)
                    if its_id not in self.folder.names["ability"]
                    else None
                )
                name = twin if "abilities" not in self.folder.files else None
                name = name or self.folder.resolve("ability", species, field_key, its_id)
                if not name and twin:
                    name = self.borrowed_abilities[its_id.upper()] = twin
                names += [name] if name else []
        return names

    def completed(self, game: Game) -> Game:
        """With all that its species use: borrowed moves and abilities, and pseudo-types."""
        names = self.folder.names
        names["move"] |= {key(name).upper(): name for name in self.moves if name not in game.moves}
        names["ability"] |= self.borrowed_abilities
        used = {row[column] for row in game.species for column in ("type1", "type2", "type3")}
        every = list(names["type"].values())
        return replace(
            game,
            types=tuple(name for name in every if name in game.types or name in used),
            chart={a: {d: game.chart.get(a, {}).get(d, 1.0) for d in every} for a in every},
            moves=self.moves,
            abilities=tuple(dict.fromkeys(names["ability"].values())),
        )
