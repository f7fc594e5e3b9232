"""The columns of a sheet are looked up by what users call them."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pokeclass.messages import PokeclassError, quote, some
from pokeclass.names import key, label_key, suggestion
from pokeclass.table.kinds import Survey, is_id_header
from pokeclass.table.reading.files import read_table
from pokeclass.table.reading.sheet import Sheet, frame_sheet
from pokeclass.table.rows import FRAME, Column
from pokeclass.table.source import Source

_FRACTION = re.compile(r"-?\d*[.,]\d*[1-9]0*")


@dataclass(frozen=True)
class Cells:
    source: str
    sheet: Sheet

    @classmethod
    def read(cls, source: Source, expected: Iterable[str | None] = ()) -> "Cells":
        if source.data == FRAME:
            sheet = frame_sheet(source.frame)
        else:
            sheet = read_table(source.data, source.encoding, list(filter(None, expected)))
        name = "standard input" if source.data == "-" else source.data
        if sheet.cells.empty:
            raise PokeclassError(f"{name} has a header and no rows. Add some.")
        return cls(name, sheet)

    def __len__(self) -> int:
        return len(self.sheet.cells)

    @cached_property
    def places(self) -> dict[str, int]:
        """A header that comes again is told apart as pandas does it: x, x.1, x.2."""
        places: dict[str, int] = {}
        for place, header in enumerate(self.sheet.headers):
            names = (f"{header}.{n}" if n else header for n in range(place + 1))
            if header:
                places[next(name for name in names if name not in places)] = place
        return places

    def __getitem__(self, header: str) -> Column:
        return self.at(self.places[header])

    def at(self, place: int) -> Column:
        codes, texts = pd.factorize(self._grid[:, place])
        return np.array(list(map(str.strip, texts)), dtype=object)[codes]

    @cached_property
    def _grid(self) -> Column:
        return self.sheet.cells.to_numpy(dtype=object)

    @cached_property
    def _by_spelling(self) -> list[dict[str, list[str]]]:
        found: list[dict[str, list[str]]] = [{}, {}]
        for header in self.places:
            for by_key, spell in zip(found, (label_key, key), strict=True):
                by_key.setdefault(spell(header), []).append(header)
        return found

    def find(self, name: str) -> str | None:
        """An exact header wins, then one in another case, then one with other punctuation."""
        if (name := name.strip()) in self.places:
            return name
        for by_key, spell in zip(self._by_spelling, (label_key, key), strict=True):
            if len(found := by_key.get(spell(name), [])) > 1:
                raise PokeclassError(
                    f"{self.source} is ambiguous: {' and '.join(map(quote, found))} could each be "
                    f"{quote(name)}. Write one of them exactly."
                )
            if found:
                return found[0]
        return None

    def require(self, name: str) -> str:
        """Find a header that the user named, which may also be its place from 1, or `last`."""
        headers = list(self.places)
        by_place = {str(place + 1): header for header, place in self.places.items()}
        if found := self.find(name) or (by_place | {"last": headers[-1]}).get(name.strip().lower()):
            return found
        raise self.lacks([name])

    def lacks(self, names: Sequence[str], fix: str = "") -> PokeclassError:
        found = f"Headers found: {some(list(map(quote, self.places)), most=60)}."
        if not self.sheet.is_headed:
            found = f"It has no header, so its columns are called 1 to {len(self.places)}."
        return PokeclassError(
            f"{self.source} has no column {some(list(map(quote, names)))}."
            f"{suggestion(names[0], self.places)} {found}{fix}"
        )

    def headed_like(self, headers: Sequence[str], label: str | None) -> "Cells":
        """A file with no header has the training file's columns, with or without the label."""
        for names in (list(headers), [header for header in headers if header != label]):
            if not self.sheet.is_headed and len(names) == len(self.places):
                return Cells(self.source, self.sheet._replace(headers=names))
        if not self.sheet.is_headed:
            raise PokeclassError(
                f"{self.source} has no header and {len(self.places):,} columns, but the model was "
                f"trained on {len(headers):,}. Add a header, or give it the same columns."
            )
        return self

    def id_header(self, taken: Collection[str | None]) -> str | None:
        """An ID never repeats. It is named like one, or else comes first and identifies rows."""
        first = [header for header in list(self.places)[:1] if key(header) != "name"]
        named = sorted(filter(is_id_header, self.places), key=lambda header: key(header) != "id")
        for header in (each for each in [*named, *first] if each not in taken):
            survey = Survey.of(self[header])
            # A refractive index is named like an ID too.
            is_id = header in named and not any(map(_FRACTION.fullmatch, survey.uses))
            if survey.values == survey.filled > len(self) / 2 and (
                is_id or survey.identifies_rows(header, len(self))
            ):
                return header
        return None
