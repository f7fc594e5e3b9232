"""Ask a classifier about Pokémon. `None` stands for the built-in model."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, cast

from pokeclass.answers.assembly import Predictions
from pokeclass.answers.predicting import Stats, answer, gather
from pokeclass.answers.prediction import Prediction
from pokeclass.api.arguments import ColumnMap, Data, is_frame, make_source, public, sources
from pokeclass.api.tabular import Tabular
from pokeclass.classifier import storage
from pokeclass.classifier.builtin import builtin
from pokeclass.classifier.fitted import Fitted
from pokeclass.dex.schema import FRAME, Source
from pokeclass.dex.table import Dex
from pokeclass.messages import some_of
from pokeclass.reporting import holding
from pokeclass.views.output import Row
from pokeclass.views.predictions import prediction_row

# For the commands, which start sooner without what the methods of a Classifier need.
read_model = storage.load

_is_streaming = ContextVar("is_streaming", default=False)


def streaming() -> AbstractContextManager[None]:
    """For a command: inside it, `predictions` are made as they are iterated over, and not kept."""
    return holding(_is_streaming, True)


@dataclass(frozen=True)
class Answers(Tabular):
    predictions: list[Prediction]
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, predictions: Predictions) -> "Answers":
        return cls(
            cast(list[Prediction], predictions) if _is_streaming.get() else list(predictions)
        )

    def _rows(self) -> list[Row]:
        return [prediction_row(prediction) for prediction in self.predictions]

    def __repr__(self) -> str:
        each = (f"{p.name or 'unknown'}: {p.predicted}" for p in self.predictions)
        return f"<Answers: {some_of(each, len(self.predictions))}>"


@public()
def predict(
    classifier: Fitted | None,
    *pokemon: "int | str | Iterable[int | str] | Data",
    stats: Stats | None = None,
    file: "Data | None" = None,
    data: "Data | None" = None,
    columns: ColumnMap | None = None,
    encoding: str | None = None,
) -> Answers:
    """Type probabilities for numbers, names, stats, or the rows of a file or a DataFrame."""
    fitted = classifier or builtin()
    return Answers.of(
        answer(fitted, subjects(fitted, pokemon, stats, file, data, columns, encoding))
    )


def source_for(
    fitted: Fitted, data: "Data | None", columns: ColumnMap | None, encoding: str | None
) -> Source:
    """The classifier's own data, unless other data is named."""
    own = fitted.settings.source
    source = make_source(own.data if data is None else data, columns, encoding)
    is_own = source.data != FRAME and os.path.realpath(source.data) == os.path.realpath(own.data)
    if data is None or is_own:
        return replace(own, columns=source.columns, encoding=encoding or own.encoding)
    return source


def subjects(
    fitted: Fitted,
    pokemon: Any,
    stats: Stats | None,
    file: "Data | None",
    data: "Data | None",
    columns: ColumnMap | None,
    encoding: str | None,
) -> list[Dex]:
    tables = [*filter(is_frame, pokemon), file]
    source, files = sources(partial(source_for, fitted), tables, data, columns, encoding)
    return gather(fitted, [query for query in pokemon if not is_frame(query)], source, stats, files)
