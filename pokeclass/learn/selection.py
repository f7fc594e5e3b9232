"""A selection says which rows train, which test, and which columns they are read by."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from pokeclass.core.arrays import Ints, Mask
from pokeclass.core.folds import assign_folds
from pokeclass.defaults import REST
from pokeclass.learn.settings import Settings
from pokeclass.messages import PokeclassError, option, quote
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.describing import choose_columns, parsed
from pokeclass.table.doubts import note_doubts
from pokeclass.table.encoder import check_width
from pokeclass.table.gaps import Gaps
from pokeclass.table.kinds import Feature
from pokeclass.table.label_column import (
    MEASURE,
    cut_classes,
    describe_measure,
    with_cut,
    with_measure,
)
from pokeclass.table.rows import Table, user_column, user_header
from pokeclass.table.source import MEDIAN, Source, is_share, split_column
from pokeclass.table.splitting import is_for_testing, split_values, with_split_column

Rows = TypeVar("Rows", bound=Table)
S = TypeVar("S", bound=Settings)


class Selection(NamedTuple, Generic[Rows, S]):
    types: list[str]
    train: Rows
    test: Rows
    settings: S  # with the features and types that the table turned out to have


def settle_labels(rows: Rows, settings: S) -> tuple[Rows, S]:
    """Parse the column that the rows are split by, and cut a label that is a number in two."""
    source = settings.source
    rows = with_split_column(rows, source, source.split)
    if source.above is not None:
        rows = with_measure(rows, describe_measure(rows, source), source)
        cut = _median(rows, settings) if source.above == MEDIAN else source.above
        # The classes' names show the cut in full.
        source = replace(source, cut=float(f"{cut:.15g}"))
        rows = with_cut(rows, source.cut or 0)
    kinds = tuple(kind for name, kind in rows.kinds.items() if not user_header(name))
    return rows, replace(settings, source=replace(source, kinds=kinds))


def _median(rows: Table, settings: Settings) -> float:
    with collecting_notes():
        rows = drop_unsplittable_rows(with_cut(rows, 0), settings.source)
    measures = rows[MEASURE][~is_for_testing(rows, settings.split, settings.seed)]
    return float(np.median(measures)) if len(measures) else 0


def select(
    rows: Rows,
    settings: S,
    named_types: Sequence[str] = (),
    rest: Iterable[str] = (),
    declared: Mapping[str, str] | None = None,
    fewest_types: int = 2,
) -> Selection[Rows, S]:
    """Split rows whose labels are settled, and describe their columns by the training rows alone.

    `rest` holds the columns that the feature of that name stands for.
    """
    rows_in_file, source = len(rows), settings.source
    rows = drop_unsplittable_rows(rows, source)
    if named_types:
        rows = with_types(rows, named_types)
    is_test = is_for_testing(rows, source.split, settings.seed)
    unparsed = rows.take(~is_test)
    _check_classes(unparsed, source, named_types, fewest_types)
    named = [name for name in settings.features if name != REST]
    optional = [name for name in rest if name not in named] if REST in settings.features else []
    kinds = choose_columns(unparsed, named, optional, declared, source.gap, rows_in_file)
    if settings.features and not kinds:
        raise PokeclassError(f"{rows.source} has no other column to learn from.")
    check_width(len(kinds))
    rows = parsed(rows, kinds.values())
    # A column that is left out is not kept, since it holds on to the file's bytes.
    unused = {name for name in optional if user_header(name) and name not in kinds}
    rows = rows.without(unused)
    train = rows.take(~is_test)
    note_doubts(train)
    if named_types or source.cut is not None:
        types = list(named_types) or cut_classes(source.cut or 0)
    else:
        types = rows.naming.in_order(
            {*train.label_counts(), *train.coded(rows.SECOND_LABEL).counts}
        )
    settings = replace(
        settings, features=tuple(kinds), types=settings.types if named_types else None
    )
    return Selection(types, train, rows.take(is_test), settings)


def _check_classes(training: Table, source: Source, named: Sequence[str], fewest: int) -> None:
    trained, split, words = list(training.label_counts()), source.split, source.words
    place = f"in {training.source}"
    if split is not None and not is_share(split):
        place += f" below {'number ' * isinstance(split, int)}{split}"
    fix = f"Change {option('types' if source.above is None else 'above')} or {option('split')}."
    if not trained:
        raise PokeclassError(f"There are no training rows {place}. {fix}")
    if untrained := [name for name in named if name not in trained]:
        raise PokeclassError(
            f"No training rows for {', '.join(untrained)} as {words.first_type} {place}. {fix}"
        )
    if len(trained) < fewest:
        raise PokeclassError(
            f"The only {words.type} {place} is {trained[0]}, and a classifier needs two. {fix}"
        )


def drop_unsplittable_rows(rows: Rows, source: Source) -> Rows:
    """A row needs a label, and whatever value the split goes by. No other gap costs a row."""
    label = Feature(user_column(source.label) if source.label else rows.LABEL, "")
    lacking, needed = {label: ~rows.has(rows.LABEL)}, source.words.first_type
    if found := split_values(rows, source.split):
        header = (split_column(source.split) or [None])[0]
        lacking[Feature(user_column(header) if header else "id", "")] = np.isnan(found[0])
        needed += f" or no {quote(header) if header else 'number'}"
    if not (gaps := Gaps(rows, {column: mask for column, mask in lacking.items() if mask.any()})):
        return rows
    note(f"Rows with no {needed} are left out of everything. {gaps}")
    return rows.take(~gaps.incomplete)


def with_types(rows: Rows, types: Iterable[str]) -> Rows:
    return rows.take(rows.class_numbers(list(types)) >= 0)


def held_out(groups: Ints, first: Ints, folds: int, seed: int) -> Iterator[Mask]:
    """Yield each fold's rows, but not if that would leave fewer than two types to learn."""
    fold_of = assign_folds(groups, first, folds, seed)
    for fold in range(min(folds, int(groups.max()) + 1)):
        held = fold_of == fold
        if np.count_nonzero(np.bincount(first[~held])) >= 2:
            yield held
