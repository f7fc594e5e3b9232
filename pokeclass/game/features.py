"""The known columns of a dex are features of these kinds. Any other column is as in any table."""

from collections.abc import Iterable
from dataclasses import replace

from pokeclass.defaults import STATS
from pokeclass.game.dex import game_of
from pokeclass.game.move_features import Moves
from pokeclass.game.rules import Game
from pokeclass.game.schema import FIELDS
from pokeclass.game.sources.official import note_unknown_in
from pokeclass.table.kinds import Feature, Flag, Name, NameList, Number, kind_named
from pokeclass.table.rows import Table, user_header


class Total(Number):
    @property
    def short_name(self) -> str:
        return "total (computed from the six stats)"

    def is_given(self, rows: Table) -> bool:
        return set(STATS) <= rows.columns.keys()


class Abilities(NameList):
    def warn_unknown_values(self, rows: Table) -> None:
        game = game_of(rows)
        unknown = [name for name in self.unknown_names(rows) if not game.find_ability(name)]
        note_unknown_in(game, "ability", unknown, [*(self.vocabulary or ()), *game.abilities])


class Traits(NameList):
    def warn_unknown_values(self, rows: Table) -> None:
        """What a fan game's own files say is no slip."""
        if not (game_of(rows).species and rows.source == game_of(rows).dex):
            super().warn_unknown_values(rows)


class Trait(Traits, Name):
    """A species has one value of this, such as its colour."""


_BY_NAME: dict[str, type[Feature]] = {"total": Total, "abilities": Abilities}
_BY_KIND: dict[str, type[Feature]] = {
    "number": Number,
    "flag": Flag,
    "category": Trait,
    "list": Traits,
}


def feature_named(
    name: str,
    vocabulary: tuple[str, ...] | None = None,
    user_kind: str = "category",
    move_types: tuple[str, ...] = (),
) -> Feature:
    if name not in FIELDS:
        return kind_named(user_kind)(name, user_header(name) or name, vocabulary)
    kind, title = FIELDS[name]
    if kind == Moves.KIND:
        return Moves(name, title, vocabulary, move_types)
    return (_BY_NAME.get(name) or _BY_KIND.get(kind, Feature))(name, title, vocabulary)


def learn_features(training: Table, names: Iterable[str]) -> list[Feature]:
    described = (feature_named(name) if name in FIELDS else training.kinds[name] for name in names)
    return [feature.learn(training) for feature in described]


def within(feature: Feature, game: Game) -> Feature:
    """Drop the moves, types and abilities that an earlier generation lacks."""
    if isinstance(feature, Moves):
        return feature.within(game)
    if isinstance(feature, Abilities):
        known = set(game.abilities)
        return replace(feature, vocabulary=tuple(v for v in feature.vocabulary or () if v in known))
    return feature
