"""A file of Pokémon is read as any table is, with known headers and three more formats."""

from collections.abc import Collection
from functools import partial
from itertools import islice

import numpy as np

from pokeclass.defaults import BUNDLED
from pokeclass.game.bundled import bundled_file
from pokeclass.game.reading import team
from pokeclass.game.reading.headers import DexSynonyms
from pokeclass.game.reading.json_dex import read_json_dex
from pokeclass.game.reading.pokemon_txt import read_essentials
from pokeclass.game.rules import Game
from pokeclass.game.schema import DexSource
from pokeclass.game.sources.essentials import pbs
from pokeclass.messages import PokeclassError, option
from pokeclass.table.reading.arff import is_arff
from pokeclass.table.reading.clues import Clues
from pokeclass.table.reading.dialects import has_known_header
from pokeclass.table.reading.files import read_sheet
from pokeclass.table.reading.grid import ROWS_SEARCHED
from pokeclass.table.reading.json_records import is_json
from pokeclass.table.reading.sheet import Sheet, Trained
from pokeclass.table.reading.text import Text, UnreadableFileError


def read_dex_sheet(source: DexSource, named: Collection[str]) -> Sheet:
    """`named` holds the headers that the user or a model named."""
    path = bundled_file(source.data) if source.is_bundled else source.data
    encoding = "utf-8" if source.is_bundled else source.encoding
    clues = Clues(trained=Trained(encoding=source.likely_encoding), synonyms=DexSynonyms(named))
    own_formats = partial(_own_format, clues=clues, game=source.game)
    try:
        sheet = read_sheet(str(path), encoding, clues, own_formats)
    except UnreadableFileError as error:
        hint = f"{option('data')} also takes {' or '.join(BUNDLED)}"
        raise PokeclassError(f"{str(error).removesuffix('.')}; {hint}.") from error
    return _without_dashes(sheet)


def _without_dashes(sheet: Sheet) -> Sheet:
    """No Pokémon is written in dashes alone, so such a row only draws a line."""
    rows = every = np.arange(len(sheet.lines))
    for column in reversed(sheet.columns):
        codes, texts = column.written_at(rows)
        rows = rows[np.array([not text.strip("-:+=`") for text in texts], bool)[codes]]
    return sheet.take(np.delete(every, rows)) if len(rows) and sheet.separator else sheet


def _own_format(text: Text, name: str, clues: Clues, game: Game) -> Sheet | None:
    """The content tells the format, since three of them are called .txt."""
    if is_json(text):
        return read_json_dex(text, name, clues.likeness, game)
    lines = filter(None, map(str.strip, text.open()))
    start = "\n".join(islice((line for line in lines if line[0] != "#"), ROWS_SEARCHED))
    if pbs.START.match(start):
        return read_essentials(text, name)
    if team.SIGN.search(start) and not (is_arff(text) or has_known_header(text, clues)):
        return team.read_team(text, name, game)
    return None
