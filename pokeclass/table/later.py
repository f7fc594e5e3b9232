"""Rows that come after training are read by what training described, with nothing guessed again."""

from collections.abc import Iterable

from pokeclass.table.describing import Rows, parsed
from pokeclass.table.kinds import Feature
from pokeclass.table.label_column import MEASURE, cut_classes, with_cut, with_measure
from pokeclass.table.source import Source
from pokeclass.table.splitting import with_split_column


def as_trained(rows: Rows, features: Iterable[Feature], source: Source) -> Rows:
    """Parse the features and the split's column, and cut the label where training cut it."""
    rows = with_split_column(rows, source, source.split)
    measure = next((kind for kind in source.kinds if kind.name == MEASURE), None)
    if measure and source.cut is not None and not _has_classes(rows, source.cut):
        rows = with_cut(with_measure(rows, measure, source), source.cut)
    return parsed(rows, features)


def _has_classes(rows: Rows, cut: float) -> bool:
    """A later file may hold the two classes themselves, or no labels, in place of the numbers."""
    cells = rows.cells(rows.LABEL)
    return not cells.plain_numbers(".") and set(cells.coded.counts) <= {"", *cut_classes(cut)}
