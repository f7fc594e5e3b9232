"""This part of a model file holds `dual`'s own weights. See docs/model-file.md."""

from collections.abc import Mapping
from typing import Any

from pokeclass.game.features import feature_named
from pokeclass.game.move_features import MOVE_MEASURES, Moves
from pokeclass.learn.model_file.shapes import conformed, packed, require, unpacked
from pokeclass.typings.affinities import COUNTED_CLUES
from pokeclass.typings.clues import NAMES, PLAIN, SAMPLED_NAMES, ClueSource
from pokeclass.typings.dual import Dual
from pokeclass.typings.model import FeatureSubset, TypingModel

_SCHEMA = {
    "types": [str],
    "clues": [{"feature": str, "vocabulary": ([str], None), "own": [str], "shared": [str]}],
    "fits": [{"features": [str]}],
}
# The axis 2 is for the typing and for the order.
_ARRAYS = {
    "own_centre": "d",
    "shared_centre": "kc",
    "own": "2kd",
    "shared": "2c",
    "bias": "2k",
    "pairs": "kk",
}
# The fields of `Dual` whose keys differ.
_FIELDS = {"own_centre": "column_centre", "own": "per_class"}


def to_typing_document(model: TypingModel) -> dict[str, Any]:
    return {
        "types": model.types,
        "clues": [
            {
                "feature": clue.feature.name,
                "vocabulary": clue.feature.vocabulary,
                "own": clue.columns,
                "shared": clue.shared,
                "votes": packed(clue.votes),
            }
            for clue in model.clues
        ],
        "fits": [
            {"features": subset} | {k: packed(getattr(fit, _FIELDS.get(k, k))) for k in _ARRAYS}
            for subset, fit in model.fits.items()
        ],
    }


def from_typing_document(
    document: dict[str, Any],
    temperature: float,
    user_kinds: Mapping[str, str],
    move_types: tuple[str, ...],
) -> TypingModel:
    plain = conformed(_SCHEMA, document, "dual")
    types, clues = plain["types"], []
    for part, arrays in zip(plain["clues"], document["clues"], strict=True):
        name, vocabulary, shared = part["feature"], part["vocabulary"], part["shared"]
        feature = feature_named(name, vocabulary, user_kinds.get(name, "category"), move_types)
        own, measures = part["own"], MOVE_MEASURES if isinstance(feature, Moves) else {}
        is_listed, is_polled = vocabulary is not None, bool(COUNTED_CLUES.keys() & shared)
        require(
            set(own) <= {*measures, *([NAMES, SAMPLED_NAMES] if measures else [PLAIN])},
            "a column is unknown",
        )
        require(
            set(shared) <= {*measures, *COUNTED_CLUES} and (is_listed or not shared),
            "a clue is unknown",
        )
        votes = unpacked(arrays, "votes", (len(vocabulary) + 1 if is_polled else 0, len(types) + 1))
        clues.append(ClueSource(feature, own, shared, votes))
    fits: dict[FeatureSubset, Dual] = {}
    model = TypingModel(types, tuple(clues), fits, temperature)
    for part, arrays in zip(plain["fits"], document["fits"], strict=True):
        read = model.sources_for(part["features"])
        require(len(read) == len(part["features"]), "a fit has an unknown feature")
        sizes = {
            "2": 2,
            "k": len(types),
            "d": sum(len(clue.column_labels) for clue in read),
            "c": sum(len(clue.shared) for clue in read),
        }
        shapes = {key: tuple(sizes[axis] for axis in axes) for key, axes in _ARRAYS.items()}
        fits[part["features"]] = Dual(
            **{_FIELDS.get(k, k): unpacked(arrays, k, shape) for k, shape in shapes.items()}
        )
    require(model.features in model.fits, "no fit reads every feature")
    return model
