"""What `predict` and `scout` print."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from rich.console import RenderableType

from pokeclass.answers.assembly import FEW
from pokeclass.answers.prediction import Prediction, Probe
from pokeclass.views.matchups import ranked_moves, weaknesses
from pokeclass.views.output import Row, View
from pokeclass.views.palette import color
from pokeclass.views.text import chance
from pokeclass.views.widgets import Bar, long_table, plain, table

_TYPES_SHOWN = 5
_ATTACKS_SHOWN = 3
_BITS_WORTH_A_TURN = 0.05


def answers_view(predictions: Collection[Prediction], notes: list[str]) -> View:
    return View(
        lambda: _in_full(predictions) if len(predictions) <= FEW else _list(predictions),
        lambda: map(prediction_json, predictions),
        lambda: map(prediction_row, predictions),
        notes,
    )


def prediction_json(prediction: Prediction) -> Row:
    """Keys that do not apply to the model are left out."""
    document: Row = dict(vars(prediction))
    attacks, probe = prediction.attacks, prediction.next_probe
    document["attacks"] = attacks and [
        {
            "type": a[0],
            "expected_multiplier": a[1],
            "super_effective": a.super_effective,
            "no_effect": a.no_effect,
        }
        for a in attacks
    ]
    document["typings"] = prediction.typings and list(map(vars, prediction.typings))
    document["my_moves"] = prediction.my_moves and list(map(vars, prediction.my_moves))
    document["next_probe"] = probe and vars(probe)
    for key in ("scores", "attacks", "typing", "typings", "my_moves"):
        if document[key] is None:
            del document[key]
    if attacks is None:
        del document["matchups"]
    if prediction.model != "scout":
        del document["next_probe"]
    return document


def prediction_row(prediction: Prediction) -> Row:
    probabilities, scores = prediction.probabilities or {}, prediction.scores or {}
    row: Row = {
        "id": prediction.id,
        "name": prediction.name,
        "predicted": prediction.predicted,
        "probability": probabilities.get(prediction.predicted),
        "actual": "|".join(prediction.actual or ()),
        "in_training_set": prediction.in_training_set,
        "model": prediction.model,
        "best_attack": prediction.best_attack,
        **{f"p_{name}": probabilities[name] for name in sorted(probabilities)},
        **{f"score_{name}": scores[name] for name in sorted(scores)},
    }
    if typings := prediction.typings:
        row |= {"typing": "|".join(typings[0].types), "typing_probability": typings[0].probability}
    if prediction.model == "scout":
        row["next_probe"] = prediction.next_probe and _probe_name(prediction.next_probe)
    if prediction.my_moves:
        row["best_move"] = prediction.best_move
    return row


def verdict(prediction: Prediction) -> RenderableType:
    answer, sureness = _answer(prediction)
    shown = answer if sureness == "-" else f"{answer}, {sureness}"
    return plain(f"{_title(prediction)}: {shown}", "bold")


def _title(prediction: Prediction) -> str:
    number = "" if prediction.id is None else f"#{prediction.id} "
    return number + (prediction.name or "Unknown Pokémon")


def _answer(prediction: Prediction) -> tuple[str, str]:
    if typings := prediction.typings:
        return "/".join(typings[0].types), chance(typings[0].probability, digits=0)
    chances = prediction.probabilities
    return prediction.predicted, chance(chances[prediction.predicted]) if chances else "-"


def _probe_name(probe: Probe) -> str:
    return probe.move or probe.type


def _in_full(predictions: Iterable[Prediction]) -> Iterator[RenderableType]:
    for place, prediction in enumerate(predictions):
        if place:
            yield ""
        yield verdict(prediction)
        yield from _belief(prediction)
        if prediction.actual:
            seen = " (it was in the training set)" if prediction.in_training_set else ""
            yield plain(f"Actual type: {'/'.join(prediction.actual)}{seen}")
        yield from _advice(prediction)


def _belief(prediction: Prediction) -> Iterator[RenderableType]:
    if prediction.scores:
        highest = islice(prediction.scores.items(), _TYPES_SHOWN)
        yield table(["", ""], ([f"  {t}", f"{s:+.3f}"] for t, s in highest), tight=True)
        yield "These are regression scores, not probabilities."
        return
    first_types = list(islice((prediction.probabilities or {}).items(), _TYPES_SHOWN))
    likeliest = [([name], p) for name, p in first_types]
    if prediction.typings:
        likeliest = [
            (t.types, t.probability) for t in prediction.typings[:_TYPES_SHOWN] if t.probability
        ]
    bars = ((f"  {'/'.join(t)}", chance(p), Bar(p, color(t[0]))) for t, p in likeliest)
    yield table(["", "", ""], bars, left=(0, 2), tight=True)
    if prediction.typings:
        yield plain("First type: " + ", ".join(f"{t} {chance(p)}" for t, p in first_types[:3] if p))


def _advice(prediction: Prediction) -> Iterator[RenderableType]:
    if prediction.matchups:
        yield weaknesses(prediction.matchups)
    elif prediction.attacks and not prediction.my_moves:
        rows = (
            [
                a.type,
                f"x{a.expected_multiplier:.2f}",
                f"{a.super_effective:.0%}",
                f"{a.no_effect:.0%}",
            ]
            for a in prediction.attacks[:_ATTACKS_SHOWN]
        )
        yield from ("", table(["Best attacks", "Damage", "Super effective", "No effect"], rows))
    if prediction.my_moves:
        yield from ("", ranked_moves(prediction.my_moves))
    if prediction.model == "scout" and prediction.attacks and not prediction.matchups:
        probe = prediction.next_probe
        if probe and probe.bits >= _BITS_WORTH_A_TURN:
            yield f"Next probe: {_probe_name(probe)}, expected to tell {probe.bits:.1f} bits"
        else:
            subject = "No attack" if prediction.my_moves is None else "None of your moves"
            yield f"{subject} can tell {'much more' if probe else 'more'}."


def _list(predictions: Collection[Prediction]) -> Iterator[RenderableType]:
    titles = "Pokémon", "Answer", "Chance", "Actual", "Trained", "Attack", "Probe"
    rows = [
        (
            _title(p),
            *_answer(p),
            "/".join(p.actual or ()),
            "yes" if p.in_training_set else "",
            p.best_move or p.best_attack or "",
            _probe_name(p.next_probe) if p.next_probe and not p.matchups else "",
        )
        for p in predictions
    ]
    return long_table(titles, rows, right=(2,))
