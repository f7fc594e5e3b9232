"""Score a classifier on labelled rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from pokeclass.battle.advice import advise_on
from pokeclass.battle.matchups import exact_matchups
from pokeclass.classifier.fitted import Fitted
from pokeclass.classifier.labelled import both_types, class_numbers
from pokeclass.classifier.selection import complete, in_order
from pokeclass.core import metrics
from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.model import Generative
from pokeclass.core.posterior import softmax
from pokeclass.dex.table import Dex, place
from pokeclass.experiments.baselines import by_move_rule
from pokeclass.experiments.scores import Evaluation, Mistake, MoveRule
from pokeclass.game.types import standard_type, standard_types
from pokeclass.messages import count, some
from pokeclass.reporting import note


class Scored(NamedTuple):
    evaluation: Evaluation | None  # None if no row could be scored
    is_right: dict[int, bool]  # by the row's line


def assess(classifier: Fitted, rows: Dex, mistakes: int | None = None) -> Scored:
    classifier.encoder.note_slips(rows)
    rows = _scorable(classifier, rows)
    if not len(rows):
        return Scored(None, {})
    types = _with_untaught(classifier, rows)
    first, second = both_types(rows, types)
    scores = classifier.scores(rows)
    predicted = scores.argmax(axis=1)
    log_loss, bins = None, []
    if classifier.model.GIVES_PROBABILITIES:
        taught = first < len(classifier.types)
        log_loss = metrics.log_loss(scores[taught], first[taught]) if taught.any() else None
        bins = metrics.reliability(softmax(scores).max(axis=1), predicted == first)

    by_type = classifier.training.by_type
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
        move_rule=_move_rule(rows, classifier) if has_moves else None,
        mistakes=None if mistakes is None else _mistakes(classifier, rows, scores, first, mistakes),
    )
    if classifier.typing_types:
        evaluation = _with_typings(evaluation, classifier, rows)
    is_right = zip(rows.lines.tolist(), (predicted == first).tolist(), strict=True)
    return Scored(evaluation, dict(is_right))


def _scorable(classifier: Fitted, rows: Dex) -> Dex:
    """A generative model can score incomplete rows, and the others cannot."""
    if not isinstance(classifier.model, Generative):
        return complete(rows, classifier.settings.features, "the test")
    if gaps := classifier.gaps(rows):
        how = "passed over" if classifier.dual else "marginalised out"
        note(f"Empty test cells are {how}. {gaps}")
    return rows


def _with_untaught(classifier: Fitted, rows: Dex) -> list[str]:
    untaught = Counter(name for name in rows["type1"] if name not in classifier.training.pairs)
    types = classifier.types + in_order(untaught)
    if untaught:
        note(
            f"No training rows for {some(in_order(untaught))}: that makes "
            f"{count(untaught.total(), 'test row')} wrong, and the log loss leaves them out."
        )
    if classifier.settings.types and (absent := set(types) - set(rows["type1"])):
        note(f"No test row is {some(in_order(absent))}, so the accuracy says nothing of it.")
    return types


def _either(predicted: Ints, first: Ints, second: Ints) -> float:
    return float(((predicted == first) | (predicted == second)).mean())


def _is_typing(answer: tuple[Ints, Ints], first: Ints, second: Ints) -> Mask:
    """In either order. A single type is given twice."""
    one, other = answer
    return np.asarray(((one == first) & (other == second)) | ((one == second) & (other == first)))


def _with_typings(evaluation: Evaluation, classifier: Fitted, rows: Dex) -> Evaluation:
    types = classifier.typing_types or ()
    right, confidence, is_super = [], [], []
    for block in classifier.blocks(rows):
        typings = classifier.believe(block).typings
        assert typings
        first, second = both_types(block, types)
        second = np.where(block.has("type2"), second, first)
        one, other, chances = typings.likeliest(3)
        right.append(_is_typing((one, other), first[:, None], second[:, None]))
        confidence.append(chances[:, 0])
        if classifier.knows_chart:
            best = np.array(standard_types())[
                advise_on(typings, types, block).multiplier.argmax(axis=1)
            ]
            is_super += [
                exact_matchups(t, ())[a] > 1 for t, a in zip(block.typings(), best, strict=True)
            ]
    is_right = np.vstack(right)
    bins = metrics.reliability(np.concatenate(confidence), is_right[:, 0])
    return replace(
        evaluation,
        typing_accuracy=float(is_right[:, 0].mean()),
        typing_top3_accuracy=float(is_right.any(axis=1).mean()),
        typing_calibration_error=metrics.calibration_error(bins),
        super_effective_rate=float(np.mean(is_super)) if is_super else None,
    )


def _move_rule(rows: Dex, classifier: Fitted) -> MoveRule:
    answer = by_move_rule(rows, classifier.types if classifier.settings.types else None)
    first, second = (
        class_numbers([standard_type(label) or "" for label in rows[column]], standard_types())
        for column in ("type1", "type2")
    )
    is_typing = _is_typing(answer, first, np.where(rows.has("type2"), second, first))
    return MoveRule(
        len(rows),
        int((answer[0] == first).sum()),
        _either(answer[0], first, second),
        float(is_typing.mean()) if classifier.typing_types else None,
    )


def _mistakes(
    classifier: Fitted, rows: Dex, scores: Floats, first: Ints, most: int
) -> list[Mistake]:
    """The wrong first types, surest first. A right typing in the other order is no mistake."""
    are_probabilities = classifier.model.GIVES_PROBABILITIES
    sureness = (softmax(scores) if are_probabilities else scores).max(axis=1)
    wrong = np.flatnonzero(scores.argmax(axis=1) != first)
    wrong = wrong[np.argsort(-sureness[wrong], kind="stable")]
    worst = rows.take(wrong)
    each = zip(wrong, worst.numbers(), worst.typings(), _likeliest(classifier, worst), strict=False)
    mistakes = (
        Mistake(
            number,
            rows["name"][row] or None,
            list(actual),
            classifier.types[scores[row].argmax()],
            float(sureness[row]) if are_probabilities else None,
            typing,
            place(rows.source, rows.lines[row]),
        )
        for row, number, actual, typing in each
        if set(typing or ()) != set(actual)
    )
    return list(islice(mistakes, min(most, len(wrong))))


def _likeliest(classifier: Fitted, rows: Dex) -> Iterator[list[str] | None]:
    for block in classifier.blocks(rows):
        if typings := classifier.believe(block).typings:
            yield from (best for ((best, _),) in typings.named(classifier.typing_types or (), 1))
        else:
            yield from [None] * len(block)
