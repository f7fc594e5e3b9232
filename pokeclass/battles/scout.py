"""The scout is `dual`, trained on simulated sightings instead of whole rows."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from pokeclass.battles.damage import with_effects
from pokeclass.core.arrays import Floats
from pokeclass.core.knobs import Knobs
from pokeclass.defaults import FEATURE_SETS
from pokeclass.game.dex import Dex
from pokeclass.game.features import feature_named
from pokeclass.game.files import data_file
from pokeclass.game.loading import load
from pokeclass.game.marks import name_hashes
from pokeclass.game.schema import MEASURES, Columns, DexSource
from pokeclass.game.sources.official import official
from pokeclass.learn.model_file.shapes import packed, unpacked
from pokeclass.messages import PokeclassError, option
from pokeclass.typings.affinities import AFFINITY
from pokeclass.typings.chances import TypingChances
from pokeclass.typings.clues import RECIPES, SAMPLED_NAMES, Recipe
from pokeclass.typings.dual import ROUGH
from pokeclass.typings.dual_document import from_typing_document, to_typing_document
from pokeclass.typings.model import TypingModel

OBSERVABLE = FEATURE_SETS["profile"]
SHIPPED_FILE = "scout.json"

KNOBS = Knobs(l2=5.0, shared_l2=5.0, typing_temperature=1.0)
PAIR_L2 = 18.0
SEEN_MOVES = Recipe(
    (SAMPLED_NAMES, "root of attacks", "root of status moves"),
    ("root of attacks", "root of status moves", "top power", AFFINITY, "evidence", "own moves"),
    freedom=1.0,
    same_type_freedom=3.0,
)
# All the sightings of one species are worth so many whole rows.
WHOLE_ROWS_PER_SPECIES = 3.0
# The temperature is the first, plus the second over the root of how many moves were seen. One move
# says less than the fit thinks, and many say more.
TEMPERATURE_WITH_ALL_MOVES, TEMPERATURE_OF_FEW_MOVES = 0.78, 0.49
TEMPERATURE_WITH_NO_MOVES = 1.17
_TOLERANCE = 1e-6
# This share is spread evenly over all typings, so that hits can overturn any other evidence.
_DOUBT = 0.01
# A type's rate of an ability starts from this many rows at the overall rate.
_PRIOR_ROWS = 5.0
# These verbs of the table of effects leave every multiplier as it is.
_NO_MULTIPLIER = ("unmodelled", "becomes")


@dataclass(frozen=True, eq=False)
class Scout:
    """The model is fitted when it is first asked, since a known species has no use for it."""

    types: tuple[str, ...]
    make_model: Callable[[], TypingModel]
    knows_chart: bool
    ability_rates: dict[str, Floats]  # by type, of the abilities that bend an attack
    ranges: dict[str, tuple[float, float]]
    row_hashes: frozenset[str]

    @cached_property
    def model(self) -> TypingModel:
        return self.make_model()

    @classmethod
    def of(cls, source: DexSource, shared: Columns = ()) -> "Scout":
        """`shared` is the --column mapping of another file, used here where its headers occur."""
        game = source.game
        if not game.is_shipped or source != DexSource(game.dex, game=game):
            return cls.train(source, shared)
        shipped = shipped_scout()
        types = np.isin(shipped.types, game.types)
        rates = {
            a: r[types]
            for a, r in shipped.ability_rates.items()
            if game.effects_of("defender", a) and a in game.abilities
        }
        if game.is_latest:
            return shipped
        return replace(
            shipped,
            types=tuple(name for name in shipped.types if name in game.types),
            make_model=lambda: shipped.model.within(game),
            ability_rates=rates,
        )

    @classmethod
    def train(cls, source: DexSource, shared: Columns = ()) -> "Scout":
        # Only training needs such imports, and the shipped scout should start quickly.
        from pokeclass.typings.selection import placing_columns, select_in_dex
        from pokeclass.typings.settings import DexSettings

        dex = load(source, placing_columns(source.split), OBSERVABLE, shared)
        types, rows, *_ = select_in_dex(dex, DexSettings("dual", (), None, source, tune=False))
        return cls.fit(rows, types)

    @classmethod
    def fit(cls, rows: Dex, types: list[str]) -> "Scout":
        names = tuple(name for name in OBSERVABLE if feature_named(name).is_known(rows).any())
        if not names:
            raise PokeclassError(
                f"{rows.source} has nothing to scout by. Give other {option('data')}."
            )
        if knows_chart := rows.game.covers({t: int((rows["type1"] == t).sum()) for t in types}):
            types = types + [t for t in rows.game.types if t not in map(rows.game.find_type, types)]
        return cls(
            tuple(types),
            partial(_fit_model, rows, types, names),
            knows_chart,
            _ability_rates(rows, types),
            {n: (np.nanmin(rows[n]), np.nanmax(rows[n])) for n in names if n in MEASURES},
            frozenset(name_hashes(rows)) - {""},
        )

    def typings(self, seen: Dex) -> TypingChances:
        """Return the belief about each row before any hit is counted."""
        size = len(self.types)
        ordered = np.empty((len(seen), size, size))
        moves = np.array([sum(map(bool, map(seen.game.find_move, m))) for m in seen["moves"]])
        has_moves = (moves > 0) & ("moves" in self.model.features)
        temperatures = np.where(
            has_moves,
            TEMPERATURE_WITH_ALL_MOVES + TEMPERATURE_OF_FEW_MOVES / np.sqrt(np.maximum(moves, 1)),
            TEMPERATURE_WITH_NO_MOVES,
        )
        has_moves |= len(self.model.fits) == 1
        for subset, rows in zip(self.model.fits, (has_moves, ~has_moves), strict=False):
            if rows.any():
                found = self.model.typings(seen.take(rows), subset, temperatures[rows, None])
                ordered[rows] = found.ordered
        even = (1 + np.eye(size)) / (size * (size + 1))
        return TypingChances((1 - _DOUBT) * ordered + _DOUBT * even)

    def to_document(self) -> dict[str, Any]:
        return {
            "model": to_typing_document(self.model),
            "temperature": self.model.temperature,
            "ability_rates": {name: packed(rates) for name, rates in self.ability_rates.items()},
            "ranges": self.ranges,
            "marks": sorted(self.row_hashes),
        }


def _fit_model(rows: Dex, types: list[str], names: tuple[str, ...]) -> TypingModel:
    from random import Random

    from pokeclass.battles.sightings import simulate
    from pokeclass.table.encoder import check_width
    from pokeclass.typings.trainer import TypingTrainer

    sightings, origins = simulate(rows, Random(0))
    features = [feature_named(name).learn(sightings) for name in names]
    check_width(sum(len(feature.labels) for feature in features))
    trainer = TypingTrainer(
        sightings,
        rows.fold_groups()[origins],
        tuple(types),
        features,
        RECIPES | {"moves": SEEN_MOVES},
        pair_l2=PAIR_L2,
        repeats=max(len(sightings) / len(rows) / WHOLE_ROWS_PER_SPECIES, 1),
        start=None if rows.game.is_latest else shipped_scout().model,
    )
    without_moves = tuple(name for name in names if name != "moves")
    subsets = list(dict.fromkeys([names, without_moves or names]))
    return trainer.fit(KNOBS, subsets, ROUGH if trainer.start else _TOLERANCE, on_demand=True)


@cache
def shipped_scout() -> Scout:
    """Return the scout that `make data` trained on all of `national`."""
    document = json.loads(data_file(SHIPPED_FILE).read_bytes())
    model = from_typing_document(document["model"], document["temperature"], {}, official().types)
    rates = {
        a: unpacked(document["ability_rates"], a, (len(model.types),))
        for a in document["ability_rates"]
    }
    return Scout(
        model.types, lambda: model, True, rates, document["ranges"], frozenset(document["marks"])
    )


def _ability_rates(rows: Dex, types: list[str]) -> dict[str, Floats]:
    has = np.equal.outer(types, rows["type1"]) | np.equal.outer(types, rows["type2"])
    names = [
        name
        for name in rows.game.abilities
        if any(e.does not in _NO_MULTIPLIER for e in rows.game.effects_of("defender", name))
    ]
    shares = {name: np.zeros(len(rows)) for name in names}
    for row, listed in enumerate(rows["abilities"]):
        for name in (held := with_effects(rows.game, listed)):
            if name in shares:
                shares[name][row] += 1 / len(held)
    rates = {}
    for name, share in shares.items():
        # An ability that no training row has is still possible.
        overall = (share.sum() + 0.1) / max(len(rows), 100)
        rates[name] = (has @ share + _PRIOR_ROWS * overall) / (has.sum(axis=1) + _PRIOR_ROWS)
    return rates
