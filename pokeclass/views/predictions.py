"""What `predict`, `scout` and `sample` print."""

from collections.abc import Iterator, Sequence
from itertools import islice

from rich.console import RenderableType

from pokeclass.answers.draws import Draws
from pokeclass.answers.ranking import Prediction
from pokeclass.dex.schema import FIELDS
from pokeclass.views.output import Row, View
from pokeclass.views.palette import color
from pokeclass.views.text import chance
from pokeclass.views.widgets import Bar, plain, table

_MOST_IN_FULL = 5
_TYPES_SHOWN = 5
_ATTACKS_SHOWN = 3


def answers_view(predictions: Sequence[Prediction], notes: Sequence[str]) -> View:
    return View(
        lambda: (
            _in_full(predictions) if len(predictions) <= _MOST_IN_FULL else [_list(predictions)]
        ),
        lambda: [prediction_json(prediction) for prediction in predictions],
        lambda: [prediction_row(prediction) for prediction in predictions],
        notes,
    )


def draws_view(draws: Draws) -> View:
    rows: list[Row] = [
        {"Name": f"{draws.type} sample {number}", "Type 1": draws.type}
        | {FIELDS[stat].title: value for stat, value in line.items()}
        for number, line in enumerate(draws.stats, 1)
    ]
    return View(
        lambda: [table(list(rows[0]), ([*map(str, row.values())] for row in rows), left=(0, 1))],
        lambda: [{"type": draws.type, **line} for line in draws.stats],
        lambda: rows,
        draws.notes,
    )


def prediction_json(prediction: Prediction) -> Row:
    document: Row = dict(vars(prediction))
    if prediction.scores is None:
        del document["scores"]
    if prediction.attacks is None:
        del document["attacks"]
    else:
        document["attacks"] = [{"type": t, "expected_multiplier": m} for t, m in prediction.attacks]
    return document


def verdict(prediction: Prediction) -> RenderableType:
    sureness = f", {_confidence(prediction)}" if prediction.probabilities else ""
    return plain(f"{_title(prediction)}: {prediction.predicted}{sureness}", "bold")


def _title(prediction: Prediction) -> str:
    number = "" if prediction.id is None else f"#{prediction.id} "
    return number + (prediction.name or "Unknown Pokémon")


def _confidence(prediction: Prediction) -> str:
    return chance(max(prediction.probabilities.values())) if prediction.probabilities else "-"


def _in_full(predictions: Sequence[Prediction]) -> Iterator[RenderableType]:
    for place, prediction in enumerate(predictions):
        if place:
            yield ""
        yield verdict(prediction)
        if prediction.probabilities:
            likeliest = islice(prediction.probabilities.items(), _TYPES_SHOWN)
            bars = ((f"  {t}", chance(p), Bar(p, color(t))) for t, p in likeliest)
            yield table(["", "", ""], bars, left=(0, 2), tight=True)
        if prediction.scores:
            highest = islice(prediction.scores.items(), _TYPES_SHOWN)
            yield table(["", ""], ([f"  {t}", f"{s:+.3f}"] for t, s in highest), tight=True)
            yield "These are regression scores, not probabilities."
        if prediction.attacks:
            best = (f"{t} x{m:.2f}" for t, m in prediction.attacks[:_ATTACKS_SHOWN])
            yield f"Best attacks, by expected damage: {', '.join(best)}"
        if prediction.actual:
            seen = " (it was in the training set)" if prediction.in_training_set else ""
            yield plain(f"Actual type: {'/'.join(prediction.actual)}{seen}")


def _list(predictions: Sequence[Prediction]) -> RenderableType:
    columns = {
        "Pokémon": [_title(p) for p in predictions],
        "Answer": [p.predicted for p in predictions],
        "Chance": [_confidence(p) for p in predictions],
        "Actual": ["/".join(p.actual or ()) for p in predictions],
        "Trained on": ["yes" if p.in_training_set else "" for p in predictions],
        "Attack": [p.attacks[0].type if p.attacks else "" for p in predictions],
    }
    filled = {title: cells for title, cells in columns.items() if any(cells)}
    return table(list(filled), zip(*filled.values(), strict=True), left=(0, 1, 3, 4, 5))


def prediction_row(prediction: Prediction) -> Row:
    probabilities, scores = prediction.probabilities or {}, prediction.scores or {}
    return {
        "id": prediction.id,
        "name": prediction.name,
        "predicted": prediction.predicted,
        "probability": probabilities.get(prediction.predicted),
        "actual": "|".join(prediction.actual or ()),
        "in_training_set": prediction.in_training_set,
        "model": prediction.model,
        "best_attack": prediction.attacks[0].type if prediction.attacks else None,
        **{f"p_{name}": probabilities[name] for name in sorted(probabilities)},
        **{f"score_{name}": scores[name] for name in sorted(scores)},
    }
