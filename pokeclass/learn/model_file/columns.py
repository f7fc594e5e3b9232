"""A model file keeps where the rows came from, and how each of their columns is read."""

from collections.abc import Callable
from pathlib import Path

from pokeclass.learn.model_file.shapes import Document, require
from pokeclass.table.encoder import Encoder
from pokeclass.table.features import KINDS, Feature, Valued, own_feature
from pokeclass.table.rows import FRAME, user_header
from pokeclass.table.source import Notation, Source, TableSource, parse_split

# It is given a feature's name, vocabulary and kind.
FeatureNamed = Callable[[str, tuple[str, ...] | None, str], Feature]

SOURCE = {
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
SCHEMA = {"vocabulary": {str: [str]}, "kinds": {str: str}, "fillings": {str: float}}


def source_keys(source: Source) -> Document:
    table = source if isinstance(source, TableSource) else TableSource(source.data)
    return {
        "data": from_anywhere(source.data),
        "columns": [],
        "encoding": source.encoding,
        "label": source.label,
        "drop": source.drop,
        "category": source.category,
        "group": source.group,
        "notations": {name: each._asdict() for name, each in source.notations},
        "label_file": table.label_file and from_anywhere(table.label_file.data),
        "headers": table.headers,
        "id_header": table.id_header,
    }


def to_keys(encoder: Encoder) -> Document:
    return {
        "vocabulary": {f.name: f.vocabulary for f in encoder.features if f.vocabulary is not None},
        "kinds": encoder.user_kinds,
        "fillings": dict(encoder.fillings),
    }


def from_anywhere(path: str) -> str:
    """A model may be used from another folder, so its paths are absolute."""
    return path if path in (FRAME, "-") else str(Path(path).absolute())


def from_format_4(document: Document) -> Document:
    return document


def source_fields(document: Document) -> Document:
    part = document["settings"]["source"]
    shared = ("data", "encoding", "label", "drop", "category", "group")
    return {key: part[key] for key in shared} | {
        "split": parse_split(document["settings"]["split"]),
        "notations": tuple((name, Notation(**each)) for name, each in part["notations"].items()),
    }


def table_source(document: Document) -> TableSource:
    part, names = document["settings"]["source"], document["settings"]["features"]
    require(set(names) == set(document["kinds"]) and part["label"], "a feature is unknown")
    return TableSource(
        **source_fields(document),
        label_file=part["label_file"] and Source(part["label_file"]),
        headers=part["headers"],
        id_header=part["id_header"],
    )


def table_feature(name: str, vocabulary: tuple[str, ...] | None, kind: str) -> Feature:
    return own_feature(name, kind, vocabulary)


def plain_encoder(document: Document, feature_named: FeatureNamed) -> Encoder:
    """Build the encoder of the features' own columns."""
    names, fillings = document["settings"]["features"], document["fillings"]
    vocabulary, kinds = document["vocabulary"], document["kinds"]
    require(set(kinds.values()) <= set(KINDS), "a kind is unknown")
    require(names and all(map(user_header, kinds)), "a feature is unknown")
    features = [feature_named(f, vocabulary.get(f), kinds.get(f, "")) for f in names]
    require(set(fillings) <= {feature.name for feature in features}, "a filling has no feature")
    encoder = Encoder(tuple(features), fillings)
    valued = {feature.name for feature in features if isinstance(feature, Valued)}
    require(
        set(vocabulary) == valued and kinds == encoder.user_kinds, "the vocabulary does not fit"
    )
    return encoder
