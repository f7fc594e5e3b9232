"""Logistic regression is tried on curves and on products, with penalties of several shapes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pokeclass.core.arrays import Floats, Ints, row_blocks
from pokeclass.core.training_set import NUMBER
from pokeclass.learn.best.contest import Contest
from pokeclass.learn.best.design import Run, design_matrix, places
from pokeclass.learn.best.entrants import Fit
from pokeclass.table.terms.base import Terms
from pokeclass.table.terms.curves import Curves

_FIRST_SCALE = 0.15
# A search doubles or halves the scales at most so often, while the loss falls by this share.
_MOST_DOUBLINGS, _LEAST_FALL = 5, 0.002
# A flag or a product is measured against a fair coin's spread, as the lecture's models measure it.
_COIN = 0.5
# Beside its ramps, a number's own column counts for less.
_STRAIGHT_SHARE = 0.5
# However many ramps a curve has, it may wander as far as one of so many.
_USUAL_RAMPS = 10
_FIRST_WAVE = 1.5


def standard_run(contest: Contest, terms: Terms | None = None, numbers: float = 1.0) -> Run:
    """Give each number a deviation of `numbers`. Other columns keep their own scale."""
    x = contest.plain.x
    width = x.shape[1] if terms is None else len(terms.sources)
    run = Run.of(terms, x, np.full(width, 1 / _COIN))
    if terms is None:
        is_number, deviations = contest.plain.is_number, x.std(axis=0, dtype=float)
        varies = contest.plain.varies
    elif terms.COLUMN_KIND == NUMBER:
        terms.write(x, made := np.empty((len(x), width)))
        is_number, deviations = np.ones(width, bool), made.std(axis=0)
        varies = np.ptp(made, axis=0) > 0
    else:
        return run
    units = np.where(is_number & varies, deviations / numbers, _COIN)
    return Run(terms, run.centre, varies / units)


def smooth_runs(contest: Contest, curves: Curves) -> list[Run]:
    """Return the plain columns, and each number's ramps mixed into cosine waves.

    The first wave is the number's rank, and each further one is fainter than the last. An even
    penalty on the waves therefore costs a wiggle more than a steady rise.
    """
    mixing = np.zeros((len(curves.columns),) * 2)
    _, starts, counts = np.unique(curves.columns, return_index=True, return_counts=True)
    for start, count in zip(starts, counts, strict=True):
        order, own = np.arange(count), slice(start, start + count)
        waves = np.cos(np.pi * np.outer(order + 0.5, order) / count)
        mixing[own, own] = waves * _FIRST_WAVE / np.linalg.norm(waves, axis=0) / np.sqrt(1 + order)
    ramps = Run.of(curves, contest.plain.x, mixing * _ramp_scales(curves))
    return [standard_run(contest, None, _STRAIGHT_SHARE), ramps]


def even_fit(title: str, contest: Contest, runs: Sequence[Run]) -> Fit:
    """Fit with one penalty for all columns of the design."""
    z = design_matrix(runs, contest.plain.x)
    scales = np.full((len(contest.folds) + 1, z.shape[1]), _FIRST_SCALE)
    return rescaled(Fit.of(title, contest, runs, z, scales, None), z)


def relevance_fit(title: str, first: Fit) -> Fit:
    """Fit again, with the penalty moved onto the features that mattered least."""
    z = design_matrix(first.runs, first.contest.plain.x)
    return _refit(title, first, z, _relative(feature_sizes(first, z))[:, _owners(first)])


def steps_fit(title: str, smooth: Fit) -> Fit:
    """Fit curves again, with the penalty moved onto the single ramps that rose least.

    A curve can then jump at a threshold, and stay flat elsewhere.
    """
    runs, weights = list(smooth.runs), smooth.weights.copy()
    for index, (run, place) in enumerate(zip(smooth.runs, places(smooth.runs), strict=True)):
        if isinstance(run.terms, Curves):
            runs[index] = replace(run, mixing=_ramp_scales(run.terms))
            weights[:, :, place] = run.column_weights(weights[:, :, place]) / runs[index].mixing
    sizes = np.linalg.norm(weights[:, :, 1:], axis=1)
    z = design_matrix(runs, smooth.contest.plain.x)
    return _refit(title, replace(smooth, runs=runs, weights=weights), z, _relative(sizes))


def feature_sizes(fit: Fit, z: Floats) -> Floats:
    """Return how far each feature moves the scores, in each fold's fit, as (fits, features)."""
    variances = sum((z[rows, 1:] ** 2).sum(axis=0) for rows in row_blocks(*z.shape)) / len(z)
    parts, owners = (fit.weights[:, :, 1:] ** 2).sum(axis=1) * variances, _owners(fit)
    return np.sqrt([np.bincount(owners, part) for part in parts])


def rescaled(fit: Fit, z: Floats, columns: slice = slice(None)) -> Fit:
    """Double or halve the scales of these columns for as long as the held-out loss falls."""
    # A fit that is too timid on held-out rows has a temperature below 1, and wants less penalty.
    factor = 2.0 if fit.measure.temperature < 1 else 0.5
    for _ in range(_MOST_DOUBLINGS):
        scales, last = fit.scales.copy(), fit.measure.log_loss
        scales[:, columns] *= factor
        trial = Fit.of(fit.title, fit.contest, fit.runs, z, scales, fit.weights)
        fit = trial if trial.measure.log_loss < last else fit
        if trial.measure.log_loss >= last * (1 - _LEAST_FALL):
            break
    return fit


def _refit(title: str, first: Fit, z: Floats, relevance: Floats) -> Fit:
    """Scale each column by the square root of its relevance, which each fold has for itself."""
    scales = first.scales.copy()
    scales[:, 1:] *= np.sqrt(relevance)
    return rescaled(Fit.of(title, first.contest, first.runs, z, scales, first.weights), z)


def _relative(sizes: Floats) -> Floats:
    """Divide each row by its mean weighted by size, which many idle columns do not lower."""
    squares = (sizes**2).sum(axis=1, keepdims=True)
    return np.asarray(sizes * sizes.sum(axis=1, keepdims=True) / np.where(squares > 0, squares, 1))


def _ramp_scales(curves: Curves) -> Floats:
    counts = np.bincount(curves.columns)[list(curves.columns)]
    return np.asarray(np.sqrt(_USUAL_RAMPS / counts) / _COIN)


def _owners(fit: Fit) -> Ints:
    """Return the feature of each column of the design but the first."""
    return fit.contest.plain.owners.take(np.concatenate([run.first_sources for run in fit.runs]))
