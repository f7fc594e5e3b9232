"""Find or describe Pokémon, and ask a classifier about them."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from pokeclass.answers.assembly import (
    Predictions,
    assemble,
    attack_fields,
    first_type_fields,
    note_no_chart,
    typing_fields,
)
from pokeclass.answers.prediction import Prediction
from pokeclass.battle.advice import advise_on
from pokeclass.battle.damage import type_attacks
from pokeclass.battle.matchups import note_limits
from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.settings import feature_names
from pokeclass.core.posterior import softmax
from pokeclass.dex.loading import load
from pokeclass.dex.lookup import look_up
from pokeclass.dex.schema import Source, stored_columns
from pokeclass.dex.table import Dex, respelled
from pokeclass.dex.typed import typed_stats
from pokeclass.features.kinds import Number
from pokeclass.features.own import with_kinds
from pokeclass.messages import PokeclassError, option, some, some_of
from pokeclass.reporting import collecting_notes, note

Stats = str | Sequence[float]

# How far past the training range is too far, as a share of that range.
_FAR = 0.5


def gather(
    classifier: Fitted,
    queries: Sequence[str],
    source: Source,
    stats: Stats | None,
    files: Sequence[Source],
) -> list[Dex]:
    """The Pokémon looked up in `source`, then the stats, then the files' rows."""
    features, remembered = classifier.settings.features, classifier.settings.source.columns
    # An ability can stop an attack, whether or not the model reads it.
    wanted = stored_columns([*features, "abilities"] if gives_attacks(classifier) else features)
    parts = []
    if queries:
        # Notes on the data set belong to training, not to the few rows picked from it.
        with collecting_notes():
            dex = load(source, (), wanted, remembered)
        parts.append(look_up(dex, queries))
    if stats is not None:
        numbers = (f.name for f in classifier.encoder.features if isinstance(f, Number))
        parts.append(Dex.typed_in(typed_stats(stats, stored_columns(numbers))))
    parts += [load(file, (), wanted, remembered) for file in files]
    if not parts:
        raise PokeclassError(
            "No Pokémon was given. Give a number or a name (503, pikachu), "
            f"{option('stats')} or {option('file')}."
        )
    types, kinds = classifier.typing_types or classifier.types, classifier.encoder.own_kinds
    return [with_kinds(respelled(part, types), kinds) for part in parts]


def gives_attacks(classifier: Fitted) -> bool:
    return bool(classifier.typing_types) and classifier.knows_chart


def answer(classifier: Fitted, parts: Sequence[Dex]) -> Predictions:
    spread = classifier.training.spread
    limits = zip(classifier.encoder.columns, spread.lowest, spread.highest, strict=True)
    ranges = {
        c.feature.name: (low, high) for c, low, high in limits if isinstance(c.feature, Number)
    }
    for rows in parts:
        classifier.check_gaps(rows)
        if gaps := classifier.gaps(rows):
            how = "goes by the rest" if classifier.dual else "marginalises out what is missing"
            note(f"{gaps} The answer {how}.")
        classifier.encoder.note_slips(rows)
        note_extrapolation(rows, ranges)
        _note_foreign_types(classifier, rows)
        if gives_attacks(classifier):
            note_limits(rows, type_attacks())
        elif classifier.typing_types:
            note_no_chart()
    blocks = [block for rows in parts for block in classifier.blocks(rows)]
    return Predictions(blocks, partial(_predictions, classifier))


def _predictions(classifier: Fitted, rows: Dex) -> list[Prediction]:
    scores, typings = classifier.believe(rows)
    are_probabilities = classifier.model.GIVES_PROBABILITIES
    fields = first_type_fields(
        softmax(scores) if are_probabilities else scores, classifier.types, are_probabilities
    )
    if typings and (types := classifier.typing_types):
        fields |= typing_fields(typings, types)
        if classifier.knows_chart:
            fields |= attack_fields(advise_on(typings, types, rows), rows)
    recognisable = rows.has("name")
    if not recognisable.all():
        recognisable |= ~classifier.gaps(rows).incomplete
    recognisable &= rows.has("type1")
    # A model that was split at a number knows its rows only with their numbers.
    if isinstance(classifier.settings.split, int):
        recognisable &= rows.has("id")
    seen = iter(classifier.was_trained_on(rows.take(recognisable)).tolist())
    fields["in_training_set"] = [next(seen) if can_tell else None for can_tell in recognisable]
    return assemble(rows, classifier.settings.model, fields)


def note_extrapolation(rows: Dex, ranges: Mapping[str, tuple[float, float]]) -> None:
    outside = {
        feature: np.abs(rows[feature] - (low + high) / 2) > (0.5 + _FAR) * (high - low)
        for feature, (low, high) in ranges.items()
    }
    if far := {feature: mask for feature, mask in outside.items() if mask.any()}:
        where = rows.locate(np.any(list(far.values()), axis=0))
        note(
            f"The model is extrapolating, so do not trust its confidence. Far outside the training "
            f"range: {', '.join(feature_names(far))}, in {where}."
        )


def _note_foreign_types(classifier: Fitted, rows: Dex) -> None:
    known, names, types = {"", *classifier.types}, rows["name"], rows["type1"]
    if foreign := [row for row, first in enumerate(types) if first not in known]:
        each = (f"{names[row] or rows.where(row)} is {types[row]}" for row in foreign)
        note(
            f"{some_of(each, len(foreign))}, but the model knows only {some(classifier.types)}, "
            "so its answer cannot be right."
        )
