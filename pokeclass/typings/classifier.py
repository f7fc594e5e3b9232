"""A classifier of a dex also knows its game, and may give whole typings."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.posterior import softmax
from pokeclass.defaults import BUNDLED
from pokeclass.game.dex import as_column
from pokeclass.game.rules import Game
from pokeclass.game.spellings import translations
from pokeclass.learn.classifier import Classifier, finite, refusing_overflow
from pokeclass.table.gaps import Gaps
from pokeclass.table.marks import are_among
from pokeclass.table.rows import Table
from pokeclass.typings.chances import TypingChances
from pokeclass.typings.settings import DexSettings


class Belief(NamedTuple):
    scores: Floats  # (n, k): calibrated log scores of the first type
    typings: TypingChances | None


@dataclass(frozen=True, repr=False)
class DexClassifier(Classifier):
    """This models the first type, and takes second types from their counts in training."""

    settings: DexSettings

    @property
    def game(self) -> Game:
        return self.settings.source.game

    @property
    def typing_types(self) -> tuple[str, ...] | None:
        """Its typings are of these types, `types` first. This is None if it gives no typings."""
        has_pairs = any(second for seconds in self.training.pairs.values() for second in seconds)
        is_whole = (
            self.settings.types is None
            and not self.settings.source.label
            and self.model.GIVES_PROBABILITIES
        )
        return tuple(self.types) if is_whole and (has_pairs or self.knows_chart) else None

    @property
    def answer_types(self) -> tuple[str, ...]:
        return self.typing_types or tuple(self.types)

    @property
    def knows_chart(self) -> bool:
        return self.game.covers(self.training.by_type)

    def believe(self, block: Table) -> Belief:
        with refusing_overflow():
            belief = self._belief(block)
            return belief._replace(scores=finite(belief.scores))

    def gaps(self, rows: Table) -> Gaps:
        """No row lacks what the game itself has none of, as the first two have no abilities."""
        never = {"abilities": not self.game.abilities, "egg_groups": self.game.generation == 1}
        lacking = super().gaps(rows).lacking
        return Gaps(rows, {f: mask for f, mask in lacking.items() if not never.get(f.name)})

    def was_trained_on(self, rows: Table) -> Mask:
        """A row is known by its name, then by its values, then by its name in another language."""
        known, source = self.training.marks, self.settings.source
        found = np.zeros(len(rows), dtype=bool)
        may_be = rows["id"] < source.split if isinstance(source.split, int) else ~found
        found[may_be] = super().was_trained_on(rows.take(may_be))
        if rows.source not in (*BUNDLED, self.game.dex) or not source.is_bundled:
            names, unfound = rows["name"], np.flatnonzero(may_be & ~found).tolist()
            spellings = [(row, name) for row in unfound for name in translations(names[row])]
            places = np.array([row for row, _ in spellings], dtype=np.intp)
            translated = as_column("name", [name for _, name in spellings])
            renamed = rows.take(places).with_columns(name=translated)
            found[places[are_among(renamed.marks_by_identity(()), known)]] = True
        return found

    def choose_answer(self, text: str, is_pair: bool) -> list[str]:
        if is_pair:
            return self.game.choose_typing(text, self.answer_types)
        return super().choose_answer(text, is_pair)

    def dual_document(self) -> dict[str, Any] | None:
        return None

    @property
    def _numbers_per_row(self) -> int:
        return self.model.shape[1] + 3 * len(self.typing_types or ()) ** 2

    def _belief(self, rows: Table) -> Belief:
        scores = self._block_scores(rows)
        return Belief(scores, self._by_counts(scores) if self.typing_types else None)

    def _by_counts(self, scores: Floats) -> TypingChances:
        types, pairs = self.answer_types, self.training.pairs
        counts = [[pairs.get(a, {}).get("" if a == b else b, 0) for b in types] for a in types]
        probabilities = np.pad(softmax(scores), [(0, 0), (0, len(types) - len(self.types))])
        return TypingChances.of_first_types(probabilities, np.array(counts, dtype=float))
