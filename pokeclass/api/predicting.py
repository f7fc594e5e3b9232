"""Ask a classifier about rows, and why it answers as it does."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from pokeclass.answers.answering import Answerer, gather
from pokeclass.answers.answers import Answers
from pokeclass.api.subjects import Keywords, plain_source, table_source
from pokeclass.arguments import Data, RowKeywords, Stats, Threshold, is_frame, public
from pokeclass.learn.classifier import Classifier
from pokeclass.messages import PokeclassError, option
from pokeclass.table.rows import Table

if TYPE_CHECKING:
    from pokeclass.answers.explaining import Reasons


@public()
def predict(
    classifier: Classifier | None,
    *pokemon: "int | str | Iterable[int | str] | Data",
    stats: Stats | None = None,
    file: "Data | None" = None,
    threshold: Threshold | None = None,
    builtin: bool = False,
    **table: Unpack[RowKeywords],
) -> Answers:
    """Give probabilities for numbers, names, stats, or the rows of a file or a DataFrame."""
    given: list[Any] = [*pokemon, *([] if file is None else [file])]
    files = [each for each in pokemon if is_frame(each)] + given[len(pokemon) :]
    queries = [str(each) for each in pokemon if not is_frame(each)]
    answerer, tables = _gathered(
        None if builtin else classifier, threshold, queries, stats, files, table
    )
    answers = answerer.answer(tables)
    if not all(map(is_frame, given)) or sum(map(len, given)) != answers.size:
        return answers
    index = given[0].index.append([frame.index for frame in given[1:]])
    values: dict[str, object] = {}
    for frame, rows in zip(given, tables, strict=True):
        if (
            (source := plain_source(answerer.classifier))
            and source.cut is None
            and list(frame.columns).count(answers.label_header) == 1
        ):
            values.update(zip(rows.labels.tolist(), frame[answers.label_header], strict=True))
    values.pop("", None)
    return replace(answers, index=index, label_values=values)


@public()
def explain(
    classifier: Classifier | None,
    pokemon: int | str | None = None,
    *,
    stats: Stats | None = None,
    against: str | None = None,
    threshold: Threshold | None = None,
    builtin: bool = False,
    **table: Unpack[RowKeywords],
) -> "Reasons":
    """Say why one row, or one line of stats, gets its answer and not the runner-up or `against`."""
    from pokeclass.answers.explaining import explain_row

    given: Any = pokemon or ()
    queries, frames = [each for each in given if not is_frame(each)], list(filter(is_frame, given))
    answerer, (row, *others) = _gathered(
        None if builtin else classifier, threshold, queries, stats, frames, table
    )
    if others or len(row) > 1:
        raise PokeclassError(
            f"One {answerer.classifier.words.row} is explained at a time. Give a name or "
            f"{option('stats')}."
        )
    (batch,) = answerer.answer([row]).batches
    return explain_row(answerer.classifier, row, batch, against)


def _gathered(
    classifier: Classifier | None,
    threshold: Any,
    queries: Sequence[str],
    stats: Stats | None,
    files: Sequence[object],
    table: Keywords,
) -> tuple[Answerer[Any], list[Table]]:
    if classifier and (usual := plain_source(classifier)):
        layout = {name: table.get(name) for name in ("encoding", "decimal")}
        source = table_source({**table, **dict.fromkeys(layout)} if files else table, usual)
        # A question needs no labels, so the training file's label file is not read with it.
        asked = replace(usual, label_file=None)
        sources = [table_source(layout | {"data": file}, asked) for file in files]
        answerer = Answerer(classifier.with_threshold(threshold))
        return answerer, gather(classifier, queries, stats, source, sources)
    from pokeclass.pokedex.answering import DexAnswerer, ask

    of_dex, tables = ask(classifier, queries, stats, files, table)
    return DexAnswerer(of_dex.classifier.with_threshold(threshold)), tables
