"""A value in a list speaks for the types of the training families that have it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.table.entries import Entries


class FamilyTypes(NamedTuple):
    """Training rows bring these beside their features. A family has one vote on each value."""

    has: Floats  # (n, k): 1 for each of a row's types
    families: Ints


class TypeCounts(NamedTuple):
    """These are the votes on one type, for each of the entries."""

    entries: Entries
    with_type: Floats
    with_value: Floats
    prior: float
    types: Ints  # of the moves
    type: int

    @property
    def is_own_type(self) -> Mask:
        return np.asarray(self.types == self.type)

    @property
    def chances(self) -> Floats:
        """Return P(type | move). The prior and the move's own type each get a vote too."""
        return (self.with_type + self.prior + self.is_own_type) / (self.with_value + 2)

    def evidence(self) -> Floats:
        """This is naive Bayes, damped since the moves of one Pokémon resemble each other."""
        sizes = np.maximum(self.entries.totals(np.ones(len(self.with_value))), 1)
        return np.asarray(self.entries.totals(np.log(self.chances / self.prior)) / np.sqrt(sizes))


AFFINITY = "affinity"
# Each key is the label that `explain` shows. Model files hold these labels, so they never change.
COUNTED_CLUES: dict[str, Callable[[TypeCounts], Floats]] = {
    AFFINITY: lambda counts: counts.entries.highest(counts.with_type / (counts.with_value + 1)),
    "evidence": TypeCounts.evidence,
    "own moves": lambda counts: np.log1p(
        counts.entries.totals(counts.chances * counts.is_own_type)
    ),
}


def count_families(entries: Entries, families: FamilyTypes) -> Floats:
    """Return (values, k + 1): the votes for each type, and then how many families voted."""
    shares = _family_shares(entries, families)
    return np.transpose([np.bincount(shares.values, v, entries.shape[1]) for v in shares.votes])


def counts_by_type(
    entries: Entries, types: Ints, votes: Floats, families: FamilyTypes | None
) -> Iterator[TypeCounts]:
    """Yield the counts of each type. Given the `families`, a row's own family has no say on it."""
    shares = families and _family_shares(entries, families)
    with_value = votes[entries.places, -1] - bool(families)
    for k, column in enumerate(votes.T[:-1]):
        with_type = np.ascontiguousarray(column).take(entries.places)
        if shares:
            with_type = np.maximum(with_type - shares.votes[k][shares.of_entry], 0)
        prior = (column.sum() + 1) / (votes[:, -1].sum() + 2)
        yield TypeCounts(entries, with_type, with_value, prior, types, k)


class _FamilyShares(NamedTuple):
    """There is one share for each family and each value that it has."""

    values: Ints
    votes: list[Floats]  # for each type, the share of the family's rows; and then all ones
    of_entry: Ints


def _family_shares(entries: Entries, families: FamilyTypes) -> _FamilyShares:
    size = entries.shape[1]
    keys = families.families[entries.rows] * size + entries.places
    shares, share_of, members = np.unique(keys, return_inverse=True, return_counts=True)
    votes = [
        np.bincount(share_of, has[entries.rows], len(shares)) / members for has in families.has.T
    ]
    return _FamilyShares(shares % size, [*votes, np.ones(len(shares))], share_of)
