"""What a classifier has learned."""

from copy import deepcopy
from dataclasses import dataclass, field

import numpy as np

from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.typing_model import TypingModel
from pokeclass.core.arrays import Floats, HoldsArrays
from pokeclass.core.model import Generative

_STRONGEST = 3


@dataclass(frozen=True, eq=False)
class Parameters(HoldsArrays):
    """Arrays follow the order of `classifier.types` and `columns`, in the data's own units."""

    classifier: Fitted
    columns: list[str]
    count: int
    priors: Floats
    means: Floats
    covariances: list[Floats] | None
    weights: Floats | None  # (k, d), with the temperature applied
    biases: Floats | None
    strongest: dict[str, list[str]]
    shared_weights: dict[str, float] | None = None  # of `dual`, whose arrays are its tied model's
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Parameters: {self.count:,} of {self.classifier.settings.model}>"

    @property
    def boundary(self) -> tuple[Floats, float] | None:
        """With two types, w and b such that the first type is the answer where w·x + b > 0."""
        if self.weights is None or self.biases is None or len(self.biases) != 2:
            return None
        # The two regressions of least squares mirror each other, so the first is the whole story.
        share = 1.0 if self.classifier.model.GIVES_PROBABILITIES else 0.5
        gap = float(self.biases[0] - self.biases[1])
        return share * (self.weights[0] - self.weights[1]), share * gap


def parameters_of(classifier: Fitted) -> Parameters:
    # A copy, so that writing into the result cannot change the classifier.
    model = deepcopy(classifier.model)
    labels = [column.label for column in classifier.encoder.columns]
    counts = np.array(list(classifier.training.by_type.values()))
    linear = classifier.calibrated.linear()
    priors, means, covariances = counts / counts.sum(), np.array(classifier.training.means), None
    if isinstance(model, Generative):
        priors, means = model.priors, model.means
        covariances = [model.covariance_of(k) for k in range(len(priors))]

    # A linear model says itself what it leans on. For the others, see where a type stands out.
    deviation = np.array(classifier.training.spread.deviation)
    if linear:
        strength = (linear.weights - priors @ linear.weights) * deviation
    else:
        strength = (means - priors @ means) / np.where(deviation > 0, deviation, np.inf)
    strongest = np.argsort(-strength, axis=1, kind="stable")[:, :_STRONGEST]
    fits = classifier.dual.fits.values() if classifier.dual else ()
    return Parameters(
        classifier=classifier,
        columns=labels,
        count=model.count_parameters() + sum(fit.count_parameters() for fit in fits),
        priors=priors,
        means=means,
        covariances=covariances,
        weights=linear.weights if linear else None,
        biases=linear.bias if linear else None,
        strongest={
            name: [labels[j] for j in strongest[k] if strength[k, j] > 0]
            for k, name in enumerate(classifier.types)
        },
        shared_weights=_shared_weights(classifier.dual) if classifier.dual else None,
    )


def _shared_weights(model: TypingModel) -> dict[str, float]:
    """Of the fit that reads every feature."""
    labels = [label for clue in model.clues for label in clue.shared_labels]
    fit = model.calibrated(tuple(clue.feature.name for clue in model.clues))
    return dict(zip(labels, fit.cooled(fit.model.shared[0]).tolist(), strict=True))
