"""Each column is a number, a yes/no or a category, or is left out, by what training rows hold."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from pokeclass.messages import quote, some
from pokeclass.reporting import note
from pokeclass.table.cells import yes_or_no
from pokeclass.table.numbers import LARGEST, is_gap, unit_of, words_among
from pokeclass.table.rows import Column, Table, user_header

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
# These may end an ordinary word too, so they count only over numbers that hardly ever repeat.
_SERIAL_HEADER = re.compile(
    r"(?i:[\W_](no\.?|nr\.?|number|key|code)$|(?<!pa|ac|um|lu|ol|al|gr|ip|qu)(?<!\b[bm])id$)"
    r"|[a-z](No|Nr|Number|Key|Code)$"
)
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b|\d{1,2}:\d\d")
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
        if not self.words or unit_of(self.uses):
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
        if not all(map(_WHOLE.fullmatch, filter(None, self.uses))):
            return False
        is_serial = is_long and _SERIAL_HEADER.search(header) and self.values > 0.9 * self.filled
        numbers = list(map(float, filter(None, self.uses)))
        is_dense = max(numbers) - min(numbers) < rows_in_file * (1.1 if is_long else 1)
        # In a short table, ages from 20 to 44 may be dense by chance or by design.
        is_count = min(numbers) <= 2 + rows_in_file / 10 or self.filled >= 5 * _MANY_ROWS
        counts_rows = (
            never_repeats and is_dense and is_count and (is_long or numbers == sorted(numbers))
        )
        return bool(is_id_header(header) or is_serial or counts_rows or max(numbers) > LARGEST)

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
    constant, identifying, dates = list[str](), list[str](), list[str]()
    counting = {}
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
            (dates if all(map(_DATE.match, survey.words or [""])) else identifying).append(header)
            if survey.kind == "number" and not is_id_header(header):
                counting[name] = header
        else:
            kinds[name] = survey.kind
    if not kinds and len(counting) == 1:
        # A table of hours 1, 2, 3 and a result has nothing else to learn from.
        ((name, header),) = counting.items()
        kinds[name] = "number"
        identifying.remove(header)
    causes = {
        "only identifies a row": identifying,
        "is a date or a time": dates,
        "never varies": constant,
    }
    for why, headers in causes.items():
        if headers:
            note(f"Left out, as it {why}: {some(list(map(quote, headers)))}.")
    return kinds
