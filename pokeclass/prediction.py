"""Find or describe Pokémon, and ask a classifier about them."""

from collections.abc import Sequence

import numpy as np

from pokeclass.answers import Answers, assemble, best_attacks, rank
from pokeclass.classifier import Classifier, any_gap, describe_gaps
from pokeclass.core.posterior import softmax
from pokeclass.dex.cells import typed_stats
from pokeclass.dex.schema import MEASURES, Source, stored_columns
from pokeclass.dex.table import Dex, join
from pokeclass.features import unknown_values
from pokeclass.messages import PokeclassError, some

Stats = str | Sequence[float]

# How far past the training range is too far, as a share of that range.
_FAR = 0.5


def gather(
    classifier: Classifier,
    notes: list[str],
    queries: Sequence[str],
    source: Source,
    stats: Stats | None,
    file: Source | None,
    loaded: Dex | None = None,
) -> Dex:
    """The Pokémon looked up in `source`, then the stats, then the file's rows."""
    parts = []
    if queries:
        from pokeclass.dex.lookup import look_up

        # Notes on the data set belong to training, not to the few rows picked from it.
        dex = loaded if loaded and loaded.source == source.data else _read(classifier, source, [])
        parts.append(look_up(dex, queries))
    if stats is not None:
        parts.append(Dex.typed_in(typed_stats(stats)))
    if file:
        parts.append(_read(classifier, file, notes))
    if not parts:
        raise PokeclassError(
            "No Pokémon was given. Give a number or a name (503, pikachu), --stats or --file."
        )
    return join(parts)


def _read(classifier: Classifier, source: Source, notes: list[str]) -> Dex:
    # Imported here, since pandas is slow to load and typed-in stats do without it.
    from pokeclass.dex.reader import read

    settings = classifier.settings
    wanted = stored_columns(settings.features)
    return read(source, notes, wanted=wanted, remembered=settings.source.columns)


def answer(classifier: Classifier, rows: Dex, notes: list[str]) -> Answers:
    scores = classifier.scores(rows)
    gaps = classifier.gaps(rows)
    if gaps:
        notes.append(f"{describe_gaps(rows, gaps)} The answer marginalises out what is missing.")
    notes.extend(unknown_values(rows, classifier.settings.features, classifier.encoder.vocabulary))
    spread = classifier.training.spread
    features = [column.feature for column in classifier.encoder.columns]
    ranges = dict(zip(features, zip(spread.lowest, spread.highest, strict=True), strict=True))
    notes.extend(extrapolation(rows, ranges) + _foreign_types(classifier, rows))

    attacks = None
    if are_probabilities := classifier.model.GIVES_PROBABILITIES:
        scores = softmax(scores)
        if classifier.settings.types is None:
            attacks = best_attacks(scores, classifier.training.pairs, rows, notes)
    recognisable = rows.has("type1") & (rows.has("name") | ~any_gap(rows, gaps))
    seen = zip(classifier.was_trained_on(rows).tolist(), recognisable, strict=True)
    trained_on = [was_seen if is_recognisable else None for was_seen, is_recognisable in seen]
    ranked = rank(scores, classifier.types)
    model = classifier.settings.model
    return Answers(assemble(rows, model, ranked, trained_on, attacks, are_probabilities), notes)


def extrapolation(rows: Dex, ranges: dict[str, tuple[float, float]]) -> list[str]:
    outside = {
        feature: np.abs(rows[feature] - (low + high) / 2) > (0.5 + _FAR) * (high - low)
        for feature, (low, high) in ranges.items()
        if feature in MEASURES
    }
    if not (far := {feature: mask for feature, mask in outside.items() if mask.any()}):
        return []
    return [
        f"The model is extrapolating, so do not trust its confidence. Far outside the training "
        f"range: {', '.join(far)}, in {rows.locate(any_gap(rows, far))}."
    ]


def _foreign_types(classifier: Classifier, rows: Dex) -> list[str]:
    known = {"", *classifier.types}
    names = zip(rows["name"], rows["type1"], strict=True)
    foreign = [
        f"{name or rows.where(row)} is {first}"
        for row, (name, first) in enumerate(names)
        if first not in known
    ]
    if not foreign:
        return []
    return [
        f"{some(foreign)}, but the model knows only {some(classifier.types)}, "
        "so its answer cannot be right."
    ]
