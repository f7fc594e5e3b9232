"""`dual` reads each feature as columns and as clues.

A feature gives columns that each type weighs in its own way, and clues about each type that all
types weigh alike.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pokeclass.core.arrays import Floats, HoldsArrays, Ints, Mask
from pokeclass.game.dex import game_of
from pokeclass.game.features import within
from pokeclass.game.move_features import MOVE_MEASURES, Moves, MoveTally
from pokeclass.game.rules import Game
from pokeclass.table.entries import Entries
from pokeclass.table.kinds import Feature, Number
from pokeclass.table.rows import Table
from pokeclass.typings.affinities import (
    AFFINITY,
    COUNTED_CLUES,
    FamilyTypes,
    count_families,
    counts_by_type,
)
from pokeclass.typings.dual import Clues, Penalties

# Beside the measures of moves, a feature can give its usual columns, or one for each move.
PLAIN, NAMES, SAMPLED_NAMES = "plain", "names", "names over root of count"


class Recipe(NamedTuple):
    """A recipe reads one kind of feature. Freedom is how far each type's weights may grow."""

    columns: tuple[str, ...]  # the three above, and names in MOVE_MEASURES
    shared: tuple[str, ...]  # names in MOVE_MEASURES and COUNTED_CLUES
    freedom: float
    same_type_freedom: float = 0  # of a move's weight for the type that the move has


# A recipe goes by the feature's name, or else by its kind.
RECIPES = {
    "number": Recipe((PLAIN,), (), 0.3),
    "flag": Recipe((PLAIN,), (), 1.0),
    "category": Recipe((PLAIN,), (), 0.6),
    "name": Recipe((PLAIN,), (), 0.6),
    "list": Recipe((PLAIN,), (AFFINITY,), 1.0),
    "moves": Recipe(
        (), ("root of share of attacks", "log of count", "top power", "lead", AFFINITY), 0
    ),
    "taught_moves": Recipe(
        (NAMES,), ("root of share of attacks", "log of count", "coverage", AFFINITY), 0.7, 2.0
    ),
}


# In a game of fewer families, an ability or an egg group has too few holders to go by.
FEWEST_FAMILIES = 60
SMALL_GAME_RECIPES = RECIPES | {"list": RECIPES["list"]._replace(shared=())}


