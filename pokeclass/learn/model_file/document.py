"""A classifier is converted to and from the model file's schema. See docs/model-file.md.

Every key is written out here, so that no change to a class can change a file unnoticed.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from pokeclass.core.knobs import Descent, Knobs
from pokeclass.core.model import Model
from pokeclass.core.models import ARRAYS, model_class
from pokeclass.learn.classifier import Classifier, ColumnSummary, TrainingSummary
from pokeclass.learn.model_file.shapes import conformed, keyed, packed, require, unpacked
from pokeclass.learn.settings import Settings
from pokeclass.table.encoder import Encoder
from pokeclass.table.features import KINDS, Feature, Valued, own_feature
from pokeclass.table.limits import MOST_CLASSES
from pokeclass.table.products import Products
from pokeclass.table.rows import FRAME, user_header
from pokeclass.table.source import Notation, Source, TableSource, parse_split

Document = dict[str, Any]

FORMAT = "pokeclass-model"
VERSION = 4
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
_FACTORS = ("medians", "widths", "centres", "deviations")
_PRODUCTS: dict[str, Any] = {key: [float] for key in _FACTORS} | {"terms": [[int]]}
_SOURCE = {
    "data": str,
    "columns": [[str]],
    "encoding": (str, None),
    "label": (str, None),
    "drop": [str],
    "category": [str],
    "group": (str, None),
    "notations": {str: {"separators": str, "unit": str, "has_few_values": bool}},
    "label_file": (str, None),
    "headers": [str],
    "id_header": (str, None),
}
_SCHEMA = {
    "settings": {
        "model": str,
        "features": [str],
        "types": ([str], None),
        "source": _SOURCE,
        "split": (int, str, None),
        "tune": bool,
        "shrinkage": (float, None),
        "l2": (float, None),
        "descent": (_DESCENT, None),
        "seed": int,
        "smoothing": (float, None),
        "priors": (str, {str: float}, None),
    },
    "game": (dict, None),
    "vocabulary": {str: [str]},
    "kinds": {str: str},
    "fillings": {str: float},
    "products": (_PRODUCTS, None),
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
    """A subject with more to keep fills in `game`, `dual` and its own keys of the source."""
    settings, source, training = fitted.settings, fitted.settings.source, fitted.training
    encoder, priors = fitted.encoder, settings.priors
    table = source if isinstance(source, TableSource) else TableSource(source.data)
    arrays = keyed(ARRAYS[settings.core_model], fitted.model)
    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": {
            "model": settings.model,
            "features": settings.features,
            "types": settings.types,
            "source": {
                "data": _from_anywhere(source.data),
                "columns": [],
                "encoding": source.encoding,
                "label": source.label,
                "drop": source.drop,
                "category": source.category,
                "group": source.group,
                "notations": {name: each._asdict() for name, each in source.notations},
                "label_file": table.label_file and _from_anywhere(table.label_file.data),
                "headers": table.headers,
                "id_header": table.id_header,
            },
            "split": settings.split,
            "tune": bool(settings.tune),
            "shrinkage": settings.shrinkage,
            "l2": settings.l2,
            "descent": settings.descent and keyed(_DESCENT, settings.descent),
            "seed": settings.seed,
            "smoothing": settings.smoothing,
            "priors": dict(priors) if isinstance(priors, tuple) else priors,
        },
        "game": None,
        "vocabulary": {f.name: f.vocabulary for f in encoder.features if f.vocabulary is not None},
        "kinds": encoder.user_kinds,
        "fillings": dict(encoder.fillings),
        "products": encoder.products and keyed(_PRODUCTS, encoder.products),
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
            "marks": training.row_hashes,
        },
    }


def _from_anywhere(path: str) -> str:
    """A model may be used from another folder, so its paths are absolute."""
    return path if path in (FRAME, "-") else str(Path(path).absolute())


def migrated(document: Document) -> Document:
    """Bring a document of any format up to today's. This and what follows raise ValueError."""
    require(1 <= (version := document["version"]) <= VERSION, "version has a wrong value")
    for migrate in (_from_format_1, _from_format_2, _from_format_3)[version - 1 :]:
        document = migrate(document)
    return dict(conformed(_SCHEMA, document))


