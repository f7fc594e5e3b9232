"""The candidates are cross-validated, and the winner is fitted."""

from collections.abc import Sequence
from dataclasses import replace

from pokeclass.learn.best.candidate import Candidate
from pokeclass.learn.best.contest import Contest
from pokeclass.learn.best.entrants import Blended, Entrant
from pokeclass.learn.best.lineup import beyond_the_lecture, lecture_models
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.settings import Settings
from pokeclass.learn.training import Training
from pokeclass.messages import PokeclassError
from pokeclass.reporting import note, portion

# Other candidates are tuned harder, so they must beat the lecture's by this share of the loss.
_MARGIN = 0.003


def fit_best(plain: Training, settings: Settings) -> Classifier:
    """Every candidate is judged on the same folds, and the one with the least log loss is kept."""
    if not plain.folds:
        raise PokeclassError("There are too few rows to cross-validate, so no model can be chosen.")
    training = plain.with_terms(settings)
    training.check_size(settings)
    whole = Contest(training, plain.folds)
    contest = whole.sampled()
    share = 0.95 if contest is whole else 0.6
    with portion(0, share / 4):
        models = list(lecture_models(contest, training, settings))
    with portion(share / 4, share):
        others = beyond_the_lecture(contest, training, models) if settings.tune else []
    if not (entrants := [*models, *others]):
        raise PokeclassError("No candidate is small enough to fit. Use fewer rows or features.")
    entrants.sort(key=lambda entrant: round(entrant.measure.log_loss, 6))
    enough = entrants[0].measure.log_loss * (1 + _MARGIN)
    winner = next(
        (e for e in entrants if e in models and e.measure.log_loss <= enough), entrants[0]
    )
    entrants.sort(key=lambda entrant: entrant is not winner)
    if contest is not whole:
        note(
            f"The candidates were compared on {len(contest.training.rows):,} of the training rows, "
            "drawn as evenly from each class as can be. The winner was fitted to all of them."
        )
        with portion(share, 0.95):
            second = winner.contest.second_type_weight
            winner = winner.repeated(Contest(training, whole.folds[:1], second))
    return replace(winner.classifier(settings), candidates=_listed(entrants, settings))


def _listed(entrants: Sequence[Entrant], asked: Settings) -> tuple[Candidate, ...]:
    weights = next((each.members for each in entrants if isinstance(each, Blended)), {})
    return tuple(
        Candidate(
            own.model,
            own.products,
            entrant.measure.log_loss,
            entrant.measure.accuracy,
            own.curves,
            entrant.title,
            weights.get(entrant, 0.0),
        )
        for entrant in entrants
        for own in [entrant.settings(asked)]
    )
