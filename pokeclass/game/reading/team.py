"""Teams are read as Pokémon Showdown writes them: exported, packed or as JSON."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from pokeclass.game.bundled import dex_of
from pokeclass.game.lookup import Index, battle_form
from pokeclass.game.rules import Game
from pokeclass.game.schema import FIELDS
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.names import key
from pokeclass.reporting import note
from pokeclass.table.reading.entries import from_entries
from pokeclass.table.reading.json_records import are_objects
from pokeclass.table.reading.sheet import Sheet
from pokeclass.table.reading.text import Text

_PACKED = r"^(?:[^|\n]*\|){4}[^|\n]*(?:\|[^|\n]*){6}"
SIGN = re.compile(
    r"^(ability|evs|tera type)\s*:|^[-~]\s*[a-z][^,;\t|\n]*$|^===.+===$|"
    rf"\A[^,;\t|\n]+ @ \w|{_PACKED}",
    re.IGNORECASE | re.MULTILINE,
)
_TITLE = re.compile(r"===\s*(?:\[.*?\])?\s*(.*?)\s*===")
_MOVE = re.compile(r"[-~–•]\s*(.*)")
_ABILITY = re.compile(r"(?:ability|trait)\s*:(.*)|\[(.*?)\](?:\s*@(.*))?", re.IGNORECASE)
_PASSED_OVER = re.compile(
    r"```.*|-{3,}|\w+\s+nature|shiny|gigantamax|(?:[ei]vs|tera\s*type|level|shiny|happiness|"
    r"pokeball|hidden\s*power|dynamax\s*level|gigantamax|gender|nature)\s*:.*",
    re.IGNORECASE,
)
_SPECIES = re.compile(r"(?:.*\((?!\s*[MF]\s*\))(.+?)\)|(.+?))\s*(?:\(\s*[MF]\s*\))?", re.IGNORECASE)
_PACKED_FIELDS = 12
# A packed ability may be given by its slot.
_SLOTS = {"0": 0, "1": 1, "H": -1}


# A team is known by its name, if it has one, and its place in the file.
Team = tuple[str, int]


@dataclass
class Member:
    line: int
    team: Team
    species: str
    item: str = ""
    ability: str = ""
    moves: list[str] = field(default_factory=list)


def read_team(text: Text, path: str, game: Game) -> Sheet:
    index = Index(dex_of(game))
    return _sheet(list(_members(text, path, index)), path, index)


def json_teams(top: Any) -> list[list[dict[str, Any]]]:
    """Return the teams that parsed JSON holds, or none if it holds something else."""
    teams = top if top and isinstance(top, list) and isinstance(top[0], list) else [top]
    are_teams = all(t and isinstance(t, list) and are_objects(t) and _is_team(t) for t in teams)
    return teams if are_teams else []


def _is_team(entries: Sequence[dict[str, Any]]) -> bool:
    """A team's member has a species and no types, and its `name` is only a nickname."""
    keys = {key(name) for entry in entries for name in entry}
    is_named = all(isinstance(entry.get("species"), str) for entry in entries)
    return is_named and bool(keys & {"moves", "item"}) and not keys & {"type", "types", "type1"}


def read_json_teams(teams: Sequence[Sequence[dict[str, Any]]], path: str, game: Game) -> Sheet:
    members: list[Member] = []
    for number, entries in enumerate(teams, 1):
        for entry in entries:
            moves, item, ability = (entry.get(name) or "" for name in ("moves", "item", "ability"))
            team, species = ("", number), entry["species"] or entry.get("name")
            listed = list(map(str, moves)) if isinstance(moves, list) else [str(moves)]
            members.append(
                Member(-1 - len(members), team, str(species), str(item), str(ability), listed)
            )
    return _sheet(members, path, Index(dex_of(game)))


