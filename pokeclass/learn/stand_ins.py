"""A model that leans on a feature gets a stand-in, fitted without it, for the rows that lack it.

A feature that settles the training rows leaves a fit no reason to learn from the others, and it
decides the calibration alone. Taking it out of that fit afterwards cannot undo either.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np

from pokeclass.core.arrays import Floats, Ints, order_by_class
from pokeclass.core.metrics import entropy, log_loss
from pokeclass.core.model import Generative
from pokeclass.core.models.tied import Tied
from pokeclass.learn.classifier import Classifier, StandIn
from pokeclass.learn.findings import Places
from pokeclass.learn.training import Training
from pokeclass.learn.tuning import NO_TYPE, Labelled, cross_validate
from pokeclass.messages import PokeclassError
from pokeclass.reporting import collecting_notes
from pokeclass.table.encoder import GapFlag
from pokeclass.table.kinds import Feature
from pokeclass.table.rows import Table

_MOST_EXAMINED, _MOST_GROUPS = 3, 9
# A stand-in learns from a sample of about so many rows, or more if a class is rare.
_SAMPLE_ROWS, _ROWS_OF_RAREST = 4000, 150
# A feature is examined from this share of the evidence on. From the second it hides all others.
_LARGE_SHARE, _NEARLY_ALL = 0.2, 0.9
# A stand-in is fitted if it promises to win back this share of the loss of guessing.
_WORTH_WINNING = 0.05
# The quick fit that makes that promise has at most so many columns.
_QUICK_COLUMNS = 100
# Gaps count as evidence if that makes their training rows likelier by this many nats.
_TELLING_GAPS = 3.0

Refit = Callable[[Table, Sequence[Feature]], Classifier]


def with_stand_ins(fitted: Classifier, training: Training, refit: Refit) -> Classifier:
    """`refit` fits the same model to other rows and features."""
    # A plain generative model needs none, since its marginal is the fit without the feature.
    is_exact = isinstance(fitted.model, Generative) and not (fitted.tuned or fitted.encoder.made)
    if is_exact or not (suspects := _leaned_on(fitted)):
        return fitted
    rows, alone = training.rows.take(_sample(training.first)), fitted
    x = fitted.encoder.encode(rows)
    waiting = list(suspects.items())
    # The list grows as it is read, by what each stand-in leans on in its turn.
    for places, share in waiting:
        lacked = [fitted.encoder.features[j] for j in places]
        # A plain fit stays the one in books for the gaps that it has a filling for.
        may_take = bool(fitted.tuned) or _has_no_estimate_for_gaps(fitted, places)
        gaps = _rows_with_gaps(training.rows, lacked) if may_take else rows.take(np.arange(0))
        is_first = not fitted.stand_ins
        if (is_first and _hides_all(fitted, share)) or _is_worth_it(fitted, rows, x, places, gaps):
            with collecting_notes(), suppress(PokeclassError):
                other = refit(rows, [f for f in fitted.encoder.features if f not in lacked])
                is_filled = may_take and any(f.name in fitted.encoder.fillings for f in lacked)
                takes_gaps = is_filled and not (len(gaps) and _gaps_tell(alone, other, gaps))
                stand_in = StandIn(tuple(f.name for f in lacked), takes_gaps, other)
                # The last that suits a row answers it, so those that lack most come last.
                ranked = sorted((*fitted.stand_ins, stand_in), key=lambda each: len(each.lacks))
                fitted = replace(fitted, stand_ins=tuple(ranked))
                wider = _with_next_leaned_on(fitted, places, other)
                if wider and wider not in dict(waiting) and len(waiting) < _MOST_GROUPS:
                    waiting.append((wider, share))
    if any(each.takes_gaps for each in fitted.stand_ins):
        answers = fitted.decide(fitted.scores(training.rows))
        correct = int((answers == training.rows.class_numbers(fitted.types)).sum())
        fitted = replace(fitted, training=replace(fitted.training, correct=correct))
    return fitted


def _rows_with_gaps(rows: Table, features: Sequence[Feature]) -> Table:
    """Return a sample of the rows that have a gap in each of these features."""
    is_gap = np.all([~feature.is_known(rows) for feature in features], axis=0)
    return rows.take(np.flatnonzero(is_gap)[:_SAMPLE_ROWS])


def _leaned_on(fitted: Classifier) -> dict[Places, float]:
    """Return the strongest features, alone and together, with their shares of the evidence."""
    strength = _strengths(fitted)
    shares = strength / (strength.sum() or 1)
    strongest = sorted(np.argsort(-shares)[:_MOST_EXAMINED].tolist())
    sizes = range(1, min(len(strongest) + 1, len(shares)))
    groups = (group for size in sizes for group in combinations(strongest, size))
    found = {group: float(shares[list(group)].sum()) for group in groups}
    return {group: share for group, share in found.items() if share >= _LARGE_SHARE * len(group)}


def _with_next_leaned_on(fitted: Classifier, lacked: Places, stand_in: Classifier) -> Places:
    """Add the feature that hides all others from the stand-in. Return nothing if none does."""
    strength = _strengths(stand_in)
    if len(strength) < 2 or strength.max() <= _NEARLY_ALL * strength.sum():
        return ()
    names = [feature.name for feature in fitted.encoder.features]
    return tuple(sorted((*lacked, names.index(stand_in.encoder.features[strength.argmax()].name))))


def _has_no_estimate_for_gaps(fitted: Classifier, places: Places) -> bool:
    """Tell whether some class has no gap here, so that the flag's weight grows without end."""
    encoder, means = fitted.encoder, np.array(fitted.training.means)
    flags = [
        j
        for j, (column, source) in enumerate(zip(encoder.columns, encoder.sources, strict=True))
        if isinstance(column.feature, GapFlag) and source[0] in places
    ]
    return bool((means[:, flags] == 0).any())


