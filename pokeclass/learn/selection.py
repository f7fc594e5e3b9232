"""A selection says which rows train, which test, and which columns they are read by."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from pokeclass.core.arrays import Ints, Mask
from pokeclass.core.folds import assign_folds
from pokeclass.defaults import REST
from pokeclass.learn.settings import Settings
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import note
from pokeclass.table.doubts import note_doubts
from pokeclass.table.features import Feature
from pokeclass.table.gaps import Gaps
from pokeclass.table.kinds import choose_columns
from pokeclass.table.limits import MOST_COLUMNS
from pokeclass.table.parsing import learn_notations, with_kinds
from pokeclass.table.rows import Table, mapped, numbered, user_column
from pokeclass.table.source import Source, Split

Rows = TypeVar("Rows", bound=Table)
S = TypeVar("S", bound=Settings)


class Selection(NamedTuple, Generic[Rows, S]):
    types: list[str]
    train: Rows
    test: Rows
    settings: S  # with the features and types that the table turned out to have


def select(
    rows: Rows,
    settings: S,
    named_types: Sequence[str] = (),
    rest: Iterable[str] = (),
    declared: Mapping[str, str] | None = None,
    fewest_types: int = 2,
) -> Selection[Rows, S]:
    """Split the rows, and choose their columns by the training rows alone.

    `rest` holds the columns that the feature of that name stands for.
    """
    rows_in_file, split, words = len(rows), settings.split, settings.source.words
    rows = drop_unsplittable_rows(rows, settings.source)
    if named_types:
        rows = with_types(rows, named_types)
    is_test = is_for_testing(rows, split, settings.seed)
    trained = set(rows.labels[~is_test].tolist())
    place = f"in {rows.source}" + (f" below number {split}" if isinstance(split, int) else "")
    fix = f"Change {option('types')} or {option('split')}."
    if not trained:
        raise PokeclassError(f"There are no training rows {place}. {fix}")
    if untrained := [name for name in named_types if name not in trained]:
        raise PokeclassError(
            f"No training rows for {', '.join(untrained)} as {words.first_type} {place}. {fix}"
        )
    if len(trained) < fewest_types:
        raise PokeclassError(
            f"The only {words.type} {place} is {trained.pop()}, and a classifier needs two. {fix}"
        )
    named = [name for name in settings.features if name != REST]
    optional = [name for name in rest if name not in named] if REST in settings.features else []
    unparsed = rows.take(~is_test)
    kinds = choose_columns(unparsed, named, optional, declared or {}, rows_in_file)
    if settings.features and not kinds:
        raise PokeclassError(f"{rows.source} has no other column to learn from.")
    if len(kinds) > MOST_COLUMNS:
        raise PokeclassError(
            f"{rows.source} has {len(kinds):,} columns to learn from, over the limit of "
            f"{MOST_COLUMNS:,}. Choose fewer with {option('features')}."
        )
    source = replace(settings.source, notations=learn_notations(unparsed, kinds))
    rows = with_kinds(rows, kinds, source.notations)
    train = rows.take(~is_test)
    note_doubts(train, kinds)
    types = list(named_types) or rows.naming.in_order({*trained, *train.second_labels.tolist()})
    settings = replace(
        settings,
        source=source,
        features=tuple(kinds),
        types=settings.types if named_types else None,
    )
    return Selection(types, train, rows.take(is_test), settings)


def drop_unsplittable_rows(rows: Rows, source: Source) -> Rows:
    """A row needs a label and, to be split at a number, an ID. No other gap costs a row."""
    label = Feature(user_column(source.label) if source.label else rows.LABEL, "")
    lacking = {label: ~rows.has(rows.LABEL)}
    if isinstance(source.split, int):
        lacking[Feature("id", "")] = np.array([not isinstance(n, int) for n in rows.ids()])
    if not (gaps := Gaps(rows, {column: mask for column, mask in lacking.items() if mask.any()})):
        return rows
    needed = source.words.first_type + " or no number" * (len(lacking) > 1)
    note(f"Rows with no {needed} are left out of everything. {gaps}")
    return rows.take(~gaps.incomplete)


def with_types(rows: Rows, types: Iterable[str]) -> Rows:
    return rows.take(mapped(rows.labels, set(types).__contains__, bool))


def is_for_testing(rows: Table, split: Split, seed: int) -> Mask:
    if isinstance(split, int):
        return np.array([isinstance(n, int) and n >= split for n in rows.ids()], dtype=bool)
    if split is None or not len(rows):
        return np.zeros(len(rows), dtype=bool)
    groups, share = rows.split_groups(), float(split.removesuffix("%")) / 100
    return _drawn(groups, numbered(rows.labels.tolist()), share, seed)[groups]


def held_out(groups: Ints, first: Ints, folds: int, seed: int) -> Iterator[Mask]:
    """Yield each fold's rows, but not if that would leave fewer than two types to learn."""
    fold_of = assign_folds(groups, first, folds, seed)
    for fold in range(min(folds, int(groups.max()) + 1)):
        held = fold_of == fold
        if np.count_nonzero(np.bincount(first[~held])) >= 2:
            yield held


def _drawn(groups: Ints, labels: Ints, share: float, seed: int) -> Mask:
    """In random order, take each group that brings its labels' counts nearer to their share."""
    members: list[list[int]] = [[] for _ in range(groups.max() + 1)]
    for group, label in zip(groups.tolist(), labels.tolist(), strict=True):
        members[group].append(label)
    left = np.bincount(labels).tolist()
    wanted = [share * total for total in left]
    # Python promises that `random` gives the same stream in every version.
    generator = random.Random(seed)
    taken = np.zeros(len(members), dtype=bool)
    for group in sorted(range(len(members)), key=lambda _: generator.random()):
        counts = {label: members[group].count(label) for label in set(members[group])}
        gain = sum(abs(wanted[label]) - abs(wanted[label] - n) for label, n in counts.items())
        if gain > 0 and all(n < left[label] for label, n in counts.items()):
            taken[group] = True
            for label, n in counts.items():
                wanted[label], left[label] = wanted[label] - n, left[label] - n
    return taken
