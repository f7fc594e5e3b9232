"""Effects are read from a model alone, so a long table is drawn as quickly as a short one."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pokeclass.core.arrays import Floats, Ints, row_blocks
from pokeclass.core.training_set import CATEGORY
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.importance import column_strengths, ranked_sources, source_title
from pokeclass.learn.pictures.effects import (
    MOST_PANELS,
    Bars,
    Effect,
    Effects,
    Line,
    along,
    between_classes,
    classes_in_order,
)
from pokeclass.learn.pictures.values import MISSING, value_names
from pokeclass.reporting import note
from pokeclass.table.encoder import GapFlag, MadeColumn
from pokeclass.table.kinds import Feature, Flag, Number
from pokeclass.table.terms.curves import Curves

# Of a feature with more values, such as words, only each class's strongest are worked out.
_VALUES_FOR_A_CLASS = 60


def effects_of_model(classifier: Classifier) -> Effects:
    encoder, centre = classifier.encoder, np.array(classifier.training.spread.mean)
    if classifier.model.terms(centre, centre) is None:
        note(
            f"In {classifier.settings.model} all features act together. Each panel shows a "
            "feature's effect with the others at their training means."
        )
    if classifier.findings is None:
        note("This model is from an earlier release, so it has no rug. Train it again for one.")
    ranked = ranked_sources(classifier)
    drawn = [places for places in ranked if len(places) == 1][:MOST_PANELS]
    stronger = ranked[: ranked.index(drawn[-1]) + 1] if len(drawn) == MOST_PANELS else ranked
    pairs = [source_title(encoder, places) for places in stronger if len(places) == 2]
    found = [_Probe(classifier, place).effect() for (place,) in drawn]
    return Effects(classifier, classes_in_order(classifier), found, pairs)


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
            values = along(rug, ends, self._bends)
            line = Line(values, self._log_odds(values[:, None]), rug, ends)
            names, log_odds, shares = [], line.log_odds[:0], shares[:0]
        elif isinstance(feature, Flag):
            ones = shares[0] - gaps * self.classifier.encoder.fillings.get(feature.name, 0)
            names, shares = value_names(feature), np.array([1 - gaps - ones, ones])
            log_odds = self._log_odds(np.array([[0.0], [1.0]]))
        else:
            ranked = np.argsort(-column_strengths(self.classifier)[:, self._own], kind="stable")
            chosen = np.unique(ranked[:, :_VALUES_FOR_A_CLASS])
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
        return between_classes(self.classifier, own + in_pairs - self._usual_part_in_pairs)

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
        if classifier.model.terms(centre, centre) is None:
            scores = classifier.matrix_scores(x) - classifier.matrix_scores(centre[None])
            return scores, np.zeros_like(scores)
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

    @property
    def _bends(self) -> list[float]:
        """List the values at which a number's curve may turn."""
        curves = [terms for terms in self.classifier.encoder.made if isinstance(terms, Curves)]
        ramps = (ramp for c in curves for ramp in zip(c.columns, c.lows, c.highs, strict=True))
        return [end for column, *ends in ramps if column in self._own for end in ends]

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
