"""A folder's moves and abilities are its own, and official ones where its files lack them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from pokeclass.game.rules import Move
from pokeclass.game.sources.essentials import pbs
from pokeclass.game.sources.essentials.chart import Chart
from pokeclass.game.sources.essentials.folder import Folder, undefined_text
from pokeclass.game.sources.essentials.pbs import Section
from pokeclass.game.sources.official import official
from pokeclass.messages import quote
from pokeclass.names import key, nearest

_MOVE_CELLS = (
    "name",
    "function",
    "power",
    "type",
    "category",
    "accuracy",
    "pp",
    "chance",
    "target",
    "priority",
    "letters",
    "description",
)
# Each trait has a flag, and a letter in the older layout.
_FLAGS = {
    "contact": ("contact", "a"),
    "sound": ("sound", "k"),
    "powder": ("powder", "l"),
    "bullet": ("bomb", "n"),
    "wind": ("wind", "?"),
}
_CATEGORIES = ("Physical", "Special", "Status")
_NEAR_MISS = 0.8
_MOST_DIGITS = 5
_NO_MOVE = Move("", "")


@dataclass
class MoveBook:
    """The book holds the game's moves by name, and turns lists of IDs into names."""

    folder: Folder
    moves: dict[str, Move] = field(default_factory=dict)
    # These moves are defined, but their type or power cannot be read.
    broken_ids: set[str] = field(default_factory=set)
    # These are official moves that species use, though moves.txt lacks them.
    borrowed: dict[str, Move] = field(default_factory=dict)

    def names(self, section: Section, field_key: str, ids: Iterable[str]) -> list[str | None]:
        """Return the name for each ID, or None for a move that is not understood.

        Levels among the IDs are passed over.
        """
        defined = self.folder.names["move"]
        return [
            defined.get(its_id) or self._name(section, field_key, its_id)
            for its_id in dict.fromkeys(ids)
            if its_id in defined or not pbs.is_level(its_id)
        ]

    def _name(self, section: Section, field_key: str, its_id: str) -> str | None:
        if its_id.upper() in self.broken_ids:
            return None
        twin = _official_move(self.folder, its_id)
        if not (twin and "moves" in self.folder.missing) and (
            name := self.folder.resolve("move", section, field_key, its_id)
        ):
            return name
        if twin and twin.name not in self.moves:
            self.borrowed[twin.name] = twin
        return twin.name if twin else None


def read_moves(folder: Folder, chart: Chart) -> MoveBook:
    book, found = MoveBook(folder), folder.read("moves", partial(pbs.records, keys=_MOVE_CELLS))
    for section, name in zip(found, folder.name_all("move", found), strict=True):
        if move := _move(chart, section, name):
            book.moves[name] = move
        else:
            book.broken_ids.add(section.id.upper())
            del folder.names["move"][section.id.upper()]
    if "moves" in folder.missing:
        taken = {*folder.names["move"], *book.broken_ids}
        lent = (_official_move(folder, n) for n in official().moves if key(n).upper() not in taken)
        official_moves = {move.name: move for move in lent if move}
        book.moves = official_moves | book.moves
        folder.names["move"] |= {key(name).upper(): name for name in official_moves}
    return book


def _official_move(folder: Folder, its_id: str) -> Move | None:
    """Return the official move of this ID, if the game has its type."""
    move = official().find_move(its_id)
    its_type = move and folder.names["type"].get(move.type.upper())
    return move._replace(type=its_type) if move and its_type else None


def _move(chart: Chart, section: Section, name: str) -> Move | None:
    """Return None for a move whose power or type cannot be read."""
    folder, fields = chart.folder, section.fields
    power_key = "basedamage" if "basedamage" in fields else "power"
    # A line of CSV that stops before its category may have stopped anywhere.
    if not section.entries and section.slips and "category" not in fields:
        _add_fault(folder, section, name, "", section.slips[0].text)
        return None
    if (power := _whole_number(folder, section, power_key)) is None:
        _add_fault(folder, section, name, power_key, _not_whole_text(section, power_key))
        return None
    type_id = fields.get("type", "")
    if (its_type := chart.type_named(section, "type", type_id) if type_id else "") is None:
        _add_fault(folder, section, name, "type", undefined_text("type", type_id))
        return None
    category = _category(folder, section, power)
    if not its_type and category != "Status":
        slip = _lack(folder, section, "Type")
        for spelling in (name, section.id):
            folder.add_fault("move", spelling, section, slip.line, slip.text)
        return None
    twin = official().find_move(section.id) or _NO_MOVE
    twin = twin if twin.is_attack == (category != "Status") else _NO_MOVE
    traits = _traits(folder, section, twin, power, category)
    return Move(name, its_type, category, power if power > 1 else 0, traits, twin.strikes)


