"""These are the candidates that `best` tries, in the order in which they build on each other."""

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
from pokeclass.learn.best.contest import Contest
from pokeclass.learn.best.design import Run
from pokeclass.learn.best.entrants import Blended, Entrant, Fit, LectureModel
from pokeclass.learn.best.pairing import paired_fit
from pokeclass.learn.best.room import Room, check_speed
from pokeclass.learn.settings import Settings
from pokeclass.learn.training import Training
from pokeclass.messages import PokeclassError
from pokeclass.reporting import note, tracked

# A tie goes to the earlier.
_LECTURE_MODELS = ("tied", "naive-bayes", "logistic", "separate")
_FITS_AT_MOST = 5


def lecture_models(contest: Contest, whole: Training, asked: Settings) -> Iterator[LectureModel]:
    """Try each of the lecture's models that all of the training rows, `whole`, leave room for."""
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


def beyond_the_lecture(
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
    """Yield the fits on more columns. Each also has those that the user asked for."""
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
