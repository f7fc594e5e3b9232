"""This model turns rows into typings by `dual`, for a classifier and for the scout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.posterior import Calibrated
from pokeclass.game.move_features import Moves
from pokeclass.game.rules import Game
from pokeclass.table.rows import Table
from pokeclass.typings.chances import TypingChances
from pokeclass.typings.clues import NAMES, ClueSource, side_by_side
from pokeclass.typings.dual import Carried, Clues, Dual

# The names of the features that one fit reads.
FeatureSubset = tuple[str, ...]
# Of the usual length of a list of taught moves. Below it, a list is unlikely to be merely short.
UNFINISHED_LIST_SHARE = 0.4


@dataclass(frozen=True)
class TypingModel:
    types: tuple[str, ...]
    clues: tuple[ClueSource, ...]
    fits: Mapping[FeatureSubset, Dual]
    temperature: float

    @property
    def features(self) -> FeatureSubset:
        return tuple(clue.feature.name for clue in self.clues)

    def sources_for(self, features: FeatureSubset) -> list[ClueSource]:
        return [clue for clue in self.clues if clue.feature.name in features]

    def encode(self, rows: Table, features: FeatureSubset) -> Clues:
        return side_by_side([clue.encode(rows, self.types) for clue in self.sources_for(features)])

    def calibrated(self, features: FeatureSubset) -> Calibrated[Dual]:
        return Calibrated(self.fits[features], self.temperature)

    def typings(
        self, rows: Table, features: FeatureSubset, warmth: Floats | float = 1.0
    ) -> TypingChances:
        """`warmth` (n, 1) multiplies the temperature, row by row."""
        return self.fits[features].typings(self.encode(rows, features), self.temperature * warmth)

    def scores_by_feature(
        self, rows: Table, features: FeatureSubset
    ) -> Iterator[tuple[str, Floats]]:
        """Yield each feature's part (n, k) in the types' scores, with NaN where it is missing."""
        fit, columns, channels = self.fits[features], slice(0, 0), slice(0, 0)
        for clue in self.sources_for(features):
            columns = slice(columns.stop, columns.stop + len(clue.column_labels))
            channels = slice(channels.stop, channels.stop + len(clue.shared))
            x = clue.encode(rows, self.types).centred(
                fit.column_centre[columns], fit.shared_centre[:, channels]
            )
            part = x.scores(fit.per_class[0][:, columns], fit.shared[0][channels], np.zeros(1))
            part[~clue.feature.is_known(rows)] = np.nan
            yield clue.feature.name, self.calibrated(features).apply_temperature(part)

    def carried_to(self, clues: Sequence[ClueSource]) -> Carried:
        """Start halfway to the fit without taught moves, which fan games fill in carelessly."""
        wanted = [label for clue in clues for label in clue.shared_labels]
        names, starts = {clue.feature.name for clue in clues}, []
        for read in (names, names - {"taught_moves"}):
            subset = min(self.fits, key=lambda features: len(read.symmetric_difference(features)))
            fit, labels = (
                self.fits[subset],
                [n for c in self.sources_for(subset) for n in c.shared_labels],
            )
            weights = dict(zip(labels, fit.shared.T.tolist(), strict=True))
            shared = np.reshape([weights.get(label, [0.0, 0.0]) for label in wanted], (-1, 2)).T
            starts.append((shared, fit.pairs.diagonal().mean()))
        return Carried(*(np.mean(part, axis=0) for part in zip(*starts, strict=True)))

    def within(self, game: Game) -> "TypingModel":
        """Drop the types, moves and abilities that an earlier generation lacks."""
        types = np.isin(self.types, game.types)
        clues = tuple(clue.within(game, types) for clue in self.clues)
        kept = {label for clue in clues for label in clue.column_labels}
        fits = {}
        for subset, fit in self.fits.items():
            columns = [n in kept for clue in self.sources_for(subset) for n in clue.column_labels]
            fits[subset] = fit.among(types, np.array(columns, dtype=bool))
        return TypingModel(
            tuple(t for t in self.types if t in game.types), clues, fits, self.temperature
        )

    def rows_by_fit(self, rows: Table) -> Iterator[tuple[FeatureSubset, Mask]]:
        """Yield the rows that each fit answers. A row with no moves may suit none.

        A list of moves is most of the evidence, so a fit that leans on one cannot do without it.
        With one at hand, the other features matter little, and may be missing.
        """
        features = [clue.feature for clue in self.clues]
        needed = [f for f in features if isinstance(f, Moves)] or features
        known = {feature.name: feature.is_known(rows) for feature in needed}
        for name, usual in self._usual_lengths().items():
            known[name] &= np.array(list(map(len, rows[name]))) >= UNFINISHED_LIST_SHARE * usual
        for subset in self.fits:
            suits = np.all([has == (name in subset) for name, has in known.items()], axis=0)
            if suits.any():
                yield subset, suits

    def _usual_lengths(self) -> dict[str, float]:
        """A list in which each move has a column is usually as long as those means add up to."""
        means = self.fits[self.features].column_centre
        parts = np.split(means, np.cumsum([len(clue.column_labels) for clue in self.clues]))
        named = zip(self.clues, parts, strict=False)
        return {
            clue.feature.name: float(part.sum()) for clue, part in named if clue.columns == (NAMES,)
        }
