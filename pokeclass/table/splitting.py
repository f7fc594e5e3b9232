"""A split says which rows test: those from an ID or a column's value on, or a random share."""

import random
from math import ceil

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.messages import PokeclassError, option, quote, wrong_value
from pokeclass.table.coded import Coded
from pokeclass.table.describing import Rows, describe, parsed, survey_of
from pokeclass.table.kinds import Kind
from pokeclass.table.kinds.kind import BadCellError
from pokeclass.table.notation import Locale
from pokeclass.table.rows import Table, user_column
from pokeclass.table.source import Source, Split, split_column


def split_key(header: str) -> str:
    """Return the key under which a table has the column that it is split by."""
    return f"split:{header}"


def with_split_column(rows: Rows, source: Source, split: Split) -> Rows:
    """Parse the column of a split such as Year=2005, as in training if it was the split then."""
    if not (by_column := split_column(split)) or (name := split_key(by_column[0])) in rows.kinds:
        return rows
    header = by_column[0]
    if name not in rows.columns:
        if user_column(header) not in rows.columns:
            return rows
        rows = rows.with_columns(**{name: rows.cells(user_column(header))})
    kind = next((kind for kind in source.kinds if kind.name == name), None)
    if not (kind := kind or describe(survey_of(rows, name, header, source.gap))).IS_ORDERED:
        raise PokeclassError(
            f"{option('split', split)} needs numbers or dates, and {quote(header)} holds neither."
        )
    return parsed(rows, [kind])


def split_values(rows: Table, split: Split) -> tuple[Floats, float] | None:
    """Return each row's value and the first that tests, unless the split is a share or none."""
    if isinstance(split, int):
        return rows.id_numbers(), split
    if not (by_column := split_column(split)):
        return None
    header, value = by_column
    if (kind := rows.kinds.get(split_key(header))) is None:
        raise PokeclassError(
            f"{rows.source} has no column {quote(header)} to split by. Change {option('split')}."
        )
    return rows[kind.name], _typed_value(kind, value)


def _typed_value(kind: Kind, text: str) -> float:
    row = Table("", np.zeros(1, dtype=np.intp), {})
    try:
        (value,) = np.asarray(kind.parse(Coded.of([text]), Locale(row)))
    except BadCellError:
        value = np.nan
    if np.isnan(value):
        raise wrong_value(
            "split", quote(f"{kind.title}={text}"), f"a value as {kind.title} has them"
        )
    return float(value)


def is_for_testing(rows: Table, split: Split, seed: int) -> Mask:
    if split is None or not len(rows):
        return np.zeros(len(rows), dtype=bool)
    if found := split_values(rows, split):
        return found[0] >= found[1]
    groups, share = rows.split_groups(), float(str(split).removesuffix("%")) / 100
    return _drawn(groups, rows.strata(), share, seed)[groups]


def _drawn(groups: Ints, labels: Ints, share: float, seed: int) -> Mask:
    """In random order, take each group that brings its labels' counts nearer to their share.

    A model file holds only the seed, so the groups that a seed draws must never change.
    """
    # Python promises that `random` gives the same stream in every version.
    size = groups.max() + 1
    lots = np.fromiter(iter(random.Random(seed).random, None), float, size)
    if size < len(groups):
        return _drawn_groups(groups, labels, share, np.argsort(lots, kind="stable"))
    # Each group is one row, so each label gives up the rows with its lowest lots.
    taken = np.zeros(size, dtype=bool)
    for label, total in enumerate(np.bincount(labels).tolist()):
        if (wanted := min(ceil(share * total - 0.5), total - 1)) > 0:
            own = groups[labels == label]
            taken[own[np.argpartition(lots[own], wanted)[:wanted]]] = True
    return taken


def _drawn_groups(groups: Ints, labels: Ints, share: float, order: Ints) -> Mask:
    left, classes = np.bincount(labels).tolist(), labels.max() + 1
    wanted = [share * total for total in left]
    members: list[list[tuple[int, int]]] = [[] for _ in order]
    pairs, sizes = np.unique(groups * classes + labels, return_counts=True)
    for pair, size in zip(pairs.tolist(), sizes.tolist(), strict=True):
        members[pair // len(left)].append((pair % len(left), size))
    taken = np.zeros(len(order), dtype=bool)
    for group in order.tolist():
        counts = members[group]
        gain = sum(abs(wanted[label]) - abs(wanted[label] - n) for label, n in counts)
        if gain > 0 and all(n < left[label] for label, n in counts):
            taken[group] = True
            for label, n in counts:
                wanted[label], left[label] = wanted[label] - n, left[label] - n
    return taken
