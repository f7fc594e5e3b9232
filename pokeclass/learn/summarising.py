"""The training rows are summarised for the model file, once a model is fitted to them."""

import numpy as np

from pokeclass.core import flags
from pokeclass.core.arrays import Floats, Ints, row_blocks
from pokeclass.core.metrics import log_loss
from pokeclass.core.model import Generative, Model
from pokeclass.core.training_set import TrainingSet
from pokeclass.learn.settings import Settings
from pokeclass.learn.summary import ColumnSummary, TrainingSummary
from pokeclass.learn.tuning import count_pairs
from pokeclass.table import marks
from pokeclass.table.rows import Table
from pokeclass.table.source import TableSource

_ROWS_ABREAST = 64


def summary_of(
    rows: Table,
    types: list[str],
    settings: Settings,
    data: TrainingSet,
    model: Model,
    scores: Floats,
) -> TrainingSummary:
    """The count of right answers is left at 0, since it depends on the threshold."""
    # The examples for second types come after the rows themselves.
    x, y = data.x, data.y[: len(rows)]
    summaries = *_extremes(x), *_mean_and_deviation(x)
    by_value = np.sort(rows.marks_by_value(settings.features))
    # A Pokémon is known by its name, so a dex needs no count of equal rows.
    is_counted = isinstance(settings.source, TableSource) and not np.diff(by_value).all()
    return TrainingSummary(
        pairs=count_pairs(rows, types),
        correct=0,
        log_likelihood=_log_likelihood(model, x, y, scores),
        spread=ColumnSummary(*(tuple(summary.tolist()) for summary in summaries)),
        means=tuple(map(tuple, data.means.tolist())),
        fingerprint=marks.fingerprint(by_value),
        packed_marks=marks.as_bytes(rows.marks_to_keep(settings.features, by_value)),
        packed_copies=marks.as_bytes(by_value) if is_counted else b"",
    )


def _extremes(x: Floats) -> tuple[Floats, Floats]:
    """NumPy reduces a narrow matrix slowly, so many rows are first laid side by side."""
    whole = len(x) // _ROWS_ABREAST * _ROWS_ABREAST * x.flags.c_contiguous
    if whole:
        wide = x[:whole].reshape(-1, _ROWS_ABREAST, x.shape[1])
        x = np.vstack([wide.min(axis=0), wide.max(axis=0), x[whole:]])
    return x.min(axis=0).astype(float), x.max(axis=0).astype(float)


def _mean_and_deviation(x: Floats) -> tuple[Floats, Floats]:
    if x.dtype == bool:
        shares = flags.shares(x, np.arange(len(x)))
        return shares, np.sqrt(shares * (1 - shares))
    mean = np.sum([np.ones(len(x[part])) @ x[part] for part in row_blocks(*x.shape)], 0) / len(x)
    residuals = (x[part] - mean for part in row_blocks(*x.shape))
    squares = np.sum([np.einsum("nd,nd->d", each, each) for each in residuals], axis=0)
    return mean, np.sqrt(squares / len(x))


def _log_likelihood(model: Model, x: Floats, y: Ints, scores: Floats) -> float | None:
    """This is Σ ln P(x | type) for a generative model, and Σ ln P(type | x) for logistic."""
    if isinstance(model, Generative):
        each = [model.log_likelihoods(x[part]) for part in row_blocks(*x.shape)]
        return float(np.vstack(each)[np.arange(len(y)), y].sum())
    return -len(y) * log_loss(scores, y) if model.GIVES_PROBABILITIES else None
