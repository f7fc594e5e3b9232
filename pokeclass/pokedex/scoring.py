"""A classifier of a dex is also scored on whole typings and attacks, and beside the move rule."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import prod
from typing import Any

import numpy as np

from pokeclass.core import metrics
from pokeclass.core.arrays import Floats, Mask
from pokeclass.game.dex import Dex
from pokeclass.learn import scoring
from pokeclass.learn.outcomes import Outcomes, Verdicts
from pokeclass.pokedex.report import DexEvaluation, MoveRule
from pokeclass.typings.classifier import DexClassifier
from pokeclass.typings.move_rule import move_rule_hits


@dataclass(frozen=True, eq=False, repr=False)
class DexOutcomes(Outcomes):
    rule_hits: Mask | None = None  # (n, 3), if moves are a feature; see `move_rule_hits`
    # The others are of a model that gives typings.
    typings: np.ndarray[Any, Any] | None = None  # the likeliest, as text
    typing_chances: Floats | None = None
    typing_hits: Mask | None = None  # (n, 3): which of the three likeliest is the actual one
    is_super_effective: Mask | None = None  # the best attack is

    def verdicts(self) -> Verdicts:
        if self.typings is None or self.typing_chances is None or self.typing_hits is None:
            return super().verdicts()
        return Verdicts(self.typings, self.typing_chances, self.typing_hits[:, 0])

    def evaluation(self, trained: Mapping[str, int]) -> DexEvaluation:
        evaluation = DexEvaluation(**vars(super().evaluation(trained)), move_rule=self._move_rule())
        if self.typing_hits is None:
            return evaluation
        (_, sureness, is_right), is_super = self.verdicts(), self.is_super_effective
        bins = metrics.reliability(sureness, is_right)
        return replace(
            evaluation,
            typing_accuracy=float(is_right.mean()),
            typing_top3_accuracy=float(self.typing_hits.any(axis=1).mean()),
            typing_calibration_error=metrics.calibration_error(bins),
            super_effective_rate=None if is_super is None else float(is_super.mean()),
        )

    def _move_rule(self) -> MoveRule | None:
        if self.rule_hits is None:
            return None
        first, either, typing = self.rule_hits.T
        of_typings = None if self.typing_hits is None else float(typing.mean())
        return MoveRule(len(first), int(first.sum()), float(either.mean()), of_typings)


def judge(classifier: DexClassifier, rows: Dex) -> DexOutcomes:
    outcomes = DexOutcomes(**vars(scoring.judge(classifier, rows)))
    if "moves" in classifier.settings.features:
        allowed = classifier.types if classifier.settings.types else None
        outcomes = replace(outcomes, rule_hits=move_rule_hits(rows, allowed))
    return _with_typings(outcomes, classifier, rows) if classifier.typing_types else outcomes


def _with_typings(outcomes: DexOutcomes, classifier: DexClassifier, rows: Dex) -> DexOutcomes:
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
    return replace(
        outcomes,
        typings=np.array(answers, dtype=object),
        typing_chances=np.array(sureness),
        typing_hits=np.array(right),
        is_super_effective=np.array(is_super) if is_super else None,
    )
