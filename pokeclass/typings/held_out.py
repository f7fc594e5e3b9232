"""In a fan game with no saved model, each row is answered by a fit that never saw its family.

The folds are those of `review`, so both commands give a row the same probabilities.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pokeclass.core.arrays import Ints, Mask
from pokeclass.core.folds import assign_folds
from pokeclass.defaults import STATS
from pokeclass.game.dex import Dex
from pokeclass.game.lookup import Index
from pokeclass.game.rules import Game
from pokeclass.game.schema import DexSource
from pokeclass.learn.tuning import FOLDS
from pokeclass.messages import count
from pokeclass.names import key
from pokeclass.reporting import collecting_notes, note, tracked
from pokeclass.table.rows import Table
from pokeclass.typings.adapting import adapting_settings, refitted
from pokeclass.typings.chances import TypingChances
from pokeclass.typings.classifier import Belief, DexClassifier
from pokeclass.typings.dual_classifier import DualClassifier
from pokeclass.typings.fitting import fit
from pokeclass.typings.selection import read_selection

# A row with no relative in the game is in no fold, so a fit to all rows answers it.
_NO_FOLD = -1


@dataclass(frozen=True, repr=False)
class HeldOutClassifier(DualClassifier):
    """This is the fit for the first row that was asked about. Other rows may get other fits."""

    fits: dict[int, DexClassifier]
    folds_of: Callable[[Table], Ints]

    def believe(self, block: Table) -> Belief:
        size, folds = len(self.typing_types), self.folds_of(block)
        scores, ordered = (
            np.empty((len(block), len(self.types))),
            np.empty((len(block), size, size)),
        )
        for fold in np.unique(folds).tolist():
            scores[folds == fold], typings = self.fits[fold].believe(block.take(folds == fold))
            assert typings is not None
            ordered[folds == fold] = typings.ordered
        return Belief(scores, TypingChances(ordered))

    def was_trained_on(self, rows: Table) -> Mask:
        return np.zeros(len(rows), dtype=bool)


class GameFolds:
    """A game's rows, in folds that keep each family together."""

    def __init__(self, game: Game) -> None:
        self._source = DexSource(game.dex, game=game)
        self._types, rows, _, self.settings = read_selection(adapting_settings(self._source))
        classes = rows.class_numbers(self._types)
        self._rows, self._index = rows, Index(rows)
        self._folds = assign_folds(rows.fold_groups(), classes, FOLDS, self.settings.seed)
        self._row_of_family = {key(family): row for row, family in enumerate(rows["family"])}
        self._row_of_stats = {stats: row for row, stats in enumerate(_stat_lines(rows))}

    def classifier_for(self, asked: Sequence[Dex]) -> DexClassifier:
        """Make only the fits that these rows need."""
        needed = list(
            dict.fromkeys(np.concatenate([self._folds_of(rows) for rows in asked]).tolist())
        )
        # A game of one family has nothing else to learn from.
        if needed in ([], [_NO_FOLD]) or not self._folds.any():
            return refitted(self._source)
        with collecting_notes():
            fits = {
                fold: fit(self._rows.take(self._folds != fold), self._types, self.settings)
                for fold in tracked("Fitting", needed)
            }
        note(
            f"The built-in model was fitted again to {self._source.game.name} "
            f"({count(len(self._rows), 'row')}). Each answer comes from a fit that did not see "
            "its family."
        )
        return HeldOutClassifier(**vars(fits[needed[0]]), fits=fits, folds_of=self._folds_of)

    def _folds_of(self, rows: Table) -> Ints:
        facts = rows["name"].tolist(), rows["family"].tolist(), _stat_lines(rows)
        relatives = map(self._relative, *facts)
        return np.array(
            [_NO_FOLD if r is None else self._folds[r] for r in relatives], dtype=np.intp
        )

    def _relative(self, name: str, family: str, stats: tuple[float, ...]) -> int | None:
        """Find a row of the game by its name, its family or, if it was renamed, its stats."""
        for text in filter(None, (name, family)):
            if match := self._index.find(text):
                return match.row
        return self._row_of_family.get(key(family), self._row_of_stats.get(stats))


def _stat_lines(rows: Table) -> list[tuple[float, ...]]:
    """A line with a gap equals no other, since NaN is unequal to itself."""
    return list(zip(*(rows[stat].tolist() for stat in STATS), strict=True))
