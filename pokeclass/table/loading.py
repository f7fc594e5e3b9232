"""A sheet becomes a table of anything: its label, ID and groups are found, and the rest is text."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.names import key, label_key, suggestion
from pokeclass.reporting import note
from pokeclass.table.doubts import note_spellings
from pokeclass.table.kinds import is_id_header
from pokeclass.table.labels import exact_key, stray_labels, usual_spellings
from pokeclass.table.limits import MOST_CLASSES
from pokeclass.table.numbers import is_empty, is_gap, words_among
from pokeclass.table.reading.files import read_table
from pokeclass.table.reading.sheet import Sheet, frame_sheet
from pokeclass.table.rows import FRAME, Column, Table, mapped, user_column, user_header
from pokeclass.table.source import Source, TableSource

_FRACTION = re.compile(r"-?\d*[.,]\d*[1-9]0*")
_WHOLE = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,14})?\n)*")


@dataclass(frozen=True)
class Cells:
    """The columns of a sheet are looked up here by what users call them."""

    source: str
    sheet: Sheet

    @classmethod
    def read(cls, source: Source, expected: Iterable[str | None] = ()) -> "Cells":
        if source.data == FRAME:
            sheet = frame_sheet(source.frame)
        else:
            sheet = read_table(source.data, source.encoding, list(filter(None, expected)))
        name = "standard input" if source.data == "-" else source.data
        if sheet.cells.empty:
            raise PokeclassError(f"{name} has a header and no rows. Add some.")
        return cls(name, sheet)

    def __len__(self) -> int:
        return len(self.sheet.cells)

    @cached_property
    def places(self) -> dict[str, int]:
        """A header that comes again is told apart as pandas does it: x, x.1, x.2."""
        places: dict[str, int] = {}
        for place, header in enumerate(self.sheet.headers):
            names = (f"{header}.{n}" if n else header for n in range(place + 1))
            if header:
                places[next(name for name in names if name not in places)] = place
        return places

    def __getitem__(self, header: str) -> Column:
        codes, texts = pd.factorize(self._grid[:, self.places[header]])
        return np.array(list(map(str.strip, texts)), dtype=object)[codes]

    @cached_property
    def _grid(self) -> Column:
        return self.sheet.cells.to_numpy(dtype=object)

    @cached_property
    def _by_spelling(self) -> list[dict[str, list[str]]]:
        found: list[dict[str, list[str]]] = [{}, {}]
        for header in self.places:
            for by_key, spell in zip(found, (label_key, key), strict=True):
                by_key.setdefault(spell(header), []).append(header)
        return found

    def find(self, name: str) -> str | None:
        """An exact header wins, then one in another case, then one with other punctuation."""
        if (name := name.strip()) in self.places:
            return name
        for by_key, spell in zip(self._by_spelling, (label_key, key), strict=True):
            if len(found := by_key.get(spell(name), [])) > 1:
                raise PokeclassError(
                    f"{self.source} is ambiguous: {' and '.join(map(quote, found))} could each be "
                    f"{quote(name)}. Write one of them exactly."
                )
            if found:
                return found[0]
        return None

    def require(self, name: str) -> str:
        """Find a header that the user named, which may also be its place from 1, or `last`."""
        headers = list(self.places)
        by_place = {str(place + 1): header for header, place in self.places.items()}
        if found := self.find(name) or (by_place | {"last": headers[-1]}).get(name.strip().lower()):
            return found
        raise self.lacks([name])

    def lacks(self, names: Sequence[str], fix: str = "") -> PokeclassError:
        found = f"Headers found: {some(list(map(quote, self.places)), most=60)}."
        if not self.sheet.is_headed:
            found = f"It has no header, so its columns are called 1 to {len(self.places)}."
        return PokeclassError(
            f"{self.source} has no column {some(list(map(quote, names)))}."
            f"{suggestion(names[0], self.places)} {found}{fix}"
        )

    def headed_like(self, headers: Sequence[str], label: str | None) -> "Cells":
        """A file with no header has the training file's columns, with or without the label."""
        for names in (list(headers), [header for header in headers if header != label]):
            if not self.sheet.is_headed and len(names) == len(self.places):
                return Cells(self.source, self.sheet._replace(headers=names))
        if not self.sheet.is_headed:
            raise PokeclassError(
                f"{self.source} has no header and {len(self.places):,} columns, but the model was "
                f"trained on {len(headers):,}. Add a header, or give it the same columns."
            )
        return self

    def id_header(self, taken: Collection[str | None]) -> str | None:
        """The ID column is the first that is named like one, and whose values seldom repeat."""
        for header in filter(is_id_header, self.places):
            values = set() if header in taken else set(self[header].tolist())
            # A refractive index is named like an ID too.
            if 2 * len(values) > len(self) and not any(map(_FRACTION.fullmatch, values)):
                return header
        return None


