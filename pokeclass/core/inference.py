"""Standard errors, z, p-values and intervals for a maximum-likelihood logistic regression.

With z = (1, x), the estimates θ are approximately normal, with the covariance I⁻¹, where

    I = Σ_rows (diag p − p pᵀ) ⊗ z zᵀ

is the Fisher information, and p holds the probabilities of all classes but the last.
"""

from math import erfc, sqrt
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask, row_blocks
from pokeclass.core.metrics import Z_95
from pokeclass.core.posterior import log_sum_exp
from pokeclass.core.subspace import Subspace, principal_axes

# An estimate without a standard error has one of these causes in its place.
CAUSES = CONSTANT, DEPENDENT, SEPARATED, INEXACT = "constant", "dependent", "separated", "inexact"

# In whitened coordinates, a direction with less mean information than this has none.
_NO_INFORMATION = 1e-10
# A vector lies in a subspace if no more than this share of its length is outside.
_OUTSIDE = 1e-5
_SETTLED, _MOST_STEPS, _ROUNDING = 1e-5, 80, 1e-13
# An estimate may be this many standard errors from the maximum of the likelihood.
_NEAR = 0.01


class Inference(NamedTuple):
    # For each class but the last: the intercept's standard error, and then each column's.
    standard_errors: tuple[tuple[float | str, ...], ...]
    rank: int  # of the columns together with the intercept
    deviance: float | None  # −2 ln L, or None if no estimate is a maximum-likelihood one


class WaldTest(NamedTuple):
    z: float
    p_value: float
    interval: tuple[float, float]


def wald_test(estimate: float, standard_error: float) -> WaldTest:
    """z = estimate / SE, p = 2 (1 − Φ(|z|)), and the 95% interval is estimate ± 1.96 SE."""
    z, reach = estimate / standard_error, Z_95 * standard_error
    return WaldTest(z, erfc(abs(z) / sqrt(2)), (estimate - reach, estimate + reach))


class Design(NamedTuple):
    """The rows x (n, d) with their classes, and the m columns that have a coefficient."""

    x: Floats
    y: Ints
    columns: Ints  # (m,)
    mean: Floats  # (m,)
    covariance: Floats  # (m, m)


class _Likelihood(NamedTuple):
    """These are means over the rows, at one θ."""

    loss: float
    gradient: Floats
    information: Floats
    parts_classes: bool  # every row's own class has over half of the probability


def infer(design: Design, estimates: Floats) -> Inference:
    """Find the standard errors of estimates (k − 1, 1 + m), each class against the last.

    An estimate has one only if the rows determine it, and it maximises their likelihood.
    """
    basis, is_constant, is_dependent = _whitening(design)
    # θ in whitened coordinates becomes estimates through this matrix (1 + m, 1 + r).
    to_data = np.block(
        [[np.ones((1, 1)), -design.mean[None] @ basis], [np.zeros((len(basis), 1)), basis]]
    )
    slopes = estimates[:, 1:]
    start = np.column_stack(
        [estimates[:, 0] + slopes @ design.mean, slopes @ design.covariance @ basis]
    )
    theta, at_maximum, is_settled = _maximise(design, basis, start)

    strengths, directions = np.linalg.eigh(at_maximum.information)
    is_informed = (strengths > _NO_INFORMATION) & (not at_maximum.parts_classes)
    # Each estimate's part along each direction: (k − 1, 1 + m, directions).
    parts = to_data @ directions.reshape(*theta.shape, -1)
    errors = np.sqrt(parts[..., is_informed] ** 2 @ (1 / strengths[is_informed]) / len(design.y))
    is_separated = _is_outside(parts[..., ~is_informed], parts)
    is_inexact = (np.abs((theta - start) @ to_data.T) > _NEAR * errors) | (not is_settled)
    causes = np.select(
        np.broadcast_arrays(is_constant, is_dependent, is_separated, is_inexact),
        CAUSES,
        "",
    )
    by_class = (
        tuple(cause or error for cause, error in zip(*pair, strict=True))
        for pair in zip(causes.tolist(), errors.tolist(), strict=True)
    )
    is_maximum = is_settled and not (is_separated | is_inexact)[:, ~is_constant].all()
    deviance = 2 * len(design.y) * at_maximum.loss if is_maximum else None
    return Inference(tuple(by_class), theta.shape[1], deviance)


