"""A model file keeps where the rows came from, and how each of their columns is read."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pokeclass.learn.model_file.shapes import Document, conformed, keyed, require
from pokeclass.table.encoder import Encoder
from pokeclass.table.kinds import KINDS, Feature, Kind, Valued, kind_named
from pokeclass.table.numbers import NOT_AVAILABLE
from pokeclass.table.rows import FRAME, user_header
from pokeclass.table.source import MEDIAN, Source, TableSource, parse_split

# It is given a feature's name, vocabulary and kind.
FeatureNamed = Callable[[str, tuple[str, ...] | None, str], Feature]

# Each of these keys holds the field of a `Source` that has its name.
_FIELDS = {
    "encoding": (str, None),
    "likely_encoding": (str, None),
    "decimal": (str, None),
    "label": (str, None),
    "drop": [str],
    "category": [str],
    "group": (str, None),
    "gap": [str],
    "above": (float, str, None),
    "cut": (float, None),
}
_TABLE_FIELDS = {
    "headers": [str],
    "id_header": (str, None),
    "label_gaps": ([str], None),
}
SOURCE = {
    "data": str,
    "columns": [[str]],
    **_FIELDS,
    "words": [str],
    "descriptions": {str: {"kind": str, "header": str, "description": dict}},
    "label_file": (str, None),
    **_TABLE_FIELDS,
}
SCHEMA = {
    "vocabulary": {str: [str]},
    "kinds": {str: str},
    "descriptions": {str: dict},
    "fillings": {str: float},
}
_FORMAT_4_NOTATION = {"separators": str, "unit": str, "has_few_values": bool}
# These are the decimal and thousands marks that each of format 4's separators stood for.
_FORMAT_4_MARKS = {"1,234": (".", ","), "1.234": (",", "."), "1,5": (",", "")}


def source_keys(source: Source) -> Document:
    table = source if isinstance(source, TableSource) else TableSource(source.data)
    return {
        "data": from_anywhere(source.data),
        "columns": [],
        **keyed(_FIELDS, source),
        "words": source.text,
        "descriptions": {
            k.name: {"kind": k.KIND, "header": k.title, "description": keyed(k.SAVED, k)}
            for k in source.kinds
        },
        "label_file": table.label_file and from_anywhere(table.label_file.data),
        **keyed(_TABLE_FIELDS, table),
    }


def to_keys(encoder: Encoder) -> Document:
    own = [f for f in encoder.features if isinstance(f, Kind) and user_header(f.name)]
    return {
        "vocabulary": {f.name: f.vocabulary for f in encoder.features if f.vocabulary is not None},
        "kinds": {kind.name: kind.KIND for kind in own},
        "descriptions": {kind.name: keyed(kind.SAVED, kind) for kind in own},
        "fillings": dict(encoder.fillings),
    }


def from_anywhere(path: str) -> str:
    """A model may be used from another folder, so its paths are absolute."""
    return path if path in (FRAME, "-") else str(Path(path).absolute())


def from_format_4(document: Document) -> Document:
    """What format 4 did not keep is None, and is then read as that format's program read it."""
    shape = {"kinds": {str: str}, "settings": {"source": {"notations": {str: _FORMAT_4_NOTATION}}}}
    old, settings = conformed(shape, document), document["settings"]
    notations, descriptions = old["settings"]["source"]["notations"], {}
    for name, kind in old["kinds"].items():
        notation = notations.get(name, {"separators": "", "unit": "", "has_few_values": False})
        decimal, thousands = _FORMAT_4_MARKS.get(notation["separators"], (".", ""))
        descriptions[name] = {
            "gaps": list(NOT_AVAILABLE) * (kind == "category"),
            "rare": None,
            "spellings": None,
            "decimal": decimal,
            "thousands": thousands,
            "unit": notation["unit"],
            "signs": None,
            "has_few_values": notation["has_few_values"] or kind == "flag",
        }
    added: Document = dict.fromkeys(("decimal", "above", "cut", "likely_encoding", "label_gaps"))
    source = settings["source"] | added | {"gap": [], "words": [], "descriptions": {}}
    return document | {"settings": settings | {"source": source}, "descriptions": descriptions}


def source_fields(document: Document) -> Document:
    part = document["settings"]["source"]
    require(part["decimal"] in (None, ".", ","), "the decimal mark is wrong")
    require(not isinstance(part["above"], str) or part["above"] == MEDIAN, "above is wrong")
    kinds = []
    for name, each in part["descriptions"].items():
        require(each["kind"] in KINDS and kind_named(each["kind"]).IS_ORDERED, "a kind is unknown")
        kinds.append(
            _described(kind_named(each["kind"])(name, each["header"]), each["description"])
        )
    return {key: part[key] for key in ("data", *_FIELDS)} | {
        "split": parse_split(document["settings"]["split"]),
        "text": part["words"],
        "kinds": tuple(kinds),
    }


def table_source(document: Document) -> TableSource:
    part, names = document["settings"]["source"], document["settings"]["features"]
    require(set(names) == set(document["kinds"]) and part["label"], "a feature is unknown")
    return TableSource(
        **source_fields(document),
        label_file=part["label_file"] and Source(part["label_file"]),
        **{key: part[key] for key in _TABLE_FIELDS},
    )


def table_feature(name: str, vocabulary: tuple[str, ...] | None, kind: str) -> Feature:
    return kind_named(kind)(name, user_header(name) or name, vocabulary)


def plain_encoder(document: Document, feature_named: FeatureNamed) -> Encoder:
    """Build the encoder of the features' own columns."""
    names, fillings = document["settings"]["features"], document["fillings"]
    vocabulary, kinds, descriptions = (document[k] for k in ("vocabulary", "kinds", "descriptions"))
    require(set(kinds.values()) <= set(KINDS), "a kind is unknown")
    own = {name for name in names if user_header(name)}
    require(names and own == set(kinds) == set(descriptions), "a feature is unknown")
    features = [feature_named(f, vocabulary.get(f), kinds.get(f, "")) for f in names]
    features = [
        _described(f, descriptions[f.name]) if isinstance(f, Kind) and f.name in own else f
        for f in features
    ]
    require(set(fillings) <= {feature.name for feature in features}, "a filling has no feature")
    valued = {feature.name for feature in features if isinstance(feature, Valued)}
    require(set(vocabulary) == valued, "the vocabulary does not fit")
    return Encoder(tuple(features), fillings)


def _described(kind: Kind, description: Document) -> Kind:
    kind = replace(kind, **conformed(kind.SAVED, description, "descriptions"))
    kind.check()
    return kind
