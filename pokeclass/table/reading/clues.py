"""What is known of a file before it is read. It helps to find the separator and the header."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from pokeclass.table.numbers import is_number
from pokeclass.table.reading.sheet import Trained

# A likeness counts the headers that are recognised in a row, and then the cells that it fills.
Likeness = Callable[[Sequence[str]], tuple[int, int]]


class Synonyms(Protocol):
    """The headers that a subject knows, in all their spellings."""

    def likeness(self, row: Sequence[str]) -> tuple[int, int]: ...

    def knows(self, header: str) -> bool: ...


@dataclass(frozen=True)
class Clues:
    """`named` holds headers that the user or a model named. Some may be places, or be absent."""

    named: Collection[str] = ()
    trained: Trained | None = None
    synonyms: Synonyms | None = None

    @property
    def _trained_names(self) -> Sequence[str]:
        return self.trained.headers if self.trained and self.trained.is_headed else ()

    @cached_property
    def trained_headers(self) -> list[str]:
        """The training file's header row, in which a model's x and x.1 were both x."""
        headers = self._trained_names
        stems = (re.sub(r"\.[1-9]\d*$", "", header) for header in headers)
        own = set(headers)
        return [stem if stem in own else h for stem, h in zip(stems, headers, strict=True) if h]

    @cached_property
    def expected(self) -> frozenset[str]:
        return frozenset([*self.named, *filter(None, self._trained_names)])

    @cached_property
    def _expected_words(self) -> frozenset[str]:
        return frozenset(name for name in self.expected if not is_number(name))

    @property
    def had_no_header(self) -> bool:
        return bool(self.trained and not self.trained.is_headed)

    @property
    def widths(self) -> tuple[int, ...]:
        """A later file has as many columns as the training file, or lacks the label."""
        total = len(self.trained.headers) if self.trained else 0
        return (total, total - 1) if total else ()

    def knows(self, header: str) -> bool:
        return self.synonyms.knows(header) if self.synonyms else header in self._expected_words

    def likeness(self, row: Sequence[str]) -> tuple[int, int]:
        if self.synonyms:
            return self.synonyms.likeness(row)
        filled = list(filter(None, map(str.strip, row)))
        return len(self._expected_words.intersection(filled)), len(filled)

    def proof(self, row: Sequence[str]) -> int:
        """Count a row's known headers if they prove it to be the header, wherever it stands."""
        known, filled = self.likeness(row)
        return known if self.synonyms or (known > 1 and 2 * known > filled) else 0

    def is_trained_header(self, row: Sequence[str]) -> bool:
        """Tell whether a row holds the training file's headers, but perhaps for the label."""
        cells, trained = Counter(filter(None, row)), Counter(self.trained_headers)
        return cells <= trained and cells.total() >= max(trained.total() - 1, 1)