def _whitening(design: Design) -> tuple[Floats, Mask, Mask]:
    """Return a basis (m, r) of uncorrelated coordinates, and the constant and dependent terms.

    A term is dependent if other weights, as for a total and its parts, give the same scores.
    """
    space = Subspace.of_columns(design.covariance)
    variances, axes = principal_axes(space.restrict(design.covariance), len(design.y))
    basis = space.lift((axes / np.sqrt(variances)).T).T
    # Each term as a mix of the standardised weights. The intercept depends on them by the means.
    terms = np.vstack([design.mean[space.varying] / space.spread, np.eye(len(space.spread))])
    is_constant, is_dependent = np.ones(1 + len(basis), bool), np.zeros(1 + len(basis), bool)
    varying = np.append(0, 1 + space.varying)
    is_constant[varying] = False
    # The intercept also has a part of its own, so means that are zero but for rounding count as 0.
    whole = np.column_stack([terms, varying == 0])
    is_dependent[varying] = _is_outside(terms - terms @ axes @ axes.T, whole)
    return basis, is_constant, is_dependent


def _is_outside(part: Floats, whole: Floats) -> Mask:
    return np.asarray((part**2).sum(axis=-1) > _OUTSIDE**2 * (whole**2).sum(axis=-1))


def _maximise(design: Design, basis: Floats, theta: Floats) -> tuple[Floats, _Likelihood, bool]:
    """Take Newton's steps with no penalty, and tell whether they came to rest.

    At the maximum the first step is already nothing. Where rows are separable, each step makes
    them surer, until their direction has no information left, and the other weights settle.
    """
    here = _likelihood(design, basis, theta)
    step = _newton_step(here).reshape(theta.shape)
    for _ in range(_MOST_STEPS):
        if here.parts_classes or np.abs(step).max() < _SETTLED:
            return theta, here, True
        trial = _likelihood(design, basis, theta + step)
        if trial.loss <= here.loss + _ROUNDING:
            theta, here, step = theta + step, trial, _newton_step(trial).reshape(theta.shape)
        else:
            step = step / 2
    return theta, here, False


def _newton_step(here: _Likelihood) -> Floats:
    strengths, directions = np.linalg.eigh(here.information)
    informed = directions[:, strengths > _NO_INFORMATION]
    return np.asarray(
        -informed @ (here.gradient.ravel() @ informed / strengths[strengths > _NO_INFORMATION])
    )


def _likelihood(design: Design, basis: Floats, theta: Floats) -> _Likelihood:
    classes, width = theta.shape
    loss, gradient, parts_classes = 0.0, np.zeros_like(theta), True
    within, between = np.zeros((classes, width, width)), np.zeros((theta.size, theta.size))
    # A column with no coefficient gets a row of zeros, which spares picking the others out of x.
    axes, centre = np.zeros((design.x.shape[1], width - 1)), np.zeros(design.x.shape[1])
    axes[design.columns], centre[design.columns] = basis, design.mean
    for rows in row_blocks(len(design.y), theta.size):
        y = design.y[rows]
        z, scores = np.ones((width, len(y))), np.zeros((classes + 1, len(y)))
        np.matmul(axes.T, (design.x[rows] - centre).T, out=z[1:])
        scores[:-1] = theta @ z
        log_p, is_own = scores - log_sum_exp(scores.T), np.arange(classes + 1)[:, None] == y
        own = (log_p * is_own).sum(axis=0)
        loss -= own.sum()
        parts_classes &= bool(own.min() > np.log(0.5))
        p = np.exp(log_p[:-1])
        gradient += (p - is_own[:-1]) @ z.T
        # A class has p (1 − p) z zᵀ with itself, and −p q z zᵀ with one of probability q.
        for k, spread in enumerate(np.sqrt(p * (1 - p))):
            scaled = spread * z
            within[k] += scaled @ scaled.T
        if classes > 1:
            weighted = (p[:, None] * z).reshape(theta.size, -1)
            between -= weighted @ weighted.T
    information, count = between.reshape(classes, width, classes, width), len(design.y)
    information[range(classes), :, range(classes)] = within
    return _Likelihood(
        float(loss) / count,
        gradient / count,
        information.reshape(between.shape) / count,
        parts_classes,
    )
