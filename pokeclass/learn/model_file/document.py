"""The model file's schema, and the conversion to and from it. See docs/model-file.md.

Every key is written out here, so that no change to a class can change a file unnoticed.
"""

from pathlib import Path
from typing import Any

from pokeclass.core.knobs import Descent, Knobs
from pokeclass.core.model import Model
from pokeclass.core.models import DUAL, model_class
from pokeclass.game.rules import Game
from pokeclass.game.schema import BUNDLED, FEATURES, FIELDS, FRAME, DexSource, parse_split
from pokeclass.learn.classifier import Classifier, ColumnSummary, TrainingSummary
from pokeclass.learn.model_file.shapes import conformed, keyed, packed, require, unpacked
from pokeclass.learn.settings import Settings
from pokeclass.table.encoder import Encoder, feature_named
from pokeclass.table.features import List
from pokeclass.table.limits import MOST_CLASSES
from pokeclass.typings.dual_classifier import DualClassifier
from pokeclass.typings.dual_document import from_typing_document
from pokeclass.typings.game_document import from_game_document, to_game_document

Document = dict[str, Any]

FORMAT = "pokeclass-model"
VERSION = 3
# Far below any fitted temperature. Scores divided by a tiny one would overflow.
_COLDEST = 1e-100

# In these four, each key is the name of the field that it fills.
_DESCENT = {"learning_rate": float, "steps": int, "loss": str}
_KNOBS = dict.fromkeys(
    (
        "shrinkage",
        "pooling",
        "smoothing",
        "l2",
        "second_type_weight",
        "temperature",
        "shared_l2",
        "typing_temperature",
    ),
    float,
)
_SPREAD = {name: [float] for name in ("lowest", "highest", "mean", "deviation")}
ARRAYS = {
    "separate": {"priors": "k", "means": "kd", "rows": "", "covariances": "kdd"},
    "tied": {"priors": "k", "means": "kd", "rows": "", "covariance": "dd"},
    "naive-bayes": {"priors": "k", "means": "kd", "variances": "kd", "kinds": "d"},
    "logistic": {"weights": "kd", "bias": "k"},
    "least-squares": {"weights": "kd", "bias": "k"},
}
_SCHEMA = {
    "settings": {
        "model": str,
        "features": [str],
        "types": ([str], None),
        "source": {"data": str, "columns": [[str]], "encoding": (str, None), "label": (str, None)},
        "split": (int, str, None),
        "tune": bool,
        "shrinkage": (float, None),
        "l2": (float, None),
        "descent": (_DESCENT, None),
        "seed": int,
        "smoothing": (float, None),
        "priors": (str, {str: float}, None),
    },
    "game": dict,
    "vocabulary": {str: [str]},
    "kinds": {str: str},
    "knobs": _KNOBS,
    "tuned": [str],
    "parameters": dict,
    "dual": (dict, None),
    "training": {
        "pairs": {str: {str: int}},
        "correct": int,
        "log_likelihood": (float, None),
        "spread": _SPREAD,
        "means": [[float]],
        "fingerprint": str,
        "marks": [str],
    },
}


def to_document(fitted: Classifier) -> Document:
    settings, source, training = fitted.settings, fitted.settings.source, fitted.training
    # The model may be used from another folder.
    game = source.game
    is_named = source.data in (*BUNDLED, FRAME) or (source.is_bundled and game.is_shipped)
    data = source.data if is_named else str(Path(source.data).absolute())
    arrays = keyed(ARRAYS[settings.first_type_model], fitted.model)
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": {
            "model": settings.model,
            "features": settings.features,
            "types": settings.types,
            "source": {
                "data": data,
                "columns": source.columns,
                "encoding": source.encoding,
                "label": source.label,
            },
            "split": settings.split,
            "tune": settings.tune,
            "shrinkage": settings.shrinkage,
            "l2": settings.l2,
            "descent": settings.descent and keyed(_DESCENT, settings.descent),
            "seed": settings.seed,
            "smoothing": settings.smoothing,
            "priors": dict(settings.priors)
            if isinstance(settings.priors, tuple)
            else settings.priors,
        },
        "game": to_game_document(game),
        "vocabulary": {
            f.name: f.vocabulary for f in fitted.encoder.features if f.vocabulary is not None
        },
        "kinds": fitted.encoder.user_kinds,
        "knobs": keyed(_KNOBS, fitted.knobs),
        "tuned": fitted.tuned,
        "parameters": {name: packed(array) for name, array in arrays.items()},
        "dual": fitted.typing_document(),
        "training": {
            "pairs": training.pairs,
            "correct": training.correct,
            "log_likelihood": training.log_likelihood,
            "spread": keyed(_SPREAD, training.spread),
            "means": training.means,
            "fingerprint": training.fingerprint,
            "marks": training.row_hashes,
        },
    }


