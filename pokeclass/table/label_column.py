"""Each row gets its label, from its own file or from a file of labels."""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.reporting import note
from pokeclass.table.columns import Cells
from pokeclass.table.doubts import note_spellings
from pokeclass.table.labels import exact_key, stray_labels, usual_spellings
from pokeclass.table.limits import MOST_CLASSES
from pokeclass.table.numbers import is_empty, is_gap, words_among
from pokeclass.table.rows import Column, mapped
from pokeclass.table.source import Source


class LabelCells(NamedTuple):
    header: str
    texts: Column
    is_declared: bool = False  # the file lists its classes, so each of them is one


def labels_in(cells: Cells, name: str | None) -> LabelCells:
    """With no name, the label is the column that the file declares as its class."""
    declared = "last" if cells.sheet.label is None else str(cells.sheet.label + 1)
    header = cells.require(name or declared)
    return LabelCells(header, cells[header], cells.places[header] in cells.sheet.kinds)


def labels_beside(cells: Cells, file: Source, name: str | None, is_remembered: bool) -> LabelCells:
    """The rows of a label file pair with the data's by their IDs, or else by their order."""
    labels = Cells.read(file, [name])
    key_header, order = _pairing(cells, labels, name)
    others = [header for header in labels.places if header != key_header]
    if len(others) > 1:
        others = [header for header in others if header != labels.id_header({name})]
    if name and len(others) > 1 and (labels.find(name) or not is_remembered):
        others = [labels.require(name)]
    if len(others) > 1 and labels.sheet.is_headed:
        raise PokeclassError(
            f"{labels.source} has the columns {some(list(map(quote, others)))}. "
            f"Name the one with the labels with {option('label', 'HEADER')}."
        )
    found = labels_in(labels, others[-1] if others else None)
    own = labels.sheet.is_headed and (
        not name or labels.find(name) or name.isdigit() or name == "last"
    )
    header = found.header if own else name if name and not name.isdigit() else "label"
    return found._replace(header=header, texts=found.texts[order])


def _pairing(cells: Cells, labels: Cells, name: str | None) -> tuple[str | None, Column]:
    """Return the label file's ID column if the data has it too, and each data row's place there."""
    counts = f"{cells.source} has {len(cells):,} rows and {labels.source} has {len(labels):,}"
    candidates = [
        h for h in labels.places if len(labels.places) > 1 and h != labels.find(name or "")
    ]
    shared = [h for h in candidates if labels.sheet.is_headed and cells.find(h)]
    if header := labels.id_header({*labels.places} - {*shared}) or next(iter(shared), None):
        ours, theirs = _ids(cells[cells.require(header)]), _ids(labels[header])
        if (paired := len(set(ours) & set(theirs))) < max(
            len(ours), len(theirs)
        ) and ours != theirs:
            raise PokeclassError(
                f"{counts}, but only {paired:,} pair by {quote(header)}. "
                "Give each row's ID once in each."
            )
        return header, _places(ours, theirs)
    # An ID may have another header in each file, or none, as pandas' index has.
    if len(labels.sheet.headers) > 1:
        theirs, own = _ids(labels.at(0)), cells.id_header(())
        for ours in (_ids(cells.at(0)), _ids(cells[own]) if own else []):
            if len(set(ours)) == len(ours) == len(theirs) and set(ours) == set(theirs):
                return labels.sheet.headers[0], _places(ours, theirs)
    # pandas writes an unnamed Series under the header 0, which looks like one more label.
    extra = not labels.sheet.is_headed and len(labels) == len(cells) + 1 and labels.at(0)[0] == "0"
    if len(labels) != len(cells) + extra:
        raise PokeclassError(f"{counts}. With no ID column in both, they must be as long.")
    return None, np.arange(len(cells)) + extra


def _ids(column: Column) -> list[str]:
    return list(mapped(column, exact_key))


def _places(ours: list[str], theirs: list[str]) -> Column:
    rows = {value: row for row, value in enumerate(theirs)}
    return np.arange(len(ours)) if ours == theirs else np.array([rows[value] for value in ours])


def read_labels(cells: Cells, found: LabelCells, classes: Collection[str] = ()) -> Column:
    """Give each label its class's usual spelling. What a model knows as a class is never a gap."""
    uses = Counter(found.texts.tolist())
    gaps = {text for text in uses if (not text if found.is_declared else is_empty(text))}
    words = (text for text in uses.keys() - gaps if is_gap(text) and text not in classes)
    marks = {word for word in words if not found.is_declared and _marks_gaps(cells, found, word)}
    # Of the labels + and -, the second is a class even if a dash marks gaps too.
    gaps |= marks if classes or len(uses.keys() - gaps - marks) > 1 else set()
    spellings = usual_spellings({t: n for t, n in uses.items() if t not in gaps}, found.is_declared)
    if (total := len(set(spellings.values()))) > MOST_CLASSES:
        raise PokeclassError(
            f"The column {quote(found.header)} has {total:,} labels, over the limit of "
            f"{MOST_CLASSES}. Name a column of classes with {option('label', 'HEADER')}."
        )
    labels = mapped(found.texts, lambda text: spellings.get(text, ""))
    if not found.is_declared:
        note_spellings(found.header, spellings)
    if strays := stray_labels(Counter(filter(None, labels.tolist()))):
        note(f"Used once, and much like another label, but kept: {some(list(map(quote, strays)))}.")
    return labels


def _marks_gaps(cells: Cells, found: LabelCells, word: str) -> bool:
    """A word such as NA or None is a class, unless this file marks gaps among numbers with it."""
    columns = (set(cells[header].tolist()) for header in cells.places if header != found.header)
    return any(word in c and not words_among(c) and not all(map(is_gap, c)) for c in columns)
