"""A text gets as many words as the model can learn from in good time, and within its memory."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from pokeclass.defaults import BEST
from pokeclass.learn.settings import Settings
from pokeclass.learn.size import check_size
from pokeclass.messages import PokeclassError
from pokeclass.table.encoder import are_all_flags
from pokeclass.table.kinds.feature import Feature
from pokeclass.table.limits import MOST_COLUMNS
from pokeclass.table.rows import Table

# Every model but naive Bayes relates each two words, so twice the words take up to 8 times as long.
_MOST_BY_MODEL, _MOST_OTHERWISE = {"naive-bayes": MOST_COLUMNS, "separate": 500}, 1000
_FEWEST = 50


def with_word_limit(
    features: Iterable[Feature], rows: Table, classes: int, settings: Settings
) -> list[Feature]:
    features = list(features)
    if not any(feature.KIND == "words" for feature in features):
        return features
    # Imported here, since a table without texts starts sooner without it.
    from pokeclass.table.kinds.words import MOST_WORDS, with_fewer_words

    most = min(_MOST_BY_MODEL.get(settings.model, _MOST_OTHERWISE), MOST_WORDS)
    is_compact = are_all_flags(features, rows) and not settings.added_columns
    # The largest fit that `best` makes is a logistic one.
    sized = replace(
        settings, model="logistic" if settings.model == BEST else settings.model, tune=True
    )
    while most > _FEWEST:
        features = with_fewer_words(features, most)
        columns = sum(len(feature.labels) + 1 for feature in features)
        with suppress(PokeclassError):
            check_size(sized, len(rows), classes, columns, is_compact)
            break
        most = most * 4 // 5
    return features