@dataclass(frozen=True, eq=False)
class ClueSource(HoldsArrays):
    """This is one feature with the parts of its recipe that outlast training."""

    feature: Feature
    columns: tuple[str, ...]
    shared: tuple[str, ...]
    votes: Floats  # (vocabulary + 1, k + 1), with a last row for unseen moves; empty if not counted

    @classmethod
    def learn(
        cls,
        feature: Feature,
        recipe: Recipe,
        rows: Table,
        types: Sequence[str],
        families: FamilyTypes,
    ) -> "ClueSource":
        if isinstance(feature, Moves):
            names = {move.spelling for move in feature.tally(rows).moves}
            feature = replace(feature, vocabulary=tuple(sorted(names)))
        clue = cls(feature, recipe.columns, recipe.shared, np.zeros((0, len(types) + 1)))
        if not COUNTED_CLUES.keys() & recipe.shared:
            return clue
        return replace(clue, votes=count_families(clue._listed(rows, types)[0], families))

    def within(self, game: Game, types: Mask) -> "ClueSource":
        feature = within(self.feature, game)
        kept = set(feature.vocabulary or ())
        values = [value in kept for value in self.feature.vocabulary or ()] + [True]
        votes = self.votes[values] if len(self.votes) else self.votes
        return replace(self, feature=feature, votes=votes[:, np.append(types, True)])

    @property
    def column_labels(self) -> list[str]:
        return [label for part in self.columns for label in self._labels(part)]

    @property
    def shared_labels(self) -> list[str]:
        return [f"{self.feature.title}: {name}" for name in self.shared]

    def penalties(self, recipe: Recipe, types: Sequence[str], game: Game) -> Penalties:
        freedoms, orders = [np.zeros((len(types), 0))], []
        for part in self.columns:
            freedoms.append(np.full((len(types), len(self._labels(part))), float(recipe.freedom)))
            orders += [part not in (NAMES, SAMPLED_NAMES)] * freedoms[-1].shape[1]
            if part in (NAMES, SAMPLED_NAMES):
                each = MoveTally([(n,) for n in self.feature.vocabulary or ()], game, game.types)
                freedoms[-1][_for_types(each, each.count(lambda _: 1), types).T > 0] = (
                    recipe.same_type_freedom
                )
        is_number = np.full(len(orders), isinstance(self.feature, Number))
        return Penalties(np.hstack(freedoms), is_number, np.array(orders, dtype=bool))

    def encode(
        self, rows: Table, types: Sequence[str], families: FamilyTypes | None = None
    ) -> Clues:
        """`families` comes with the training rows themselves."""
        entries, move_types, tally = self._listed(rows, types)
        shared = np.empty((len(rows), len(types), len(self.shared)))
        clues = Clues(self._columns(rows, entries, tally), shared)
        for place, name in enumerate(self.shared):
            if tally and name in MOVE_MEASURES:
                clues.shared[:, :, place] = _for_types(tally, MOVE_MEASURES[name](tally), types)
        counted = [
            (place, COUNTED_CLUES[name])
            for place, name in enumerate(self.shared)
            if name in COUNTED_CLUES
        ]
        for k, counts in enumerate(
            counts_by_type(entries, move_types, self.votes, families) if counted else ()
        ):
            for place, measure in counted:
                clues.shared[:, k, place] = measure(counts)
        is_missing = ~self.feature.is_known(rows)
        clues.columns[is_missing] = clues.shared[is_missing] = np.nan
        return clues

    def _columns(self, rows: Table, entries: Entries, tally: MoveTally | None) -> Floats:
        """The columns are filled in place, since those for each move can take 100 MB."""
        if self.columns == (PLAIN,):
            return np.array(self._plain(rows), dtype=float)
        columns, start = np.zeros((len(rows), len(self.column_labels))), 0
        for part in self.columns:
            block = columns[:, start : (start := start + len(self._labels(part)))]
            if part == PLAIN or not tally:
                block[:] = self._plain(rows)
            elif part in MOVE_MEASURES:
                block[:] = MOVE_MEASURES[part](tally)
            else:
                is_known = entries.places < block.shape[1]
                cells = entries.rows[is_known], entries.places[is_known]
                np.add.at(block, cells, 1.0)
                if part == SAMPLED_NAMES:
                    block[cells] /= np.sqrt(tally.sizes[cells[0], 0])
        return columns

    def _plain(self, rows: Table) -> Floats:
        if self.feature.is_given(rows):
            return self.feature.encode(rows)
        return np.full((len(rows), len(self.feature.labels)), np.nan)

    def _labels(self, part: str) -> list[str]:
        if part == PLAIN:
            return self.feature.labels
        if part in MOVE_MEASURES and isinstance(self.feature, Moves):
            return [f"{name} {self.feature.title}: {part}" for name in self.feature.types]
        return [f"{self.feature.title}: {name}" for name in self.feature.vocabulary or ()]

    def _listed(self, rows: Table, types: Sequence[str]) -> tuple[Entries, Ints, MoveTally | None]:
        """Return the items of the rows' lists, each one's place in `types`, and any tally."""
        vocabulary = self.feature.vocabulary or ()
        shape = len(rows), len(vocabulary) + 1
        if not isinstance(self.feature, Moves):
            entries = Entries.among(rows[self.feature.name] if self.shared else [], vocabulary)
            return replace(entries, shape=shape), np.full(len(entries.rows), -1), None
        tally = self.feature.tally(rows)
        places = {name: place for place, name in enumerate(vocabulary)}
        of_type = {game_of(rows).find_type(name): k for k, name in enumerate(types)}
        known = tally.each(lambda move: places.get(move.spelling, len(vocabulary))).astype(np.intp)
        move_types = np.where(
            tally.has_type, tally.each(lambda move: of_type.get(move.type, -1)), -1
        )
        return Entries(tally.entries.rows, known, shape), move_types.astype(np.intp), tally


def recipe_of(feature: Feature, recipes: Mapping[str, Recipe]) -> Recipe:
    return recipes.get(feature.name) or recipes.get(feature.KIND) or recipes["flag"]


def side_by_side(parts: Sequence[Clues]) -> Clues:
    columns, shared = zip(*parts, strict=True)
    return Clues(np.concatenate(columns, axis=1), np.concatenate(shared, axis=2))


def _for_types(tally: MoveTally, counted: Floats, types: Sequence[str]) -> Floats:
    """Map the tally's types to the model's. No move has a type that the game lacks."""
    is_it = np.equal.outer(tally.types, [tally.game.find_type(name) or "" for name in types])
    return np.asarray(counted @ is_it)
