"""A classifier of a dex is also scored on whole typings and attacks, and beside the move rule."""

from dataclasses import replace
from math import prod

import numpy as np

from pokeclass.core import metrics
from pokeclass.game.dex import Dex
from pokeclass.learn import scoring
from pokeclass.learn.report import Evaluation
from pokeclass.learn.scoring import Scored, Verdicts, surest_mistakes
from pokeclass.typings.classifier import DexClassifier
from pokeclass.typings.move_rule import move_rule


def assess(classifier: DexClassifier, rows: Dex, mistakes: int | None = None) -> Scored:
    evaluation, outcomes = scoring.assess(classifier, rows, mistakes)
    if "moves" in classifier.settings.features:
        allowed = classifier.types if classifier.settings.types else None
        rule = move_rule(rows, allowed, bool(classifier.typing_types))
        evaluation = replace(evaluation, move_rule=rule)
    if classifier.typing_types:
        evaluation, verdicts = _with_typings(evaluation, classifier, rows)
        evaluation = replace(evaluation, mistakes=surest_mistakes(rows, verdicts, mistakes, True))
    return Scored(evaluation, outcomes)


def _with_typings(
    evaluation: Evaluation, classifier: DexClassifier, rows: Dex
) -> tuple[Evaluation, Verdicts]:
    # Imported here, since the lecture's run has no attacks to score.
    from pokeclass.battles.advice import advise_on

    types, game = classifier.typing_types or (), rows.game
    answers, right, sureness, is_super = [], [], [], []
    for block in classifier.blocks(rows):
        typings = classifier.believe(block).typings
        assert typings
        for likeliest, actual in zip(typings.named(types, 3), block.typings(), strict=True):
            answers.append("/".join(likeliest[0][0]))
            sureness.append(likeliest[0][1])
            right.append([set(typing) == set(actual) for typing, _ in likeliest])
        if classifier.knows_chart:
            best = advise_on(typings, types, block).multiplier.argmax(axis=1)
            for actual, attack in zip(block.typings(), best, strict=True):
                chart = game.chart[game.types[attack]]
                is_super.append(prod(chart.get(game.find_type(t) or "", 1) for t in actual) > 1)
    verdicts = Verdicts(answers, np.array(sureness), np.array(right)[:, 0])
    bins = metrics.reliability(verdicts.sureness, verdicts.is_right)
    evaluation = replace(
        evaluation,
        typing_accuracy=float(verdicts.is_right.mean()),
        typing_top3_accuracy=float(np.any(right, axis=1).mean()),
        typing_calibration_error=metrics.calibration_error(bins),
        super_effective_rate=float(np.mean(is_super)) if is_super else None,
    )
    return evaluation, verdicts
