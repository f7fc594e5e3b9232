"""These functions read the data files that ship with the package."""

import csv
from pathlib import Path


def data_file(name: str) -> Path:
    # A wheel carries the folder inside the package; a checkout has it alongside.
    package = Path(__file__).parents[1]
    folder = package / "data" if (package / "data").is_dir() else package.parent / "data"
    return folder / name


def data_rows(name: str) -> list[list[str]]:
    """Return a CSV file's rows, header first."""
    with data_file(name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def translated_terms(name: str) -> dict[str, list[str]]:
    """Return each term's spellings, from a file that has a column for each language."""
    return {term: "|".join(cells).split("|") for term, *cells in data_rows(name)[1:]}
