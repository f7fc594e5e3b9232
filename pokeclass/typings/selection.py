"""A dex is loaded with the columns that its features need, and its types are chosen by name."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from pokeclass import defaults
from pokeclass.defaults import REST, STATS
from pokeclass.game.dex import Dex
from pokeclass.game.loading import load
from pokeclass.game.reading.errors import ColumnError
from pokeclass.game.rules import Game
from pokeclass.game.schema import FEATURES, MEASURES, Columns, DexSource, stored_columns
from pokeclass.learn.selection import Selection, select, settle_labels
from pokeclass.messages import PokeclassError, option, quote
from pokeclass.names import key, suggestion
from pokeclass.table.label_column import refuse_measurement
from pokeclass.table.rows import feature_names, user_column, user_header
from pokeclass.table.source import Split, split_column
from pokeclass.table.splitting import is_for_testing, with_split_column
from pokeclass.typings.settings import DexSettings, without

DexSelection = Selection[Dex, DexSettings]


def placing_columns(split: Split) -> list[str]:
    if by_column := split_column(split):
        return [user_column(by_column[0]), "type1"]
    return ["id", "type1"] if isinstance(split, int) else ["type1"]


def read_labelled(source: DexSource, features: Sequence[str], remembered: Columns = ()) -> Dex:
    needed = [*placing_columns(source.split), *stored_columns(features)]
    try:
        return load(source, needed, (), remembered)
    except ColumnError as error:
        # In a table whose label had to be named, a column such as Total may mean something else.
        if "type1" not in dict(source.columns):
            raise
        hint = f"For every other column, give {option('features', REST)}." * error.is_absent
        clashes = [f for f in features if f == "total" or f in error.columns]
        if not set(STATS) <= set(features) and (own := [f for f in clashes if f in MEASURES]):
            hint = f"If {own[0]} is not a Pokémon's, ask for the feature own:{own[0]}."
        raise PokeclassError(f"{error} {hint}".strip()) from error


def read_selection(settings: DexSettings) -> DexSelection:
    source, features = settings.source, settings.features
    placing = placing_columns(source.split)
    if REST in features:
        named = stored_columns(name for name in features if name != REST)
        return select_in_dex(load(source, [*placing, *named], [REST]), settings)
    if not settings.has_default_features:
        return select_in_dex(read_labelled(source, features), settings)
    dex = with_split_column(load(source, placing, stored_columns(features)), source, source.split)
    training = dex.take(~is_for_testing(dex, source.split, settings.seed))
    if not (present := tuple(name for name in features if training.has(name).any())):
        raise PokeclassError(f"{source.data} has no stats, traits or moves to learn from.")
    return select_in_dex(dex, replace(settings, features=present))


def select_in_dex(dex: Dex, settings: DexSettings) -> DexSelection:
    dex, settings = settle_labels(dex, settings)
    source = settings.source
    if source.label and source.above is None and key(source.label) not in map(key, source.category):
        refuse_measurement(dex.label_counts(), source.label)
    gives_way = settings.has_default_types and not _are_of_game(set(dex["type1"]) - {""}, dex.game)
    named = [] if gives_way else _named_types(dex, settings.types or (), source.words.type)
    rest = [c for c in dex.columns if user_header(c) or (c in FEATURES and not source.label)]
    known = [*feature_names(rest), *FEATURES, *filter(None, [source.label])]
    for name in (*source.drop, *source.category, *source.text):
        if key(name) not in map(key, known):
            raise PokeclassError(f"No feature is called {quote(name)}.{suggestion(name, known)}")
    declared = {
        name: kind
        for kind, headers in (("category", source.category), ("words", source.text))
        for name in set(rest) - set(without(rest, headers))
    }
    return select(
        dex,
        settings,
        named,
        without(rest, source.drop),
        declared,
        # A fan game may have begun with a single type.
        fewest_types=1 if settings.adapts else 2,
    )


def _are_of_game(labels: Collection[str], game: Game) -> bool:
    """A dex of invented types has no use for Water and Normal, even if it has one of them."""
    known = set(map(game.find_type, labels)) - {None}
    lecture = set(map(game.find_type, defaults.TYPES.split(",")))
    return 2 * len(known) > len(labels) or lecture <= known


def _named_types(dex: Dex, names: Sequence[str], noun: str) -> list[str]:
    game = dex.game
    present = game.in_order([*dex["type1"], *dex["type2"]]) if names else []
    known = set(map(game.find_type, present))
    absent = [name for name in game.types if name not in known]
    choices = game.in_order(present + absent if _are_of_game(present, game) else present)
    return list(dict.fromkeys(game.choose_type(name, choices, noun) for name in names))
