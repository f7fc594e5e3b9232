"""Some columns can be used as they are, but may not be what the user thinks."""

import numpy as np

from pokeclass.core.arrays import Ints
from pokeclass.messages import quote
from pokeclass.reporting import note
from pokeclass.table.coded import Column, Packed
from pokeclass.table.rows import Table, user_header

# A column gives the label away if it mends this share of the errors of always guessing one label.
_GIVEAWAY_SHARE_OF_ERRORS = 0.99
# A rule that needs a case for every few rows has only learned them by heart.
_ROWS_PER_VALUE = 10
# Sorting a long column is slow, so it must first give the label away in about so many rows.
_SAMPLE, _GLANCE = 2000, 200
_MOST_NOTES = 3


def note_doubts(training: Table) -> None:
    labels, doubts, giveaways = training.coded(training.LABEL).ranks(), list[str](), list[str]()
    sample = slice(None, None, 1 + len(training) // _SAMPLE)
    parts = [sample, slice(None)] if len(training) >= _SAMPLE else [sample]
    for name, kind in training.kinds.items():
        if not user_header(name):
            continue
        column = training.columns[name]
        doubts += kind.doubts(column)
        if not _is_mixed(column, labels) and all(_gives_away(column[p], labels[p]) for p in parts):
            giveaways.append(
                f"The column {quote(kind.title)} alone gives the label away in the training rows. "
                "If it was derived from the label, leave it out."
            )
    note(*doubts, *giveaways[:_MOST_NOTES])


def _is_mixed(column: Column | Packed, labels: Ints) -> bool:
    """Tell at a glance that a column holds measurements along which the labels keep changing."""
    if isinstance(column, Packed):
        return False
    step = 1 + len(labels) // _GLANCE
    values, labels = column[::step], labels[::step]
    order = values.argsort()
    values, labels = values[order], labels[order]
    are_distinct = np.count_nonzero(values[1:] > values[:-1]) > 0.9 * len(values)
    return bool(are_distinct and np.count_nonzero(labels[1:] != labels[:-1]) > 2 * labels.max() + 9)


def _gives_away(column: Column | Packed, labels: Ints) -> bool:
    are_ordered = not isinstance(column, Packed)
    cells = column.coded.codes if isinstance(column, Packed) else column
    values = np.unique(cells, return_inverse=True)[1]
    classes, size = labels.max() + 1, values.max() + 1
    table = np.bincount(labels * size + values, minlength=size * classes).reshape(classes, size)
    errors, guessing = len(labels) - table.max(axis=0).sum(), len(labels) - table.sum(axis=1).max()
    if errors > (1 - _GIVEAWAY_SHARE_OF_ERRORS) * guessing:
        return False
    if size <= max(classes, len(labels) / _ROWS_PER_VALUE):
        return True
    # Numbers may also fall into one stretch for each label.
    return are_ordered and bool(1 + np.count_nonzero(np.diff(table.argmax(axis=0))) <= classes)
