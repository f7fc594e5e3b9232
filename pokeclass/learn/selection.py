"""Which rows train, which test, and which are held out together."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pokeclass import defaults
from pokeclass.core.arrays import Ints, Mask
from pokeclass.core.folds import assign_folds
from pokeclass.game.dex import Dex
from pokeclass.game.loading import load
from pokeclass.game.rules import Game
from pokeclass.game.schema import (
    FEATURES,
    MEASURES,
    REST,
    STATS,
    Columns,
    DexSource,
    Split,
    stored_columns,
    user_header,
)
from pokeclass.learn.settings import Settings, feature_names
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.encoder import Gaps
from pokeclass.table.kinds import note_doubts, telling_columns, user_kinds, with_kinds


class Selection(NamedTuple):
    types: list[str]
    train: Dex
    test: Dex
    settings: Settings  # with the defaults settled by what the table holds


def read_labelled(source: DexSource, features: Sequence[str], remembered: Columns = ()) -> Dex:
    needed = [*placing_columns(source.split), *stored_columns(features)]
    try:
        return load(source, needed, (), remembered)
    except PokeclassError as error:
        # In a table whose label had to be named, a column such as Total may mean something else.
        is_foreign = "type1" in dict(source.columns) and not set(STATS) <= set(features)
        clashes = [f for f in features if f == "total" or f'"{f}"' in str(error).lower()]
        if is_foreign and (own := [f for f in clashes if f in MEASURES]):
            hint = f"If {own[0]} is not a Pokémon's, ask for the feature own:{own[0]}."
            raise PokeclassError(f"{error} {hint}") from error
        raise


def read_selection(settings: Settings) -> Selection:
    source, features = settings.source, settings.features
    if REST in features:
        named = [name for name in features if name != REST]
        dex = load(source, [*placing_columns(source.split), *stored_columns(named)], [REST])
        dex = placeable(dex, source)
        others = [
            c
            for c in dex.columns
            if c not in named and (user_header(c) or (c in FEATURES and not source.label))
        ]
        rest = telling_columns(dex.take(~is_for_testing(dex, source.split, settings.seed)), others)
        if not (features := (*named, *rest)):
            raise PokeclassError(f"{source.data} has no other column to learn from.")
        return select(dex, replace(settings, features=features))
    if not settings.has_default_features:
        return select(read_labelled(source, features), settings)
    dex = load(source, placing_columns(source.split), stored_columns(features))
    training = dex.take(~is_for_testing(dex, source.split, settings.seed))
    if not (present := tuple(name for name in features if training.has(name).any())):
        raise PokeclassError(f"{source.data} has no stats, traits or moves to learn from.")
    return select(dex, replace(settings, features=present))


def trainable(rows: Dex, settings: Settings) -> Dex:
    """A fan game is small and unfinished, so there a row with gaps is too good to lose."""
    return rows if settings.adapts else complete(rows, settings.features, "training")


def placeable(rows: Dex, source: DexSource) -> Dex:
    return complete(rows, placing_columns(source.split), "everything", source.label)


def complete(rows: Dex, features: Iterable[str], role: str, label: str | None = None) -> Dex:
    if not (gaps := Gaps.of(rows, stored_columns(features), label)):
        return rows
    note(f"Rows with {gaps.cause} are left out of {role}. {gaps}")
    return rows.take(~gaps.incomplete)


def with_types(rows: Dex, types: Iterable[str]) -> Dex:
    chosen = set(types)
    return rows.take(np.array([name in chosen for name in rows["type1"]], dtype=bool))


def select(dex: Dex, settings: Settings) -> Selection:
    """Refuses a selection that nothing can be learned from."""
    split, game, words = settings.split, dex.game, settings.source.words
    dex = placeable(dex, settings.source)
    gives_way = settings.has_default_types and not _are_of_game(set(dex["type1"]), game)
    named = [] if gives_way else _named_types(dex, settings.types or (), words.type)
    if named:
        dex = with_types(dex, named)
    is_test = is_for_testing(dex, split, settings.seed)
    kinds = user_kinds(dex.take(~is_test), settings.features)
    dex = with_kinds(dex, kinds)
    with collecting_notes() as left_out:
        train = trainable(dex.take(~is_test), settings)
    note(*left_out)

    trained = set(train["type1"])
    place = f"in {dex.source}" + (f" below number {split}" if isinstance(split, int) else "")
    change = f"Change {option('types')} or {option('split')}."
    fix = " ".join([*left_out, "Fill them in."]) if left_out else change
    if (
        left_out
        and (filled := [f for f in settings.features if dex.has(f).any()])
        and len(filled) < len(settings.features)
    ):
        fix += f" Or train without them: {option('features', ','.join(feature_names(filled)))}."
    if not len(train):
        raise PokeclassError(f"There are no training rows {place}. {fix}")
    if untrained := [name for name in named if name not in trained]:
        raise PokeclassError(
            f"No training rows for {', '.join(untrained)} as {words.first_type} {place}. {fix}"
        )
    if len(trained) < 2 and not settings.adapts:
        raise PokeclassError(
            f"The only {words.type} {place} is {trained.pop()}, and a classifier needs two. {fix}"
        )
    note_doubts(train, kinds)
    types = named or game.in_order([*trained, *train["type2"]])
    return Selection(
        types, train, dex.take(is_test), settings if named else replace(settings, types=None)
    )


def _are_of_game(labels: Collection[str], game: Game) -> bool:
    """Whether the labels look like the game's types. A homework's may hold a "normal" too."""
    known = set(map(game.find_type, labels)) - {None}
    return (
        2 * len(known) > len(labels) or set(map(game.find_type, defaults.TYPES.split(","))) <= known
    )


def _named_types(dex: Dex, names: Sequence[str], noun: str) -> list[str]:
    game = dex.game
    present = game.in_order([*dex["type1"], *dex["type2"]]) if names else []
    # A file with labels of its own has no use for the game's names, so they are not offered.
    known = set(map(game.find_type, present))
    absent = [name for name in game.types if name not in known]
    choices = game.in_order(present + absent if _are_of_game(present, game) else present)
    return list(dict.fromkeys(game.choose_type(name, choices, noun) for name in names))


def placing_columns(split: Split) -> list[str]:
    return ["id", "type1"] if isinstance(split, int) else ["type1"]


def is_for_testing(rows: Dex, split: Split, seed: int) -> Mask:
    if isinstance(split, int):
        return np.asarray(rows["id"] >= split)
    if split is None or not len(rows):
        return np.zeros(len(rows), dtype=bool)
    # The features play no part here, so that every model and feature set gets the same rows.
    groups = _grouped(
        rows, [name or f"{line:012}" for name, line in zip(rows["name"], rows.lines, strict=True)]
    )
    labels = np.unique(rows["type1"], return_inverse=True)[1]
    return _drawn(groups, labels, float(split.removesuffix("%")) / 100, seed)[groups]


def families(rows: Dex) -> Ints:
    """Numbers the groups that folds keep together: by family, else by species, else by values."""
    if (rows.has("family") | rows.has("id")).all():
        return _grouped(rows, [""] * len(rows))
    columns = (map(str, rows.columns[column]) for column in sorted(rows.columns))
    return _grouped(rows, list(map(" ".join, zip(*columns, strict=True))))


def held_out(groups: Ints, first: Ints, folds: int, seed: int) -> Iterator[Mask]:
    """Each fold's rows, passing over a fold that would leave fewer than two types to learn."""
    fold_of = assign_folds(groups, first, folds, seed)
    for fold in range(min(folds, int(groups.max()) + 1)):
        held = fold_of == fold
        if np.count_nonzero(np.bincount(first[~held])) >= 2:
            yield held


def _grouped(rows: Dex, otherwise: list[str]) -> Ints:
    labels = [
        f"family {family}" if family else other if number is None else f"number {number}"
        for family, number, other in zip(rows["family"], rows.numbers(), otherwise, strict=True)
    ]
    return np.unique(np.array(labels, dtype=object), return_inverse=True)[1]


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
