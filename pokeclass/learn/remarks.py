"""What a fit or its tuning had to do is put into words here."""

from collections.abc import Mapping, Sequence

from pokeclass.core.knobs import Caveat, Remark
from pokeclass.learn.settings import Settings
from pokeclass.messages import PokeclassError, option, some
from pokeclass.reporting import note
from pokeclass.table.source import Words

# Each entry is a model, its knob, the value from which the outcome holds, and that outcome.
_RESHAPINGS = (
    (
        "separate",
        "pooling",
        1.0,
        "separate has one covariance for all, and is the same model as tied",
    ),
    (
        "separate",
        "pooling",
        0.9,
        "separate has nearly one covariance for all, and is much like tied",
    ),
    ("separate", "shrinkage", 0.95, "separate goes by little but the nearest mean"),
    (
        "tied",
        "shrinkage",
        0.95,
        "tied all but ignores how features go together, much as naive-bayes does",
    ),
    (
        "naive-bayes",
        "shrinkage",
        1.0,
        "naive-bayes has one variance for all, and a straight boundary",
    ),
)


_CAVEATS = {
    Caveat.FLAT_CLASS: (
        "Too few or too alike rows to give a spread in every direction for {types}. "
        "Regularised with the spread of all {plural}."
    ),
    Caveat.FLAT_EVERYWHERE: (
        "A feature, or a mix of them, is constant within every {single} and differs between them. "
        "It gets a tiny variance and decides the answer. If there are just too few rows for so "
        "many features, use {tune} or {shrinkage}."
    ),
    Caveat.SEPARABLE: (
        "The training rows of some {plural} are perfectly separable, so the weights would grow "
        "without end. A small L2 penalty keeps them finite; {l2} sets your own."
    ),
    Caveat.NOT_CONVERGED: (
        "The solver did not converge, so the weights are short of the optimum. Try a larger {l2} "
        "or, for gradient descent, more {steps} or another {learning_rate}."
    ),
}


def note_reshaping(settings: Settings, tuned: Mapping[str, float]) -> None:
    """Tuning can go so far that a model is no longer the one that was asked for."""
    for model, knob, least, outcome in _RESHAPINGS:
        if model == settings.model and tuned.get(knob, 0) >= least:
            note(
                f"Tuning set {knob} to {tuned[knob]:g}, so {outcome}. "
                f"{option('tune', False)} stops that."
            )
            return


def explain_remark(remark: Remark, types: Sequence[str], words: Words) -> str:
    if remark.caveat is Caveat.DIVERGED:
        raise PokeclassError(
            "Gradient descent diverged: the loss ended above its start. "
            f"Lower {option('learning_rate')}."
        )
    names = some([types[number] for number in remark.classes], most=18)
    options = {name: option(name) for name in ("tune", "shrinkage", "l2", "steps", "learning_rate")}
    return _CAVEATS[remark.caveat].format(
        types=names, single=words.type, plural=words.types, **options
    )
