"""Choose the knobs by cross-validation on the training rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from pokeclass.classifier.labelled import NO_TYPE, Labelled
from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.calibration import fit_trust
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Model
from pokeclass.reporting import tracked

FOLDS = 5
_SECOND_TYPE_WEIGHTS = (0.0, 0.15, 0.3, 0.5)
# For scores that do no better than chance on held-out rows.
_NO_TRUST_TEMPERATURE = 1000.0


def tune(
    model: type[Model],
    rows: Labelled,
    folds: Sequence[Mask],
    fixed: Mapping[str, float],
) -> dict[str, float]:
    """Sweep one knob at a time, keeping the value with the least log loss after calibration."""
    choices = {name: values for name, values in model.CANDIDATES.items() if name not in fixed}
    if (rows.second != NO_TYPE).any():
        choices["second_type_weight"] = _SECOND_TYPE_WEIGHTS
    best = Knobs(**fixed, **{name: values[len(values) // 2] for name, values in choices.items()})
    sweeps = list(choices.items()) or [("temperature", (1.0,))]

    y = np.concatenate([rows.first[held] for held in folds])
    # A row is judged only if its type is a first type in the rest, whatever the knobs.
    fair = np.concatenate([np.isin(rows.first[h], rows.first[~h]) for h in folds])

    results: dict[Knobs, tuple[float, float]] = {}
    for name, values in tracked("Tuning", sweeps):
        candidates = [replace(best, **{name: value}) for value in values]
        new = [knobs for knobs in candidates if knobs not in results]
        scores = [_held_out_scores(model, rows, held, new) for held in tracked("Tuning", folds)]
        for knobs, parts in zip(new, zip(*scores, strict=True), strict=True):
            judged = np.vstack(parts)[fair]
            possible = np.isfinite(judged)
            (trust,), loss = fit_trust(judged[None], y[fair], possible) if fair.any() else ((1,), 0)
            results[knobs] = loss, 1 / float(trust) if trust > 0 else _NO_TRUST_TEMPERATURE
        # Losses that differ by rounding alone are a tie, which the earlier value wins.
        best = min(candidates, key=lambda knobs: round(results[knobs][0], 6))

    chosen = {name: getattr(best, name) for name in choices}
    if model.GIVES_PROBABILITIES:
        chosen["temperature"] = float(f"{results[best][1]:.3g}")
    return chosen


def _held_out_scores(
    model: type[Model], rows: Labelled, held: Mask, candidates: Sequence[Knobs]
) -> list[Floats]:
    """Each candidate's scores (held, k), with −∞ for the types that the rest cannot teach."""
    rest, x = rows.take(~held), rows.x[held]
    classes = max(rows.first.max(), rows.second.max()) + 1
    results, weight = [], None
    for knobs in candidates:
        if knobs.second_type_weight != weight:
            # A training set keeps its moments, so a sweep of any other knob computes them once.
            weight = knobs.second_type_weight
            data, present = rest.weighted(weight)
        scores = np.full((len(x), classes), -np.inf)
        scores[:, present] = model.fit(data, knobs)[0].log_scores(x)
        results.append(scores)
    return results
