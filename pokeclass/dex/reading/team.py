"""A team as Pokémon Showdown exports it."""

import re

from pokeclass.dex.bundled import dex_of
from pokeclass.dex.lookup import Index, matched_rows
from pokeclass.dex.reading.sheet import Sheet, from_entries
from pokeclass.dex.reading.text import Text
from pokeclass.dex.table import Dex
from pokeclass.game.rules import Game
from pokeclass.messages import PokeclassError, quote, some
from pokeclass.reporting import note

SIGN = re.compile(
    r"^(ability|evs|tera type)\s*:|^[-~]\s*[a-z][^,;\t|\n]*$|^===.+===$|\A[^,;\t|\n]+ @ \w",
    re.IGNORECASE | re.MULTILINE,
)
_MOVE = re.compile(r"[-~–•]\s*(.*)")
_ABILITY = re.compile(r"(?:ability|trait)\s*:(.*)|\[(.*?)\](?:\s*@.*)?", re.IGNORECASE)
# Type: Null is a species, and a nickname may hold a colon too.
_PASSED_OVER = re.compile(
    r"(?:===|```|@).*|\w+\s+nature\b.*|shiny|gigantamax|(?:[ei]vs|tera\s*type|level)\s*:.*|"
    r"(?!type\s*:\s*null)[a-z ]+:[^@()]*",
    re.IGNORECASE,
)
_SPECIES = re.compile(r"(?:.*\((?!\s*[MF]\s*\))(.+?)\)|(.+?))\s*(?:\(\s*[MF]\s*\))?", re.IGNORECASE)


def read_team(text: Text, path: str, game: Game) -> Sheet:
    members: dict[int, dict[str, str]] = {}
    member: dict[str, str] | None = None
    for number, line in enumerate(map(str.strip, text.open()), 1):
        move, ability = _MOVE.fullmatch(line), _ABILITY.fullmatch(line)
        if move or ability:
            if member is None:
                raise PokeclassError(f"{path}, line {number}: no species comes before this line.")
            if move:
                member["Moves"] += move[1].replace("/", "|") + "|"
            elif ability:
                member["Ability"] = ability[1] or ability[2] or ""
        elif line and not _PASSED_OVER.fullmatch(line):
            member = members[number] = {"Name": _species(line), "Ability": "", "Moves": ""}
    _add_types(list(members.values()), dex_of(game))
    return from_entries(list(members.values()), list(members), path)


def _species(line: str) -> str:
    """From Nickname (Species) (M) @ Item, of which all but the species may be left out."""
    named = (line.rpartition("@")[0] or line).strip()
    match = _SPECIES.fullmatch(named) if len(named) < 200 else None
    return (match[1] or match[2]).strip() if match else named


def _add_types(members: list[dict[str, str]], dex: Dex) -> None:
    index = Index(dex)
    matches = [index.find(member["Name"]) for member in members]
    rows = matched_rows(dex, [match for match in matches if match])
    facts = zip(rows.numbers(), rows["type1"], rows["type2"], strict=True)
    for member, match in zip(members, matches, strict=True):
        values = next(facts) if match else ("", "", "")
        member |= zip(("#", "Type 1", "Type 2"), map(str, values), strict=True)
    if unknown := [quote(member["Name"]) for member in members if not member["#"]]:
        note(f"No such species is known, so it has no types: {some(unknown)}.")
