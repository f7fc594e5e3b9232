"""Every fitted model is an immutable bundle of arrays with one score function."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, HoldsArrays, Mask
from pokeclass.core.knobs import Descent, Knobs, Remark
from pokeclass.core.training_set import TrainingSet


class Model(HoldsArrays, ABC):
    # The values that tuning tries for each knob. It starts from the middle ones.
    CANDIDATES: ClassVar[Mapping[str, tuple[float, ...]]]
    GIVES_PROBABILITIES: ClassVar[bool] = True

    @classmethod
    @abstractmethod
    def fit(
        cls, data: TrainingSet, knobs: Knobs, descent: Descent | None = None
    ) -> tuple[Self, list[Remark]]: ...

    @classmethod
    def trial(cls, data: TrainingSet, knobs: Knobs, near: Self | None) -> Self:
        """Fit just well enough to rank knobs. A search may start from `near`."""
        return cls.fit(data, knobs)[0]

    @abstractmethod
    def log_scores(self, x: Floats) -> Floats:
        """Map rows (n, d) to ln P(class | x) as (n, k), up to a constant in each row."""

    @abstractmethod
    def count_parameters(self) -> int:
        """Count the free numbers that were estimated."""

    def check(self) -> None:
        """Raise ValueError if the arrays, though finite and well shaped, make no model."""
        self.log_scores(np.zeros((1, self.shape[1])))

    @property
    @abstractmethod
    def shape(self) -> tuple[int, ...]:
        """The shape is (k, d)."""

    def linear(self) -> "Linear | None":
        """Return the scores as w·x + b, if they have that form."""
        return None

    def terms(self, x: Floats, centre: Floats) -> Floats | None:
        """Return each column's part (k, d) in one row's scores, if the scores are such a sum.

        Many rows, given as x (n, 1, d), get their parts (n, k, d) by broadcasting.
        """
        linear = self.linear()
        return None if linear is None else linear.weights * (x - centre)


@dataclass(frozen=True, eq=False, repr=False)
class Linear:
    weights: Floats  # (k, d)
    bias: Floats  # (k,)

    def __call__(self, x: Floats) -> Floats:
        # Laid out class by class, which makes the sums over classes that follow much faster.
        scores = self.weights @ x.T
        scores += self.bias[:, None]
        return scores.T


@dataclass(frozen=True, eq=False, repr=False)
class Generative(Model):
    """A generative model gives P(class) and P(x | class)."""

    priors: Floats  # (k,)
    means: Floats  # (k, d)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.means.shape

    def log_scores(self, x: Floats) -> Floats:
        return self.log_likelihoods(x) + np.log(self.priors)

    def check(self) -> None:
        if self.priors.min() <= 0 or not np.isclose(self.priors.sum(), 1):
            raise ValueError("the priors are not probabilities")
        if any(self.covariance_of(k).diagonal().min() < 0 for k in range(len(self.priors))):
            raise ValueError("a variance is negative")
        super().check()

    @abstractmethod
    def log_likelihoods(self, x: Floats) -> Floats:
        """Map rows (n, d) to ln P(x | class) as (n, k)."""

    @abstractmethod
    def marginal(self, seen: Mask) -> Self:
        """Return the model of the seen columns alone, with the others integrated out."""

    @abstractmethod
    def covariance_of(self, k: int) -> Floats: ...
