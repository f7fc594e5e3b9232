"""Fit the two models that ship with the package, from the CSV files in this folder."""

import json
from pathlib import Path

from pokeclass.battles import scout
from pokeclass.game.schema import DexSource
from pokeclass.learn.fitting import fit
from pokeclass.learn.model_file import storage
from pokeclass.learn.selection import read_selection


def main() -> None:
    folder = Path(__file__).parent
    selection = read_selection(storage.BUILTIN_SETTINGS)
    storage.save(
        fit(selection.train, selection.types, storage.BUILTIN_SETTINGS),
        str(folder / storage.BUILTIN_FILE),
    )
    document = scout.Scout.train(DexSource("national")).to_document()
    (folder / scout.SHIPPED_FILE).write_text(json.dumps(document) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