def from_document(document: Document) -> Classifier:
    """Raises ValueError if any part is missing or malformed."""
    require(1 <= (version := document["version"]) <= VERSION, "version has a wrong value")
    document = _from_format_1(document) if version == 1 else document
    document = conformed(_SCHEMA, document if version > 2 else _from_format_2(document))
    settings = _settings(document["settings"], from_game_document(document["game"]))
    move_types = settings.source.game.types
    vocabulary, kinds = document["vocabulary"], document["kinds"]
    require(set(kinds.values()) <= {"number", "flag", "category"}, "a kind is unknown")
    require(
        settings.features and set(settings.features) <= {*FEATURES, *kinds}, "a feature is unknown"
    )
    encoder = Encoder(
        tuple(
            feature_named(f, vocabulary.get(f), kinds.get(f, ""), move_types)
            for f in settings.features
        )
    )
    lists = {feature.name for feature in encoder.features if isinstance(feature, List)}
    require(set(vocabulary) == lists and kinds == encoder.user_kinds, "the vocabulary does not fit")
    knobs, tuned = Knobs(**document["knobs"]), document["tuned"]
    is_warm = min(knobs.temperature, knobs.typing_temperature) > _COLDEST
    require(is_warm and set(tuned) <= set(_KNOBS), "a knob is wrong")
    training = _training(document["training"], len(encoder.columns))
    sizes = {"k": len(training.pairs), "d": len(encoder.columns)}
    model = _model(settings.first_type_model, document["parameters"], sizes)
    fitted = Classifier(settings, encoder, knobs, tuned, training, model)
    if settings.model != DUAL:
        return fitted
    dual = from_typing_document(document["dual"], knobs.typing_temperature, kinds, move_types)
    require(dual.types[: sizes["k"]] == tuple(training.pairs), "dual's types do not fit")
    require(dual.features == settings.features, "dual's features do not fit")
    return DualClassifier(**vars(fitted), dual=dual)


def _from_format_1(document: Document) -> Document:
    """Format 2 only adds keys."""
    conformed({"settings": dict, "knobs": dict}, document)
    return document | {
        "settings": document["settings"] | {"smoothing": None, "priors": None},
        "kinds": {},
        "knobs": document["knobs"] | {"shared_l2": 0, "typing_temperature": 1},
        "dual": None,
    }


def _from_format_2(document: Document) -> Document:
    """So does format 3."""
    conformed({"settings": {"source": dict}}, document)
    settings = document["settings"] | {"source": document["settings"]["source"] | {"label": None}}
    return document | {"settings": settings, "game": {"name": "gen9"}}


def _settings(part: Document, game: Game) -> Settings:
    source, split, priors = part["source"], part["split"], part["priors"]
    require(part["model"] in (*ARRAYS, DUAL), "the model is unknown")
    require(all(key in FIELDS for key, _ in source["columns"]), "a column is unknown")
    return Settings(
        model=part["model"],
        features=part["features"],
        types=part["types"],
        source=DexSource(
            source["data"],
            source["columns"],
            source["encoding"],
            parse_split(split),
            game,
            source["label"],
        ),
        tune=part["tune"],
        shrinkage=part["shrinkage"],
        l2=part["l2"],
        descent=part["descent"] and Descent(**part["descent"]),
        seed=part["seed"],
        smoothing=part["smoothing"],
        priors=tuple(priors.items()) if isinstance(priors, dict) else priors,
    )


def _training(part: Document, width: int) -> TrainingSummary:
    training = TrainingSummary(
        pairs=part["pairs"],
        correct=part["correct"],
        log_likelihood=part["log_likelihood"],
        spread=ColumnSummary(**part["spread"]),
        means=part["means"],
        fingerprint=part["fingerprint"],
        row_hashes=part["marks"],
    )
    require(2 <= len(training.pairs) <= MOST_CLASSES, "the number of types is wrong")
    counts = [count for seconds in training.pairs.values() for count in seconds.values()]
    require(counts and min(counts) > 0 and 0 <= training.correct <= sum(counts), "a count is wrong")
    widths = {len(row) for row in (*part["spread"].values(), *training.means)}
    require(widths == {width} and len(training.means) == len(training.pairs), "a shape is wrong")
    return training


def _model(name: str, parameters: Document, sizes: dict[str, int]) -> Model:
    shapes = {key: tuple(sizes[axis] for axis in axes) for key, axes in ARRAYS[name].items()}
    return model_class(name)(**{key: unpacked(parameters, key, shapes[key]) for key in shapes})
