"""A sheet becomes a table of anything. Its label, ID and groups are found here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pokeclass.defaults import REST
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.names import key, label_key
from pokeclass.reporting import note
from pokeclass.table.coded import Packed
from pokeclass.table.describing import survey_of
from pokeclass.table.headers import Headers
from pokeclass.table.label_column import known_classes, label_gaps, learn_classes
from pokeclass.table.labels import exact_key
from pokeclass.table.numbers import is_gap
from pokeclass.table.pairing import labels_beside
from pokeclass.table.reading.sheet import Sheet, Trained
from pokeclass.table.rows import Table, user_column, user_header
from pokeclass.table.sheets import cells_at, find_id, ids_at, open_sheet, table_of
from pokeclass.table.source import TableSource, split_column
from pokeclass.table.splitting import split_key

Pairs = tuple[tuple[str, str], ...]


def load_for_training(
    source: TableSource, features: Sequence[str]
) -> tuple[Table, TableSource, tuple[str, ...], Pairs]:
    """Load every column that may be a feature.

    The source, the features and their products come back with headers as the file spells them.
    """
    asked = [user_header(name) or name for name in features if name != REST]
    split_by = (split_column(source.split) or [None])[0]
    named = [None if source.label_file else source.label, source.group, source.id_header]
    named += [*asked, *source.drop, *source.category, *source.text, split_by]
    sheet, headers = open_sheet(source, named)
    headers = headers.with_unnamed(named)
    asked, pairs = _without_products(asked, headers)
    source, chosen, takes_rest = _with_roles(source, headers, asked)
    given_id = headers.places[source.id_header] if source.id_header else None
    used = {*chosen, *source.category, *source.text}
    if source.label_file:
        id_place = find_id(sheet, headers, used) if given_id is None else given_id
        label, labels = labels_beside(
            sheet, headers, id_place, source.label_file, source.label, False
        )
    else:
        label, labels = _own_labels(sheet, headers, source.label)
        id_place = find_id(sheet, headers, {label, *used}) if given_id is None else given_id
    for role, header in (("label", label), ("ID", source.id_header)):
        if header in chosen:
            raise PokeclassError(
                f"{quote(str(header))} is the {role}, so it cannot be a feature too."
            )
    if label == source.id_header:
        raise PokeclassError(f"{quote(label)} is the label, so it cannot be the ID too.")

    aside = {
        source.group,
        *(h for h, n in headers.places.items() if sheet.kinds.get(n) == "unused"),
    }
    unused = {label, source.id_header, *source.drop, *(aside - used)}
    columns: dict[str, Packed] = {
        user_column(h): cells_at(sheet, n) for h, n in headers.places.items() if h not in unused
    }
    for cells in columns.values():
        cells.declared = None if cells.declared == "unused" else cells.declared
    if split_by:
        columns[split_key(split_by)] = cells_at(sheet, headers.places[headers.require(split_by)])
    gaps: tuple[str, ...] = ()
    if source.above is None:
        gaps = label_gaps(labels, source.gap, partial(_marks_gaps, sheet, headers, label))
        labels = learn_classes(labels, label, gaps, label in source.category)
    source = replace(source, label=label, label_gaps=gaps, headers=headers.in_order)
    rows = _table(sheet, headers, source, id_place, columns | {Table.LABEL: labels})
    source = replace(
        source, id_header=_header_at(headers, id_place), likely_encoding=sheet.encoding
    )
    kept = tuple(user_column(header) for header in chosen if header not in source.drop)
    return rows, source, kept + (REST,) * (takes_rest or REST in features), pairs


def _without_products(asked: Sequence[str], headers: Headers) -> tuple[list[str], Pairs]:
    """Put the two factors in place of a product such as Lag1*Lag2, unless a header is spelt so."""
    names, pairs = list[str](), dict[frozenset[str], tuple[str, str]]()
    spelt = set(map(label_key, headers.places))
    for name in asked:
        if name.count("*") != 1 or label_key(name) in spelt:
            names.append(name)
            continue
        first, second = map(headers.require, name.split("*"))
        names += [first, second]
        pairs.setdefault(frozenset((first, second)), (user_column(first), user_column(second)))
    return names, tuple(pairs.values())


def _with_roles(
    source: TableSource, headers: Headers, asked: Sequence[str]
) -> tuple[TableSource, tuple[str, ...], bool]:
    """Return the source and the chosen features as the file spells them, and if the rest count."""

    def spelt(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(headers.require, names)))

    # A minus sign leaves a column out, unless a header really starts with one.
    minus = [name for name in asked if name.startswith("-") and name not in headers.places]
    # A table of other things has no set of features called all, so that means all of them.
    every = [name for name in asked if name.lower() == "all" and not headers.find(name)]
    kept = [name for name in asked if name not in minus + every]
    source = replace(
        source,
        drop=spelt([*source.drop, *(name[1:] for name in minus)]),
        category=spelt(source.category),
        text=spelt(source.text),
        group=source.group and headers.require(source.group),
        id_header=source.id_header and headers.require(source.id_header),
    )
    return source, spelt(kept), bool(every or not kept)


def _own_labels(sheet: Sheet, headers: Headers, name: str | None) -> tuple[str, Packed]:
    """With no name, the label is the column that the file declares as its class."""
    if name is None and sheet.label is not None:
        name = _header_at(headers, sheet.label)
    header = headers.require(name or "last")
    return header, cells_at(sheet, headers.places[header])


def _header_at(headers: Headers, place: int | None) -> str | None:
    return next((header for header, own in headers.places.items() if own == place), None)


def _marks_gaps(sheet: Sheet, headers: Headers, label: str, word: str) -> bool:
    """Tell whether some column of numbers has this word in a cell."""
    for header, place in headers.places.items():
        cells = cells_at(sheet, place)
        plain = cells.plain_numbers(".")
        if header != label and word in (plain[1] if plain else cells.coded.counts):
            survey = survey_of(table_of(sheet, headers, {header: cells}), header, header)
            if not survey.numerals.words and len(survey.numbers):
                return True
    return False


def load_for_model(
    source: TableSource,
    trained: TableSource,
    features: Sequence[str],
    classes: Sequence[str],
    is_scored: bool,
) -> Table:
    """Rows that are scored need their labels and every feature. A question needs one feature."""
    wanted = [user_header(name) or name for name in features]
    as_trained = Trained(
        trained.headers, trained.is_headed, trained.encoding or trained.likely_encoding
    )
    sheet, headers = open_sheet(source, wanted, as_trained)
    headers = headers.like(trained.headers, trained.label).with_unnamed(trained.headers)
    find = partial(headers.find_trained, trained={*trained.headers, *wanted})
    found = {header: own for header in wanted if (own := find(header))}
    absent = [header for header in wanted if header not in found]
    if absent and (is_scored or not found):
        raise headers.lacks(absent)
    is_remembered = source.label == trained.label
    label = find(source.label) if is_remembered else headers.find(source.label or "")
    if id_header := find(trained.id_header):
        id_place: int | None = headers.places[id_header]
    else:
        id_place = find_id(sheet, headers, {label, *found.values()})
    if id_place is None and not is_scored:
        sheet = _with_blank_rows(sheet, headers)
    if not len(sheet.lines):
        raise PokeclassError(f"{headers.source} has a header and no rows. Add some.")

    columns: dict[str, Packed] = {
        user_column(header): cells_at(sheet, headers.places[own]) for header, own in found.items()
    }
    for split_by, _ in filter(None, map(split_column, (source.split, trained.split))):
        if own := headers.find(split_by):
            columns[split_key(split_by)] = cells_at(sheet, headers.places[own])
    labelled: tuple[str, Packed] | None = None
    if source.label_file:
        labelled = labels_beside(
            sheet,
            headers,
            id_place,
            source.label_file,
            source.label,
            is_remembered,
            as_trained.encoding,
        )
    elif label or (is_scored and not is_remembered):
        labelled = _own_labels(sheet, headers, label or source.label)
    elif is_scored:
        fix = (
            f" If its labels are in another file, give that to evaluate as {option('label_file')}."
        )
        raise headers.lacks([source.label_header], fix)
    if labelled:
        header, cells = labelled
        is_cut = trained.cut is not None
        columns[Table.LABEL] = (
            cells if is_cut else known_classes(cells, header, classes, trained.label_gaps)
        )
    source = replace(source, group=find(source.group), label=label)
    return _table(sheet, headers, source, id_place, columns)


def _with_blank_rows(sheet: Sheet, headers: Headers) -> Sheet:
    """With no IDs, answers pair with rows by order, so a line of bare separators gets one too."""
    if lines := list(map(str, np.abs(sheet.blank_lines).tolist())):
        which = f"line {lines[0]} has" if len(lines) == 1 else f"lines {some(lines)} have"
        note(
            f"In {headers.source}, {which} no values. Such a row is answered all the same, so "
            "that the answers stay in step with the rows."
        )
    return sheet.with_blank_rows()


def _table(
    sheet: Sheet,
    headers: Headers,
    source: TableSource,
    id_place: int | None,
    columns: dict[str, Packed],
) -> Table:
    if id_place is not None:
        columns["id"] = ids_at(sheet, id_place)
    if name := next((h for h in headers.places if key(h) == "name" and h != source.label), None):
        columns["name"] = cells_at(sheet, headers.places[name])
    if source.group:
        groups = cells_at(sheet, headers.places[source.group]).coded
        columns["group"] = groups.recoded(lambda text: "" if is_gap(text) else exact_key(text))
    rows = table_of(sheet, headers, columns, source.decimal)
    return replace(rows, id_header=_header_at(headers, id_place) if headers.is_headed else None)
