"""Which species evolve into which, and which evolutions the randomizer gives the same types."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from pokeclass.game.bundled import dex_of
from pokeclass.game.lookup import Index
from pokeclass.game.rules import Game

# A Pokémon evolves into such a form. It takes other forms, such as a Mega, only later.
_EVOLVED_FORM = re.compile(r"-(Alolan?|Galar(ian)?|Hisui(an)?|Dusk|Midnight|Rapid.Strike|F)$")
# Nincada has two evolutions, but the randomizer still copies its types to this one.
_ALWAYS_COPIES = "Ninjask"


@dataclass(frozen=True)
class Families:
    """All names are spelt as in the dex of the run."""

    earlier: Mapping[str, str]  # the stage that each row comes from, also for a form
    evolutions: Mapping[str, list[str]]  # of each stage, without forms such as Megas
    always_copies: str = _ALWAYS_COPIES

    @classmethod
    def of(cls, game: Game, table: Index | None = None) -> "Families":
        """`table` is the user's own dex, which may spell the species in another language."""
        official = Index(dex_of(game))
        found = ((official.find(name), name) for name in table.names if name) if table else ()
        own = {official.names[match.row]: name for match, name in found if match and not match.form}
        earlier, evolutions, seen = dict[str, str](), dict[str, list[str]](), set[object]()
        for name, number in zip(official.names, official.dex.numbers(), strict=True):
            if before := game.earlier_stages.get(name):
                earlier[own.get(name, name)] = before = own.get(before, before)
                if (before, number) not in seen or _EVOLVED_FORM.search(name):
                    evolutions.setdefault(before, []).append(own.get(name, name))
                seen.add((before, number))
        ninjask = game.species_with_id(_ALWAYS_COPIES) or _ALWAYS_COPIES
        return cls(earlier, evolutions, own.get(ninjask, ninjask))

    def earlier_stages(self, name: str) -> list[str]:
        """Return all the stages before this one, the nearest first."""
        return list(_follow(self.earlier, name))

    def sharing_types(self, name: str) -> list[str]:
        """Return the line of stages that copy types from one another, in order, with this one.

        A branch of a family and a Mega are drawn afresh, so each starts a line of its own.
        """
        copied_from = {later: before for before, later in self._copied_to.items()}
        first = [name, *_follow(copied_from, name)][-1]
        return [first, *_follow(self._copied_to, first)]

    @cached_property
    def _copied_to(self) -> dict[str, str]:
        return {
            before: later
            for before, all_later in self.evolutions.items()
            for later in all_later
            if len(all_later) == 1 or later == self.always_copies
        }


def _follow(links: Mapping[str, str], name: str) -> Iterator[str]:
    """Yield each name that the links lead to. A fan game's evolutions may run in a circle."""
    seen = {name}
    while (name := links.get(name, name)) not in seen:
        seen.add(name)
        yield name
