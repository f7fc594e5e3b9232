"""One class's training rows are scored under a chosen Gaussian, and under the best."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from pokeclass.core.arrays import Floats, HoldsArrays
from pokeclass.core.subspace import is_definite
from pokeclass.learn.classifier import Classifier
from pokeclass.messages import PokeclassError, count, option, some
from pokeclass.reporting import note
from pokeclass.results import Result, Row
from pokeclass.table.marks import fingerprint
from pokeclass.table.rows import Table


@dataclass(frozen=True, eq=False)
class Candidate(HoldsArrays):
    mean: Floats
    covariance: Floats
    log_likelihood: float

    @classmethod
    def on(cls, x: Floats, mean: Floats, covariance: Floats) -> "Candidate":
        """ln L = Σ −½ (x − μ)ᵀ Σ⁻¹ (x − μ) − ½ ln det 2πΣ"""
        root = np.linalg.cholesky(covariance)
        log_det = 2 * np.log(root.diagonal()).sum() + len(mean) * np.log(2 * np.pi)
        with np.errstate(all="ignore"):
            squares = (np.linalg.solve(root, (x - mean).T) ** 2).sum()
        if not np.isfinite(squares):
            raise PokeclassError(
                "The rows are too unlikely under this Gaussian to compute. "
                f"Give a nearer {option('mean')} or a wider {option('covariance')}."
            )
        return cls(mean, covariance, float(-(squares + len(x) * log_det) / 2))


@dataclass(frozen=True)
class Likelihood(Result):
    type: str
    rows: int
    columns: list[str]
    chosen: Candidate
    best: Candidate
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Likelihood: ln L = {self.chosen.log_likelihood:.6g} for {self.type}>"

    def as_json(self) -> Row:
        return {"type": self.type, "rows": self.rows, "columns": self.columns} | {
            role: {
                "mean": candidate.mean.tolist(),
                "covariance": candidate.covariance.tolist(),
                "log_likelihood": candidate.log_likelihood,
            }
            for role, candidate in (("chosen", self.chosen), ("best", self.best))
        }

    def terms(self) -> Iterator[tuple[str, str, str, float, float]]:
        names, chosen, best = self.columns, self.chosen, self.best
        for j, name in enumerate(names):
            yield "mean", name, "", float(chosen.mean[j]), float(best.mean[j])
        for j, k in combinations_with_replacement(range(len(names)), 2):
            values = float(chosen.covariance[j, k]), float(best.covariance[j, k])
            yield "covariance", names[j], names[k], *values
        yield "log_likelihood", "", "", chosen.log_likelihood, best.log_likelihood

    def as_rows(self) -> list[Row]:
        titles = "type", "parameter", "feature", "other_feature", "chosen", "best"
        return [dict(zip(titles, (self.type, *term), strict=True)) for term in self.terms()]


def likelihood_of(
    classifier: Classifier,
    type: str,
    training_rows: Callable[[], Table],
    mean: Any,
    covariance: Any,
) -> Likelihood:
    name = classifier.naming.choose_type(type, classifier.types, classifier.words.type)
    numbers, settings = classifier.encoder.numbers, classifier.settings
    example = option("features", "A,B" if settings.source.label else "defense,sp_def")
    if not numbers:
        raise PokeclassError(
            f"A Gaussian needs numeric features, and the model has none. Train it with {example}."
        )
    titles = [feature.title for feature in numbers]
    if len(numbers) < len(classifier.encoder.features):
        note(f"The Gaussian covers only the numeric features: {some(titles, most=12)}.")
    train = training_rows()
    if fingerprint(train.marks_by_value(settings.features)) != classifier.training.fingerprint:
        note(f"The training rows of {train.source} are not those that the model was fitted on.")
    places = [j for j, (feature, _) in enumerate(classifier.encoder.columns) if feature in numbers]
    x = classifier.encoder.encode(train.take(train.labels == name))[:, places]
    x = x[~np.isnan(x).any(axis=1)]
    size = len(numbers)
    own = np.atleast_2d(np.cov((x - x[0]).T, ddof=0)) if len(x) > size else np.zeros((size, size))
    if not _is_positive_definite(own, len(x)):
        raise PokeclassError(
            f"No Gaussian is likeliest for the {count(len(x), f'{name} row')}: they are too few, "
            "or a feature is constant or a sum of others, as a total is. "
            f"Train with other features, such as {example}."
        )
    best = Candidate.on(x, x.mean(axis=0), own)

    each = f"for {some(titles, most=12)}"
    centre = best.mean if mean is None else _sized("mean", mean, size, f"one each {each}")
    spread = own
    if covariance is not None:
        layout = f"the {size} x {size} matrix {each}, row by row"
        spread = _sized("covariance", covariance, size**2, layout).reshape(size, size)
        _check_covariance(spread)
    return Likelihood(name, len(x), titles, Candidate.on(x, centre, spread), best)


def _sized(keyword: str, values: Sequence[float], size: int, layout: str) -> Floats:
    if len(values) != size:
        raise PokeclassError(
            f"{option(keyword)} has {count(len(values), 'number')}. Give {size}: {layout}."
        )
    return np.array(values)


def _check_covariance(matrix: Floats) -> None:
    if not np.allclose(matrix / 2, matrix.T / 2, rtol=1e-9, atol=0):
        raise PokeclassError(
            f"{option('covariance')} is not symmetric. Make each row equal its column."
        )
    if not _is_positive_definite(matrix, 1):
        raise PokeclassError(
            f"{option('covariance')} is not positive definite, so no Gaussian has it. "
            "Make the variances on its diagonal positive, and the other numbers nearer 0."
        )


def _is_positive_definite(covariance: Floats, rows: int) -> bool:
    with np.errstate(all="ignore"):
        spread = np.sqrt(covariance.diagonal())
        correlation = covariance / spread / spread[:, None]
    return bool(np.isfinite(correlation).all()) and is_definite(correlation, rows)
