"""A belief is a distribution over typings, each of which is one class or a pair of classes.

There are t = k (k + 1) / 2 of them, numbered as the upper triangle of a k × k matrix is read.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from pokeclass.core.arrays import Floats, Ints

# Leaves room for a pairing that training never saw.
UNSEEN_PAIR = 0.25
EVIDENCE_POWER = 0.25


@cache
def members(classes: int) -> tuple[Ints, Ints]:
    """Return each typing's two classes, which are the same for a single type."""
    low, high = np.triu_indices(classes)
    return low, high


@cache
def typing_numbers(classes: int) -> Ints:
    """Return the number of the typing of any two classes, as (k, k)."""
    low, high = members(classes)
    numbers = np.empty((classes, classes), dtype=np.intp)
    numbers[low, high] = numbers[high, low] = np.arange(len(low))
    return numbers


@dataclass(frozen=True, eq=False, repr=False)
class TypingChances:
    ordered: Floats  # (n, k, k): P(first, second), with single types on the diagonal

    @classmethod
    def of_first_types(cls, probabilities: Floats, counts: Floats) -> "TypingChances":
        """Extend a model that knows only the first type. `counts` (k, k) is its training rows.

        Given first type i, the odds of second type j against none are their odds in training,
        times a root of how far the evidence has raised j above its prior.
        """
        is_single = np.eye(len(counts), dtype=bool)
        priors = (counts.sum(axis=1) + 1) / (counts.sum() + len(counts))
        evidence = (probabilities / priors)[:, None] ** EVIDENCE_POWER
        odds = np.where(is_single, counts + 1, (counts + UNSEEN_PAIR) * evidence)
        return cls(odds * (probabilities / odds.sum(axis=2))[:, :, None])

    @property
    def first(self) -> Floats:
        """The chances of the first type are (n, k)."""
        return np.asarray(self.ordered.sum(axis=2))

    @cached_property
    def chances(self) -> Floats:
        """The chances of the typings are (n, t), whichever type comes first."""
        low, high = members(size := self.ordered.shape[1])
        flat = self.ordered.reshape(-1, size * size)
        swapped = flat.take(high * size + low, axis=1) * (low != high)
        return np.asarray(flat.take(low * size + high, axis=1) + swapped)

    def given(self, likelihoods: Floats) -> "TypingChances":
        """Apply Bayes' rule to evidence of likelihood (n, t) under each typing."""
        joint = self.ordered * likelihoods[:, typing_numbers(self.ordered.shape[1])]
        return TypingChances(joint / joint.sum(axis=(1, 2), keepdims=True))

    def named(self, types: Sequence[str], count: int) -> list[list[tuple[list[str], float]]]:
        """List each row's likeliest typings, with their chances."""
        return [
            [
                ([types[a]] if a == b else [types[a], types[b]], p)
                for a, b, p in zip(*row, strict=True)
            ]
            for row in zip(*(part.tolist() for part in self.likeliest(count)), strict=True)
        ]

    def likeliest(self, count: int) -> tuple[Ints, Ints, Floats]:
        """Return the likelier first class, the other class and their chance, each (n, count)."""
        left = self.chances.copy()
        best = np.empty((len(left), min(count, left.shape[1])), dtype=np.intp)
        # Picking a few in turn is much quicker than sorting every typing.
        for column in best.T:
            column[:] = left.argmax(axis=1)
            left[np.arange(len(left)), column] = -1
        low, high = (classes[best] for classes in members(self.ordered.shape[1]))
        rows = np.arange(len(best))[:, None]
        swap = self.ordered[rows, high, low] > self.ordered[rows, low, high]
        return np.where(swap, high, low), np.where(swap, low, high), self.chances[rows, best]