@dataclass(frozen=True)
class Loaded:
    rows: Table
    source: TableSource  # with every header spelt as the file has it
    features: list[str]  # the columns that were asked for by name
    declared: dict[str, str]  # the kinds that the file or the user gave


def load_for_training(source: TableSource, features: Sequence[str]) -> Loaded:
    """Every column that may be a feature is loaded, as text."""
    asked = [user_header(name) or name for name in features]
    named = [*asked, *source.drop, *source.category, source.group]
    cells = Cells.read(source, [None if source.label_file else source.label, *named])
    label, labels = _labels(cells, source, source.label)
    drop, category, chosen = (
        tuple(dict.fromkeys(map(cells.require, names)))
        for names in (source.drop, source.category, asked)
    )
    if label in chosen:
        raise PokeclassError(f"{quote(label)} is the label, so it cannot be a feature too.")
    group = source.group and cells.require(source.group)
    id_header = cells.id_header({label, *chosen, *category})
    source = replace(source, label=label, drop=drop, category=category, group=group)
    source = replace(source, headers=tuple(cells.places), id_header=id_header)
    kinds = {h: cells.sheet.kinds.get(place) for h, place in cells.places.items()}
    aside = {group, *(header for header, kind in kinds.items() if kind == "unused")}
    unused = {label, *drop, *(aside - {*chosen, *category})}
    columns = {user_column(h): cells[h] for h in cells.places if h not in unused}
    declared = {h: kind for h, kind in kinds.items() if kind and kind != "unused"}
    declared |= dict.fromkeys(category, "category")
    return Loaded(
        _table(cells, source, columns | {Table.LABEL: labels}),
        source,
        [user_column(header) for header in chosen if header not in drop],
        {user_column(header): kind for header, kind in declared.items()},
    )


def load_for_model(
    source: TableSource, trained: TableSource, features: Sequence[str], is_scored: bool
) -> Table:
    """Rows that are scored need their labels and every feature. A question needs one feature."""
    headers = [user_header(name) or name for name in features]
    cells = Cells.read(source, headers).headed_like(trained.headers, trained.label)
    found = {header: cells.find(header) for header in headers}
    absent = [header for header in headers if not found[header]]
    if absent and (is_scored or len(absent) == len(headers)):
        raise cells.lacks(absent)
    columns = {user_column(header): cells[own] for header, own in found.items() if own}
    label = source.label if source.label_file else cells.find(source.label or "")
    if is_scored or label:
        columns[Table.LABEL] = _labels(cells, source, source.label, trained)[1]
    known = trained.id_header and cells.find(trained.id_header)
    id_header = known or cells.id_header({label, *found.values()})
    group = source.group and cells.find(source.group)
    return _table(cells, replace(source, id_header=id_header, group=group, label=label), columns)


def _table(cells: Cells, source: TableSource, columns: dict[str, Column]) -> Table:
    if source.id_header:
        ids = cells[source.id_header]
        # IDs stay as written, so they are numbers only if none has a form such as 007.
        are_whole = _WHOLE.fullmatch("\n".join([*ids.tolist(), ""]))
        columns["id"] = mapped(ids, lambda text: text and int(text)) if are_whole else ids
    name = next((h for h in cells.places if key(h) == "name" and h != source.label), None)
    if name:
        columns["name"] = cells[name]
    if source.group:
        columns["group"] = mapped(cells[source.group], lambda t: "" if is_gap(t) else exact_key(t))
    lines = cells.sheet.cells.index.to_numpy()
    return Table(cells.source, lines, columns, id_header=source.id_header)


