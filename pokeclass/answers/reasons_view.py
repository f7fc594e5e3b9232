"""`explain` prints these tables about one row, or about a chosen Gaussian."""

from collections.abc import Iterator
from math import log

from rich.console import RenderableType

from pokeclass.answers.explaining import Bayes, Reasons
from pokeclass.answers.view import verdict
from pokeclass.display.output import chance, exponential, figure
from pokeclass.display.widgets import folded, plain, table
from pokeclass.learn.contributions import FeatureContribution
from pokeclass.learn.likelihood import Likelihood
from pokeclass.learn.row_values import spelt
from pokeclass.messages import some
from pokeclass.table.source import Words

_TYPES_SHOWN = 5
_FEATURES_SHOWN = 10
_WORDS_SHOWN = 8


def reason_tables(reasons: Reasons, words: Words) -> Iterator[RenderableType]:
    # Reasons for a first type stand under that type, even if the model also gives typings.
    shown = reasons.prediction
    yield verdict(shown, words, is_class_alone=not reasons.is_of_typings)
    if shown.actual and not shown.actual_in_model:
        known = f"the model's {words.types} ({some(reasons.batch.types)})"
        yield plain(f"Its actual {words.type}, {shown.actual[0]}, is not among {known}.")
    actual = "/".join((shown.actual or [])[: 2 if reasons.is_of_typings else 1])
    why = {reasons.runner_up: reasons.reasons}
    if reasons.reasons_against_actual is not None:
        is_runner_up = set(actual.split("/")) == set(reasons.runner_up.split("/"))
        why = ({} if is_runner_up else why) | {
            f"{actual}, as it is given": reasons.reasons_against_actual
        }
    for rival, sentences in why.items():
        if sentences:
            yield from ("", plain(f"Why not {rival}:"))
            yield from (folded(line, 2) for line in sentences)
    # The posterior of `dual` does not come from these likelihoods.
    if reasons.bayes and not reasons.is_of_typings:
        yield from _bayes(reasons, reasons.bayes, words)
    if reasons.contributions is not None and reasons.baseline is not None:
        yield from _contributions(reasons, reasons.contributions, reasons.baseline)
    else:
        yield plain(
            f"Log-odds of {reasons.answer} against {reasons.runner_up}: {reasons.log_odds:+.4f}"
        )
    if threshold := reasons.threshold:
        needed = threshold.log_odds * (1 if threshold.label == reasons.answer else -1)
        yield folded(
            f"The threshold for {threshold.label} is {100 * threshold.probability:g}%, so the "
            f"answer is {reasons.answer} from log-odds of {needed + 0.0:+.4f} on.",
            0,
        )
    if told := reasons.telling_words[:_WORDS_SHOWN]:
        rows = ([word.word, word.feature, f"{word.log_odds:+.4f}"] for word in told)
        yield from ("", table(["Telling word", "In", _measure(reasons)], rows, left=(0, 1)))
        if any("#" in word.word for word in told):
            yield "Each # stands for a digit."


def _bayes(reasons: Reasons, bayes: Bayes, words: Words) -> Iterator[RenderableType]:
    posteriors = list((reasons.prediction.probabilities or {}).items())
    rows = []
    for name, posterior in posteriors[:_TYPES_SHOWN]:
        prior, likelihood = bayes.priors[name], bayes.log_likelihoods[name]
        product = exponential(likelihood + log(prior))
        rows.append([name, f"{prior:.4f}", exponential(likelihood), product, chance(posterior)])
    yield ""
    yield table([words.type.title(), "Prior", "x Likelihood", "= Product", "Posterior"], rows)
    yield (
        f"P(x) = {exponential(bayes.log_evidence)}, the sum of the products over all {words.types}."
    )
    if reasons.offsets and any(round(offset, 4) for offset in reasons.offsets.values()):
        power = f"product ^ (1 / {reasons.temperature:g})"
        yield f"Posterior = {power} x exp(offset), scaled to sum to 1."
        offsets = (f"{name} {reasons.offsets[name]:+.4f}" for name, _ in posteriors[:_TYPES_SHOWN])
        yield folded(f"Offsets, from calibration: {', '.join(offsets)}.", 0)
    elif reasons.temperature == 1:
        yield "Posterior = product / P(x)."
    else:
        yield f"Posterior = product ^ (1 / {reasons.temperature:g}), scaled to sum to 1."


def _contributions(
    reasons: Reasons, contributions: list[FeatureContribution], baseline: float
) -> Iterator[RenderableType]:
    shown, rest = contributions[:_FEATURES_SHOWN], contributions[_FEATURES_SHOWN:]
    terms = [(c.feature, _value(c), c.log_odds) for c in shown]
    if rest:
        has_pairs = any(isinstance(c.value, list) for c in rest)
        terms.append(
            (
                f"{len(rest)} {'others' if has_pairs else 'other features'}",
                "",
                sum(c.log_odds for c in rest),
            )
        )
    terms += [("Baseline", "", baseline), ("Sum", "", reasons.log_odds)]
    yield from ("", plain(f"{reasons.answer} against {reasons.runner_up}"))
    rows = ([name, value, f"{term:+z.4f}"] for name, value, term in terms)
    yield table(["Feature", "Value", _measure(reasons)], rows)


def _measure(reasons: Reasons) -> str:
    return "Log-odds" if reasons.prediction.probabilities else "Score"


def _value(contribution: FeatureContribution) -> str:
    value = contribution.value
    return ", ".join(map(spelt, value)) if isinstance(value, list) else spelt(value)


def likelihood_table(found: Likelihood) -> Iterator[RenderableType]:
    *terms, (_, _, _, chosen, best) = found.terms()
    rows = [
        [f"{kind.title()} {first}" + f", {second}" * bool(second), figure(own), figure(other)]
        for kind, first, second, own, other in terms
    ]
    rows.append(["Log-likelihood", f"{chosen:,.7g}", f"{best:,.7g}"])
    rows.append(["Likelihood", exponential(chosen), exponential(best)])
    yield plain(f"Two Gaussians for the {found.rows:,} {found.type} training rows", "bold")
    yield from ("", table(["", "Chosen", "Best"], rows))
