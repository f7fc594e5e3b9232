"""What `explain` prints about one Pokémon."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from math import log

from rich.console import RenderableType

from pokeclass.answers.reasons import Bayes, Contribution, Reasons
from pokeclass.views.output import Row, View
from pokeclass.views.predictions import prediction_json, verdict
from pokeclass.views.text import chance, exponential, figure
from pokeclass.views.widgets import plain, table

_TYPES_SHOWN = 5
_FEATURES_SHOWN = 10


def reasons_view(reasons: Reasons) -> View:
    return View(
        lambda: _tables(reasons), lambda: _json(reasons), lambda: _rows(reasons), reasons.notes
    )


def _json(reasons: Reasons) -> Row:
    document = asdict(reasons)
    del document["prediction"], document["is_of_typings"]
    return prediction_json(reasons.prediction) | document


def _rows(reasons: Reasons) -> list[Row]:
    terms: list[tuple[str, str, float]] = [("log_odds", reasons.runner_up, reasons.log_odds)]
    if bayes := reasons.bayes:
        terms += [("prior", *item) for item in bayes.priors.items()]
        terms += [("log_likelihood", *item) for item in bayes.log_likelihoods.items()]
        terms.append(("log_evidence", "", bayes.log_evidence))
    if reasons.baseline is not None:
        terms.append(("baseline", "", reasons.baseline))
    terms += [("contribution", c.feature, c.log_odds) for c in reasons.contributions or ()]
    return [{"term": term, "of": of, "value": value} for term, of, value in terms]


def _tables(reasons: Reasons) -> Iterator[RenderableType]:
    # Reasons for a first type stand under that type, even if the model also gives typings.
    shown = (
        reasons.prediction if reasons.is_of_typings else replace(reasons.prediction, typings=None)
    )
    yield verdict(shown)
    # The posterior of `dual` does not come from these likelihoods.
    if reasons.bayes and not reasons.is_of_typings:
        yield from _bayes(reasons, reasons.bayes)
    if reasons.contributions is not None and reasons.baseline is not None:
        yield from _contributions(reasons, reasons.contributions, reasons.baseline)
    else:
        yield plain(
            f"Log-odds of {reasons.answer} against {reasons.runner_up}: {reasons.log_odds:+.4f}"
        )


def _bayes(reasons: Reasons, bayes: Bayes) -> Iterator[RenderableType]:
    posteriors = list((reasons.prediction.probabilities or {}).items())
    rows = []
    for name, posterior in posteriors[:_TYPES_SHOWN]:
        prior, likelihood = bayes.priors[name], bayes.log_likelihoods[name]
        product = exponential(likelihood + log(prior))
        rows.append([name, f"{prior:.4f}", exponential(likelihood), product, chance(posterior)])
    yield ""
    yield table(["Type", "Prior", "x Likelihood", "= Product", "Posterior"], rows)
    yield f"P(x) = {exponential(bayes.log_evidence)}, the sum of the products over all types."
    if reasons.temperature == 1:
        yield "Posterior = product / P(x)."
    else:
        yield f"Posterior = product ^ (1 / {reasons.temperature:g}), scaled to sum to 1."


def _contributions(
    reasons: Reasons, contributions: list[Contribution], baseline: float
) -> Iterator[RenderableType]:
    prediction = reasons.prediction
    shown, rest = contributions[:_FEATURES_SHOWN], contributions[_FEATURES_SHOWN:]
    terms = [(c.feature, figure(round(c.value, 3)), c.log_odds) for c in shown]
    if rest:
        terms.append((f"{len(rest)} other features", "", sum(c.log_odds for c in rest)))
    terms += [("Baseline", "", baseline), ("Sum", "", reasons.log_odds)]
    measure = "Log-odds" if prediction.probabilities else "Score"
    yield from ("", plain(f"{reasons.answer} against {reasons.runner_up}"))
    rows = ([name, value, f"{term:+.4f}"] for name, value, term in terms)
    yield table(["Feature", "Value", measure], rows)
