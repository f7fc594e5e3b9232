"""A classifier is converted to and from the model file's schema. See docs/model-file.md.

Every key is written out here, so that no change to a class can change a file unnoticed.
"""

from binascii import a2b_base64
from dataclasses import replace

from pokeclass.core.knobs import Descent, Knobs
from pokeclass.core.model import Model
from pokeclass.core.models import ARRAYS, model_class
from pokeclass.learn.classifier import Classifier, StandIn
from pokeclass.learn.model_file import columns, findings, terms
from pokeclass.learn.model_file.shapes import (
    Document,
    as_text,
    conformed,
    keyed,
    packed,
    require,
    unpacked,
)
from pokeclass.learn.settings import Settings
from pokeclass.learn.summary import ColumnSummary, TrainingSummary
from pokeclass.learn.threshold import Threshold
from pokeclass.table import marks
from pokeclass.table.limits import MOST_CLASSES
from pokeclass.table.source import Source

FORMAT = "pokeclass-model"
VERSION = 5
# No fitted temperature comes near this. Scores divided by a tiny one would overflow.
_COLDEST = 1e-100

# In these shapes, each key is the name of the field that it fills.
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
_THRESHOLD = {"label": str, "probability": float}
_SCHEMA = {
    "settings": {
        "model": str,
        "features": [str],
        "types": ([str], None),
        "source": columns.SOURCE,
        "split": (int, str, None),
        "tune": bool,
        "shrinkage": (float, None),
        "l2": (float, None),
        "descent": (_DESCENT, None),
        "seed": int,
        "smoothing": (float, None),
        "priors": (str, {str: float}, None),
        "products": bool,
        "curves": bool,
        "pairs": [[str]],
        "test": (str, None),
    },
    "game": (dict, None),
    **columns.SCHEMA,
    **terms.SCHEMA,
    **findings.SCHEMA,
    "stand_ins": [{"lacks": [str], "takes_gaps": bool, "model": dict}],
    "offsets": ([float], None),
    "threshold": (_THRESHOLD, None),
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
        "marks": str,
        "copies": str,
        "ids": str,
        "test_fingerprint": str,
        "features_tell_nothing": bool,
    },
}


def to_document(fitted: Classifier) -> Document:
    """A subject with more to keep fills in `game`, `dual` and its own keys of the source."""
    settings, source, training = fitted.settings, fitted.settings.source, fitted.training
    encoder, priors = fitted.encoder, settings.priors
    arrays = keyed(ARRAYS[settings.core_model], fitted.model)
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": {
            "model": settings.model,
            "features": settings.features,
            "types": settings.types,
            "source": columns.source_keys(source),
            "split": settings.split,
            "tune": bool(settings.tune),
            "shrinkage": settings.shrinkage,
            "l2": settings.l2,
            "descent": settings.descent and keyed(_DESCENT, settings.descent),
            "seed": settings.seed,
            "smoothing": settings.smoothing,
            "priors": dict(priors) if isinstance(priors, tuple) else priors,
            "products": settings.products,
            "curves": settings.curves,
            "pairs": settings.pairs,
            "test": settings.test and columns.from_anywhere(settings.test.data),
        },
        "game": None,
        **columns.to_keys(encoder),
        **terms.to_keys(encoder),
        **findings.to_keys(fitted),
        "stand_ins": [
            {"lacks": lacks, "takes_gaps": takes_gaps, "model": to_document(other)}
            for lacks, takes_gaps, other in fitted.stand_ins
        ],
        "offsets": fitted.offsets,
        "threshold": fitted.threshold and keyed(_THRESHOLD, fitted.threshold),
        "knobs": keyed(_KNOBS, fitted.knobs),
        "tuned": fitted.tuned,
        "parameters": {name: packed(array) for name, array in arrays.items()},
        "dual": None,
        "training": {
            "pairs": training.pairs,
            "correct": training.correct,
            "log_likelihood": training.log_likelihood,
            "spread": keyed(_SPREAD, training.spread),
            "means": training.means,
            "fingerprint": training.fingerprint,
            "marks": as_text(training.packed_marks),
            "copies": as_text(training.packed_copies),
            "ids": as_text(training.packed_ids),
            "test_fingerprint": training.test_fingerprint,
            "features_tell_nothing": training.features_tell_nothing,
        },
    }


def migrated(document: Document) -> Document:
    """Bring a document of any format up to today's. This and what follows raise ValueError."""
    require(1 <= (version := document["version"]) <= VERSION, "version has a wrong value")
    if version < VERSION:
        from pokeclass.learn.model_file.migrations import from_format

        document = from_format(version, document)
    return dict(conformed(_SCHEMA, document))


