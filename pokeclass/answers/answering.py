"""A classifier is asked about rows: they are gathered, remarked on, and answered in blocks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Generic, TypeVar

import numpy as np

from pokeclass.answers.answers import Answers, is_for_submission
from pokeclass.answers.batch import Batch, Part
from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.posterior import softmax
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.extrapolation import note_odd_scales
from pokeclass.learn.model_rows import rows_for
from pokeclass.messages import PokeclassError, count, option, quote, some, some_of
from pokeclass.names import key, suggestion
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.kinds import Feature
from pokeclass.table.rows import Table
from pokeclass.table.source import TableSource

C = TypeVar("C", bound=Classifier)


@dataclass(frozen=True, eq=False, repr=False)
class Answerer(Generic[C]):
    """A subject that says more of a row than its class overrides the methods after `answer`."""

    classifier: C

    BATCH: ClassVar[type[Batch]] = Batch

    def answer(self, tables: Sequence[Table]) -> Answers:
        for rows in tables:
            self.remark_on(rows)
        blocks = [list(self.classifier.blocks(rows)) for rows in tables]
        have_ids = all("id" in rows.columns for rows in tables)
        return replace(
            Answers.of(blocks, partial(self._batch, recognises=not is_for_submission())),
            id_header=(tables[0].id_header or "id") if have_ids else None,
            label_header=self.classifier.settings.source.label_header,
        )

    def remark_on(self, rows: Table) -> None:
        classifier = self.classifier
        if gaps := classifier.gaps(rows):
            note(f"{gaps} The answer {classifier.without_filling}.")
        classifier.encoder.warn_unknown_values(rows)
        note_odd_scales(classifier, rows)
        if rows.label_counts().keys() - {"", *classifier.types}:
            foreign = np.flatnonzero(rows.class_numbers(["", *classifier.types]) < 0).tolist()
            names, labels = rows["name"], rows.labels
            each = (f"{names[row] or rows.where(row)} is {labels[row]}" for row in foreign)
            note(
                f"{some_of(each, len(foreign))}, but the model knows only "
                f"{some(classifier.types)}, so its answer cannot be right."
                + self.remedy_for(labels[foreign[0]])
            )

    def remedy_for(self, unknown_label: str) -> str:
        return ""

    def believe(self, rows: Table) -> tuple[Floats, tuple[Part, ...]]:
        return self.classifier.scores(rows), ()

    def recognisable(self, rows: Table) -> Mask:
        """Tell for which rows it can be said whether they were trained on."""
        return rows.has(rows.LABEL) & all(
            f.is_given(rows) for f in self.classifier.encoder.features
        )

    def _batch(self, rows: Table, recognises: bool) -> Batch:
        classifier, (scores, parts) = self.classifier, self.believe(rows)
        are_probabilities = classifier.model.GIVES_PROBABILITIES
        return self.BATCH(
            classifier.settings.model,
            classifier.settings.source.game_name,
            rows,
            classifier.types,
            softmax(scores) if are_probabilities else scores,
            classifier.decide(scores),
            in_training_set=self._in_training_set(rows) if recognises else None,
            are_probabilities=are_probabilities,
            threshold=classifier.threshold,
            parts=parts,
        )

    def _in_training_set(self, rows: Table) -> list[bool | None] | None:
        if not (can_tell := self.recognisable(rows)).any():
            return None
        seen = np.full(len(rows), None, dtype=object)
        seen[can_tell] = self.classifier.was_trained_on(rows.take(can_tell)).tolist()
        return list(seen.tolist())


def gather(
    classifier: Classifier,
    queries: Sequence[str],
    stats: str | Sequence[float] | None,
    source: TableSource,
    files: Sequence[TableSource],
) -> list[Table]:
    """Return a plain table's rows that are looked up, then the typed one, then those of files."""
    tables = []
    if queries:
        # Notes on the data set belong to training, not to the few rows picked from it.
        with collecting_notes():
            rows = rows_for(classifier, source, is_scored=False)
        if not (any(rows["id"].tolist()) or any(rows["name"].tolist())):
            # These are the numbers that `predict --file` and a submission give the rows.
            rows = rows.with_columns(id=np.arange(1, len(rows) + 1).astype(object))
        tables.append(look_up(rows, queries))
    if stats is not None:
        tables.append(_typed_row(classifier, stats))
    tables += [rows_for(classifier, file, is_scored=False) for file in files]
    if not tables:
        raise PokeclassError(f"No row was given. Give {option('stats')} or {option('file')}.")
    return tables