def _members(text: Text, path: str, index: Index) -> Iterator[Member]:
    """The first line after a blank one is a species, whatever its nickname makes it look like.

    A line that names none goes on with the member above, since pasting can double the line ends.
    """
    team, after_blank, stray = ("", 0), True, list[int]()
    member: Member | None = None
    # A name that the game does not know is a member only if details follow it.
    doubtful: Member | None = None
    for number, line in enumerate(map(str.strip, text.open()), 1):
        is_first, after_blank = after_blank, not line
        if not line:
            continue
        is_detail = any(kind.fullmatch(line) for kind in (_MOVE, _ABILITY, _PASSED_OVER))
        named = Member(number, team, *_species_and_item(line))
        is_known = not named.species.isdigit() and index.find(named.species) is not None
        if is_detail and not (is_first and is_known and f"({named.species})" in line):
            if doubtful and not line.startswith(("```", "---")):
                yield (member := doubtful)
                doubtful = None
            _add_detail(member, line, f"{path}, line {number}")
            continue
        stray += [doubtful.line] if doubtful else []
        doubtful = None
        if title := _TITLE.fullmatch(line):
            team, member, after_blank = (title[1], number), None, True
            _note_format(line, index.dex.game)
        elif line.count("|") >= _PACKED_FIELDS - 2:
            yield from _unpacked(line, number, index)
        elif is_known:
            yield (member := named)
        elif is_first or ":" not in line:
            doubtful = named
        else:
            stray.append(number)
    if stray := stray + ([doubtful.line] if doubtful else []):
        note(f"Passed over in {path}, as no part of a team: line {some(list(map(str, stray)))}.")


def _note_format(title: str, game: Game) -> None:
    if (made := re.search(r"\[(gen\d)", title)) and made[1] != game.name:
        fix = option("game", made[1])
        note(f"A team for {made[1]} is read by the rules of {game.name}. Add {fix}.")


def _add_detail(member: Member | None, line: str, place: str) -> None:
    if _PASSED_OVER.fullmatch(line):
        return
    if member is None:
        raise PokeclassError(f"{place}: no species comes before this line.")
    if ability := _ABILITY.fullmatch(line):
        member.ability = (ability[1] or ability[2] or "").strip()
        member.item = (ability[3] or member.item).strip()
    else:
        member.moves += line[1:].split("/")


def _species_and_item(line: str) -> tuple[str, str]:
    """Parse Nickname (Species) (M) @ Item, of which all but the species may be left out."""
    named, _, item = line.rpartition("@")
    if not named.strip() or ")" in item:
        named, item = line, ""
    match = _SPECIES.fullmatch(named.strip()) if len(named) < 200 else None
    return (match[1] or match[2]).strip() if match else named.strip(), item.strip()


def _unpacked(line: str, number: int, index: Index) -> Iterator[Member]:
    """Members are parted by ]. A backup puts format]Name| before them."""
    head, _, rest = line.partition("|")
    has_title = "]" in head or rest.partition("]")[0].count("|") == _PACKED_FIELDS - 1
    team = head.rpartition("]")[2] if has_title else "", number
    for packed in filter(None, (rest if has_title else line).split("]")):
        nickname, species, item, ability, moves, *_ = *packed.split("|"), "", "", "", ""
        if ability in _SLOTS and (match := index.find(species or nickname)):
            own = index.dex["abilities"][match.row] or ("",)
            ability = own[min(_SLOTS[ability], len(own) - 1)]
        yield Member(number, team, species or nickname, item, ability.strip("-"), moves.split(","))


def _sheet(members: list[Member], path: str, index: Index) -> Sheet:
    entries, unknown, titles = [], [], _titles([member.team for member in members])
    for member in members:
        abilities = () if key(member.ability) in ("", "none", "noability") else (member.ability,)
        entry = {
            "Name": member.species,
            "Ability": "".join(abilities),
            "#": "",
            "Type 1": "",
            "Type 2": "",
        }
        if row := battle_form(index, member.species, member.item, abilities):
            entry |= {"Name": row["name"][0], "#": str(row.numbers()[0])}
            entry |= {
                FIELDS[column].title: row[column][0] for column in ("type1", "type2", "type3")
            }
            entry["Ability"] = "|".join(row["abilities"][0]) if abilities else ""
        else:
            unknown.append(quote(member.species))
        moves = "|".join([*member.moves, ""])
        entries.append(entry | {"Moves": moves, "Item": member.item, "Team": titles[member.team]})
    if unknown:
        note(f"{index.dex.game.name} has no such species, so it has no types: {some(unknown)}.")
    return from_entries(entries, [member.line for member in members], path)


def _titles(teams: list[Team]) -> dict[Team, str]:
    """Teams that share a name, or have none, are told apart by their place in the file."""
    names = {team: team[0] for team in teams}
    uses = Counter(names.values())
    return {
        team: name if uses[name] == 1 and (name or len(names) == 1) else f"{name or 'Team'} {n}"
        for n, (team, name) in enumerate(names.items(), 1)
    }
