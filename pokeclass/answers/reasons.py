"""Why one Pokémon got its answer."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pokeclass.answers.predicting import answer
from pokeclass.answers.prediction import Prediction
from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.typing_model import FeatureSubset, TypingModel
from pokeclass.core.arrays import Floats
from pokeclass.core.model import Generative, Model
from pokeclass.core.posterior import log_sum_exp
from pokeclass.core.typings import TypingChances, typing_numbers
from pokeclass.dex.table import Dex
from pokeclass.game.types import choose_type, choose_typing
from pokeclass.messages import PokeclassError, option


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
    answer: str = ""  # the first type or, where `dual` answered, the typing
    is_of_typings: bool = False
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Reasons: {self.answer} against {self.runner_up}>"


class _Contest(NamedTuple):
    answer: str
    runner_up: str
    log_odds: float
    temperature: float
    contributions: list[Contribution] | None
    is_of_typings: bool = False


def reasons(classifier: Fitted, row: Dex, against: str | None) -> Reasons:
    (prediction,) = answer(classifier, [row])
    scores, typings = classifier.believe(row)
    x = classifier.encoder.encode(row)[0]
    model, bayes = classifier.model, None
    if isinstance(model, Generative):
        model = model.marginal(~np.isnan(x))
        bayes = _bayes(model, x[~np.isnan(x)], classifier.types)

    dual = classifier.dual
    if dual and typings and (subsets := [subset for subset, _ in dual.rows_by_fit(row)]):
        contest = _of_typings(dual, subsets[0], row, typings, against)
    else:
        contest = _of_first_types(classifier, model, x, scores[0], against)
    best, rival, log_odds, temperature, parts, is_of_typings = contest
    if best == rival:
        raise PokeclassError(f"{best} is the answer itself. Give another {option('against')}.")
    if parts is None:
        return Reasons(prediction, rival, log_odds, temperature, bayes, None, None, best)
    parts.sort(key=lambda contribution: -abs(contribution.log_odds))
    # For naive Bayes the log ratio of the priors; otherwise the log-odds of an ordinary row.
    baseline = log_odds - sum(contribution.log_odds for contribution in parts)
    return Reasons(
        prediction, rival, log_odds, temperature, bayes, parts, baseline, best, is_of_typings
    )


def _bayes(model: Generative, x: Floats, types: list[str]) -> Bayes:
    likelihoods = model.log_likelihoods(x[None])
    return Bayes(
        dict(zip(types, model.priors.tolist(), strict=True)),
        dict(zip(types, likelihoods[0].tolist(), strict=True)),
        float(log_sum_exp(likelihoods + np.log(model.priors))[0]),
    )


def _of_first_types(
    classifier: Fitted, model: Model, x: Floats, scores: Floats, against: str | None
) -> _Contest:
    """`model` knows only the columns of `x` that are not missing."""
    types, seen = classifier.types, np.flatnonzero(~np.isnan(x))
    top, second = np.argsort(-scores, kind="stable")[:2]
    if against is not None:
        second = types.index(choose_type(against, types))
    contributions = None
    centre = np.array(classifier.training.spread.mean)
    if (terms := model.terms(x[seen], centre[seen])) is not None:
        columns = classifier.encoder.columns
        shares = classifier.calibrated.cooled(terms[top] - terms[second])
        contributions = [
            Contribution(columns[j].label, columns[j].feature.as_shown(float(x[j])), share)
            for j, share in zip(seen, shares.tolist(), strict=True)
        ]
    log_odds = float(scores[top] - scores[second])
    return _Contest(
        types[top], types[second], log_odds, classifier.knobs.temperature, contributions
    )


def _of_typings(
    model: TypingModel, subset: FeatureSubset, row: Dex, typings: TypingChances, against: str | None
) -> _Contest:
    """A type that both typings have cancels out."""
    types, fit = model.types, model.calibrated(subset)
    firsts, seconds, _ = typings.likeliest(2)
    best, rival = (list(dict.fromkeys(pair)) for pair in zip(firsts[0], seconds[0], strict=True))
    if against is not None:
        named = [types.index(name) for name in choose_typing(against, types)]
        rival = best if set(named) == set(best) else named
    signs = np.isin(range(len(types)), best) * 1.0 - np.isin(range(len(types)), rival)

    clues, read = model.encode(row, subset), model.sources_for(subset)
    own, shared = map(fit.cooled, fit.model.terms(clues))
    own_labels = [label for clue in read for label in clue.own_labels]
    parts = list(zip(own_labels, clues.own[0].tolist(), (signs @ own).tolist(), strict=True))
    for k in np.flatnonzero(signs):
        labels = [f"{types[k]} {label}" for clue in read for label in clue.shared_labels]
        parts += zip(
            labels, clues.shared[0, k].tolist(), (signs[k] * shared[k]).tolist(), strict=True
        )

    scores, numbers = fit.cooled(fit.model.log_scores(clues))[0], typing_numbers(len(types))
    log_odds = scores[numbers[best[0], best[-1]]] - scores[numbers[rival[0], rival[-1]]]
    names = ("/".join(types[k] for k in typing) for typing in (best, rival))
    contributions = [Contribution(*part) for part in parts if not np.isnan(part[1])]
    return _Contest(next(names), next(names), float(log_odds), fit.temperature, contributions, True)
