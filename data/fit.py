"""Fit the two models that ship with the package, from the CSV files in this folder."""

import json
from pathlib import Path

from pokeclass.battle import scout
from pokeclass.classifier import builtin, storage
from pokeclass.classifier.fitting import fit
from pokeclass.classifier.selection import read_selection


def main() -> None:
    folder = Path(__file__).parent
    selection = read_selection(builtin.SETTINGS)
    storage.save(
        fit(selection.train, selection.types, builtin.SETTINGS), str(folder / builtin.FILE)
    )
    document = scout.Scout.train(scout.SHIPPED_SOURCE, None).to_document()
    (folder / scout.SHIPPED_FILE).write_text(json.dumps(document) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
