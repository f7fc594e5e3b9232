"""A file of Pokémon becomes a sheet. Its content tells the format, since three are called .txt."""

from itertools import islice
from pathlib import Path

from pokeclass.defaults import BUNDLED
from pokeclass.game.reading import team
from pokeclass.game.reading.json_dex import read_json_dex
from pokeclass.game.reading.layout import find_dex, find_dialect
from pokeclass.game.reading.pokemon_txt import read_essentials
from pokeclass.game.rules import Game
from pokeclass.game.sources.essentials import pbs
from pokeclass.messages import PokeclassError, option
from pokeclass.table.reading.arff import is_arff, read_arff
from pokeclass.table.reading.delimited import read_grid
from pokeclass.table.reading.grid import ROWS_SEARCHED, Likeness
from pokeclass.table.reading.json_records import is_json
from pokeclass.table.reading.sheet import Sheet
from pokeclass.table.reading.text import (
    ZIP_START,
    UnreadableFileError,
    decode,
    read_bytes,
    shown_name,
)
from pokeclass.table.reading.workbook import read_workbook


def read_dex_sheet(path: Path, encoding: str | None, likeness: Likeness, game: Game) -> Sheet:
    try:
        content, name = read_bytes(path), shown_name(path)
    except UnreadableFileError as error:
        hint = f"{option('data')} also takes {' or '.join(BUNDLED)}"
        raise PokeclassError(f"{str(error).removesuffix('.')}; {hint}.") from error
    if content.startswith(ZIP_START):
        return find_dex(read_workbook(content, name, likeness), likeness, name)
    text = decode(content, name, encoding)
    if is_json(text):
        return read_json_dex(text, name, likeness, game)
    if is_arff(text):
        return read_arff(text, name)
    lines = filter(None, map(str.strip, text.open()))
    start = "\n".join(islice((line for line in lines if line[0] != "#"), ROWS_SEARCHED))
    if pbs.START.match(start):
        return read_essentials(text, name)
    dialect, is_headed = find_dialect(text, likeness)
    if not is_headed and name.lower().endswith(".json"):
        return read_json_dex(text, name, likeness, game)
    if not is_headed and team.SIGN.search(start):
        return team.read_team(text, name, game)
    return find_dex(read_grid(text, dialect, name), likeness, name)
