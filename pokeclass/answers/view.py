"""`predict` and `scout` print a few answers in full, and many as a list."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from rich.console import RenderableType

from pokeclass.answers.answers import FEW, Answers
from pokeclass.answers.batch import Batch
from pokeclass.answers.prediction import Prediction
from pokeclass.display.output import chance
from pokeclass.display.palette import color
from pokeclass.display.widgets import Bar, long_table, plain, table
from pokeclass.table.source import Words

_TYPES_SHOWN = 5


def answer_tables(answers: Answers, words: Words) -> Iterator[RenderableType]:
    return _in_full(answers.batches, words) if answers.size <= FEW else _list(answers, words)


def verdict(prediction: Prediction, words: Words) -> RenderableType:
    answer, sureness = _answer(prediction)
    shown = answer if sureness == "-" else f"{answer}, {sureness}"
    return plain(f"{_title(prediction.id, prediction.name, words)}: {shown}", "bold")


def _title(number: int | str | None, name: str | None, words: Words) -> str:
    title = f"{'' if number is None else f'#{number}'} {name or ''}".strip()
    return title or f"Unknown {words.row}"


def _answer(prediction: Prediction) -> tuple[str, str]:
    if typings := prediction.typings:
        return "/".join(typings[0].types), chance(typings[0].probability, digits=0)
    chances = prediction.probabilities
    return prediction.predicted, chance(chances[prediction.predicted]) if chances else "-"


def _in_full(batches: Iterable[Batch], words: Words) -> Iterator[RenderableType]:
    answered = ((batch, prediction) for batch in batches for prediction in batch.predictions())
    for place, (batch, prediction) in enumerate(answered):
        if place:
            yield ""
        yield verdict(prediction, words)
        yield from _belief(prediction, words)
        if prediction.actual:
            seen = " (it was in the training set)" if prediction.in_training_set else ""
            yield plain(f"Actual {words.type}: {'/'.join(prediction.actual)}{seen}")
        for part in batch.parts:
            yield from part.lines(prediction)


def _belief(prediction: Prediction, words: Words) -> Iterator[RenderableType]:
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
    bars = ((f"  {'/'.join(t)}", chance(p), Bar(p, color(t[0], words.color))) for t, p in likeliest)
    yield table(["", "", ""], bars, left=(0, 2), tight=True)
    if prediction.typings:
        yield plain("First type: " + ", ".join(f"{t} {chance(p)}" for t, p in first_types[:3] if p))


def _list(answers: Answers, words: Words) -> Iterator[RenderableType]:
    titles = words.row.capitalize(), "Answer", "Chance", "Actual", "Trained", "Attack", "Probe"
    rows: list[tuple[str, ...]] = []
    for block in answers.as_blocks():
        blank, has_typings = [None] * len(block["id"]), "typing" in block
        chances = block["typing_probability" if has_typings else "probability"]
        probes = zip(block.get("next_probe", blank), block["actual"], strict=True)
        rows += zip(
            map(partial(_title, words=words), block["id"], block["name"]),
            [typing.replace("|", "/") for typing in block["typing"]]
            if has_typings
            else block["predicted"],
            ["-" if p is None else chance(p, digits=0 if has_typings else 1) for p in chances],
            [actual.replace("|", "/") for actual in block["actual"]],
            ["yes" if seen else "" for seen in block["in_training_set"]],
            [
                attack or ""
                for attack in block["best_move" if "best_move" in block else "best_attack"]
            ],
            [probe if probe and not actual else "" for probe, actual in probes],
            strict=True,
        )
    return long_table(titles, rows, right=(2,))
