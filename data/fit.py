"""Fit the two models that ship with the package, from the CSV files in this folder."""

import json
from pathlib import Path

import pokeclass
from pokeclass.battles import scout
from pokeclass.game.schema import DexSource
from pokeclass.typings.builtin import BUILTIN_FILE, BUILTIN_SETTINGS
from pokeclass.typings.fitting import fit
from pokeclass.typings.selection import read_selection


def main() -> None:
    folder = Path(__file__).parent
    selection = read_selection(BUILTIN_SETTINGS)
    pokeclass.save(
        fit(selection.train, selection.types, BUILTIN_SETTINGS),
        str(folder / BUILTIN_FILE),
    )
    document = scout.Scout.train(DexSource("national")).to_document()
    (folder / scout.SHIPPED_FILE).write_text(json.dumps(document) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