def _add_fault(folder: Folder, section: Section, name: str, field_key: str, text: str) -> None:
    for spelling in (name, section.id):
        folder.add_fault("move", spelling, section, section.line_of(field_key), text)


def _lack(folder: Folder, section: Section, real_key: str) -> pbs.Slip:
    """Return the slip of an attack without this key, and record it unless it is a misspelling."""
    if not (slip := section.misspelt.get(real_key.lower())):
        slip = pbs.Slip(section.line_of(real_key.lower()), f"It is an attack with no {real_key}.")
        folder.add_wrong_line(section, slip.line, slip.text)
    return slip


def _category(folder: Folder, section: Section, power: int) -> str:
    """A move with a category of the game's own, or with none, is an attack if it has power."""
    category = section.fields.get("category", "").title()
    if not category:
        if power:
            _lack(folder, section, "Category")
        return "" if power else "Status"
    if category in _CATEGORIES:
        return category
    meant = nearest(category, _CATEGORIES, _NEAR_MISS)
    # A name such as PhysicalSpecial holds a real category, and is no slip of it.
    if meant and len(category) <= len(meant) + 1:
        text = f"Its category {category} should be {meant}."
        folder.add_wrong_line(section, section.line_of("category"), text)
        return meant
    return category if power else "Status"


def _traits(folder: Folder, section: Section, twin: Move, power: int, category: str) -> str:
    """The official twin lends what only the game's scripts say, and the file settles the rest."""
    fields = section.fields
    # In a line of CSV that lacks a field, the last cells are out of place.
    is_short = not section.entries and bool(section.slips)
    priority = None if is_short else _whole_number(folder, section, "priority")
    flags = [flag.lower() for flag in section.items("flags")]
    letters = "" if priority is None else fields.get("letters", "")
    flagged = {trait for trait, (flag, old) in _FLAGS.items() if flag in flags or old in letters}
    traits = dict.fromkeys([*twin.traits.split("|"), *sorted(flagged)], True) | {
        "varying power": power <= 1 and category != "Status",
        "varying type": twin.type_varies and twin.type.upper() == fields.get("type", "").upper(),
        "set damage": power <= 1 and "set damage" in twin.traits,
    }
    if priority is not None:
        traits["priority"] = priority > 0
    if flags or letters:
        traits["contact"] = "contact" in flagged
    return "|".join(trait for trait in traits if trait and traits[trait])


def _whole_number(folder: Folder, section: Section, field_key: str) -> int | None:
    text = section.fields.get(field_key) or "0"
    digits = text[1:] if text[0] in "+-" else text
    if digits.isdecimal() and len(digits) <= _MOST_DIGITS:
        return int(text)
    folder.add_wrong_line(section, section.line_of(field_key), _not_whole_text(section, field_key))
    return None


def _not_whole_text(section: Section, field_key: str) -> str:
    value = quote(section.fields[field_key])
    return f"Its {field_key} {value} is not a whole number of at most {_MOST_DIGITS} digits."


@dataclass
class AbilityBook:
    folder: Folder
    # These are official abilities that species use, though abilities.txt lacks them, by ID.
    borrowed: dict[str, str] = field(default_factory=dict)

    def names(self, section: Section, *field_keys: str) -> list[str]:
        found = (self._name(section, k, its_id) for k in field_keys for its_id in section.items(k))
        return list(filter(None, found))

    def _name(self, section: Section, field_key: str, its_id: str) -> str | None:
        if name := self.folder.names["ability"].get(its_id.upper()):
            return name
        twin = official().find_ability(its_id)
        if not (twin and "abilities" in self.folder.missing):
            self.folder.resolve("ability", section, field_key, its_id)
        if twin:
            self.borrowed[its_id.upper()] = twin
        return twin


def read_abilities(folder: Folder) -> AbilityBook:
    folder.name_all("ability", folder.read("abilities", partial(pbs.records, keys=("name",))))
    if "abilities" in folder.missing:
        lent = {key(name).upper(): name for name in official().abilities}
        folder.names["ability"] = lent | folder.names["ability"]
    return AbilityBook(folder)
