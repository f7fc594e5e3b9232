"""A category has a 0/1 column for each of its values, which are texts as they are written."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from pokeclass.core.arrays import Floats, Ints, Mask
from pokeclass.core.training_set import CATEGORY
from pokeclass.messages import option, quote
from pokeclass.reporting import note
from pokeclass.table.coded import Column, Packed
from pokeclass.table.identifiers import FEW_ROWS, MANY_ROWS, is_counter_header, is_id_header
from pokeclass.table.kinds.feature import Valued, note_unknown
from pokeclass.table.kinds.kind import Kind
from pokeclass.table.labels import (
    Matcher,
    are_codes,
    loose_key,
    spelling_notes,
    usual_spellings,
)
from pokeclass.table.numbers import NOT_AVAILABLE, is_gap, is_number
from pokeclass.table.rows import Memo, Table

if TYPE_CHECKING:
    from pokeclass.table.kinds.survey import Survey

# A category keeps a column for no more values than this, the commonest.
MOST_VALUES = 200
_MANY_NUMBERS = 12
_RARE, _UNSEEN, _GAP = -1, -2, -3
_MEASURED = r"-?[\d.,]+\s*[^\W\d]+"


@dataclass(frozen=True)
class Category(Valued, Kind):
    # Training saw these values too, but too seldom for a column. Format 4 did not keep them, and
    # has None: there any other value counts as a rare one.
    rare: tuple[str, ...] | None = field(default=None, kw_only=True)

    KIND, COLUMN_KIND = "category", CATEGORY
    SAVED: ClassVar[dict[str, Any]] = Kind.SAVED | {"rare": ([str], None)}

    @classmethod
    def recognise(cls, survey: "Survey") -> Self:
        """Any column can be a category.

        NA is a gap unless it stands among codes such as EU, or the column leaves its gaps empty. A
        gap gets a column like any value, so keeping the two apart loses nothing.
        """
        texts = survey.cells.coded.counts
        values = list(survey.uses)
        other_gaps = {text for text in texts if is_gap(text, among_numbers=False)}
        # Na is sodium.
        is_value = "Na" in texts or ("NA" in texts and (other_gaps == {""} or are_codes(values)))
        usual = (word for word in NOT_AVAILABLE if not (is_value and word == "na"))
        return cls(survey.name, survey.header, gaps=(*usual, *survey.gaps))

    def identifies_rows(self, survey: "Survey") -> bool:
        """Words that seldom repeat do."""
        uses = [rows for text, rows in survey.uses.items() if not self._is_gap(text)]
        if survey.declared == "category" or 2 * len(uses) <= sum(uses):
            return False
        is_named = is_id_header(self.title) or is_counter_header(self.title)
        return is_named or len(uses) == sum(uses) > FEW_ROWS or len(uses) > MANY_ROWS / 2

    def learn(self, training: Table) -> Self:
        uses, rows = self._uses(training.cells(self.name)), Counter[str]()
        for text, value in usual_spellings(uses).items():
            rows[value] += uses[text]
        ordered = sorted(rows, key=lambda value: (-rows[value], value))
        kept, rare = sorted(ordered[:MOST_VALUES]), sorted(ordered[MOST_VALUES:])
        if rare:
            note(
                f"{quote(self.title)} has {len(rows):,} values, so only the commonest "
                f"{MOST_VALUES} are told apart."
            )
        return replace(self, vocabulary=tuple(kept), rare=tuple(rare))

    def is_known(self, rows: Table) -> Mask:
        return np.asarray(self._places(rows) != _GAP)

    def is_unseen(self, rows: Table) -> Mask:
        return np.asarray((self._places(rows) == _UNSEEN) & (self.rare is not None))

    def encode(self, rows: Table) -> Floats:
        return np.asarray(self._places(rows)[:, None] == np.arange(len(self.vocabulary or ())))

    def values_in(self, rows: Table, row: int) -> Sequence[str]:
        place = self._place(rows[self.name][row])
        return [self.vocabulary[place]] if self.vocabulary and place >= 0 else []

    def warn_unknown_values(self, rows: Table) -> None:
        if self.rare is not None or len(self.vocabulary or ()) < MOST_VALUES:
            texts = rows.coded(self.name).counts
            unknown = sorted(text for text in texts if self._known_places[text] == _UNSEEN)
            note_unknown(unknown, self.vocabulary or (), f"No training row has this {self.title}")

    def doubts(self, training: Column | Packed) -> list[str]:
        assert isinstance(training, Packed)
        uses = self._uses(training)
        doubts = spelling_notes(self.title, usual_spellings(uses))
        words = [text for text in uses if not is_number(text)]
        if words and len(uses) - len(words) >= max(_MANY_NUMBERS, len(words)):
            doubts.append(
                f"The column {quote(self.title)} has {quote(words[0])} among its numbers, so it is "
                f"a category. If that marks a gap, give {option('gap', words[0])}."
            )
        elif (words and 2 * len(uses) > len(training) > MANY_ROWS) or all(
            re.fullmatch(_MEASURED, text) for text in uses
        ):
            doubts.append(
                f"The column {quote(self.title)} holds no plain numbers, so it is a category, "
                f"with {len(uses):,} values in {len(training):,} rows."
            )
        return doubts

    def _uses(self, cells: Packed) -> dict[str, int]:
        return {text: rows for text, rows in cells.coded.counts.items() if not self._is_gap(text)}

    def _is_gap(self, text: str) -> bool:
        if is_gap(text, among_numbers=False):
            return True
        # A number such as 9999 is the same gap when it is written 9999.0.
        return (loose_key(text) if text[-1] == "0" else text.casefold()) in self._gap_keys

    @cached_property
    def _gap_keys(self) -> set[str]:
        return {spell(word) for word in self.gaps for spell in (str.casefold, loose_key)}

    @cached_property
    def _numbers(self) -> dict[str | None, int]:
        places: dict[str | None, int] = dict.fromkeys(self.rare or (), _RARE)
        return places | {value: place for place, value in enumerate(self.vocabulary or ())}

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher([*(self.vocabulary or ()), *(self.rare or ())], self.rare is None)

    @cached_property
    def _known_places(self) -> Memo:
        return Memo(self._place)

    def _place(self, text: str) -> int:
        value = text if text in self._numbers else self._matcher.find(text)
        return self._numbers.get(value, _GAP if self._is_gap(text) else _UNSEEN)

    def _places(self, rows: Table) -> Ints:
        return rows.coded(self.name).mapped(self._known_places.__getitem__, np.intp)

    def __getstate__(self) -> dict[str, Any]:
        """What was cached holds the cells of rows that were asked about, so it is not pickled."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}
