"""Choose the knobs by cross-validation on the training rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.calibration import fit_trust
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Model
from pokeclass.examples import NO_TYPE, Examples

# Told what is being done, and the share of it that is finished.
Progress = Callable[[str, float], None]

FOLDS = 5
_SECOND_TYPE_WEIGHTS = (0.0, 0.15, 0.3, 0.5)
# For scores that do no better than chance on held-out rows.
_NO_TRUST_TEMPERATURE = 1000.0


def silently(task: str, share: float) -> None:
    """The progress report that shows nothing."""


def tune(
    model: type[Model],
    examples: Examples,
    folds: Sequence[Mask],
    fixed: Mapping[str, float],
    progress: Progress,
) -> dict[str, float]:
    """Sweep one knob at a time, keeping the value with the least log loss after calibration."""
    grid = {name: values for name, values in model.GRID.items() if name not in fixed}
    if (examples.second != NO_TYPE).any():
        grid["second_type_weight"] = _SECOND_TYPE_WEIGHTS
    best = Knobs(**fixed, **{name: values[len(values) // 2] for name, values in grid.items()})
    sweeps = list(grid.items()) or [("temperature", (1.0,))]

    y = np.concatenate([examples.first[held] for held in folds])
    # A row is judged only if its type is a first type in the rest, whatever the knobs.
    fair = np.concatenate([np.isin(examples.first[h], examples.first[~h]) for h in folds])

    results: dict[Knobs, tuple[float, float]] = {}
    for done, (name, values) in enumerate(sweeps):
        candidates = [replace(best, **{name: value}) for value in values]
        new = [knobs for knobs in candidates if knobs not in results]
        scores = []
        for fold, held in enumerate(folds):
            progress("Tuning", (done + fold / len(folds)) / len(sweeps))
            scores.append(_held_out_scores(model, examples, held, new))
        for knobs, parts in zip(new, zip(*scores, strict=True), strict=True):
            judged = np.vstack(parts)[fair]
            possible = np.isfinite(judged)
            (trust,), loss = fit_trust(judged[None], y[fair], possible) if fair.any() else ((1,), 0)
            results[knobs] = loss, 1 / float(trust) if trust > 0 else _NO_TRUST_TEMPERATURE
        # Losses that differ by rounding alone are a tie, which the earlier value wins.
        best = min(candidates, key=lambda knobs: round(results[knobs][0], 6))

    chosen = {name: getattr(best, name) for name in grid}
    if model.GIVES_PROBABILITIES:
        chosen["temperature"] = float(f"{results[best][1]:.3g}")
    return chosen


def _held_out_scores(
    model: type[Model], examples: Examples, held: Mask, candidates: Sequence[Knobs]
) -> list[Floats]:
    """Each candidate's scores (held, k), with −∞ for the types that the rest cannot teach."""
    rest, x = examples.take(~held), examples.x[held]
    classes = max(examples.first.max(), examples.second.max()) + 1
    results, weight = [], None
    for knobs in candidates:
        if knobs.second_type_weight != weight:
            # Samples keep their moments, so a sweep of any other knob computes them once.
            weight = knobs.second_type_weight
            samples, present = rest.samples(weight)
        scores = np.full((len(x), classes), -np.inf)
        scores[:, present] = model.fit(samples, knobs)[0].log_scores(x)
        results.append(scores)
    return results
