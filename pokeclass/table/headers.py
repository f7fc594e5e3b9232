"""The columns of a sheet are looked up by what users call them."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from itertools import count

from pokeclass.messages import PokeclassError, quote, some
from pokeclass.names import key, label_key, suggestion


def _without_joiners(header: str) -> str:
    """Programs swap the marks that join words. Others, as in Change % or x<1, carry meaning.

    So does one between digits, since Q1_1 is not Q11.
    """
    header = re.sub(r"(?<=\d)[-_.,:/ ]+(?=\d)", "|", header)
    return re.sub(r"[_.,:;'\u2019\"()\[\]/?]|(?<=\w)-", "", label_key(header)) or header


class Headers:
    """`places` gives each column that has a header. A second x is x.1, as in pandas."""

    def __init__(self, source: str, written: Sequence[str], is_headed: bool = True) -> None:
        self.source, self.written, self.is_headed = source, written, is_headed
        self.places: dict[str, int] = {}
        for place, header in enumerate(written):
            names = (f"{header}.{n}" if n else header for n in count())
            if header:
                self.places[next(name for name in names if name not in self.places)] = place

    @property
    def in_order(self) -> tuple[str, ...]:
        """Return each column's header, and an empty text for one that has none."""
        names = {place: header for header, place in self.places.items()}
        return tuple(names.get(place, "") for place in range(len(self.written)))

    def with_unnamed(self, wanted: Collection[str | None]) -> "Headers":
        """A column that has no header, as R's row names, is called by its place if it is wanted."""
        asked = set(wanted) - self.places.keys()
        names = [h or str(n) * (str(n) in asked) for n, h in enumerate(self.written, start=1)]
        return Headers(self.source, names, self.is_headed)

    def find(self, name: str) -> str | None:
        """Find what a user typed: exactly, or else in another case, or with other punctuation."""
        return self._find(name.strip(), (label_key, _without_joiners, key), ())

    def find_trained(self, header: str | None, trained: Collection[str]) -> str | None:
        """Find a column of the training file. No other column of that file stands in for it."""
        return self._find(header, (label_key, _without_joiners), trained) if header else None

    def require(self, name: str) -> str:
        """Find a header that the user named, which may also be its place from 1, or `last`."""
        if found := self.find(name):
            return found
        by_place = {str(place + 1): header for header, place in self.places.items()}
        if found := (by_place | {"last": next(reversed(self.places), "")}).get(
            name.strip().lower()
        ):
            return found
        raise self.lacks([name])

    def lacks(self, names: Sequence[str], fix: str = "") -> PokeclassError:
        found = f"Headers found: {some(list(map(quote, self.places)), most=60)}."
        if not self.is_headed:
            found = f"It has no header, so its columns are called 1 to {len(self.places)}."
        return PokeclassError(
            f"{self.source} has no column {some(list(map(quote, names)))}."
            f"{suggestion(names[0], self.places)} {found}{fix}"
        )

    def like(self, trained: Sequence[str], label: str | None) -> "Headers":
        """A file with no header has the training file's columns, with or without the label."""
        if self.is_headed:
            return self
        named = list(filter(None, trained))
        layouts = trained, named, *([h for h in each if h != label] for each in (trained, named))
        for names in layouts:
            if len(names) == len(self.places):
                return Headers(self.source, names, is_headed=False)
        raise PokeclassError(
            f"{self.source} has no header and {len(self.places):,} columns, but the model was "
            f"trained on {len(trained):,}. Add a header, or give it the same columns."
        )

    def _find(
        self, name: str, spellings: Sequence[Callable[[str], str]], taken: Collection[str]
    ) -> str | None:
        if name in self.places:
            return name
        for spell in spellings:
            found = [h for h in self._by_spelling[spell].get(spell(name), []) if h not in taken]
            if len(found) > 1:
                raise PokeclassError(
                    f"{self.source} is ambiguous: {' and '.join(map(quote, found))} could each be "
                    f"{quote(name)}. Write one of them exactly."
                )
            if found:
                # X is not x in a file that had both, even if only one is left.
                rivals = [h for h in taken if h not in self.places and spell(h) == spell(name)]
                return found[0] if len(rivals) < 2 else None
        return None

    @cached_property
    def _by_spelling(self) -> dict[Callable[[str], str], dict[str, list[str]]]:
        spellings: tuple[Callable[[str], str], ...] = (label_key, _without_joiners, key)
        found: dict[Callable[[str], str], dict[str, list[str]]] = {spell: {} for spell in spellings}
        for header in self.places:
            for spell, by_key in found.items():
                by_key.setdefault(spell(header), []).append(header)
        return found
