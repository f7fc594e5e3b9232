"""A competition or a course wants just each row's ID and its answer, exactly as they are."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from pokeclass.answers.answers import Answers
from pokeclass.display.output import printable
from pokeclass.learn.classifier import Classifier
from pokeclass.messages import PokeclassError, quote
from pokeclass.reporting import note
from pokeclass.results import Block, Result
from pokeclass.table.coded import Written
from pokeclass.table.rows import Table
from pokeclass.table.source import TableSource

_OPERAND = r"\(*(\d+(\.\d+)?|\$?[A-Za-z]{1,3}\$?\d+)\)*"
# After a sign, only a call, a link to another program or sheet, or arithmetic runs.
_FORMULA = re.compile(
    r'=.*[\w"]|[-+@](.*(\w\(|[^\W\d]\s+\(|[|!].)'
    rf"|(?=.*[+*/^&=<>])(?![\d.]+[eE]\+\d+$){_OPERAND}(\s*[-+*/^&=<>]+\s*{_OPERAND})+$)",
    re.DOTALL,
)
_SIGNED_LINE = re.compile(r"\n\s*[-+=@]")


@dataclass(frozen=True)
class Submission(Result):
    answers: Answers
    headers: Sequence[str]
    scored_class: int | None  # the place of the class whose probability is submitted

    @classmethod
    def of(
        cls, answers: Answers, classifier: Classifier | None, header: str | None, label: str | None
    ) -> "Submission":
        """`header` is two headers as a line of CSV, and `label` names a class."""
        headers = _usual_headers(answers, classifier) if header is None else _two_headers(header)
        if label is None:
            return cls(answers, headers, None)
        first = next(batches := iter(answers.batches))
        if not first.are_probabilities:
            raise PokeclassError(f"{first.model} gives no probabilities. Train another model.")
        place = first.types.index(first.rows.naming.choose_type(label, first.types))
        return cls(replace(answers, batches=chain([first], batches)), headers, place)

    def as_blocks(self) -> Iterator[Block]:
        """Yield cells that are ready to write, and need no further guard."""
        id_header, label_header = _guarded(self.headers)
        done = 0
        for batch in self.answers.batches:
            counted = range(done + 1, (done := done + len(batch)) + 1)
            ids = _guarded(_written_ids(batch.rows)) if self.answers.id_header else counted
            k = self.scored_class
            answers = _guarded(batch.predicted) if k is None else batch.values[:, k]
            yield {id_header: ids, label_header: answers}

    def all_notes(self) -> list[str]:
        return self.answers.notes


def _usual_headers(answers: Answers, classifier: Classifier | None) -> list[str]:
    """A column with no header is known by its place, which would make a poor header."""
    source = classifier.settings.source if classifier else None
    is_place = isinstance(source, TableSource) and not source.is_headed
    label = "label" if is_place and answers.label_header.isdigit() else answers.label_header
    return [
        next(name for name in (answers.id_header, "id", "row") if name and name != label),
        label,
    ]


def _two_headers(line: str) -> list[str]:
    headers = [
        name.strip() for name in next(csv.reader([printable(line)], skipinitialspace=True), [])
    ]
    if len(headers) != 2 or headers[0] == headers[1]:
        raise PokeclassError(f"--header is {quote(line)}. Give two headers, such as id,label.")
    return headers


def _written_ids(rows: Table) -> list[str]:
    """A file's own text is the most exact, and needs no parsing."""
    if isinstance(column := rows.columns["id"], Written):
        return column.texts_at(np.arange(len(rows)))
    return ["" if each is None else str(each) for each in rows.ids()]


def _guarded(texts: Sequence[str]) -> Sequence[str]:
    """Escape control characters, and put an apostrophe before text that could run as a formula."""
    if "".join(texts).isprintable() and not _SIGNED_LINE.search("\n" + "\n".join(texts)):
        return texts
    written = {text: printable(text) for text in set(texts)}
    if formulas := [text for text in written if _FORMULA.match(text.lstrip())]:
        written |= {text: f"'{written[text]}" for text in formulas}
        note("Text that a spreadsheet could run as a formula is written after an apostrophe.")
    return list(map(written.__getitem__, texts))
