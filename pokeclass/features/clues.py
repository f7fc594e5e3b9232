"""Features as `dual` reads them.

A feature gives columns that each type weighs in its own way, and clues about each type that all
types weigh alike.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, HoldsArrays, Ints
from pokeclass.core.models.dual import Clues, Leeway
from pokeclass.dex.table import Dex
from pokeclass.features.kinds import Feature, Number
from pokeclass.features.lists import Entries
from pokeclass.features.moves import MOVE_MEASURES, Moves, MoveTally
from pokeclass.features.votes import AFFINITY, POLLED, Voters, count_votes, polls
from pokeclass.game.types import standard_type, standard_types

# Own columns beside the measures of moves: the feature's usual ones, or one for each move.
PLAIN, NAMES, SAMPLED_NAMES = "plain", "names", "names over root of count"


class Recipe(NamedTuple):
    """How one kind of feature is read. A spread says how freely its own weights may grow."""

    own: tuple[str, ...]  # the three above, and names in MOVE_MEASURES
    shared: tuple[str, ...]  # names in MOVE_MEASURES and POLLED
    spread: float
    own_type_spread: float = 0  # of a move's weight for the type that the move has


# By the feature's name, or else by its kind.
RECIPES = {
    "number": Recipe((PLAIN,), (), 0.3),
    "flag": Recipe((PLAIN,), (), 1.0),
    "category": Recipe((PLAIN,), (), 0.6),
    "list": Recipe((PLAIN,), (AFFINITY,), 1.0),
    "moves": Recipe(
        (), ("root of share of attacks", "log of count", "top power", "lead", AFFINITY), 0
    ),
    "taught_moves": Recipe(
        (NAMES,), ("root of share of attacks", "log of count", "coverage", AFFINITY), 0.7, 2.0
    ),
}


@dataclass(frozen=True, eq=False)
class ClueSource(HoldsArrays):
    """One feature as a source of clues, with the parts of its recipe that outlast training."""

    feature: Feature
    own: tuple[str, ...]
    shared: tuple[str, ...]
    votes: Floats  # (vocabulary + 1, k + 1), with a last row for unseen moves; empty if not polled

    @classmethod
    def learn(
        cls, feature: Feature, recipe: Recipe, rows: Dex, types: Sequence[str], voters: Voters
    ) -> "ClueSource":
        if isinstance(feature, Moves):
            names = {move.name for move in MoveTally(rows[feature.name]).moves}
            feature = replace(feature, vocabulary=tuple(sorted(names)))
        clue = cls(feature, recipe.own, recipe.shared, np.zeros((0, len(types) + 1)))
        if not POLLED.keys() & recipe.shared:
            return clue
        return replace(clue, votes=count_votes(clue._listed(rows, types)[0], voters))

    @property
    def own_labels(self) -> list[str]:
        return [label for part in self.own for label in self._labels(part)]

    @property
    def shared_labels(self) -> list[str]:
        return [f"{self.feature.title}: {name}" for name in self.shared]

    def leeway(self, recipe: Recipe, types: Sequence[str]) -> Leeway:
        spreads, orders = [np.zeros((len(types), 0))], []
        for part in self.own:
            spreads.append(np.full((len(types), len(self._labels(part))), float(recipe.spread)))
            orders += [part not in (NAMES, SAMPLED_NAMES)] * spreads[-1].shape[1]
            if part in (NAMES, SAMPLED_NAMES):
                each = MoveTally([(name,) for name in self.feature.vocabulary or ()])
                spreads[-1][_for_types(each.count(lambda _: 1), types).T > 0] = (
                    recipe.own_type_spread
                )
        is_number = np.full(len(orders), isinstance(self.feature, Number))
        return Leeway(np.hstack(spreads), is_number, np.array(orders, dtype=bool))

    def encode(self, rows: Dex, types: Sequence[str], voters: Voters | None = None) -> Clues:
        """`voters` comes with the training rows themselves."""
        entries, move_types, tally = self._listed(rows, types)
        own: list[Floats] = [np.zeros((len(rows), 0))]
        for part in self.own:
            if part == PLAIN or not tally:
                own.append(self.feature.encode(rows))
            elif part in MOVE_MEASURES:
                own.append(MOVE_MEASURES[part](tally))
            else:
                own.append(
                    entries.sums()[:, :-1] / (np.sqrt(tally.sizes) if part == SAMPLED_NAMES else 1)
                )
        clues = Clues(np.hstack(own), np.empty((len(rows), len(types), len(self.shared))))
        for place, name in enumerate(self.shared):
            if tally and name in MOVE_MEASURES:
                clues.shared[:, :, place] = _for_types(MOVE_MEASURES[name](tally), types)
        polled = [(place, POLLED[name]) for place, name in enumerate(self.shared) if name in POLLED]
        for k, poll in enumerate(polls(entries, move_types, self.votes, voters) if polled else ()):
            for place, measure in polled:
                clues.shared[:, k, place] = measure(poll)
        is_missing = ~self.feature.is_known(rows)
        clues.own[is_missing] = clues.shared[is_missing] = np.nan
        return clues

    def _labels(self, part: str) -> list[str]:
        if part == PLAIN:
            return self.feature.labels
        if part in MOVE_MEASURES:
            return [f"{name} {self.feature.title}: {part}" for name in standard_types()]
        return [f"{self.feature.title}: {name}" for name in self.feature.vocabulary or ()]

    def _listed(self, rows: Dex, types: Sequence[str]) -> tuple[Entries, Ints, MoveTally | None]:
        """The items in the rows' lists, the place in `types` of each one's type, and any tally."""
        vocabulary = self.feature.vocabulary or ()
        shape = len(rows), len(vocabulary) + 1
        if not isinstance(self.feature, Moves):
            entries = Entries.among(rows[self.feature.name] if self.shared else [], vocabulary)
            return entries._replace(shape=shape), np.full(len(entries.rows), -1), None
        tally = MoveTally(rows[self.feature.name], vocabulary)
        places = {name: place for place, name in enumerate(vocabulary)}
        of_type = {standard_type(name): k for k, name in enumerate(types)}
        known = tally.each(lambda move: places.get(move.name, len(vocabulary))).astype(np.intp)
        move_types = tally.each(lambda move: -1 if move.type_varies else of_type.get(move.type, -1))
        return Entries(tally.entries.rows, known, shape), move_types.astype(np.intp), tally


def recipe_of(feature: Feature, recipes: Mapping[str, Recipe]) -> Recipe:
    return recipes.get(feature.name) or recipes[feature.KIND]


def side_by_side(parts: Sequence[Clues]) -> Clues:
    own, shared = zip(*parts, strict=True)
    return Clues(np.concatenate(own, axis=1), np.concatenate(shared, axis=2))


def _for_types(by_standard_type: Floats, types: Sequence[str]) -> Floats:
    """(n, 18) to (n, k). No move has a fan game's own type."""
    is_it = np.equal.outer(standard_types(), [standard_type(name) or "" for name in types])
    return np.asarray(by_standard_type @ is_it)
