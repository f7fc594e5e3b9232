"""From rows to typings, by `dual`: for a classifier, and for the scout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from pokeclass.classifier.tuning import NO_TYPE, Choice, both_types, search
from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.knobs import Knobs
from pokeclass.core.models.dual import EXACT, ROUGH, Carried, Clues, Dual, Penalties
from pokeclass.core.posterior import Calibrated
from pokeclass.core.typings import TypingChances, typing_numbers
from pokeclass.dex.table import Dex
from pokeclass.features.affinities import FamilyTypes
from pokeclass.features.clues import NAMES, ClueSource, Recipe, recipe_of, side_by_side
from pokeclass.features.kinds import Feature
from pokeclass.features.moves import Moves
from pokeclass.game.rules import Game
from pokeclass.reporting import tracked

# The names of the features that one fit reads.
FeatureSubset = tuple[str, ...]
# Of the usual length of a list of taught moves. Below it, a list is unlikely to be merely short.
UNFINISHED_LIST_SHARE = 0.4


@dataclass(frozen=True)
class TypingModel:
    types: tuple[str, ...]
    clues: tuple[ClueSource, ...]
    fits: dict[FeatureSubset, Dual]
    temperature: float

    @property
    def features(self) -> FeatureSubset:
        return tuple(clue.feature.name for clue in self.clues)

    def sources_for(self, features: FeatureSubset) -> list[ClueSource]:
        return [clue for clue in self.clues if clue.feature.name in features]

    def encode(self, rows: Dex, features: FeatureSubset) -> Clues:
        return side_by_side([clue.encode(rows, self.types) for clue in self.sources_for(features)])

    def calibrated(self, features: FeatureSubset) -> Calibrated[Dual]:
        return Calibrated(self.fits[features], self.temperature)

    def typings(
        self, rows: Dex, features: FeatureSubset, warmth: Floats | float = 1.0
    ) -> TypingChances:
        """`warmth` (n, 1) multiplies the temperature, row by row."""
        fit, clues = self.calibrated(features), self.encode(rows, features)
        return fit.model.typings(clues, fit.apply_temperature(fit.model.log_scores(clues)) / warmth)

    def scores_by_feature(self, rows: Dex, features: FeatureSubset) -> Iterator[tuple[str, Floats]]:
        """Each feature's part (n, k) in the types' scores. NaN where it is missing."""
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
        """Halfway to the fit without taught moves, which fan games fill in less carefully."""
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
        """Without the types, moves and abilities that an earlier generation lacks."""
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

    def rows_by_fit(self, rows: Dex) -> Iterator[tuple[FeatureSubset, Mask]]:
        """The rows that each fit answers. A row with no moves may suit none.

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
        """Of the lists of moves in which each move has a column, from those columns' means."""
        means = self.fits[self.features].column_centre
        parts = np.split(means, np.cumsum([len(clue.column_labels) for clue in self.clues]))
        named = zip(self.clues, parts, strict=False)
        return {
            clue.feature.name: float(part.sum()) for clue, part in named if clue.columns == (NAMES,)
        }


def subsets(features: Sequence[Feature], may_lack_all: bool) -> list[FeatureSubset]:
    """All the features, and the same without each choice of move lists."""
    lists = [feature.name for feature in features if isinstance(feature, Moves)]
    found = [
        tuple(feature.name for feature in features if feature.name not in left_out)
        for size in range(max(len(lists) + may_lack_all, 1))
        for left_out in combinations(lists, size)
    ]
    return list(filter(None, found))


@dataclass(frozen=True)
class TypingTrainer:
    """Training rows, and how to read them."""

    rows: Dex
    families: Ints
    types: tuple[str, ...]
    features: Sequence[Feature]
    recipes: Mapping[str, Recipe]
    pair_l2: float | None = None
    repeats: float = 1.0
    # A model of another game. Only the weights that all its types share carry over.
    start: TypingModel | None = None

    def fit(
        self, knobs: Knobs, wanted: Sequence[FeatureSubset], tolerance: float = EXACT
    ) -> TypingModel:
        clues, parts = self._encoded()
        fits = {}
        for subset in tracked("Fitting", wanted):
            kept = [j for j, clue in enumerate(clues) if clue.feature.name in subset]
            x = side_by_side([parts[j] for j in kept])
            penalties = self._penalties([clues[j] for j in kept])
            fits[subset] = Dual.fit(x, penalties, *self._labels(), knobs, tolerance)
        return TypingModel(self.types, clues, fits, knobs.typing_temperature)

    def tune(
        self, choices: Mapping[str, Sequence[float]], fixed: Knobs, folds: Sequence[Mask]
    ) -> Choice:
        truth = typing_numbers(len(self.types))[self._labels()]
        y = np.concatenate([truth[held] for held in folds])
        return search(choices, fixed, folds, self.held_out_scores, y, np.ones(len(y), dtype=bool))

    def held_out_scores(self, held: Mask, candidates: Sequence[Knobs]) -> list[Floats]:
        """Affinities come from labels, so they too are learned again without the held rows."""
        rest = replace(self, rows=self.rows.take(~held), families=self.families[~held])
        clues, parts = rest._encoded()
        x, penalties, asked = side_by_side(parts), self._penalties(clues), self.rows.take(held)
        del parts
        unseen = side_by_side([clue.encode(asked, self.types) for clue in clues])
        labels, scores, fit = rest._labels(), [], None
        for knobs in candidates:
            fit = Dual.fit(x, penalties, *labels, knobs, ROUGH, fit, ordered=False)
            scores.append(fit.log_scores(unseen))
        return scores

    def _labels(self) -> tuple[Ints, Ints]:
        first, second = both_types(self.rows, self.types)
        return first, np.where(second == NO_TYPE, first, second)

    def _encoded(self) -> tuple[tuple[ClueSource, ...], tuple[Clues, ...]]:
        has = np.eye(len(self.types))[np.array(self._labels())].max(axis=0)
        families = FamilyTypes(has, self.families)
        clues = tuple(
            ClueSource.learn(
                feature, recipe_of(feature, self.recipes), self.rows, self.types, families
            )
            for feature in self.features
        )
        return clues, tuple(clue.encode(self.rows, self.types, families) for clue in clues)

    def _penalties(self, clues: Sequence[ClueSource]) -> Penalties:
        parts = (
            clue.penalties(recipe_of(clue.feature, self.recipes), self.types, self.rows.game)
            for clue in clues
        )
        freedom, is_number, orders, *_ = zip(*parts, strict=True)
        return Penalties(
            np.hstack(freedom),
            np.hstack(is_number),
            np.hstack(orders),
            self.pair_l2,
            self.repeats,
            self.start.carried_to(clues) if self.start else None,
        )
