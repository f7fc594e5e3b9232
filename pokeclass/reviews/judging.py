"""Each row is judged by a model that never saw its group, and the verdicts are scored."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from pokeclass.answers.prediction import Typing
from pokeclass.core import metrics
from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.folds import assign_folds
from pokeclass.core.posterior import softmax
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.evaluation import Score
from pokeclass.learn.reasons import Reasoner
from pokeclass.learn.settings import Settings
from pokeclass.learn.tuning import FOLDS
from pokeclass.messages import PokeclassError
from pokeclass.reporting import collecting_notes, tracked
from pokeclass.reviews.result import Balance, Review, Verdict
from pokeclass.table.rows import Table, feature_names, place

Rows = TypeVar("Rows", bound=Table)
Fitted = TypeVar("Fitted", bound=Classifier)

TYPINGS_KEPT = 3
# Reasons take a number for each row, class and column.
_MOST_ROWS_PER_BLOCK = 2048
_FEW_ROWS = 40
_LOW_ACCURACY = 1 / 3
_NO_REASON = "Nothing in it stands out, and {} is the likelier in this table."


class Belief(NamedTuple):
    """A belief is what a model thinks of one row."""

    likeliest: list[Typing]
    chance_of_actual: float


def held_out_blocks(
    rows: Rows, types: Sequence[str], seed: int, fit: Callable[[Rows], Fitted], fewest_types: int
) -> Iterator[tuple[Fitted, Ints, Rows]]:
    """Yield each block of rows with its places, after the model that was fitted without it."""
    if not (len(rows) and (groups := rows.fold_groups()).max()):
        return
    folds = assign_folds(groups, rows.class_numbers(types), FOLDS, seed)
    for fold in tracked("Reviewing", np.unique(folds).tolist()):
        known, places = rows.take(folds != fold), np.flatnonzero(folds == fold)
        if len(set(known.labels.tolist())) < fewest_types:
            continue
        # A note about one fold's rows would only mislead.
        with collecting_notes():
            classifier = fit(known)
        parts = classifier.blocks(rows.take(places))
        for block in (block for part in parts for block in part.blocks(_MOST_ROWS_PER_BLOCK)):
            yield classifier, places[: len(block)], block
            places = places[len(block) :]


def single_label_beliefs(
    scores: Floats, trained: Sequence[str], labels: Sequence[str], rows: Table
) -> Iterator[Belief]:
    """A label that the model was not trained on has no chance, and neither has a pair."""
    chances = softmax(scores) @ np.equal.outer(trained, labels)
    best = np.argsort(-chances, axis=1, kind="stable")[:, :TYPINGS_KEPT]
    of_best = np.take_along_axis(chances, best, axis=1).tolist()
    of_actual = chances[np.arange(len(rows)), rows.class_numbers(labels)]
    of_actual = np.where(rows.second_labels == "", of_actual, 0.0).tolist()
    for places, its_chances, chance in zip(best.tolist(), of_best, of_actual, strict=True):
        pairs = zip(places, its_chances, strict=True)
        yield Belief([Typing([labels[n]], p) for n, p in pairs], chance)


def verdicts_on(
    rows: Table, classifier: Classifier, beliefs: Iterable[Belief]
) -> Iterator[Verdict]:
    reasoner = Reasoner(classifier, rows)
    columns = rows.ids(), rows["name"].tolist(), rows.lines.tolist(), rows.both_labels(), beliefs
    for row, (its_id, name, line, actual, belief) in enumerate(zip(*columns, strict=True)):
        best = belief.likeliest[0].types
        rival = belief.likeliest[:2][-1].types if set(best) == set(actual) else actual
        yield Verdict(
            its_id,
            name or None,
            list(actual),
            belief.chance_of_actual,
            list(best),
            belief.likeliest,
            reasoner.reasons(row, best, rival) or [_NO_REASON.format("/".join(best))],
            place(rows.source, line),
        )


def review_of(
    rows: Table, settings: Settings, verdicts: Iterable[Verdict], handicaps: Sequence[str] = ()
) -> Review:
    """Return what any table's review holds. `handicaps` say why the model may know little."""
    ranked = sorted(verdicts, key=lambda verdict: verdict.probability)
    right = np.array([verdict.is_right for verdict in ranked], dtype=bool)
    sureness = np.array([verdict.typings[0].probability for verdict in ranked])
    score = Score(len(right), int(right.sum())) if ranked else None
    error = metrics.calibration_error(metrics.reliability(sureness, right)) if score else None
    sizes, source = Counter(rows.labels.tolist()), settings.source
    return Review(
        game=source.game_name,
        data=source.data,
        rows=len(rows),
        features=feature_names(settings.features),
        typing_accuracy=score.accuracy if score else None,
        typing_interval=score.interval if score else None,
        typing_calibration_error=error,
        move_rule_accuracy=None,
        caution=_caution(score, handicaps, source.words.groups),
        pokemon=ranked,
        balance=[Balance(label, sizes[label]) for label in rows.naming.in_order(sizes)],
        problems=[],
        words=source.words,
    )


def only(review: Review, asked: Table) -> Review:
    """Keep the verdicts on these rows, in their order."""
    by_place, kept = {verdict.place: verdict for verdict in review.pokemon}, {}
    for name, line in zip(asked["name"].tolist(), asked.lines.tolist(), strict=True):
        if (where := place(asked.source, line)) not in by_place:
            cause = f"it has no {review.words.type}, or too few other rows have one"
            raise PokeclassError(f"{name or where} cannot be judged: {cause}.")
        kept[where] = by_place[where]
    return replace(review, pokemon=list(kept.values()), is_by_name=True)


def _caution(score: Score | None, handicaps: Sequence[str], groups: str) -> str | None:
    if score is None:
        return f"Nothing can be judged. The model needs more {groups}, and a column to learn from."
    causes = [f"there are only {score.rows} rows"] * (score.rows < _FEW_ROWS) + list(handicaps)
    if score.accuracy < _LOW_ACCURACY:
        causes.append("most of its answers are wrong")
    if not causes:
        return None
    return f"The model knows little here, since {' and '.join(causes)}. Take the misfits as hints."
