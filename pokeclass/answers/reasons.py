"""Why one Pokémon got its answer."""

from dataclasses import dataclass, field, replace

import numpy as np

from pokeclass.answers.predictions import answer
from pokeclass.answers.ranking import Prediction
from pokeclass.classifier.fitted import Fitted
from pokeclass.core.model import Generative, Model
from pokeclass.core.posterior import log_sum_exp
from pokeclass.dex.table import Dex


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
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Reasons: {self.prediction.predicted} against {self.runner_up}>"


def reasons(classifier: Fitted, row: Dex) -> Reasons:
    (prediction,) = answer(classifier, row)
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

    calibrated = replace(classifier.calibrated, model=model)
    contributions, baseline = None, None
    centre = np.array(classifier.training.spread.mean)[seen]
    if (terms := calibrated.terms(x[seen], centre)) is not None:
        shares = (terms[top] - terms[second]).tolist()
        columns = [
            c for c, is_seen in zip(classifier.encoder.columns, seen, strict=True) if is_seen
        ]
        contributions = [
            Contribution(column.label, column.feature.as_shown(value), share)
            for column, value, share in zip(columns, x[seen].tolist(), shares, strict=True)
        ]
        contributions.sort(key=lambda contribution: -abs(contribution.log_odds))
        # For naive Bayes the log ratio of the priors; for a linear model, the average Pokémon's.
        baseline = log_odds - sum(shares)
    runner_up = classifier.types[second]
    return Reasons(
        prediction, runner_up, log_odds, calibrated.temperature, bayes, contributions, baseline
    )
