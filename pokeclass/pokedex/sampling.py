"""Stat lines are drawn as whole numbers, and written as a file of Pokémon that can be read back."""

from dataclasses import dataclass

import numpy as np

from pokeclass.defaults import STATS
from pokeclass.game.schema import FIELDS, HIGHEST_STAT
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.sampling import Draws, draw, draw_numbers, prepare
from pokeclass.messages import PokeclassError, option
from pokeclass.reporting import note
from pokeclass.results import Row


@dataclass(frozen=True, repr=False)
class StatLines(Draws):
    def as_rows(self) -> list[Row]:
        return [
            {"Name": f"{self.type} sample {number}", "Type 1": self.type}
            | {FIELDS[stat].title: value for stat, value in line.items()}
            for number, line in enumerate(self.stats, 1)
        ]


def draw_stats(classifier: Classifier, type: str, n: int, seed: int) -> Draws:
    """A model that has no base stats, or another label than the type, draws as any table's does."""
    stats = [stat for stat in STATS if stat in classifier.settings.features]
    if classifier.settings.source.label or (classifier.encoder.user_kinds and not stats):
        return draw(classifier, type, n, seed)
    k, generator = prepare(classifier, type, n, seed)
    if not stats:
        raise PokeclassError(
            f"The model has no base stat to draw. Train it with {option('features', 'stats')}."
        )
    values = draw_numbers(classifier, k, stats, n, generator)
    values = np.clip(np.rint(values), 1, HIGHEST_STAT).astype(int)
    if len(stats) == len(STATS):
        stats, values = ["total", *stats], np.column_stack([values.sum(axis=1), values])
    else:
        note(f"The model knows only {', '.join(stats)}, so no other stat is drawn.")
    lines = [dict(zip(stats, line, strict=True)) for line in values.tolist()]
    return StatLines(classifier.types[k], lines)
