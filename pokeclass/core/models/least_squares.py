"""Each class is regressed on +1 against the rest on −1. The scores are no probabilities."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from pokeclass.core.knobs import Descent, Knobs, Remark
from pokeclass.core.models.discriminative import Discriminative, Whitened
from pokeclass.core.training_set import TrainingSet


@dataclass(frozen=True, eq=False)
class LeastSquares(Discriminative):
    GIVES_PROBABILITIES: ClassVar = False

    @classmethod
    def fit(
        cls, data: TrainingSet, knobs: Knobs, descent: Descent | None = None
    ) -> tuple[Self, list[Remark]]:
        rows = Whitened.of(data, knobs.l2)
        # θ = (ZᵀZ + λI)⁻¹ Zᵀt with t = 2y − 1, and whitening made that matrix the identity.
        theta = 2 * np.sum([data.targets[:, part] @ z.T for part, z in rows.parts()], axis=0)
        theta[:, -1] -= 1
        return cls(*rows.in_data_units(theta)), []
