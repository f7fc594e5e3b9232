"""The parameters are what a classifier has learned."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pokeclass.core.arrays import Floats, HoldsArrays
from pokeclass.core.model import Generative
from pokeclass.learn.classifier import Classifier
from pokeclass.results import Result, Row
from pokeclass.table.rows import feature_names

_STRONGEST = 3
_TITLES = "parameter", "type", "feature", "other_feature", "value"


@dataclass(frozen=True, eq=False)
class Parameters(Result, HoldsArrays):
    """Arrays follow the order of `classifier.types` and `columns`, in the data's own units."""

    classifier: Classifier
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
        """With two types, the first is the answer where w·x + b > 0."""
        if self.weights is None or self.biases is None or len(self.biases) != 2:
            return None
        # The two regressions of least squares mirror each other, so the first is the whole story.
        share = 1.0 if self.classifier.model.GIVES_PROBABILITIES else 0.5
        gap = float(self.biases[0] - self.biases[1])
        return share * (self.weights[0] - self.weights[1]), share * gap

    def as_json(self) -> Row:
        classifier = self.classifier

        def by_type(values: Floats | Sequence[Floats]) -> dict[str, Any]:
            return {
                name: value.tolist() for name, value in zip(classifier.types, values, strict=True)
            }

        document = {
            "model": classifier.settings.model,
            "features": feature_names(classifier.settings.features),
            "types": classifier.types,
            "columns": self.columns,
            "parameter_count": self.count,
            "log_likelihood": classifier.training.log_likelihood,
            "temperature": classifier.knobs.temperature,
            "priors": by_type(self.priors),
            "means": by_type(self.means),
            "strongest": self.strongest,
            "game": classifier.settings.source.game_name,
        }
        if self.shared_weights is not None:
            document["shared_weights"] = self.shared_weights
        if self.covariances:
            document["covariances"] = by_type(self.covariances)
        if self.weights is not None and self.biases is not None:
            document |= {"weights": by_type(self.weights), "biases": by_type(self.biases)}
        if boundary := self.boundary:
            document |= {"w": boundary[0].tolist(), "b": boundary[1]}
        return document

    def as_rows(self) -> list[Row]:
        document = self.as_json()
        rows: list[Row] = []
        for name in ("priors", "means", "covariances", "weights", "biases", "w", "b"):
            values = document.get(name, {})
            for type_name, array in values.items() if isinstance(values, dict) else [("", values)]:
                for index, value in np.ndenumerate(array):
                    first, second = [*(self.columns[j] for j in index), "", ""][:2]
                    cells = name, type_name, first, second, float(value)
                    rows.append(dict(zip(_TITLES, cells, strict=True)))
        shared = (self.shared_weights or {}).items()
        return rows + [
            dict(zip(_TITLES, ("shared_weights", "", clue, "", w), strict=True))
            for clue, w in shared
        ]


def parameters_of(classifier: Classifier) -> Parameters:
    # This is a copy, so that writing into the result cannot change the classifier.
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
    return Parameters(
        classifier=classifier,
        columns=labels,
        count=classifier.count_parameters(),
        priors=priors,
        means=means,
        covariances=covariances,
        weights=linear.weights if linear else None,
        biases=linear.bias if linear else None,
        strongest={
            name: [labels[j] for j in strongest[k] if strength[k, j] > 0]
            for k, name in enumerate(classifier.types)
        },
        shared_weights=classifier.shared_weights(),
    )