def from_document(document: Document) -> Classifier:
    """Build the classifier of a plain table."""
    require(document["settings"]["model"] in ARRAYS, "the model is unknown")
    settings = Settings(source=columns.table_source(document), **settings_fields(document))
    return classifier_of(document, settings, columns.table_feature)


def _stand_in(entry: Document, fitted: Classifier, feature_named: columns.FeatureNamed) -> StandIn:
    document, lacks = conformed(_SCHEMA, entry["model"]), entry["lacks"]
    require(document["settings"]["model"] in ARRAYS, "the model is unknown")
    settings = replace(fitted.settings, **settings_fields(document))
    other = classifier_of(document, settings, feature_named)
    features = sorted([*other.settings.features, *lacks])
    is_alike = other.types == fitted.types and features == sorted(fitted.settings.features)
    require(lacks and is_alike, "a stand-in does not fit")
    return StandIn(lacks, entry["takes_gaps"], other)


def settings_fields(document: Document) -> Document:
    part, priors = document["settings"], document["settings"]["priors"]
    plain = ("model", "features", "types", "tune", "shrinkage", "l2", "seed", "smoothing")
    return {key: part[key] for key in plain} | {
        "descent": part["descent"] and Descent(**part["descent"]),
        "priors": tuple(priors.items()) if isinstance(priors, dict) else priors,
        "products": part["products"],
        "curves": part["curves"],
        "pairs": part["pairs"],
        "has_chosen_pairs": terms.has_chosen_pairs(document),
        "test": part["test"] and Source(part["test"], encoding=part["source"]["encoding"]),
    }


def classifier_of(
    document: Document, settings: Settings, feature_named: columns.FeatureNamed
) -> Classifier:
    encoder = terms.with_terms(columns.plain_encoder(document, feature_named), document)
    knobs, tuned = Knobs(**document["knobs"]), document["tuned"]
    is_warm = min(knobs.temperature, knobs.typing_temperature) > _COLDEST
    require(is_warm and set(tuned) <= set(_KNOBS), "a knob is wrong")
    training = _training(document["training"], len(encoder.columns))
    sizes = {"k": len(training.pairs), "d": len(encoder.columns)}
    model = _model(settings.core_model, document["parameters"], sizes)
    if threshold := document["threshold"] and Threshold(**document["threshold"]):
        is_of_two = len(training.pairs) == 2 and threshold.label in training.pairs
        require(is_of_two and 0 < threshold.probability < 1, "the threshold is wrong")
    offsets = document["offsets"]
    require(offsets is None or len(offsets) == sizes["k"], "the offsets have a wrong shape")
    fitted = Classifier(
        settings, encoder, knobs, tuned, training, model, offsets=offsets, threshold=threshold
    )
    stand_ins = tuple(_stand_in(entry, fitted, feature_named) for entry in document["stand_ins"])
    return findings.with_findings(replace(fitted, stand_ins=stand_ins), document)


def _training(part: Document, width: int) -> TrainingSummary:
    training = TrainingSummary(
        pairs=part["pairs"],
        correct=part["correct"],
        log_likelihood=part["log_likelihood"],
        spread=ColumnSummary(**part["spread"]),
        means=part["means"],
        fingerprint=part["fingerprint"],
        packed_marks=_marks(part["marks"]),
        packed_copies=_marks(part["copies"]),
        packed_ids=_marks(part["ids"]),
        test_fingerprint=part["test_fingerprint"],
        features_tell_nothing=part["features_tell_nothing"],
    )
    require(2 <= len(training.pairs) <= MOST_CLASSES, "the number of types is wrong")
    counts = [count for seconds in training.pairs.values() for count in seconds.values()]
    require(counts and min(counts) > 0 and 0 <= training.correct <= sum(counts), "a count is wrong")
    widths = {len(row) for row in (*part["spread"].values(), *training.means)}
    require(widths == {width} and len(training.means) == len(training.pairs), "a shape is wrong")
    return training


def _marks(text: str) -> bytes:
    found = marks.from_bytes(content := a2b_base64(text))
    require((found[1:] >= found[:-1]).all(), "the marks are out of order")
    return content


def _model(name: str, parameters: Document, sizes: dict[str, int]) -> Model:
    shapes = {key: tuple(sizes[axis] for axis in axes) for key, axes in ARRAYS[name].items()}
    return model_class(name)(**{key: unpacked(parameters, key, shapes[key]) for key in shapes})
