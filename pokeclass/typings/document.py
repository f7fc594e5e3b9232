"""A model file of a dex also holds its game, its --column mapping, and perhaps `dual`."""

from functools import partial

from pokeclass.core.models import ARRAYS
from pokeclass.defaults import BUNDLED, DUAL
from pokeclass.game.features import feature_named
from pokeclass.game.schema import FEATURES, FIELDS, DexSource
from pokeclass.learn.model_file import document as plain
from pokeclass.learn.model_file.columns import source_fields
from pokeclass.learn.model_file.shapes import Document, require
from pokeclass.typings.classifier import DexClassifier
from pokeclass.typings.game_document import from_game_document, to_game_document
from pokeclass.typings.settings import DexSettings


def to_document(fitted: DexClassifier) -> Document:
    document, source = plain.to_document(fitted), fitted.settings.source
    document["settings"]["source"]["columns"] = source.columns
    if source.data in BUNDLED or (source.is_bundled and source.game.is_shipped):
        document["settings"]["source"]["data"] = source.data
    return document | {"game": to_game_document(source.game), "dual": fitted.dual_document()}


def from_document(document: Document) -> DexClassifier:
    part, kinds = document["settings"], document["kinds"]
    game, columns = from_game_document(document["game"]), part["source"]["columns"]
    require(part["model"] in (*ARRAYS, DUAL), "the model is unknown")
    require(all(key in FIELDS for key, _ in columns), "a column is unknown")
    require(set(part["features"]) <= {*FEATURES, *kinds}, "a feature is unknown")
    source = DexSource(**source_fields(document), columns=columns, game=game)
    settings = DexSettings(source=source, **plain.settings_fields(document))
    fitted = plain.classifier_of(document, settings, partial(feature_named, move_types=game.types))
    if settings.model != DUAL:
        return DexClassifier(**vars(fitted))
    # Imported here, since the lecture's models start sooner without them.
    from pokeclass.typings.dual_classifier import DualClassifier
    from pokeclass.typings.dual_document import from_typing_document

    dual = from_typing_document(
        document["dual"], fitted.knobs.typing_temperature, kinds, game.types
    )
    require(dual.types[: len(fitted.types)] == tuple(fitted.types), "dual's types do not fit")
    require(dual.features == settings.features, "dual's features do not fit")
    return DualClassifier(**vars(fitted), dual=dual)
