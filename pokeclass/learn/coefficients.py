"""A linear model's weights become the table of coefficients that a textbook prints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from math import exp
from sys import float_info

import numpy as np

from pokeclass.core import inference
from pokeclass.core.inference import Inference, wald_test
from pokeclass.core.metrics import entropy
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.references import References
from pokeclass.learn.studying import why_not_plain
from pokeclass.messages import some
from pokeclass.results import Row
from pokeclass.table.encoder import GapFlag
from pokeclass.table.kinds import Flag
from pokeclass.table.terms.base import FeatureColumn

INTERCEPT = "intercept"
_LARGEST_EXPONENT = float(np.log(float_info.max))
_TERMS_NAMED = 8
_CAUSES = {
    inference.CONSTANT: "the training rows all have the same value there",
    inference.DEPENDENT: (
        "some columns are an exact sum or copy of others, so other estimates fit just as well. "
        "Leave out the column that is redundant"
    ),
    inference.SEPARATED: (
        "the classes are perfectly separated there, as by a value that only one class has, "
        "so the estimate would grow without end"
    ),
    inference.INEXACT: (
        "the fit is short of the maximum likelihood, as when a penalty holds separable classes back"
    ),
}
_SAME_GAPS = "these columns have their gaps in the same rows, so only the estimates' sum counts"


@dataclass(frozen=True)
class Coefficient:
    """A term's effect on the log-odds of one class against the last. JSON calls `type` class."""

    type: str
    term: str
    estimate: float
    odds_ratio: float | None  # None for least squares, and beyond the range of a float
    standard_error: float | None = None
    z: float | None = None
    p_value: float | None = None
    interval: tuple[float, float] | None = None  # 95%, of the estimate

    def as_json(self) -> Row:
        keys = vars(self) | {"interval": self.interval and list(self.interval)}
        return {"class": keys.pop("type")} | keys

    def as_row(self) -> Row:
        keys, (low, high) = self.as_json(), self.interval or (None, None)
        del keys["interval"]
        return keys | {"interval_low": low, "interval_high": high}


@dataclass(frozen=True)
class CoefficientTable:
    by_class: list[list[Coefficient]]  # for each class but the last, with the intercept first
    columns: list[int]  # the column of each term after the intercept
    references: dict[int, str]  # for a category's column, the value that it is set against
    free: int  # parameters, which are fewer than the terms if some depend on others
    deviance: float | None
    null_deviance: float | None
    remarks: list[str]  # which terms have no p-value, and why

    @property
    def aic(self) -> float | None:
        return None if self.deviance is None else self.deviance + 2 * self.free


def coefficient_table(classifier: Classifier) -> CoefficientTable | None:
    """Return None unless the model is linear in its columns."""
    if (linear := classifier.calibrated.linear()) is None:
        return None
    references, types = References.of(classifier), classifier.types
    columns = classifier.encoder.columns
    terms = [INTERCEPT, *(_term(columns[j], 1) for j in references.columns)]
    estimates, are_log_odds = references.estimates(linear), classifier.model.GIVES_PROBABILITIES
    if not are_log_odds and len(types) == 2:
        # The two regressions of least squares mirror each other, so the first is the whole story.
        estimates /= 2
    found = classifier.findings and classifier.findings.inference
    errors = found.standard_errors if found else [("",) * len(terms)] * len(estimates)
    by_class = [
        [
            _coefficient(name, term, float(estimates[k, j]), errors[k][j], are_log_odds)
            for j, term in enumerate(terms)
        ]
        for k, name in enumerate(types[:-1])
    ]
    deviance = found.deviance if found else None
    counts = np.array(list(classifier.training.by_type.values()), dtype=float)
    pairs = zip(references.columns.tolist(), references.against.tolist(), strict=True)
    flags = {j: _term(each, 0) for j, each in enumerate(columns) if _term(each, 0) != each.label}
    are_gaps = [False, *(isinstance(columns[j].feature, GapFlag) for j in references.columns)]
    return CoefficientTable(
        by_class,
        references.columns.tolist(),
        {j: columns[first].label for j, first in pairs if first >= 0} | flags,
        len(estimates) * (found.rank if found else len(terms)),
        deviance,
        None if deviance is None else 2 * float(counts.sum()) * entropy(counts),
        list(_terms_without(found, terms, types, are_gaps)) if found else [_why_none(classifier)],
    )


def _term(column: FeatureColumn, value: int) -> str:
    """A flag that is written in words is a category to its user, so name its word for 0 or 1."""
    feature = column.feature
    if isinstance(feature, Flag) and feature.spellings:
        return f"{column.label}: {feature.spellings[value]}"
    return column.label


def _coefficient(
    name: str, term: str, estimate: float, error: float | str, is_log_odds: bool
) -> Coefficient:
    odds_ratio = exp(estimate) if is_log_odds and estimate < _LARGEST_EXPONENT else None
    if isinstance(error, str):
        return Coefficient(name, term, estimate, odds_ratio)
    return Coefficient(name, term, estimate, odds_ratio, error, *wald_test(estimate, error))


def _why_none(classifier: Classifier) -> str:
    if classifier.findings is None:
        usual = "this model file is from before they were kept. Train it again"
    else:
        usual = "the model has too many terms. Train it on fewer features"
    return f"No p-values: {why_not_plain(classifier) or usual}."


def _terms_without(
    found: Inference, terms: Sequence[str], types: Sequence[str], are_gaps: Sequence[bool]
) -> Iterator[str]:
    for cause, why in _CAUSES.items():
        has_cause = np.array([[error == cause for error in row] for row in found.standard_errors])
        if not has_cause.any():
            continue
        in_terms, in_classes = (np.asarray(has_cause.any(axis=axis)) for axis in (0, 1))
        named = some(list(compress(terms, in_terms)), _TERMS_NAMED)
        classes = some(list(compress(types, in_classes)))
        where = "" if in_classes.all() else f" of {classes}"
        # No column can be left out to mend that, so it gets other words.
        share_gaps = cause == inference.DEPENDENT and all(compress(are_gaps, in_terms))
        reason = _SAME_GAPS if share_gaps else why
        yield f"No p-value for {'any term' if in_terms.all() else named}{where}: {reason}."