def look_up(rows: Table, queries: Sequence[str]) -> Table:
    """A row is found by its ID, by its name, or by its name spelt otherwise."""
    names, places = rows["name"].tolist(), dict[str, int]()
    for texts in (rows["id"].tolist(), names, map(key, names)):
        for row, text in enumerate(texts):
            places.setdefault(str(text), row)
    places.pop("", None)
    found = []
    for query in map(str.strip, queries):
        if (place := places.get(query.removeprefix("#"), places.get(key(query)))) is None:
            hint = suggestion(query, filter(None, names))
            hint += " Its rows have no names or IDs." * (not places)
            raise PokeclassError(f"No row {quote(query)} in {rows.source}.{hint}")
        found.append(place)
    return rows.take(np.array(found, dtype=np.intp))


def _typed_values(line: str, features: Sequence[Feature]) -> list[str]:
    """A text or a date may hold the mark that parts the values, so it takes what is left over."""
    mark = next((mark for mark in ";,\uff0c/" if mark in line), None)
    # The values alternate with the marks between them.
    parts = re.split(rf"(\s*{mark}\s*)" if mark else r"(\s+)", line.strip())
    texts = [n for n, feature in enumerate(features) if feature.KIND == "words"]
    takers = texts or [n for n, feature in enumerate(features) if feature.KIND == "date"]
    if len(takers) == 1 and (surplus := len(parts) + 1 - 2 * len(features)) > 0:
        own = slice(2 * takers[0], 2 * takers[0] + surplus + 1)
        parts[own] = ["".join(parts[own])]
        if (
            texts
            and mark == ","
            and re.search(r"^[^\w\s]?\d+,\S|\S,[^\w\s]?\d+$", parts[own.start])
        ):
            raise PokeclassError(
                f"In {option('stats')}, a comma of {quote(parts[own.start])} may belong to a "
                "number. Part the values with semicolons."
            )
    return parts[::2]


def _are_named(values: Sequence[str], titles: Sequence[str]) -> bool:
    """Tell whether the values are written as HEADER=VALUE."""
    names = {key(title) for title in titles}
    return bool(values) and all("=" in v and key(v.partition("=")[0]) in names for v in values)


def _typed_row(classifier: Classifier, stats: str | Sequence[float]) -> Table:
    """There is a value for each feature, or for each number. An empty value is a gap."""
    encoder = classifier.encoder
    values = (
        _typed_values(stats, encoder.features) if isinstance(stats, str) else [*map(str, stats)]
    )
    wanted = [feature.title for feature in encoder.features]
    if _are_named(values, wanted):
        raise PokeclassError(
            f"{option('stats')} takes values without their names. "
            f"Give them in this order: {some(wanted, 20)}."
        )
    for features in (encoder.features, encoder.numbers):
        if len(features) == len(values):
            columns = {
                f.name: np.array([v], dtype=object) for f, v in zip(features, values, strict=True)
            }
            row = Table("the description", np.zeros(1, dtype=np.intp), columns)
            return classifier.parse(row)
    numbers = [feature.title for feature in encoder.numbers]
    shorter = f" Or give just the numbers: {some(numbers, 20)}." * (0 < len(numbers) < len(wanted))
    raise PokeclassError(
        f"{option('stats')} needs {count(len(wanted), 'value')} and got {len(values)}. "
        f"Give {some(wanted, 20)}.{shorter}"
    )
