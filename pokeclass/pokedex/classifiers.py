"""The keywords name a game, and that settles which classifier answers or is tested."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pokeclass import defaults
from pokeclass.game.arguments import make_source, with_open_game
from pokeclass.game.bundled import dex_of
from pokeclass.game.schema import DexSource
from pokeclass.learn.classifier import Classifier
from pokeclass.typings.adapting import in_game, refitted
from pokeclass.typings.classifier import DexClassifier


def classifier_in_game(
    classifier: Classifier | None, table: Mapping[str, Any]
) -> tuple[DexClassifier, dict[str, Any]]:
    assert classifier is None or isinstance(classifier, DexClassifier)
    table = with_open_game(table)
    return in_game(classifier, table["game"]), table


def builtin_to_test(table: Mapping[str, Any]) -> tuple[DexClassifier, DexSource]:
    """The shipped weights have met most official species, so in another game they are refitted."""
    table = with_open_game(table)
    if (game := table["game"]) is None or game.is_latest:
        classifier = in_game(None, game)
        return classifier, make_source(table, classifier.settings.source)
    has_later = game.is_shipped and (dex_of(game)["id"] >= defaults.SPLIT).any()
    own = DexSource(game.dex, split=defaults.SPLIT if has_later else defaults.SHARE, game=game)
    source = make_source(table, own)
    return refitted(source if source.data == game.dex else replace(own, split=None)), source