def _labels(
    cells: Cells, source: TableSource, name: str | None, trained: TableSource | None = None
) -> tuple[str, Column]:
    """Return the label's header, and each row's label in the usual spelling of its class."""
    order = np.arange(len(cells))
    holder = cells
    if source.label_file:
        holder, header, order = _paired_labels(cells, source.label_file, name, trained)
    elif name is None:
        declared = cells.sheet.label
        header = cells.require("last" if declared is None else str(declared + 1))
    elif trained and name == trained.label and not cells.find(name):
        fix = f" If its labels are in another file, give {option('label_file')} to evaluate."
        raise cells.lacks([name], fix)
    else:
        header = cells.require(name)
    texts = holder[header][order]
    uses, is_declared = Counter(texts.tolist()), holder.places[header] in holder.sheet.kinds
    gaps = {text for text in uses if not text or (not is_declared and _is_no_label(cells, text))}
    spellings = usual_spellings({t: n for t, n in uses.items() if t not in gaps}, is_declared)
    if (total := len(set(spellings.values()))) > MOST_CLASSES:
        raise PokeclassError(
            f"{quote(header)} in {holder.source} has {total:,} labels, over the limit of "
            f"{MOST_CLASSES}. Name a column of classes with {option('label', 'HEADER')}."
        )
    labels = mapped(texts, lambda text: spellings.get(text, ""))
    if not is_declared:
        note_spellings(header, spellings)
    if strays := stray_labels(Counter(filter(None, labels.tolist()))):
        note(f"Used once, and much like another label, but kept: {some(list(map(quote, strays)))}.")
    return header if holder.sheet.is_headed or holder is cells else "label", labels


def _is_no_label(cells: Cells, text: str) -> bool:
    """A word such as NA or None is a class, unless this file marks gaps among numbers with it."""
    if is_empty(text) or not is_gap(text):
        return is_empty(text)
    columns = (set(cells[header].tolist()) for header in cells.places)
    return any(
        text in texts and not words_among(texts) and not all(map(is_gap, texts))
        for texts in columns
    )


def _paired_labels(
    cells: Cells, file: Source, name: str | None, trained: TableSource | None
) -> tuple[Cells, str, Column]:
    """Return the label file, its column of labels, and the row there of each row of `cells`."""
    labels = Cells.read(file, [name])
    theirs = labels.id_header({name}) if len(labels.places) > 1 else None
    others = [header for header in labels.places if header != theirs]
    is_remembered = trained is not None and name == trained.label
    if name and not (is_remembered and not labels.find(name)):
        header = labels.require(name) if len(labels.places) > 1 else others[0]
    elif len(others) == 1 or not labels.sheet.is_headed:
        header = others[-1]
    else:
        raise PokeclassError(
            f"{labels.source} has the columns {some(list(map(quote, others)))}. "
            f"Name the one with the labels with {option('label', 'HEADER')}."
        )
    counts = f"{cells.source} has {len(cells):,} rows and {labels.source} has {len(labels):,}"
    shared = [h for h in labels.places if h != header and labels.sheet.is_headed and cells.find(h)]
    if not (theirs := theirs if theirs in shared else next(iter(shared), None)):
        if len(labels) != len(cells):
            raise PokeclassError(f"{counts}. With no ID column in both, they must be as long.")
        return labels, header, np.arange(len(cells))
    ours, listed = (mapped(c[c.require(theirs)], exact_key).tolist() for c in (cells, labels))
    if ours == listed:
        return labels, header, np.arange(len(cells))
    rows = {value: row for row, value in enumerate(listed)}
    paired = len(rows.keys() & ours)
    if not paired == len(ours) == len(listed):
        raise PokeclassError(
            f"{counts}, but only {paired:,} pair by {quote(theirs)}. "
            "Give each row's ID once in each."
        )
    return labels, header, np.array([rows[value] for value in ours])
