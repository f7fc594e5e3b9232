"""The likelihood of one type's training rows under a chosen Gaussian, and under the best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations_with_replacement
from typing import Any, Unpack

import numpy as np

from pokeclass.api.arguments import Table, make_source, public
from pokeclass.core.arrays import Floats, HoldsArrays
from pokeclass.core.subspace import is_definite
from pokeclass.game.marks import value_hashes
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.selection import read_labelled, select
from pokeclass.messages import PokeclassError, count, option, some
from pokeclass.reporting import note
from pokeclass.results import Result, Row
from pokeclass.table.features import Number
from pokeclass.table.rows import fingerprint
from pokeclass.typings.adapting import in_game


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


@public()
def likelihood(
    classifier: Classifier | None,
    type: str,
    *,
    mean: Any = None,
    covariance: Any = None,
    **table: Unpack[Table],
) -> Likelihood:
    """How likely a type's training rows are under a Gaussian of your choice, and under the best.

    Whichever of the mean and the covariance is not chosen is the best one.
    """
    classifier = in_game(classifier, table.get("game"))
    source = make_source(table, classifier.settings.source)
    name = classifier.game.choose_type(type, classifier.types, classifier.words.type)
    numbers = [feature for feature in classifier.encoder.features if isinstance(feature, Number)]
    if not numbers:
        raise PokeclassError(
            "A Gaussian needs numeric features, and the model has none. "
            f"Train it with {option('features', 'defense,sp_def')}."
        )
    titles = [feature.title for feature in numbers]
    if len(numbers) < len(classifier.encoder.features):
        note(f"The Gaussian covers only the numeric features: {some(titles, most=12)}.")

    settings = classifier.settings
    dex = read_labelled(source, settings.features, settings.source.columns)
    train = select(dex, replace(settings, source=source)).train
    if fingerprint(value_hashes(train, settings.features)) != classifier.training.fingerprint:
        note(f"The training rows of {source.data} are not those that the model was fitted on.")
    x = np.hstack([feature.encode(train) for feature in numbers])[train["type1"] == name]
    size = len(numbers)
    own = np.atleast_2d(np.cov((x - x[0]).T, ddof=0)) if len(x) > size else np.zeros((size, size))
    if not _is_positive_definite(own, len(x)):
        raise PokeclassError(
            f"No Gaussian is likeliest for the {count(len(x), f'{name} row')}: they are too few, "
            "or a feature is constant or a sum of others, as Total is. "
            f"Train with other features, such as {option('features', 'defense,sp_def')}."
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
