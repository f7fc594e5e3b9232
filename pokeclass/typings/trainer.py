"""Fit and tune a `TypingModel`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.knobs import Knobs
from pokeclass.core.lazy import Lazy
from pokeclass.game.dex import Dex
from pokeclass.game.move_features import Moves
from pokeclass.learn.tuning import NO_TYPE, Choice, both_types, search
from pokeclass.reporting import tracked
from pokeclass.table.kinds import Feature
from pokeclass.typings.affinities import FamilyTypes
from pokeclass.typings.chances import typing_numbers
from pokeclass.typings.clues import ClueSource, Recipe, recipe_of, side_by_side
from pokeclass.typings.dual import EXACT, ROUGH, Dual, Penalties
from pokeclass.typings.model import FeatureSubset, TypingModel
from pokeclass.typings.training_clues import TrainingClues

# If all rows have one ability, its affinity varies only by each row's own family being left out. A
# weight that was free to magnify that would learn the training labels.
_LEAST_VARIANCE = 0.002


def subsets(features: Sequence[Feature], may_lack_all: bool) -> list[FeatureSubset]:
    """Return all the features, and the same without each choice of move lists."""
    lists = [feature.name for feature in features if isinstance(feature, Moves)]
    found = [
        tuple(feature.name for feature in features if feature.name not in left_out)
        for size in range(max(len(lists) + may_lack_all, 1))
        for left_out in combinations(lists, size)
    ]
    return list(filter(None, found))


@dataclass(frozen=True)
class TypingTrainer:
    """A trainer holds the training rows, and how to read them."""

    rows: Dex
    families: Ints
    types: tuple[str, ...]
    features: Sequence[Feature]
    recipes: Mapping[str, Recipe]
    pair_l2: float | None = None
    repeats: float = 1.0
    # Of this model of another game, the weights that all types share carry over.
    start: TypingModel | None = None

    def fit(
        self,
        knobs: Knobs,
        wanted: Sequence[FeatureSubset],
        tolerance: float = EXACT,
        on_demand: bool = False,
    ) -> TypingModel:
        """`on_demand` suits a model that is asked once: few rows lack a list of moves."""
        clues, parts = self._encoded()
        encoded = list(zip(clues, parts, strict=True))
        lazy = Lazy(dict.fromkeys(wanted, encoded), partial(self._fit_on, knobs, tolerance))
        fits = lazy if on_demand else {s: lazy[s] for s in tracked("Fitting", wanted)}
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
        x, penalties = TrainingClues.side_by_side(parts), self._penalties(clues)
        asked = self.rows.take(held)
        del parts
        unseen = side_by_side([clue.encode(asked, self.types) for clue in clues])
        labels, scores, fit = rest._labels(), [], None
        for knobs in candidates:
            fit = Dual.fit(x, penalties, *labels, knobs, ROUGH, fit, ordered=False)
            scores.append(fit.log_scores(unseen))
        return scores

    def _fit_on(
        self,
        knobs: Knobs,
        tolerance: float,
        subset: FeatureSubset,
        encoded: Sequence[tuple[ClueSource, TrainingClues]],
    ) -> Dual:
        clues, parts = zip(*(e for e in encoded if e[0].feature.name in subset), strict=True)
        x, penalties = TrainingClues.side_by_side(parts), self._penalties(clues)
        return Dual.fit(x, penalties, *self._labels(), knobs, tolerance)

    def _labels(self) -> tuple[Ints, Ints]:
        first, second = both_types(self.rows, self.types)
        return first, np.where(second == NO_TYPE, first, second)

    def _encoded(self) -> tuple[tuple[ClueSource, ...], tuple[TrainingClues, ...]]:
        has = np.eye(len(self.types))[np.array(self._labels())].max(axis=0)
        families = FamilyTypes(has, self.families)
        clues = tuple(
            ClueSource.learn(
                feature, recipe_of(feature, self.recipes), self.rows, self.types, families
            )
            for feature in self.features
        )
        return clues, tuple(
            TrainingClues.of(*clue.encode(self.rows, self.types, families)) for clue in clues
        )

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
            _LEAST_VARIANCE,
        )
