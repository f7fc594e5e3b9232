"""The model file's schema, and the conversion to and from it. See docs/model-file.md.

Every key is written out here, so that renaming a field in the code changes no file.
"""

from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from pokeclass.classifier.fitted import Fitted, Spread, TrainingSummary
from pokeclass.classifier.json_shapes import checked
from pokeclass.classifier.settings import Settings
from pokeclass.core.knobs import Descent, Knobs
from pokeclass.core.model import Model
from pokeclass.core.models import model_class
from pokeclass.dex.schema import BUNDLED, FEATURES, FIELDS, FRAME, MOST_TYPES, Source
from pokeclass.features.encoder import Encoder, feature_named
from pokeclass.features.kinds import List

Document = dict[str, Any]

FORMAT = "pokeclass-model"
VERSION = 1

# In these four, the keys come in the order of the fields that they fill.
_DESCENT = {"learning_rate": float, "steps": int, "loss": str}
_KNOBS = dict.fromkeys(
    ("shrinkage", "pooling", "smoothing", "l2", "second_type_weight", "temperature"), float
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
        "source": {"data": str, "columns": [[str]], "encoding": (str, None)},
        "split": (int, None),
        "tune": bool,
        "shrinkage": (float, None),
        "l2": (float, None),
        "descent": (_DESCENT, None),
        "seed": int,
    },
    "vocabulary": {str: [str]},
    "knobs": _KNOBS,
    "tuned": [str],
    "parameters": dict,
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


def to_document(fitted: Fitted) -> Document:
    settings, source, training = fitted.settings, fitted.settings.source, fitted.training
    # The model may be used from another folder.
    data = source.data if source.data in (*BUNDLED, FRAME) else str(Path(source.data).absolute())
    arrays = _keyed(ARRAYS[settings.model], fitted.model)
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": {
            "model": settings.model,
            "features": settings.features,
            "types": settings.types,
            "source": {"data": data, "columns": source.columns, "encoding": source.encoding},
            "split": settings.split,
            "tune": settings.tune,
            "shrinkage": settings.shrinkage,
            "l2": settings.l2,
            "descent": settings.descent and _keyed(_DESCENT, settings.descent),
            "seed": settings.seed,
        },
        "vocabulary": {
            f.name: f.vocabulary for f in fitted.encoder.features if f.vocabulary is not None
        },
        "knobs": _keyed(_KNOBS, fitted.knobs),
        "tuned": fitted.tuned,
        "parameters": {name: array.tolist() for name, array in arrays.items()},
        "training": {
            "pairs": training.pairs,
            "correct": training.correct,
            "log_likelihood": training.log_likelihood,
            "spread": _keyed(_SPREAD, training.spread),
            "means": training.means,
            "fingerprint": training.fingerprint,
            "marks": training.row_hashes,
        },
    }


def from_document(document: Document) -> Fitted:
    """Raises ValueError if any part is missing or malformed."""
    _require(document["version"] == VERSION, "version has a wrong value")
    document = checked(_SCHEMA, document)
    settings, vocabulary = _settings(document["settings"]), document["vocabulary"]
    encoder = Encoder(tuple(feature_named(f, vocabulary.get(f)) for f in settings.features))
    lists = {feature.name for feature in encoder.features if isinstance(feature, List)}
    _require(set(vocabulary) == lists, "the vocabulary does not fit")
    knobs, tuned = Knobs(*document["knobs"].values()), document["tuned"]
    _require(knobs.temperature > 0 and set(tuned) <= set(_KNOBS), "a knob is wrong")
    training = _training(document["training"], len(encoder.columns))
    sizes = {"k": len(training.pairs), "d": len(encoder.columns)}
    model = _model(settings.model, document["parameters"], sizes)
    return Fitted(settings, encoder, knobs, tuned, training, model)


def _keyed(keys: Document, value: Any) -> Document:
    return dict(zip(keys, (getattr(value, field.name) for field in fields(value)), strict=True))


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _settings(part: Document) -> Settings:
    source, features = part["source"], part["features"]
    _require(part["model"] in ARRAYS, "the model is unknown")
    _require(features and set(features) <= set(FEATURES), "a feature is unknown")
    _require(all(key in FIELDS for key, _ in source["columns"]), "a column is unknown")
    return Settings(
        model=part["model"],
        features=features,
        types=part["types"],
        source=Source(source["data"], source["columns"], source["encoding"]),
        split=part["split"],
        tune=part["tune"],
        shrinkage=part["shrinkage"],
        l2=part["l2"],
        descent=part["descent"] and Descent(*part["descent"].values()),
        seed=part["seed"],
    )


def _training(part: Document, width: int) -> TrainingSummary:
    training = TrainingSummary(
        pairs=part["pairs"],
        correct=part["correct"],
        log_likelihood=part["log_likelihood"],
        spread=Spread(*part["spread"].values()),
        means=part["means"],
        fingerprint=part["fingerprint"],
        row_hashes=part["marks"],
    )
    _require(2 <= len(training.pairs) <= MOST_TYPES, "the number of types is wrong")
    counts = [count for seconds in training.pairs.values() for count in seconds.values()]
    _require(
        counts and min(counts) > 0 and 0 <= training.correct <= sum(counts), "a count is wrong"
    )
    widths = {len(row) for row in (*part["spread"].values(), *training.means)}
    _require(widths == {width} and len(training.means) == len(training.pairs), "a shape is wrong")
    return training


def _model(name: str, parameters: Document, sizes: dict[str, int]) -> Model:
    arrays = []
    for key, axes in ARRAYS[name].items():
        array = np.array(parameters.get(key))
        _require(array.dtype.kind in "if", f"{key} is missing or holds more than numbers")
        _require(array.shape == tuple(sizes[axis] for axis in axes), f"{key} has a wrong shape")
        _require(np.isfinite(array).all(), f"{key} holds a number that is not finite")
        arrays.append(array.astype(float))
    model = model_class(name)(*arrays)
    with np.errstate(all="raise", under="ignore"):
        model.check()
    return model
