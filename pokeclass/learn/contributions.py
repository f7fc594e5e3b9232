"""The columns' parts in a row's log-odds are summed by feature, and by pair of features."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum

from pokeclass.core.training_set import FLAG
from pokeclass.learn.classifier import Contribution
from pokeclass.learn.findings import Places
from pokeclass.learn.importance import source_title
from pokeclass.learn.row_values import own_value
from pokeclass.table.encoder import Encoder
from pokeclass.table.kinds import Feature, Valued, Words
from pokeclass.table.rows import Table

Value = float | str | None


@dataclass(frozen=True)
class FeatureContribution:
    feature: str
    value: Value | list[Value]  # a list of two for a pair
    log_odds: float


@dataclass(frozen=True)
class TellingWord:
    feature: str
    word: str
    log_odds: float  # a part of its feature's contribution


def by_feature(
    encoder: Encoder, row: Table, parts: Sequence[Contribution]
) -> list[FeatureContribution]:
    """The items of a list, such as abilities, are separate facts, and keep a line each."""
    sources = {
        column.label: places
        for column, places in zip(encoder.columns, encoder.sources, strict=True)
        if not _is_list(column.feature)
    }
    shares: dict[Places, list[float]] = {}
    for part in parts:
        if part.feature in sources:
            shares.setdefault(sources[part.feature], []).append(part.log_odds)
    values = {place: own_value(encoder.features[place], row, 0) for place in set().union(*shares)}
    summed = [
        FeatureContribution(
            source_title(encoder, places),
            values[places[0]] if len(places) == 1 else [values[place] for place in places],
            fsum(each),
        )
        for places, each in shares.items()
    ]
    return summed + by_column([part for part in parts if part.feature not in sources])


def by_column(parts: Sequence[Contribution]) -> list[FeatureContribution]:
    return [FeatureContribution(part.feature, part.value, part.log_odds) for part in parts]


def telling_words(encoder: Encoder, parts: Sequence[Contribution]) -> list[TellingWord]:
    """List the words that the row has and the model knows, largest first."""
    words = {
        label: (feature.title, word)
        for feature in encoder.features
        if isinstance(feature, Words)
        for label, word in zip(feature.labels, feature.vocabulary or (), strict=True)
    }
    found = [
        TellingWord(*words[p.feature], p.log_odds)
        for p in parts
        if p.value >= 1 and p.feature in words
    ]
    return sorted(found, key=lambda word: -abs(word.log_odds))


def _is_list(feature: Feature) -> bool:
    has_items = isinstance(feature, Valued) and feature.COLUMN_KIND == FLAG
    return feature.IS_SORTED_BY_CLASS or (has_items and not isinstance(feature, Words))
