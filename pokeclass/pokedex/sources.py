"""A dex's keywords say which rows train, and which classifier answers in their game."""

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


def lecture_source(table: Mapping[str, Any]) -> DexSource:
    table = with_open_game(table)
    game, label = table["game"], table.get("label")
    is_numbered = not label and (game is None or game.is_shipped)
    split = defaults.SPLIT if is_numbered else defaults.SHARE
    return make_source(table, DexSource(defaults.DATA, split=split, label=label))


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