def _from_format_1(document: Document) -> Document:
    conformed({"settings": dict, "knobs": dict}, document)
    return document | {
        "settings": document["settings"] | {"smoothing": None, "priors": None},
        "kinds": {},
        "knobs": document["knobs"] | {"shared_l2": 0, "typing_temperature": 1},
        "dual": None,
    }


def _from_format_2(document: Document) -> Document:
    return _with_source(document, {"label": None}) | {"game": {"name": "gen9"}}


def _from_format_3(document: Document) -> Document:
    """Its categories were matched as names are, so they stay so and give the answers they gave."""
    kinds = conformed({"kinds": {str: str}}, document)["kinds"]
    added = dict.fromkeys(("group", "label_file", "id_header"))
    added |= {"drop": [], "category": [], "headers": [], "notations": {}}
    return _with_source(document, added) | {
        "kinds": {name: "name" if kind == "category" else kind for name, kind in kinds.items()},
        "fillings": {},
        "products": None,
    }


def _with_source(document: Document, keys: Document) -> Document:
    conformed({"settings": {"source": dict}}, document)
    settings = document["settings"]
    return document | {"settings": settings | {"source": settings["source"] | keys}}


def from_document(document: Document) -> Classifier:
    """Build the classifier of a plain table."""
    part, names = document["settings"]["source"], document["settings"]["features"]
    require(set(names) == set(document["kinds"]) and part["label"], "a feature is unknown")
    source = TableSource(
        **source_fields(document),
        label_file=part["label_file"] and Source(part["label_file"]),
        headers=part["headers"],
        id_header=part["id_header"],
    )
    require(document["settings"]["model"] in ARRAYS, "the model is unknown")
    return classifier_of(
        document,
        Settings(source=source, **settings_fields(document)),
        lambda name, vocabulary, kind: own_feature(name, kind, vocabulary),
    )


def source_fields(document: Document) -> Document:
    part = document["settings"]["source"]
    shared = ("data", "encoding", "label", "drop", "category", "group")
    return {key: part[key] for key in shared} | {
        "split": parse_split(document["settings"]["split"]),
        "notations": tuple((name, Notation(**each)) for name, each in part["notations"].items()),
    }


def settings_fields(document: Document) -> Document:
    part, priors = document["settings"], document["settings"]["priors"]
    plain = ("model", "features", "types", "tune", "shrinkage", "l2", "seed", "smoothing")
    return {key: part[key] for key in plain} | {
        "descent": part["descent"] and Descent(**part["descent"]),
        "priors": tuple(priors.items()) if isinstance(priors, dict) else priors,
        "products": document["products"] is not None,
    }


def classifier_of(
    document: Document,
    settings: Settings,
    feature_named: Callable[[str, tuple[str, ...] | None, str], Feature],
) -> Classifier:
    vocabulary, kinds = document["vocabulary"], document["kinds"]
    require(set(kinds.values()) <= set(KINDS), "a kind is unknown")
    require(settings.features and all(map(user_header, kinds)), "a feature is unknown")
    features = [feature_named(f, vocabulary.get(f), kinds.get(f, "")) for f in settings.features]
    encoder = _encoder(document, features)
    valued = {feature.name for feature in features if isinstance(feature, Valued)}
    require(
        set(vocabulary) == valued and kinds == encoder.user_kinds, "the vocabulary does not fit"
    )
    knobs, tuned = Knobs(**document["knobs"]), document["tuned"]
    is_warm = min(knobs.temperature, knobs.typing_temperature) > _COLDEST
    require(is_warm and set(tuned) <= set(_KNOBS), "a knob is wrong")
    training = _training(document["training"], len(encoder.columns))
    sizes = {"k": len(training.pairs), "d": len(encoder.columns)}
    model = _model(settings.core_model, document["parameters"], sizes)
    return Classifier(settings, encoder, knobs, tuned, training, model)


def _encoder(document: Document, features: Sequence[Feature]) -> Encoder:
    fillings = document["fillings"]
    require(set(fillings) <= {feature.name for feature in features}, "a filling has no feature")
    plain = Encoder(tuple(features), fillings)
    if document["products"] is None:
        return plain
    products, width = Products(**document["products"]), len(plain.columns)
    require(
        all(len(getattr(products, key)) == width for key in _FACTORS)
        and all(len(t) in (1, 2) and 0 <= min(t) <= max(t) < width for t in products.terms),
        "the products do not fit",
    )
    return Encoder(plain.features, fillings, products)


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
