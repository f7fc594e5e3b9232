"""The parameters are what a classifier has learned."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from pokeclass.core.arrays import Floats, HoldsArrays
from pokeclass.core.model import Generative
from pokeclass.core.models.gaussian import Gaussian
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.coefficients import Coefficient, CoefficientTable, coefficient_table
from pokeclass.learn.importance import Importance, class_means, column_strengths, importance_of
from pokeclass.learn.references import References
from pokeclass.results import Result, Row
from pokeclass.table.rows import feature_names
from pokeclass.table.source import TableSource

_STRONGEST = 3
_MOST_WITH_ZEROS = 500**2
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
    table: CoefficientTable | None = None  # of a model that is linear in its columns
    importance: list[Importance] | None = None  # largest first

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

    @property
    def coefficients(self) -> list[Coefficient] | None:
        return [each for row in self.table.by_class for each in row] if self.table else None

    @property
    def deviance(self) -> float | None:
        return self.table.deviance if self.table else None

    @property
    def null_deviance(self) -> float | None:
        return self.table.null_deviance if self.table else None

    @property
    def aic(self) -> float | None:
        return self.table.aic if self.table else None

    @property
    def is_of_plain_table(self) -> bool:
        return isinstance(self.classifier.settings.source, TableSource)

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
        return document | {
            "coefficients": self.table and [each.as_json() for each in self.coefficients or ()],
            "deviance": self.deviance,
            "null_deviance": self.null_deviance,
            "aic": self.aic,
            "importance": [asdict(each) for each in self.importance or ()] or None,
        }

    def as_rows(self) -> list[Row]:
        """A plain table's linear model gives its coefficients, and any other all its arrays."""
        if self.is_of_plain_table and (coefficients := self.coefficients):
            return [each.as_row() for each in coefficients]
        rows: list[Row] = []
        for name, type_name, array in self._arrays():
            # Naive Bayes on words would give millions of covariances that are 0 by design.
            is_listed = array != 0 if array.size > _MOST_WITH_ZEROS else np.ones(array.shape, bool)
            for index, value in zip(
                np.argwhere(is_listed).tolist(), array[is_listed].tolist(), strict=True
            ):
                first, second = [*(self.columns[j] for j in index), "", ""][:2]
                cells = name, type_name, first, second, value
                rows.append(dict(zip(_TITLES, cells, strict=True)))
        shared = (self.shared_weights or {}).items()
        return rows + [
            dict(zip(_TITLES, ("shared_weights", "", clue, "", w), strict=True))
            for clue, w in shared
        ]

    def _arrays(self) -> Iterator[tuple[str, str, Floats]]:
        """Yield each array with its key in JSON, and its type if it has one."""
        for name in ("priors", "means", "covariances", "weights", "biases"):
            if (arrays := getattr(self, name)) is not None:
                for type_name, array in zip(self.classifier.types, arrays, strict=True):
                    yield name, type_name, np.asarray(array)
        if boundary := self.boundary:
            yield from (("w", "", boundary[0]), ("b", "", np.asarray(boundary[1])))


def parameters_of(classifier: Classifier) -> Parameters:
    """The arrays are copies, so that writing into the result cannot change the classifier."""
    model, linear = classifier.model, classifier.calibrated.linear()
    labels = [column.label for column in classifier.encoder.columns]
    (priors, means), covariances = class_means(classifier), None
    if isinstance(model, Generative):
        covariances = [model.covariance_of(k).copy() for k in range(len(priors))]
    strength, table = column_strengths(classifier), coefficient_table(classifier)
    strongest = np.argsort(-strength, axis=1, kind="stable")[:, :_STRONGEST]
    return Parameters(
        classifier=classifier,
        columns=labels,
        count=_count_free(classifier, table),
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
        table=table,
        importance=importance_of(classifier),
    )


def _count_free(classifier: Classifier, table: CoefficientTable | None) -> int:
    """One column of each category follows from its others, so it adds no free parameter."""
    model = classifier.model
    if isinstance(model, Gaussian):
        is_free = np.isin(np.arange(model.shape[1]), References.of(classifier).columns)
        spared = model.count_parameters() - model.marginal(is_free).count_parameters()
        return classifier.count_parameters() - spared
    return table.free if table else classifier.count_parameters()
