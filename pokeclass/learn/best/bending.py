"""Logistic regression is tried on curves and on products, with penalties of several shapes."""

from collections.abc import Sequence

import numpy as np

from pokeclass.core.arrays import Floats, Ints, row_blocks
from pokeclass.core.training_set import NUMBER
from pokeclass.learn.best.contest import Contest
from pokeclass.learn.best.design import Run, design_matrix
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


def curve_runs(contest: Contest, curves: Curves, is_smooth: bool) -> list[Run]:
    """Return the plain columns and the ramps.

    For smooth curves, a number's ramps are mixed into cosine waves, each fainter than the last. The
    first wave is its rank. The penalty then costs a wiggle more than a steady rise.
    """
    mixing = np.zeros((len(curves.columns),) * 2)
    _, starts, counts = np.unique(curves.columns, return_index=True, return_counts=True)
    for start, count in zip(starts, counts, strict=True):
        order, own = np.arange(count), slice(start, start + count)
        waves = np.cos(np.pi * np.outer(order + 0.5, order) / count)
        waves *= _FIRST_WAVE / np.linalg.norm(waves, axis=0) / np.sqrt(1 + order)
        mixing[own, own] = (waves if is_smooth else np.eye(count)) * np.sqrt(_USUAL_RAMPS / count)
    mixing = (mixing if is_smooth else mixing.diagonal()) / _COIN
    return [standard_run(contest, None, _STRAIGHT_SHARE), Run.of(curves, contest.plain.x, mixing)]


def even_fit(title: str, contest: Contest, runs: Sequence[Run]) -> Fit:
    """Fit with one penalty for all columns of the design."""
    z = design_matrix(runs, contest.plain.x)
    scales = np.full((len(contest.folds) + 1, z.shape[1]), _FIRST_SCALE)
    return rescaled(Fit.of(title, contest, runs, z, scales, None), z)


def relevance_fit(title: str, first: Fit, by_feature: bool) -> Fit:
    """Fit again, with the penalty moved onto the features or the columns that mattered least."""
    contest, z = first.contest, design_matrix(first.runs, first.contest.plain.x)
    if by_feature:
        owners = _owners(first)
        sizes = feature_sizes(first, z)
    else:
        owners = np.arange(z.shape[1] - 1)
        sizes = np.linalg.norm(first.weights[:, :, 1:], axis=1)
    # A typical size is weighted by size, so that many idle columns do not lower it.
    squares = (sizes**2).sum(axis=1, keepdims=True)
    relative = sizes * sizes.sum(axis=1, keepdims=True) / np.where(squares > 0, squares, 1)
    scales = first.scales.copy()
    scales[:, 1:] *= np.sqrt(relative)[:, owners]
    return rescaled(Fit.of(title, contest, first.runs, z, scales, first.weights), z)


def feature_sizes(fit: Fit, z: Floats) -> Floats:
    """Return how far each feature moves the scores, in each fold's fit, as (fits, features)."""
    variances = sum((z[rows, 1:] ** 2).sum(axis=0) for rows in row_blocks(*z.shape)) / len(z)
    parts, owners = (fit.weights[:, :, 1:] ** 2).sum(axis=1) * variances, _owners(fit)
    return np.sqrt([np.bincount(owners, part) for part in parts])


def rescaled(fit: Fit, z: Floats, columns: slice = slice(None)) -> Fit:
    """Double or halve the scales of these columns for as long as the held-out loss falls."""
    best = fit
    for factor in (2.0, 0.5):
        for _ in range(_MOST_DOUBLINGS):
            scales, last = best.scales.copy(), best.measure.log_loss
            scales[:, columns] *= factor
            trial = Fit.of(fit.title, fit.contest, fit.runs, z, scales, best.weights)
            best = trial if trial.measure.log_loss < last else best
            if trial.measure.log_loss >= last * (1 - _LEAST_FALL):
                break
        if best is not fit:
            break
    return best


def _owners(fit: Fit) -> Ints:
    """Return the feature of each column of the design but the first."""
    return fit.contest.plain.owners.take(np.concatenate([run.first_sources for run in fit.runs]))
