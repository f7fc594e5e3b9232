"""An explanation says why one row got its answer."""

from dataclasses import asdict, dataclass, field
from functools import cached_property

import numpy as np

from pokeclass.answers.batch import Batch
from pokeclass.answers.prediction import Prediction
from pokeclass.core.model import Generative
from pokeclass.core.posterior import log_sum_exp
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.contributions import (
    FeatureContribution,
    TellingWord,
    by_column,
    by_feature,
    telling_words,
)
from pokeclass.learn.reasons import Reasoner
from pokeclass.learn.threshold import Threshold
from pokeclass.messages import PokeclassError, option, some
from pokeclass.reporting import note
from pokeclass.results import Result, Row
from pokeclass.table.rows import Table


@dataclass(frozen=True)
class Bayes:
    """This is prior × likelihood before any temperature, in logs since likelihoods underflow."""

    priors: dict[str, float]
    log_likelihoods: dict[str, float]
    log_evidence: float  # ln P(x)


@dataclass(frozen=True)
class Reasons(Result):
    batch: Batch
    runner_up: str
    log_odds: float  # of the answer against the runner-up; a gap in scores for least squares
    temperature: float
    bayes: Bayes | None
    contributions: list[FeatureContribution] | None  # largest first
    baseline: float | None  # with the contributions, it sums to the log-odds
    answer: str = ""  # the first type or, where `dual` answered, the typing
    is_of_typings: bool = False
    notes: list[str] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # the strongest contributions, in words
    reasons_against_actual: list[str] | None = None  # if the answer is wrong
    telling_words: list[TellingWord] = field(default_factory=list)
    threshold: Threshold | None = None
    offsets: dict[str, float] | None = None  # calibration adds these to the classes' scores

    @cached_property
    def prediction(self) -> Prediction:
        return self.batch.predictions()[0]

    def as_json(self) -> Row:
        document = asdict(self)
        del document["batch"], document["is_of_typings"]
        if self.threshold:
            document["threshold"] = {
                "class": self.threshold.label,
                "probability": self.threshold.probability,
            }
        return next(self.batch.documents()) | document

    def as_rows(self) -> list[Row]:
        terms: list[tuple[str, str, float]] = [("log_odds", self.runner_up, self.log_odds)]
        if bayes := self.bayes:
            terms += [("prior", *item) for item in bayes.priors.items()]
            terms += [("log_likelihood", *item) for item in bayes.log_likelihoods.items()]
            terms.append(("log_evidence", "", bayes.log_evidence))
        if self.baseline is not None:
            terms.append(("baseline", "", self.baseline))
        terms += [("contribution", c.feature, c.log_odds) for c in self.contributions or ()]
        terms += [("word", f"{w.feature}: {w.word}", w.log_odds) for w in self.telling_words]
        return [{"term": term, "of": of, "value": value} for term, of, value in terms]

    def __repr__(self) -> str:
        return f"<Reasons: {self.answer} against {self.runner_up}>"


def explain_row(classifier: Classifier, row: Table, batch: Batch, against: str | None) -> Reasons:
    """`batch` is the answer to this one row."""
    features, classifier = classifier.encoder.features, classifier.answering(row)
    used = {feature.name for feature in classifier.encoder.features}
    if lacked := [feature.title for feature in features if feature.name not in used]:
        note(f"The row lacks {some(lacked)}, so a fit to the other features answers it.")
    (prediction,), knobs, offsets = batch.predictions(), classifier.knobs, classifier.offsets
    if is_of_typings := classifier.answers_typing(row):
        best, rival = (typing.types for typing in (prediction.typings or [])[:2])
    else:
        # Under a threshold, the answer need not be the likeliest class.
        best, ranked = [prediction.predicted], prediction.probabilities or prediction.scores or ()
        rival = next([name] for name in ranked if name != prediction.predicted)
    if against is not None:
        rival = classifier.choose_answer(against, is_of_typings)
    if set(best) == set(rival):
        raise PokeclassError(
            f"{'/'.join(best)} is the answer itself. Give another {option('against')}."
        )
    log_odds, parts = classifier.weigh(row, best, rival)
    contributions = None
    if parts is not None:
        summed = by_column(parts) if is_of_typings else by_feature(classifier.encoder, row, parts)
        contributions = sorted(summed, key=lambda part: -abs(part.log_odds))
    reasoner = Reasoner(classifier, row)
    actual = (prediction.actual or [])[: 2 if is_of_typings else 1]
    types = classifier.answer_types if is_of_typings else classifier.types
    is_wrong = actual and set(actual) != set(best) and set(actual) <= set(types)
    return Reasons(
        batch,
        "/".join(rival),
        log_odds,
        knobs.typing_temperature if is_of_typings else knobs.temperature,
        _bayes(classifier, row),
        contributions,
        # For naive Bayes the log ratio of the priors; otherwise the log-odds of an ordinary row.
        None if parts is None else log_odds - sum(part.log_odds for part in parts),
        "/".join(best),
        is_of_typings,
        reasons=reasoner.reasons(0, best, rival),
        reasons_against_actual=reasoner.reasons(0, best, actual) if is_wrong else None,
        telling_words=telling_words(classifier.encoder, parts or ()),
        threshold=classifier.threshold,
        offsets=dict(zip(classifier.types, offsets, strict=True)) if offsets else None,
    )


def _bayes(classifier: Classifier, row: Table) -> Bayes | None:
    if not isinstance(classifier.model, Generative):
        return None
    x, types = classifier.encoder.encode(row), classifier.types
    model = classifier.model.marginal(seen := ~np.isnan(x[0]))
    likelihoods = model.log_likelihoods(x[:, seen])
    return Bayes(
        dict(zip(types, model.priors.tolist(), strict=True)),
        dict(zip(types, likelihoods[0].tolist(), strict=True)),
        float(log_sum_exp(likelihoods + np.log(model.priors))[0]),
    )
