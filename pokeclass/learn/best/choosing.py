"""The candidates are cross-validated, and the winner is fitted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from pokeclass.learn.best.bending import (
    even_fit,
    relevance_fit,
    smooth_runs,
    standard_run,
    steps_fit,
)
from pokeclass.learn.best.candidate import Candidate
from pokeclass.learn.best.contest import Contest
from pokeclass.learn.best.design import Run
from pokeclass.learn.best.entrants import Blended, Entrant, Fit, LectureModel
from pokeclass.learn.best.pairing import paired_fit
from pokeclass.learn.best.room import Room, check_speed
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.settings import Settings
from pokeclass.learn.training import Training
from pokeclass.messages import PokeclassError
from pokeclass.reporting import note, portion, tracked

# A tie goes to the earlier.
_LECTURE_MODELS = ("tied", "naive-bayes", "logistic", "separate")
_FITS_AT_MOST = 5
# The others were tuned harder on the same folds, so they must beat those by this share of the loss.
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
        models = list(_lecture_models(contest, training, settings))
    with portion(share / 4, share):
        others = _beyond_the_lecture(contest, training, models) if settings.tune else []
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


def _lecture_models(contest: Contest, whole: Training, asked: Settings) -> Iterator[LectureModel]:
    for model in tracked("Choosing", _LECTURE_MODELS):
        own = replace(asked, model=model)
        try:
            whole.check_size(own)
            check_speed(model, len(whole.types), len(whole.encoder.columns))
            yield LectureModel.tried(contest, own)
        except (PokeclassError, np.linalg.LinAlgError) as error:
            # Logistic regression has a second, quicker way in, among the fits on more columns.
            if model != "logistic" or not asked.tune:
                note(f"Passed over {own.model_title}: {str(error).partition('. ')[0]}.")


def _beyond_the_lecture(
    contest: Contest, whole: Training, models: Sequence[LectureModel]
) -> list[Entrant]:
    """Return the fits on more columns, and a blend of all that are linear."""
    logistic = next((each for each in models if each.own.model == "logistic"), None)
    if logistic:
        contest = replace(contest, second_type_weight=logistic.knobs.second_type_weight)
    steps = _fits(contest, Room.of(whole, contest), lists_plain=not logistic)
    fits = [fit for _, fit in zip(tracked("Choosing", range(_FITS_AT_MOST)), steps, strict=False)]
    linear = [each for each in models if each.is_linear and each.knows(contest.classes)]
    members = [*linear, *fits]
    blend = Blended.of(contest, dict.fromkeys(members, 1 / len(members)))
    return [*fits, blend] if len(blend.members) > 1 else [*fits]


def _fits(contest: Contest, room: Room, lists_plain: bool) -> Iterator[Fit]:
    asked = [standard_run(contest, terms) for terms in contest.training.encoder.made]

    def with_asked(*runs: Run) -> list[Run]:
        return [*runs, *(run for run in asked if all(run.terms is not own.terms for own in runs))]

    if room.curves:
        title = "logistic with curves"
        smooth = even_fit(title, contest, with_asked(*smooth_runs(contest, room.curves)))
        yield smooth
        yield (relevant := relevance_fit(f"{title}, by relevance", smooth))
        yield (steps := steps_fit("logistic with steps", smooth))
        base = min(relevant, steps, key=lambda fit: fit.measure.log_loss)
        paired = paired_fit(f"{title} and pairs", base, room.pairs)
    else:
        straight = even_fit("logistic", contest, with_asked(standard_run(contest)))
        if lists_plain:
            yield straight
        yield (relevant := relevance_fit("logistic by relevance", straight))
        paired = paired_fit("logistic with pairs", relevant, room.pairs)
    if paired:
        yield paired
    if room.products:
        runs = with_asked(standard_run(contest), standard_run(contest, room.products))
        yield even_fit("logistic with products", contest, runs)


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
