"""Which rows of a data set train and which test."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pokeclass.classifier.settings import Settings, feature_names
from pokeclass.classifier.splits import Split, is_for_testing, placing_columns
from pokeclass.dex.loading import load
from pokeclass.dex.schema import MEASURES, STATS, Columns, Source, stored_columns
from pokeclass.dex.table import Dex
from pokeclass.features.gaps import Gaps
from pokeclass.features.own import note_doubts, own_kinds, with_kinds
from pokeclass.game.types import choose_type, standard_type, standard_types
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import collecting_notes, note


class Selection(NamedTuple):
    types: list[str]
    train: Dex
    test: Dex
    has_all_types: bool


def read_labelled(
    source: Source, features: Sequence[str], split: Split, remembered: Columns = ()
) -> Dex:
    try:
        return load(source, [*placing_columns(split), *stored_columns(features)], (), remembered)
    except PokeclassError as error:
        # In a table whose label had to be named, a column such as Total may mean something else.
        is_foreign = "type1" in dict(source.columns) and not set(STATS) <= set(features)
        clashes = [f for f in features if f == "total" or f'"{f}"' in str(error).lower()]
        if is_foreign and (own := [f for f in clashes if f in MEASURES]):
            hint = f"If {own[0]} is not a Pokémon's, ask for the feature own:{own[0]}."
            raise PokeclassError(f"{error} {hint}") from error
        raise


def read_selection(settings: Settings) -> Selection:
    return select(read_labelled(settings.source, settings.features, settings.split), settings)


def complete(rows: Dex, features: Iterable[str], role: str) -> Dex:
    if not (gaps := Gaps.of(rows, stored_columns(features))):
        return rows
    note(f"Rows with {gaps.cause} are left out of {role}. {gaps}")
    return rows.take(~gaps.incomplete)


def with_types(rows: Dex, types: Iterable[str]) -> Dex:
    chosen = set(types)
    return rows.take(np.array([name in chosen for name in rows["type1"]], dtype=bool))


def in_order(types: Iterable[str]) -> list[str]:
    """Standard types in the chart's order, then any others by name."""
    places: dict[str | None, int] = {name: n for n, name in enumerate(standard_types())}
    return sorted(set(types) - {""}, key=lambda t: (places.get(standard_type(t), len(places)), t))


def select(dex: Dex, settings: Settings) -> Selection:
    """Refuses a selection that nothing can be learned from."""
    split = settings.split
    dex = complete(dex, placing_columns(split), "everything")
    gives_way = settings.has_default_types and not _are_standard(in_order(dex["type1"]))
    named = [] if gives_way else _named_types(dex, settings.types or ())
    if named:
        dex = with_types(dex, named)
    is_test = is_for_testing(dex, split, settings.seed)
    kinds = own_kinds(dex.take(~is_test), settings.features)
    dex = with_kinds(dex, kinds)
    with collecting_notes() as left_out:
        train = complete(dex.take(~is_test), settings.features, "training")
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
            f"No training rows for {', '.join(untrained)} as first type {place}. {fix}"
        )
    if len(trained) < 2:
        raise PokeclassError(
            f"The only type {place} is {trained.pop()}, and a classifier needs two. {fix}"
        )
    note_doubts(train, kinds)
    types = named or in_order([*trained, *train["type2"]])
    return Selection(types, train, dex.take(is_test), has_all_types=not named)


def _are_standard(labels: Sequence[str]) -> bool:
    """Whether the labels look like Pokémon's types. A homework's may hold a "normal" too."""
    standard = set(map(standard_type, labels)) - {None}
    return 2 * len(standard) > len(labels) or {"Water", "Normal"} <= standard


def _named_types(dex: Dex, names: Sequence[str]) -> list[str]:
    present = in_order([*dex["type1"], *dex["type2"]]) if names else []
    # A file with labels of its own has no use for the standard names, so they are not offered.
    standard = set(map(standard_type, present))
    absent = [name for name in standard_types() if name not in standard]
    choices = in_order(present + absent if _are_standard(present) else present)
    return list(dict.fromkeys(choose_type(name, choices) for name in names))