def _strengths(fitted: Classifier) -> Floats:
    """Return about how much of the scores' variance each feature brings."""
    strength = np.zeros(len(fitted.encoder.features))
    if fitted.findings and fitted.findings.importance:
        parts = [(places, size**2) for places, size in fitted.findings.importance.items()]
    else:
        parts = list(zip(fitted.encoder.sources, _separations(fitted).tolist(), strict=True))
    for places, size in parts:
        strength[list(places)] += size
    return strength


def _separations(fitted: Classifier) -> Floats:
    """Return each column's variance between the classes, over its variance within them."""
    training = fitted.training
    shares = np.array(list(training.by_type.values())) / training.rows
    between = shares @ (np.array(training.means) - training.spread.mean) ** 2
    total = np.square(training.spread.deviation)
    return np.asarray(between / np.maximum(total - between, np.where(total > 0, total / 1000, 1)))


def _sample(y: Ints) -> Ints:
    """Take every so many rows of each class."""
    sizes = np.bincount(y)
    step = max(min(len(y) // _SAMPLE_ROWS, sizes[sizes > 0].min() // _ROWS_OF_RAREST), 1)
    return np.sort(order_by_class(y)[::step])


def _hides_all(fitted: Classifier, share: float) -> bool:
    """A linear fit cannot tell what a bent boundary would find in the other features."""
    may_bend = fitted.candidates or fitted.encoder.made or fitted.settings.model == "separate"
    return bool(may_bend) and share >= _NEARLY_ALL


def _is_worth_it(fitted: Classifier, rows: Table, x: Floats, lacked: Places, gaps: Table) -> bool:
    """Tell whether a quick fit without these features does far better than this one lacking them.

    x holds the encoded rows, and `gaps` the training rows in which the features have gaps.
    """
    encoder, y = fitted.encoder, rows.class_numbers(fitted.types)
    is_lost = np.array([not set(lacked).isdisjoint(source) for source in encoder.sources])
    order = np.argsort(-_separations(fitted), kind="stable")
    kept = order[~is_lost[order]][:_QUICK_COLUMNS]
    is_held = np.zeros(len(y), dtype=bool)
    is_held[order_by_class(y)[1::2]] = True
    if len(np.unique(y[~is_held])) < 2:
        return False
    rest = Labelled(x[:, kept], encoder.kinds[kept], y, np.full(len(y), NO_TYPE))
    quick = cross_validate(Tied, rest, [is_held], {"shrinkage": 0.05}, is_plain=True)
    names = {encoder.features[j].name for j in lacked}
    others = {name: column for name, column in rows.columns.items() if name not in names}
    scores = [fitted.scores(replace(rows, columns=others).take(is_held))]
    if len(gaps):
        as_gap = np.where(is_lost, encoder.encode(gaps)[0], x[is_held])
        scores.append(fitted.matrix_scores(encoder.extend(encoder.plain_columns(as_gap).x)))
    sizes = np.bincount(y)
    if fitted.model.GIVES_PROBABILITIES:
        loss = max(log_loss(each, y[is_held]) for each in scores)
        return bool(loss - quick.log_loss > _WORTH_WINNING * entropy(sizes))
    accuracy = min((fitted.decide(each) == y[is_held]).mean() for each in scores)
    return bool(quick.accuracy - accuracy > _WORTH_WINNING * (1 - sizes.max() / len(y)))


def _gaps_tell(fitted: Classifier, stand_in: Classifier, gaps: Table) -> bool:
    y = gaps.class_numbers(fitted.types)
    gain = log_loss(stand_in.scores(gaps), y) - log_loss(fitted.scores(gaps), y)
    return len(gaps) * gain > _TELLING_GAPS
