"""The part of a model file that holds `dual`'s own weights. See docs/model-file.md."""

from collections.abc import Mapping
from typing import Any

from pokeclass.classifier.arrays import packed, unpacked
from pokeclass.classifier.json_shapes import checked, keyed, require
from pokeclass.classifier.typing_model import TypingModel
from pokeclass.core.models.dual import Dual
from pokeclass.features.clues import NAMES, PLAIN, SAMPLED_NAMES, ClueSource
from pokeclass.features.encoder import feature_named
from pokeclass.features.moves import MOVE_MEASURES, Moves
from pokeclass.features.votes import POLLED

_SCHEMA = {
    "types": [str],
    "clues": [{"feature": str, "vocabulary": ([str], None), "own": [str], "shared": [str]}],
    "fits": [{"features": [str]}],
}
# In the order of the fields that they fill. The axis 2 is for the typing and for the order.
_ARRAYS = {
    "own_centre": "d",
    "shared_centre": "kc",
    "own": "2kd",
    "shared": "2c",
    "bias": "2k",
    "pairs": "kk",
}


def to_typing_document(model: TypingModel) -> dict[str, Any]:
    return {
        "types": model.types,
        "clues": [
            {
                "feature": clue.feature.name,
                "vocabulary": clue.feature.vocabulary,
                "own": clue.own,
                "shared": clue.shared,
                "votes": packed(clue.votes),
            }
            for clue in model.clues
        ],
        "fits": [
            {"features": subset} | {k: packed(array) for k, array in keyed(_ARRAYS, fit).items()}
            for subset, fit in model.fits.items()
        ],
    }


def from_typing_document(
    document: dict[str, Any], temperature: float, own_kinds: Mapping[str, str]
) -> TypingModel:
    plain = checked(_SCHEMA, document, "dual")
    types, clues = plain["types"], []
    for part, arrays in zip(plain["clues"], document["clues"], strict=True):
        name, vocabulary, shared = part["feature"], part["vocabulary"], part["shared"]
        feature = feature_named(name, vocabulary, own_kinds.get(name, "text"))
        own, measures = part["own"], MOVE_MEASURES if isinstance(feature, Moves) else {}
        is_listed, is_polled = vocabulary is not None, bool(POLLED.keys() & shared)
        require(
            set(own) <= {*measures, *([NAMES, SAMPLED_NAMES] if measures else [PLAIN])},
            "a column is unknown",
        )
        require(
            set(shared) <= {*measures, *POLLED} and (is_listed or not shared), "a clue is unknown"
        )
        votes = unpacked(arrays, "votes", (len(vocabulary) + 1 if is_polled else 0, len(types) + 1))
        clues.append(ClueSource(feature, own, shared, votes))
    model = TypingModel(types, tuple(clues), {}, temperature)
    for part, arrays in zip(plain["fits"], document["fits"], strict=True):
        read = model.sources_for(part["features"])
        require(len(read) == len(part["features"]), "a fit has an unknown feature")
        sizes = {
            "2": 2,
            "k": len(types),
            "d": sum(len(clue.own_labels) for clue in read),
            "c": sum(len(clue.shared) for clue in read),
        }
        shapes = {key: tuple(sizes[axis] for axis in axes) for key, axes in _ARRAYS.items()}
        model.fits[part["features"]] = Dual(*(unpacked(arrays, *item) for item in shapes.items()))
    require(tuple(clue.feature.name for clue in clues) in model.fits, "no fit reads every feature")
    return model
