"""Outcomes hold what a classifier said of each labelled row. Every measure comes from them."""

from dataclasses import dataclass

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.metrics import Ranking


@dataclass(frozen=True, eq=False, repr=False)
class Outcomes:
    types: list[str]  # the model's, then any that only the scored rows have
    values: Floats  # (n, the model's classes): probabilities, or else least squares' scores
    actual: Ints  # places in `types`, as are the answers
    answers: Ints

    @property
    def is_right(self) -> Mask:
        return self.answers == self.actual

    def ranking(self, k: int) -> Ranking:
        """Rank the rows by their value for class k, against all other classes."""
        return Ranking.of(self.values[:, k], self.actual == k)
