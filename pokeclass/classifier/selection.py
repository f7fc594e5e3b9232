"""Which rows of a data set train and which test."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pokeclass.classifier.settings import Settings
from pokeclass.dex.loading import load
from pokeclass.dex.schema import Columns, Source, stored_columns
from pokeclass.dex.table import Dex
from pokeclass.features.gaps import Gaps
from pokeclass.game.types import choose_type, standard_type, standard_types
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import collecting_notes, note


class Selection(NamedTuple):
    types: list[str]
    train: Dex
    test: Dex


def read_labelled(
    source: Source, features: Iterable[str], split: int | None, remembered: Columns = ()
) -> Dex:
    return load(source, [*placing_columns(split), *stored_columns(features)], (), remembered)


def read_selection(settings: Settings) -> Selection:
    return select(read_labelled(settings.source, settings.features, settings.split), settings)


def placing_columns(split: int | None) -> list[str]:
    return ["type1"] if split is None else ["id", "type1"]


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
    named = _named_types(dex, settings.types or ())
    if named:
        dex = with_types(dex, named)
    is_training = np.ones(len(dex), bool) if split is None else dex["id"] < split
    with collecting_notes() as left_out:
        train = complete(dex.take(is_training), settings.features, "training")
    note(*left_out)

    trained = set(train["type1"])
    place = f"in {dex.source}" + ("" if split is None else f" below number {split}")
    change = f"Change {option('types')} or {option('split')}."
    fix = " ".join([*left_out, "Fill them in."]) if left_out else change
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
    types = named or in_order([*trained, *train["type2"]])
    return Selection(types, train, dex.take(~is_training))


def _named_types(dex: Dex, names: Sequence[str]) -> list[str]:
    present = in_order([*dex["type1"], *dex["type2"]]) if names else []
    # A file with labels of its own has no use for the standard names, so they are not offered.
    standard = set(map(standard_type, present)) - {None}
    absent = [name for name in standard_types() if name not in standard]
    choices = in_order(present + absent * (2 * len(standard) >= len(present)))
    return list(dict.fromkeys(choose_type(name, choices) for name in names))
