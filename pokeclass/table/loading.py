"""A sheet becomes a table of anything: its label, ID and groups are found, and the rest is text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pokeclass.defaults import REST
from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.names import key
from pokeclass.reporting import note
from pokeclass.table.columns import Cells
from pokeclass.table.label_column import labels_beside, labels_in, read_labels
from pokeclass.table.labels import exact_key
from pokeclass.table.numbers import is_gap
from pokeclass.table.rows import Column, Table, mapped, user_column, user_header
from pokeclass.table.source import TableSource

_WHOLE = re.compile(r"(?:(?:0|-?[1-9][0-9]{0,14})?\n)*")


@dataclass(frozen=True)
class Loaded:
    rows: Table
    source: TableSource  # with every header spelt as the file has it
    features: list[str]  # the columns that were asked for by name, and perhaps REST
    declared: dict[str, str]  # the kinds that the file or the user gave


def load_for_training(source: TableSource, features: Sequence[str]) -> Loaded:
    """Every column that may be a feature is loaded, as text."""
    asked = [user_header(name) or name for name in features if name != REST]
    named = [*asked, *source.drop, *source.category, source.group]
    cells = Cells.read(source, [None if source.label_file else source.label, *named])
    found = (
        labels_beside(cells, source.label_file, source.label, is_remembered=False)
        if source.label_file
        else labels_in(cells, source.label)
    )
    # A minus sign leaves a column out, unless a header really starts with one.
    minus = [name for name in asked if name.startswith("-") and name not in cells.places]
    # A table of other things has no set of features called all, so that means all of them.
    every = [name for name in asked if name.lower() == "all" and not cells.find(name)]
    kept = [name for name in asked if name not in minus + every]
    label, dropped = found.header, [*source.drop, *(name[1:] for name in minus)]
    drop, category, chosen = (
        tuple(dict.fromkeys(map(cells.require, names)))
        for names in (dropped, source.category, kept)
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
        _table(cells, source, columns | {Table.LABEL: read_labels(cells, found)}),
        source,
        [user_column(header) for header in chosen if header not in drop]
        + [REST] * bool(REST in features or every or not kept),
        {user_column(header): kind for header, kind in declared.items()},
    )


def load_for_model(
    source: TableSource,
    trained: TableSource,
    features: Sequence[str],
    classes: Sequence[str],
    is_scored: bool,
) -> Table:
    """Rows that are scored need their labels and every feature. A question needs one feature."""
    headers = [user_header(name) or name for name in features]
    cells = Cells.read(source, headers).headed_like(trained.headers, trained.label)
    found = {header: cells.find(header) for header in headers}
    absent = [header for header in headers if not found[header]]
    if absent and (is_scored or len(absent) == len(headers)):
        raise cells.lacks(absent)
    columns = {user_column(header): cells[own] for header, own in found.items() if own}
    label, is_remembered = cells.find(source.label or ""), source.label == trained.label
    if source.label_file:
        beside = labels_beside(cells, source.label_file, source.label, is_remembered)
        columns[Table.LABEL] = read_labels(cells, beside, classes)
    elif label or (is_scored and not is_remembered):
        columns[Table.LABEL] = read_labels(cells, labels_in(cells, source.label), classes)
    elif is_scored:
        fix = (
            f" If its labels are in another file, give that to evaluate as {option('label_file')}."
        )
        raise cells.lacks([source.label_header], fix)
    known = trained.id_header and cells.find(trained.id_header)
    id_header = known or cells.id_header({label, *found.values()})
    if not (is_scored or id_header) and len(skipped := _skipped_lines(cells)):
        note(f"In {cells.source}, line {some(skipped)} starts no row, so it gets no answer.")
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


def _skipped_lines(cells: Cells) -> list[str]:
    """With no IDs, the answers after an empty row would shift without a word."""
    lines = np.abs(cells.sheet.cells.index.to_numpy())
    return list(map(str, np.setdiff1d(np.arange(lines[0], lines[-1]), lines).tolist()))
