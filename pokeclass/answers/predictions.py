"""Find or describe Pokémon, and ask a classifier about them."""

from collections.abc import Sequence

import numpy as np

from pokeclass.answers.ranking import Prediction, assemble, best_attacks, rank
from pokeclass.classifier.fitted import Fitted
from pokeclass.core.posterior import softmax
from pokeclass.dex.loading import load
from pokeclass.dex.lookup import look_up
from pokeclass.dex.reading.cells import typed_stats
from pokeclass.dex.schema import MEASURES, Source, stored_columns
from pokeclass.dex.table import Dex, join, respelled
from pokeclass.messages import PokeclassError, option, some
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
) -> Dex:
    """The Pokémon looked up in `source`, then the stats, then the files' rows."""
    wanted = stored_columns(classifier.settings.features)
    remembered = classifier.settings.source.columns
    parts = []
    if queries:
        # Notes on the data set belong to training, not to the few rows picked from it.
        with collecting_notes():
            dex = load(source, (), wanted, remembered)
        parts.append(look_up(dex, queries))
    if stats is not None:
        parts.append(Dex.typed_in(typed_stats(stats)))
    parts += [load(file, (), wanted, remembered) for file in files]
    if not parts:
        raise PokeclassError(
            "No Pokémon was given. Give a number or a name (503, pikachu), "
            f"{option('stats')} or {option('file')}."
        )
    return respelled(join(parts), classifier.types)


def answer(classifier: Fitted, rows: Dex) -> list[Prediction]:
    scores = classifier.scores(rows)
    if gaps := classifier.gaps(rows):
        note(f"{gaps} The answer marginalises out what is missing.")
    classifier.encoder.note_slips(rows)
    spread = classifier.training.spread
    features = [column.feature.name for column in classifier.encoder.columns]
    ranges = zip(features, zip(spread.lowest, spread.highest, strict=True), strict=True)
    note_extrapolation(rows, dict(ranges))
    _note_foreign_types(classifier, rows)

    attacks = None
    if are_probabilities := classifier.model.GIVES_PROBABILITIES:
        scores = softmax(scores)
        if classifier.settings.types is None:
            attacks = best_attacks(scores, classifier.training.pairs, rows)
    recognisable = rows.has("type1") & (rows.has("name") | ~gaps.incomplete)
    seen = zip(classifier.was_trained_on(rows).tolist(), recognisable, strict=True)
    trained_on = [was_seen if is_recognisable else None for was_seen, is_recognisable in seen]
    ranked = rank(scores, classifier.types)
    return assemble(rows, classifier.settings.model, ranked, trained_on, attacks, are_probabilities)


def note_extrapolation(rows: Dex, ranges: dict[str, tuple[float, float]]) -> None:
    outside = {
        feature: np.abs(rows[feature] - (low + high) / 2) > (0.5 + _FAR) * (high - low)
        for feature, (low, high) in ranges.items()
        if feature in MEASURES
    }
    if far := {feature: mask for feature, mask in outside.items() if mask.any()}:
        note(
            f"The model is extrapolating, so do not trust its confidence. Far outside the training "
            f"range: {', '.join(far)}, in {rows.locate(np.any(list(far.values()), axis=0))}."
        )


def _note_foreign_types(classifier: Fitted, rows: Dex) -> None:
    known = {"", *classifier.types}
    names = zip(rows["name"], rows["type1"], strict=True)
    foreign = [
        f"{name or rows.where(row)} is {first}"
        for row, (name, first) in enumerate(names)
        if first not in known
    ]
    if foreign:
        note(
            f"{some(foreign)}, but the model knows only {some(classifier.types)}, "
            "so its answer cannot be right."
        )
