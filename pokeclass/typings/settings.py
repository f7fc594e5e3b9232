"""Settings for a dex know its sets of features, the lecture's defaults, and `dual`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pokeclass import defaults
from pokeclass.defaults import DUAL, FEATURE_SETS, REST
from pokeclass.game.schema import FEATURES, LISTS, DexSource
from pokeclass.game.spellings import type_key
from pokeclass.learn.settings import Options, Settings, no_pairs, parse_types, shortened
from pokeclass.messages import PokeclassError, option
from pokeclass.names import Names, key, label_key, split_names
from pokeclass.table.rows import feature_names, user_column, user_header


@dataclass(frozen=True)
class DexSettings(Settings):
    source: DexSource
    # The types default to all when the dex does not have Water and Normal.
    has_default_types: bool = field(default=False, compare=False)
    # With no features named, `dual` uses those of the built-in model that the dex has.
    has_default_features: bool = field(default=False, compare=False)
    # `dual` is fitted to answer one call, from the official shared weights even in that game.
    always_adapts: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model == DUAL and (added := self.added_columns):
            raise PokeclassError(f"dual reads its own clues. Drop {option(added[0])}.")

    @property
    def features_title(self) -> str:
        """The features are named in the shortest way to type them."""
        rest, sets = list(self.features), []
        for name in sorted(FEATURE_SETS, key=lambda name: -len(FEATURE_SETS[name])):
            if set(FEATURE_SETS[name]) <= set(rest):
                rest = [feature for feature in rest if feature not in FEATURE_SETS[name]]
                sets.append(name)
        return shortened(sets + feature_names(rest) + self.product_names)

    @property
    def core_model(self) -> str:
        """`dual` holds a `tied` model, to draw from and to answer rows that have no moves."""
        return "tied" if self.model == DUAL else self.model

    @property
    def adapts(self) -> bool:
        """Return whether this fit should start from the built-in model's weights."""
        return self.model == DUAL and (self.always_adapts or not self.source.game.is_latest)


def make_settings(
    options: Options, features: Names | None, types: Names | None, source: DexSource
) -> DexSettings:
    """Make settings from names as people type them."""
    model, tune, (typed, dropped) = options.model, options.tune, _split_features(features)
    takes_all = not typed and model == DUAL
    usual = REST if source.label else "full" if takes_all else defaults.FEATURES
    source = replace(source, drop=source.drop + dropped)
    chosen = without(parse_features(typed or usual), source.drop)
    if not chosen:
        raise PokeclassError(f"No feature is left after {option('drop')}. Keep at least one.")
    if source.label:
        if model == DUAL:
            raise no_pairs()
        # Here a column called Total is not a Pokémon's, unless a set such as all is named.
        is_own = {f for f in FEATURES if key(f) in map(key, typed) and f not in LISTS}
        chosen = tuple(user_column(f) if f in is_own else f for f in chosen)
    if tune is None and model != defaults.BEST and not options.added_columns:
        # Stats alone stay plain maximum likelihood, so that the lecture's results are exact.
        is_lecture = set(chosen) <= set(FEATURE_SETS["all"])
        tune = source.game.is_latest if model == DUAL else not is_lecture
        if model != DUAL and all(user_header(name) for name in chosen):
            # The user's own columns get the fit that they would get in a plain table.
            tune = None
    named = ("all" if model == DUAL or source.label else defaults.TYPES) if types is None else types
    return DexSettings(
        features=chosen,
        types=parse_types({type_key(name): name for name in split_names(named)}.values()),
        source=source,
        **vars(replace(options, tune=tune)),
        has_default_types=types is None,
        has_default_features=takes_all,
    )


def parse_features(names: Names) -> tuple[str, ...]:
    """A name that is neither a set nor a known feature is a header of the user's table.

    `own:` before it says so outright, for a header such as Total.
    """
    known = {key(n): f for n, f in (FEATURE_SETS | {f: (f,) for f in (*FEATURES, REST)}).items()}
    features = [
        feature
        for name in split_names(names)
        for feature in known.get(key(name), [user_column(user_header(name) or name)])
    ]
    return tuple({label_key(feature): feature for feature in features}.values())


def without(features: Sequence[str], dropped: Sequence[str]) -> tuple[str, ...]:
    unwanted = set(map(key, dropped))
    return tuple(name for name in features if key(user_header(name) or name) not in unwanted)


def _split_features(names: Names | None) -> tuple[list[str], tuple[str, ...]]:
    """Return the features that are named, and the headers that a minus sign leaves out."""
    typed = split_names(names or ())
    if names is not None and not typed:
        raise PokeclassError(f"No features were given. Try {option('features', 'stats')}.")
    kept = [name for name in typed if not name.startswith("-")]
    return kept, tuple(name[1:] for name in typed if name.startswith("-"))
