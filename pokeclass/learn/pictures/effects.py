"""An effect is one feature's part in the log-odds, along the feature's values.

It is the part that `explain` shows for a row with that value. It comes from the model alone, so a
long table is drawn as quickly as a short one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, row_blocks
from pokeclass.core.training_set import CATEGORY, NUMBER
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.importance import column_strengths, ranked_sources, source_title
from pokeclass.learn.pictures.captions import class_of_interest
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import note
from pokeclass.table.encoder import GapFlag, MadeColumn
from pokeclass.table.kinds import Feature, Flag, Number
from pokeclass.table.rows import Table

MOST_PANELS = 9
MISSING = "(missing)"
_STEPS = 200
# Of a feature with more values, such as words, only the strongest are worked out.
_MOST_VALUES = 200
# A tail that is longer than the range of the other rows is cut to this share of that range.
_TAIL = 0.5


class Line(NamedTuple):
    values: Floats  # (n,), rising
    log_odds: Floats  # (n, k)
    rug: Floats  # values that each stand for an equal share of the training rows
    ends: tuple[float, float]  # of the training rows, which a long tail puts beyond `values`


class Bars(NamedTuple):
    names: list[str]
    log_odds: Floats  # (n, k)
    rows: Ints  # the training rows that have each
    left_out: int = 0  # so many more values have no bar

    def take(self, places: Ints) -> "Bars":
        names, left_out = [self.names[j] for j in places], len(self.names) - len(places)
        return Bars(names, self.log_odds[places], self.rows[places], self.left_out + left_out)


class Effect(NamedTuple):
    """A number has a line, and a bar if it has gaps. Any other feature has bars alone.

    Each of two classes is set against the other, and each of more against the mean of all.
    """

    feature: Feature
    line: Line | None
    bars: Bars


@dataclass(frozen=True)
class Effects:
    classifier: Classifier
    classes: list[str]  # in the order of the log-odds
    strongest: list[Effect]
    pairs: list[str]  # that are as strong as a feature that is drawn


def effects(classifier: Classifier) -> Effects:
    encoder, centre = classifier.encoder, np.array(classifier.training.spread.mean)
    if classifier.model.terms(centre, centre) is None:
        raise PokeclassError(
            f"In {classifier.settings.model} all features act together, so none has an effect of "
            f"its own. Train with {option('model', 'logistic')} instead."
        )
    if classifier.findings is None:
        note("This model is from an earlier release, so it has no rug. Train it again for one.")
    ranked = ranked_sources(classifier)
    drawn = [places for places in ranked if len(places) == 1][:MOST_PANELS]
    stronger = ranked[: ranked.index(drawn[-1]) + 1] if len(drawn) == MOST_PANELS else ranked
    pairs = [source_title(encoder, places) for places in stronger if len(places) == 2]
    found = [_Probe(classifier, place).effect() for (place,) in drawn]
    return Effects(classifier, _classes(classifier), found, pairs)


@dataclass(frozen=True)
class _Probe:
    """A probe sets one feature's columns to chosen values, and reads the model's terms."""

    classifier: Classifier
    place: int  # of the feature

    def effect(self) -> Effect:
        feature, spread = self._feature, self.classifier.training.spread
        shares, line, left_out = np.take(spread.mean, self._own), None, 0
        gaps = spread.mean[self._gap_flag[0]] if self._gap_flag else 0.0
        if isinstance(feature, Number):
            ends = spread.lowest[self._own[0]], spread.highest[self._own[0]]
            rug = self._quantiles(feature)
            values = along(rug, ends)
            line = Line(values, self._log_odds(values[:, None]), rug, ends)
            names, log_odds, shares = [], line.log_odds[:0], shares[:0]
        elif isinstance(feature, Flag):
            ones = shares[0] - gaps * self.classifier.encoder.fillings.get(feature.name, 0)
            names, shares = ["0", "1"], np.array([1 - gaps - ones, ones])
            log_odds = self._log_odds(np.array([[0.0], [1.0]]))
        else:
            strengths = np.ptp(column_strengths(self.classifier)[:, self._own], axis=0)
            chosen = np.sort(np.argsort(-strengths, kind="stable")[:_MOST_VALUES])
            names, left_out = (
                np.take(value_names(feature), chosen).tolist(),
                len(shares) - len(chosen),
            )
            log_odds, shares = self._log_odds_of_values(chosen), shares[chosen]
        if self._gap_flag:
            filled = np.full((1, len(self._own)), self.classifier.encoder.fillings[feature.name])
            log_odds = np.vstack([log_odds, self._log_odds(filled, is_gap=True)])
            names, shares = [*names, MISSING], np.append(shares, gaps)
        rows = np.rint(shares * self.classifier.training.rows).astype(np.intp)
        return Effect(feature, line, Bars(names, log_odds, rows, left_out))

    def _log_odds_of_values(self, chosen: Ints) -> Floats:
        """A row has one value of a category, but many words or items, each against its absence."""
        highest = np.take(self.classifier.training.spread.highest, self._own)
        alone = (chosen[:, None] == np.arange(len(highest))) * highest
        if self._feature.COLUMN_KIND == CATEGORY:
            return self._log_odds(alone)
        return self._log_odds(alone) - self._log_odds(np.zeros((1, len(highest))))

    def _log_odds(self, values: Floats, is_gap: bool = False) -> Floats:
        """Map values (n, the feature's columns) to their parts in the log-odds (n, k).

        A pair of features is averaged over the other one. Each of its columns is a product of
        two factors, so it does not matter which values of the other features share a row.
        """
        settings = np.pad(values, [(0, 0), (0, len(self._gap_flag))], constant_values=is_gap)
        own, in_pairs = self._terms(settings)
        return _between_classes(self.classifier, own + in_pairs - self._usual_part_in_pairs)

    @cached_property
    def _usual_part_in_pairs(self) -> Floats:
        return np.asarray(self._terms(self._others[:, self._own + self._gap_flag])[1].mean(axis=0))

    def _terms(self, settings: Floats) -> tuple[Floats, Floats]:
        """Return the sums (n, k) of the feature's own terms, and of its terms with any other."""
        classifier, centre = self.classifier, np.array(self.classifier.training.spread.mean)
        x = np.zeros((len(settings), len(centre)))
        for row in self._others:
            plain = np.tile(row, (len(settings), 1))
            plain[:, self._own + self._gap_flag] = settings
            x += classifier.encoder.extend(plain) / len(self._others)
        sums = []
        for part in row_blocks(len(x), x.shape[1] * len(classifier.types)):
            terms = classifier.model.terms(x[part, None], centre)
            assert terms is not None
            sums.append(terms @ self._is_own_or_paired)
        own, in_pairs = np.moveaxis(classifier.calibrated.apply_temperature(np.vstack(sums)), -1, 0)
        return own, in_pairs

    @cached_property
    def _others(self) -> Floats:
        """Make rows of plain columns in which each feature is spread as it was in training."""
        columns = self.classifier.encoder.columns
        width = sum(not isinstance(feature, MadeColumn) for feature, _ in columns)
        mean = np.array(self.classifier.training.spread.mean[:width])
        quantiles = {
            j: found[1::2]
            for j, (feature, _) in enumerate(columns[:width])
            if isinstance(feature, Number) and len(found := self._quantiles(feature))
        }
        if not (quantiles and self._is_own_or_paired[:, 1].any()):
            return mean[None]
        rows = np.tile(mean, (min(map(len, quantiles.values())), 1))
        for j, found in quantiles.items():
            rows[:, j] = found[: len(rows)]
        return rows

    def _quantiles(self, feature: Feature) -> Floats:
        findings = self.classifier.findings
        return np.array(findings.quantiles.get(feature.name, ()) if findings else ())

    @property
    def _feature(self) -> Feature:
        return self.classifier.encoder.features[self.place]

    @cached_property
    def _own(self) -> list[int]:
        columns = self.classifier.encoder.columns
        return [j for j, (feature, _) in enumerate(columns) if feature is self._feature]

    @cached_property
    def _gap_flag(self) -> list[int]:
        columns, name = self.classifier.encoder.columns, self._feature.name
        return [j for j, (f, _) in enumerate(columns) if isinstance(f, GapFlag) and f.name == name]

    @cached_property
    def _is_own_or_paired(self) -> Floats:
        """Mark the columns (d, 2) that come from this feature alone, and with another."""
        sizes = [len(s) * (self.place in s) for s in self.classifier.encoder.sources]
        return np.equal.outer(sizes, [1, 2]).astype(float)


def effects_on_rows(classifier: Classifier, rows: Table) -> Effects:
    """Read the effects from the training rows, for a model that is no sum over its columns.

    A bar is the feature's mean part among the rows that have that value.
    """
    features = classifier.encoder.features
    parts = classifier.evidence(rows)[:, : len(classifier.types), : len(features)]
    parts = _between_classes(classifier, np.nan_to_num(parts).swapaxes(1, 2))
    strongest = np.argsort(-np.ptp(parts, axis=2).mean(axis=0), kind="stable")[:MOST_PANELS]
    found = []
    for place in strongest:
        feature = features[place]
        if (is_known := feature.is_known(rows)).any():
            x = np.asarray(feature.encode(rows.take(is_known)), dtype=float)
            found.append(_effect_on_rows(feature, x, parts[is_known, place]))
    return Effects(classifier, _classes(classifier), found, [])


def _effect_on_rows(feature: Feature, x: Floats, parts: Floats) -> Effect:
    if isinstance(feature, Number):
        rug = np.quantile(x, np.linspace(0, 1, 51), method="nearest")
        values = along(rug, ends := (float(x.min()), float(x.max())))
        # Rows with gaps have weights of their own, so they lie a little off the line.
        line = np.linalg.lstsq(np.column_stack([x - x.mean(), np.ones(len(x))]), parts)[0]
        log_odds = np.outer(values - x.mean(), line[0]) + line[1]
        return Effect(feature, Line(values, log_odds, rug, ends), Bars([], parts[:0], np.arange(0)))
    names = value_names(feature)
    if isinstance(feature, Flag):
        names, x = ["0", "1"], np.column_stack([x == 0, x == 1])
    # Where the columns are shares, a row counts for its largest.
    has = (x > 0) & (x == x.max(axis=1, keepdims=True))
    rows = has.sum(axis=0)
    bars = Bars(names, has.T @ parts / np.maximum(rows, 1)[:, None], rows)
    return Effect(feature, None, bars.take(np.flatnonzero(rows)))


def _classes(classifier: Classifier) -> list[str]:
    """Of two classes, put first the one that a reader looks for."""
    types = classifier.types
    return types[::-1] if len(types) == 2 and class_of_interest(classifier) != types[0] else types


def _between_classes(classifier: Classifier, scores: Floats) -> Floats:
    """Set each class (..., k) against the other one, or against the mean of more."""
    scores = scores[..., list(map(classifier.types.index, _classes(classifier)))]
    centred: Floats = scores - scores.mean(axis=-1, keepdims=True)
    return centred * (2 if scores.shape[-1] == 2 else 1)


def value_names(feature: Feature) -> list[str]:
    """Name a feature's columns without its title. A column of amounts is drawn at a high one."""
    names = [label.removeprefix(f"{feature.title}: ") for label in feature.labels]
    if feature.COLUMN_KIND == NUMBER:
        return [f"high {name.removesuffix(f' {feature.title}')}" for name in names]
    return names


def along(rug: Floats, ends: Sequence[float]) -> Floats:
    """Choose the values of an axis, so that a few far rows do not squeeze the rest."""
    low, high = ends
    if len(rug) > 3 and (span := rug[-2] - rug[1]):
        low = rug[1] - _TAIL * span if rug[1] - low > span else low
        high = rug[-2] + _TAIL * span if high - rug[-2] > span else high
    return np.union1d(np.linspace(low, high, _STEPS), rug[(low <= rug) & (rug <= high)])
