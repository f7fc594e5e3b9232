"""What a classifier has learned, and why one Pokémon got its answer."""

from dataclasses import dataclass

import numpy as np

from pokeclass.answers import Prediction
from pokeclass.classifier import Classifier
from pokeclass.core.arrays import Floats
from pokeclass.core.model import Generative, Model
from pokeclass.core.posterior import log_sum_exp
from pokeclass.dex.table import Dex
from pokeclass.prediction import answer

_STRONGEST = 3


@dataclass(frozen=True)
class Parameters:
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
    notes: list[str]

    @property
    def boundary(self) -> tuple[Floats, float] | None:
        """With two types, w and b such that the first type is the answer where w·x + b > 0."""
        if self.weights is None or self.biases is None or len(self.biases) != 2:
            return None
        # The two regressions of least squares mirror each other, so the first is the whole story.
        share = 1.0 if self.classifier.model.GIVES_PROBABILITIES else 0.5
        gap = float(self.biases[0] - self.biases[1])
        return share * (self.weights[0] - self.weights[1]), share * gap


@dataclass(frozen=True)
class Contribution:
    feature: str
    value: float
    log_odds: float


@dataclass(frozen=True)
class Bayes:
    """Prior × likelihood, before any temperature. Logs, since wide likelihoods underflow."""

    priors: dict[str, float]
    log_likelihoods: dict[str, float]
    log_evidence: float  # ln P(x)


@dataclass(frozen=True)
class Reasons:
    prediction: Prediction
    runner_up: str
    log_odds: float  # of the answer against the runner-up; a gap in scores for least squares
    temperature: float
    bayes: Bayes | None
    contributions: list[Contribution] | None  # largest first
    baseline: float | None  # with the contributions, it sums to the log-odds
    notes: list[str]


def parameters(classifier: Classifier, notes: list[str]) -> Parameters:
    model, temperature = classifier.model, classifier.knobs.temperature
    labels = [column.label for column in classifier.encoder.columns]
    counts = np.array(list(classifier.training.by_type.values()))
    linear = model.linear()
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
        count=model.count_parameters(),
        priors=priors,
        means=means,
        covariances=covariances,
        weights=linear.weights / temperature if linear else None,
        biases=linear.bias / temperature if linear else None,
        strongest={
            name: [labels[j] for j in strongest[k] if strength[k, j] > 0]
            for k, name in enumerate(classifier.types)
        },
        notes=notes,
    )


def reasons(classifier: Classifier, row: Dex, notes: list[str]) -> Reasons:
    (prediction,) = answer(classifier, row, notes).predictions
    scores = classifier.scores(row)[0]
    top, second = np.argsort(-scores, kind="stable")[:2]
    log_odds = float(scores[top] - scores[second])

    x = classifier.encoder.encode(row)[0]
    seen = ~np.isnan(x)
    model: Model = classifier.model
    bayes = None
    if isinstance(model, Generative):
        model = model.marginal(seen)
        likelihoods = model.log_likelihoods(x[None, seen])
        bayes = Bayes(
            dict(zip(classifier.types, model.priors.tolist(), strict=True)),
            dict(zip(classifier.types, likelihoods[0].tolist(), strict=True)),
            float(log_sum_exp(likelihoods + np.log(model.priors))[0]),
        )

    temperature = classifier.knobs.temperature
    contributions, baseline = None, None
    centre = np.array(classifier.training.spread.mean)[seen]
    if (terms := model.terms(x[seen], centre)) is not None:
        shares = ((terms[top] - terms[second]) / temperature).tolist()
        columns = [
            c for c, is_seen in zip(classifier.encoder.columns, seen, strict=True) if is_seen
        ]
        contributions = [
            Contribution(column.label, value**2 if column.feature == "moves" else value, share)
            for column, value, share in zip(columns, x[seen].tolist(), shares, strict=True)
        ]
        contributions.sort(key=lambda contribution: -abs(contribution.log_odds))
        # For naive Bayes the log ratio of the priors; for a linear model, the average Pokémon's.
        baseline = log_odds - sum(shares)
    runner_up = classifier.types[second]
    return Reasons(
        prediction, runner_up, log_odds, temperature, bayes, contributions, baseline, notes
    )
