"""Score a classifier on labelled rows, beside the move rule, which learns nothing."""

from collections import Counter
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from pokeclass.core import metrics
from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.model import Generative
from pokeclass.core.posterior import softmax
from pokeclass.game.dex import Dex, place
from pokeclass.game.move_features import MoveTally
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.report import Evaluation, Mistake, MoveRule
from pokeclass.learn.selection import complete
from pokeclass.learn.tuning import both_types, class_numbers
from pokeclass.messages import count, some
from pokeclass.reporting import note

# Pokémon of every type learn moves of the game's common type.
COMMON_TYPE_VOTE = 0.3
# The share of the commonest type's votes at which the next is taken for a second type.
SECOND_TYPE_SHARE = 0.5


class Scored(NamedTuple):
    evaluation: Evaluation | None  # None if no row could be scored
    is_right: dict[int, bool]  # by the row's line


class _Verdicts(NamedTuple):
    """On each row's answer: its typing if the model gives one, and otherwise its first type."""

    answers: list[str]
    sureness: Floats
    is_right: Mask


def assess(classifier: Classifier, rows: Dex, mistakes: int | None = None) -> Scored:
    classifier.encoder.note_slips(rows)
    rows = _scorable(classifier, rows)
    if not len(rows):
        return Scored(None, {})
    types = _with_untaught(classifier, rows)
    first, second = both_types(rows, types)
    scores = classifier.scores(rows)
    predicted = scores.argmax(axis=1)
    are_probabilities = classifier.model.GIVES_PROBABILITIES
    sureness = (softmax(scores) if are_probabilities else scores).max(axis=1)
    verdicts = _Verdicts([types[k] for k in predicted], sureness, predicted == first)
    log_loss, bins = None, []
    if are_probabilities:
        taught = first < len(classifier.types)
        log_loss = metrics.log_loss(scores[taught], first[taught]) if taught.any() else None
        bins = metrics.reliability(sureness, verdicts.is_right)

    by_type = classifier.training.by_type
    allowed = classifier.types if classifier.settings.types else None
    has_moves = "moves" in classifier.settings.features
    evaluation = Evaluation(
        rows=len(rows),
        correct=int((predicted == first).sum()),
        types=types,
        confusion=metrics.confusion(first, predicted, len(types)).tolist(),
        commonest_type=max(by_type, key=by_type.__getitem__),
        either_type_accuracy=_either(predicted, first, second),
        top3_accuracy=float(metrics.in_top(scores, first, 3).mean()),
        log_loss=log_loss,
        calibration_error=metrics.calibration_error(bins) if bins else None,
        reliability=bins,
        move_rule=move_rule(rows, allowed, bool(classifier.typing_types)) if has_moves else None,
    )
    if classifier.typing_types:
        evaluation, verdicts = _with_typings(evaluation, classifier, rows)
    if mistakes is not None:
        listed = _mistakes(rows, verdicts, mistakes, are_probabilities)
        evaluation = replace(evaluation, mistakes=listed)
    is_right = zip(rows.lines.tolist(), (predicted == first).tolist(), strict=True)
    return Scored(evaluation, dict(is_right))


def _scorable(classifier: Classifier, rows: Dex) -> Dex:
    """A generative model can score incomplete rows, and the others cannot."""
    if not isinstance(classifier.model, Generative):
        return complete(rows, classifier.settings.features, "the test")
    if gaps := classifier.gaps(rows):
        note(f"Empty test cells are {classifier.WITH_GAPS[1]}. {gaps}")
    return rows


def _with_untaught(classifier: Classifier, rows: Dex) -> list[str]:
    untaught = Counter(name for name in rows["type1"] if name not in classifier.training.pairs)
    types = classifier.types + rows.game.in_order(untaught)
    if untaught:
        note(
            f"No training rows for {some(rows.game.in_order(untaught))}: that makes "
            f"{count(untaught.total(), 'test row')} wrong, and the log loss leaves them out."
        )
    if classifier.settings.types and (absent := set(types) - set(rows["type1"])):
        note(
            f"No test row is {some(rows.game.in_order(absent))}, "
            "so the accuracy says nothing of it."
        )
    return types


def _either(predicted: Ints, first: Ints, second: Ints) -> float:
    return float(((predicted == first) | (predicted == second)).mean())


def _with_typings(
    evaluation: Evaluation, classifier: Classifier, rows: Dex
) -> tuple[Evaluation, _Verdicts]:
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
    verdicts = _Verdicts(answers, np.array(sureness), np.array(right)[:, 0])
    bins = metrics.reliability(verdicts.sureness, verdicts.is_right)
    evaluation = replace(
        evaluation,
        typing_accuracy=float(verdicts.is_right.mean()),
        typing_top3_accuracy=float(np.any(right, axis=1).mean()),
        typing_calibration_error=metrics.calibration_error(bins),
        super_effective_rate=float(np.mean(is_super)) if is_super else None,
    )
    return evaluation, verdicts


def move_rule(rows: Dex, allowed: list[str] | None, with_typings: bool = True) -> MoveRule:
    answer = by_move_rule(rows, allowed)
    first, second = (
        class_numbers([rows.game.find_type(t) or "" for t in rows[column]], rows.game.types)
        for column in ("type1", "type2")
    )
    actual = first, np.where(rows.has("type2"), second, first)
    is_typing = (np.sort(answer, axis=0) == np.sort(actual, axis=0)).all(axis=0)
    return MoveRule(
        len(rows),
        int((answer[0] == first).sum()),
        _either(answer[0], first, second),
        float(is_typing.mean()) if with_typings else None,
    )


def _mistakes(rows: Dex, verdicts: _Verdicts, most: int, are_probabilities: bool) -> list[Mistake]:
    """Surest first. Least squares has no probabilities, and goes by its scores."""
    wrong = np.flatnonzero(~verdicts.is_right)
    chosen = wrong[np.argsort(-verdicts.sureness[wrong], kind="stable")][: min(most, len(wrong))]
    worst = rows.take(chosen)
    return [
        Mistake(
            number,
            rows["name"][row] or None,
            list(actual),
            verdicts.answers[row],
            float(verdicts.sureness[row]) if are_probabilities else None,
            place(rows.source, rows.lines[row]),
        )
        for row, number, actual in zip(chosen, worst.numbers(), worst.typings(), strict=True)
    ]


def by_move_rule(rows: Dex, allowed: list[str] | None) -> tuple[Ints, Ints]:
    """The commonest types among the moves, as places in the game's. One type is both."""
    game = rows.game
    tally = MoveTally(rows["moves"], game, game.types)
    votes = tally.discounted(tally.sums(), COMMON_TYPE_VOTE)
    if allowed:
        votes[:, ~np.isin(game.types, [game.find_type(name) or "" for name in allowed])] = -1
    places = np.argsort(-votes, axis=1, kind="stable")[:, :2]
    most, next_most = np.take_along_axis(votes, places, axis=1).T
    return places[:, 0], np.where(next_most > SECOND_TYPE_SHARE * most, places[:, 1], places[:, 0])
