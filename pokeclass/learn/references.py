"""A category has a column for every value, but only their differences mean anything.

So a table of coefficients sets each value against the first, as textbooks do.
"""

from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.model import Linear
from pokeclass.core.training_set import CATEGORY
from pokeclass.learn.classifier import Classifier


class References(NamedTuple):
    columns: Ints  # (m,): those that have a coefficient, which are all but the references
    against: Ints  # (m,): each one's reference column, or −1
    references: Ints

    @classmethod
    def of(cls, classifier: Classifier) -> "References":
        encoder, means = classifier.encoder, np.array(classifier.training.spread.mean)
        against = np.full(len(means), -1)
        for kind in set(encoder.kinds[encoder.kinds >= CATEGORY].tolist()):
            members = np.flatnonzero(encoder.kinds == kind)
            # If some training rows have none of the values, those rows are the reference.
            if abs(means[members].sum() - 1) < 1e-9:
                values = encoder.columns[members[0]].feature.vocabulary or ()
                against[members] = members[_first(values)]
        is_reference = against == np.arange(len(means))
        columns = np.flatnonzero(~is_reference)
        return cls(columns, against[columns], np.flatnonzero(is_reference))

    def estimates(self, linear: Linear) -> Floats:
        """Return each class against the last (k − 1, 1 + m), with the intercept first."""
        weights, bias = linear.weights[:-1] - linear.weights[-1], linear.bias[:-1] - linear.bias[-1]
        slopes = weights[:, self.columns] - np.where(self.against < 0, 0, weights[:, self.against])
        return np.column_stack([bias + weights[:, self.references].sum(axis=1), slopes])


def _first(values: tuple[str, ...]) -> int:
    """Values are sorted as text, but among numbers 4 comes before 12."""
    try:
        return int(np.argmin([float(value) for value in values]))
    except ValueError:
        return 0
