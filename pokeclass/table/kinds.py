"""Each column is a number, a yes/no or a category, or is left out, by what training rows hold."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from pokeclass.messages import PokeclassError, option, quote, some
from pokeclass.reporting import note
from pokeclass.table.cells import is_blank, yes_or_no
from pokeclass.table.numbers import is_gap, read_numbers, words_among
from pokeclass.table.rows import Column, Table, mapped, user_header

Rows = TypeVar("Rows", bound=Table)

# Numbers and words together are a category if they have no more values than this, and those repeat.
_FEW_VALUES = 12
# With more different words than this among its numbers, a column holds codes and not slips.
_FEW_STRAY_WORDS = 5
# In fewer rows, whole numbers may all differ by chance, and words by design.
_MANY_ROWS, _FEW_ROWS = 20, 5
_WHOLE = re.compile(r"[0-9]+(\.0+)?")
_ID_HEADER = re.compile(
    r"(?i:(^|[\W_])u?u?id($|[\W_])|^(#|no\.?|nr\.?|num|number|index|row|unnamed: \d+)$)"
    r"|[a-z]I[dD]$"
)
_SERIAL_HEADER = re.compile(r"(?i)[\W_](no\.?|nr\.?|number|key|code)$")
# The letters f and n both say no, but a column that has both is a category.
_YES_OR_NO_LETTERS = ({"y", "n"}, {"t", "f"})


def is_id_header(header: str) -> bool:
    return bool(_ID_HEADER.search(header))


@dataclass(frozen=True)
class Survey:
    """A survey counts a column's distinct texts, which is all that the rules below look at."""

    uses: Counter[str]
    declared: str | None  # by the file or by the user

    @classmethod
    def of(cls, column: Column, declared: str | None = None) -> "Survey":
        return cls(Counter(column.tolist()), declared)

    @cached_property
    def words(self) -> list[str]:
        return words_among(self.uses)

    @cached_property
    def filled(self) -> int:
        return self.uses.total() - self.uses[""]

    @property
    def values(self) -> int:
        return len(self.uses) - ("" in self.uses)

    @property
    def has_few_values(self) -> bool:
        return self.values <= min(_FEW_VALUES, self.filled / 2)

    @cached_property
    def kind(self) -> str:
        if self.declared:
            return "number" if self.declared == "number" else "category"
        if not self.words:
            return "number"
        if self._is_yes_or_no():
            return "flag"
        word_rows = sum(map(self.uses.__getitem__, self.words))
        is_mostly_numbers = 2 * word_rows < self.filled
        are_slips = len(self.words) <= max(_FEW_STRAY_WORDS, self.values / 100)
        return (
            "number" if is_mostly_numbers and are_slips and not self.has_few_values else "category"
        )

    @property
    def varies(self) -> bool:
        return len(self.uses) > 1 and not all(map(is_gap, self.uses))

    def identifies_rows(self, header: str, rows_in_file: int) -> bool:
        """Words that seldom repeat do, and whole numbers that count rows or are named as an ID."""
        is_long, never_repeats = self.filled >= _MANY_ROWS, self.values == self.filled > _FEW_ROWS
        if self.declared == "category" or 2 * self.values <= self.filled:
            return False
        if self.kind != "number":
            return never_repeats or self.values > _MANY_ROWS / 2 or is_id_header(header)
        if not all(_WHOLE.fullmatch(text) for text in self.uses if text):
            return False
        is_serial = is_long and _SERIAL_HEADER.search(header) and self.values > 0.9 * self.filled
        numbers = [float(text) for text in self.uses if text]
        is_dense = max(numbers) - min(numbers) < rows_in_file * (1.1 if is_long else 1)
        counts_rows = never_repeats and is_dense and (is_long or numbers == sorted(numbers))
        return bool(is_id_header(header) or is_serial or counts_rows)

    def _is_yes_or_no(self) -> bool:
        letters = {text.lower() for text in self.uses if len(text) == 1 and text.isalpha()}
        try:
            answers = set(map(yes_or_no, self.uses))
        except ValueError:
            return False
        return answers == {0, 1} and any(letters <= pair for pair in _YES_OR_NO_LETTERS)


def choose_columns(
    training: Table,
    named: Iterable[str],
    optional: Iterable[str],
    declared: Mapping[str, str],
    rows_in_file: int,
) -> dict[str, str | None]:
    """Return the kind of each `named` column, and of each `optional` one that is of use.

    A column that its subject has parsed already has the kind None.
    """
    kinds = {
        name: Survey.of(training[name], declared.get(name)).kind if user_header(name) else None
        for name in named
    }
    constant, identifying, counting = [], [], {}
    for name in optional:
        header = user_header(name)
        if header is None:
            if training.has(name).any():
                kinds[name] = None
            else:
                constant.append(name)
            continue
        survey = Survey.of(training[name], declared.get(name))
        if not survey.varies:
            constant.append(header)
        elif survey.identifies_rows(header, rows_in_file):
            identifying.append(header)
            if survey.kind == "number" and not is_id_header(header):
                counting[name] = header
        else:
            kinds[name] = survey.kind
    if not kinds and len(counting) == 1:
        # A table of hours 1, 2, 3 and a result has nothing else to learn from.
        ((name, header),) = counting.items()
        kinds[name] = "number"
        identifying.remove(header)
    for why, headers in (("only identifies a row", identifying), ("never varies", constant)):
        if headers:
            note(f"Left out, as it {why}: {some(list(map(quote, headers)))}.")
    return kinds


def with_kinds(rows: Rows, kinds: Mapping[str, str | None]) -> Rows:
    """Parse the text of these columns. One that the rows lack stays absent."""
    parsed = {
        name: _parsed(rows, name, kind)
        for name, kind in kinds.items()
        if kind not in (None, "category") and name in rows.columns
    }
    return rows.with_columns(**parsed) if parsed else rows


def _parsed(rows: Table, name: str, kind: str | None) -> Column:
    column, header = rows[name], user_header(name) or name
    if kind == "name":
        return mapped(
            column, lambda text: () if is_blank(text) and text.lower() != "none" else (text,)
        )
    survey, unseen = Survey.of(column), list[str]()

    def on_fault(text: str, reason: str) -> float:
        if kind == "flag" and text.lower() in answers:
            return answers[text.lower()]
        # Had a training row held this word, the column would have been a category.
        if survey.has_few_values and text in survey.words:
            unseen.append(quote(text))
            return np.nan
        raise PokeclassError(
            f"{rows.source}, {rows.where(column.tolist().index(text))}, column {quote(header)}: "
            f"{quote(text)} {reason}. Correct the cell or empty it, or train with "
            f"{option('category', header)} or {option('drop', header)}."
        )

    answers = _answers(survey.words) if kind == "flag" else {}
    values = dict(zip(survey.uses, read_numbers(list(survey.uses), on_fault).tolist(), strict=True))
    if unseen:
        note(f"No training row has this {header}, so it counts as a gap: {some(unseen)}.")
    return np.fromiter(map(values.__getitem__, column.tolist()), float, len(column))


def _answers(words: Collection[str]) -> dict[str, float]:
    answers = {}
    for word in words:
        try:
            answers[word.lower()] = yes_or_no(word)
        except ValueError:
            continue
    return answers
