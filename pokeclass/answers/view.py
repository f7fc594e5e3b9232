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
from pokeclass.learn.views.threshold import threshold_title
from pokeclass.messages import some
from pokeclass.table.source import Words

_TYPES_SHOWN = 5


def answer_tables(answers: Answers, words: Words) -> Iterator[RenderableType]:
    return _in_full(answers.batches, words) if answers.size <= FEW else _list(answers, words)


def verdict(prediction: Prediction, words: Words, is_class_alone: bool = False) -> RenderableType:
    """Give a row's answer in one line. A subject's answer may say more than the class."""
    answer, sureness = (Prediction if is_class_alone else type(prediction)).shown_answer(prediction)
    shown = answer if sureness == "-" else f"{answer}, {sureness}"
    title = _title(prediction.id, prediction.name, prediction.row_number, words)
    return plain(f"{title}: {shown}", "bold")


def _title(row_id: int | str | None, name: str | None, number: int | None, words: Words) -> str:
    title = f"{'' if row_id is None else f'#{row_id}'} {name or ''}".strip()
    return title or (f"Row {number}" if number else f"Unknown {words.row}")


def _in_full(batches: Iterable[Batch], words: Words) -> Iterator[RenderableType]:
    answered = ((batch, prediction) for batch in batches for prediction in batch.predictions())
    for place, (batch, prediction) in enumerate(answered):
        if place:
            yield ""
        yield verdict(prediction, words)
        yield from _belief(prediction, words)
        if batch.threshold:
            yield plain(threshold_title(batch.threshold))
        if actual := prediction.actual:
            seen = " (it was in the training set)" if prediction.in_training_set else ""
            yield plain(f"Actual {words.type}: {'/'.join(actual)}{seen}")
            if not prediction.actual_in_model:
                yield plain(f"{actual[0]} is not {_among(batch, words)}")
        for part in batch.parts:
            yield from part.lines(prediction)


def _among(batch: Batch, words: Words) -> str:
    return f"among the model's {words.types} ({some(batch.types)}), so the answer cannot be right."


def _belief(prediction: Prediction, words: Words) -> Iterator[RenderableType]:
    if prediction.scores:
        highest = islice(prediction.scores.items(), _TYPES_SHOWN)
        yield table(["", ""], ([f"  {t}", f"{s:+.3f}"] for t, s in highest), tight=True)
        yield "These are regression scores, not probabilities."
        return
    likeliest = ((each.types, each.probability) for each in prediction.likeliest()[:_TYPES_SHOWN])
    bars = ((f"  {'/'.join(t)}", chance(p), Bar(p, color(t[0], words.color))) for t, p in likeliest)
    yield table(["", "", ""], bars, left=(0, 2), tight=True)
    yield from map(plain, prediction.remarks())


def _list(answers: Answers, words: Words) -> Iterator[RenderableType]:
    rows: list[tuple[str, ...]] = []
    remarks: dict[str, None] = {}
    for batch in answers.batches:
        names = map(
            partial(_title, words=words), batch.rows.ids(), batch.names, batch.row_numbers()
        )
        columns = {words.row.capitalize(): list(names)} | batch.listed()
        rows += zip(*columns.values(), strict=True)
        if batch.threshold:
            remarks[threshold_title(batch.threshold)] = None
        if False in batch.actual_in_model:
            remarks[f"* Not {_among(batch, words)}"] = None
    yield from long_table(list(columns), rows, right=(2,))
    if remarks:
        yield ""
    yield from map(plain, remarks)
