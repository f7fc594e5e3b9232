"""What the values in a list say about a type, going by the training families that have them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.features.lists import Entries


class Voters(NamedTuple):
    """What the training rows bring beside their features. A family has one vote on each value."""

    has: Floats  # (n, k): 1 for each of a row's types
    families: Ints


class Poll(NamedTuple):
    """On one type, for each of the entries."""

    entries: Entries
    in_favour: Floats
    turnout: Floats
    prior: float
    is_own_type: Mask  # of a move

    @property
    def chances(self) -> Floats:
        """P(type | move). The prior and the move's own type each get a vote too."""
        return (self.in_favour + self.prior + self.is_own_type) / (self.turnout + 2)

    def evidence(self) -> Floats:
        """Naive Bayes, damped since the moves of one Pokémon resemble each other."""
        sizes = np.maximum(self.entries.totals(np.ones(len(self.turnout))), 1)
        return np.asarray(self.entries.totals(np.log(self.chances / self.prior)) / np.sqrt(sizes))


AFFINITY = "affinity"
# By the label that `explain` gives each. Model files hold these labels, so they never change.
POLLED: dict[str, Callable[[Poll], Floats]] = {
    AFFINITY: lambda poll: poll.entries.highest(poll.in_favour / (poll.turnout + 1)),
    "evidence": Poll.evidence,
    "own moves": lambda poll: np.log1p(poll.entries.totals(poll.chances * poll.is_own_type)),
}


def count_votes(entries: Entries, voters: Voters) -> Floats:
    """(values, k + 1): the votes for each type, and then the turnout."""
    ballots = _ballots(entries, voters)
    return np.transpose([np.bincount(ballots.values, v, entries.shape[1]) for v in ballots.votes])


def polls(entries: Entries, types: Ints, votes: Floats, voters: Voters | None) -> Iterator[Poll]:
    """One for each type. Given the `voters`, a row's own family has no say on it."""
    ballots = voters and _ballots(entries, voters)
    turnout = votes[entries.places, -1] - bool(voters)
    for k, column in enumerate(votes.T[:-1]):
        in_favour = column[entries.places]
        if ballots:
            in_favour = np.maximum(in_favour - ballots.votes[k][ballots.of_entry], 0)
        prior = (column.sum() + 1) / (votes[:, -1].sum() + 2)
        yield Poll(entries, in_favour, turnout, prior, types == k)


class _Ballots(NamedTuple):
    """One for each family and value that it has."""

    values: Ints
    votes: list[Floats]  # for each type, the share of the family's rows; and then 1 for turnout
    of_entry: Ints


def _ballots(entries: Entries, voters: Voters) -> _Ballots:
    size = entries.shape[1]
    keys = voters.families[entries.rows] * size + entries.places
    ballots, ballot_of, members = np.unique(keys, return_inverse=True, return_counts=True)
    votes = [
        np.bincount(ballot_of, has[entries.rows], len(ballots)) / members for has in voters.has.T
    ]
    return _Ballots(ballots % size, [*votes, np.ones(len(ballots))], ballot_of)
