"""What the scout makes of the little that was seen, and of the hits so far."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Unpack

import numpy as np

from pokeclass.api.answers import (
    Answers,
    Fields,
    Predictions,
    assemble,
    attack_fields,
    first_type_fields,
    note_extrapolation,
    note_no_chart,
    typing_fields,
)
from pokeclass.api.arguments import Data, SplitTable, Stats, public, with_files
from pokeclass.api.prediction import Prediction, Probe
from pokeclass.classifier.hashes import name_hashes
from pokeclass.combat.advice import Advice, Adviser, Opponent
from pokeclass.combat.attacks import MyMoves, parse_hits
from pokeclass.combat.matchups import exactly_ranked, note_limits
from pokeclass.combat.scout import OBSERVABLE, Scout
from pokeclass.core.arrays import Floats
from pokeclass.dex.loading import load, typed_measure, typed_stats
from pokeclass.dex.reading.cells import current_names
from pokeclass.dex.schema import Source
from pokeclass.dex.table import Dex, respelled
from pokeclass.game.rules import Move
from pokeclass.messages import PokeclassError, option
from pokeclass.names import Names, split_names
from pokeclass.reporting import note

_ROWS_PER_BLOCK = 1000
# Below this, what a probe would tell is lost in rounding.
_FEWEST_BITS = 1e-6


@public()
def scout(
    *,
    moves: Names = (),
    ability: Names = (),
    hits: Mapping[str, str | float] | Names = (),
    my_moves: Names = (),
    stats: Stats | None = None,
    color: str | None = None,
    height: float | str | None = None,
    weight: float | str | None = None,
    egg_groups: Names = (),
    file: "Data | None" = None,
    **table: Unpack[SplitTable],
) -> Answers:
    """Likely typings and the best attacks, from any mix of what was seen or from a file of rows."""
    source, files = with_files(table, Source("national"), file)
    game = source.game
    lists = {"moves": moves, "abilities": ability, "color": color, "egg_groups": egg_groups}
    named = {n: current_names(n, split_names(names or ()), game) for n, names in lists.items()}
    measures = {"height": height, "weight": weight}
    seen: dict[str, object] = {
        **{name: items for name, items in named.items() if items},
        **{name: typed_measure(v, name) for name, v in measures.items() if v is not None},
        **({} if stats is None else typed_stats(stats)),
        **({"hits": hits} if hits else {}),
    }
    mine = MyMoves.named(split_names(my_moves or ()), game)
    if (bool(seen) and file is not None) or not (seen or mine or file is not None):
        example = f"{option('moves', 'surf')} or {option('hits', {'fire': 'super'})}"
        raise PokeclassError(f"Give either what was seen (such as {example}) or {option('file')}.")
    rows = load(files[0], wanted=(*OBSERVABLE, "hits")) if files else Dex.typed_in(seen, game)
    return Answers.of(scouted(Scout.of(source, files[0].columns if files else ()), rows, mine))


def scouted(scout: Scout, seen: Dex, mine: MyMoves | None) -> Predictions:
    seen = respelled(seen, scout.model.types)
    features = [clue.feature for clue in scout.model.clues]
    given = [name for name in OBSERVABLE if seen.has(name).any()]
    if unusable := [name for name in given if name not in (f.name for f in features)]:
        note(f"Ignored, since the scout's data lacks them: {', '.join(unusable)}.")
    is_used = seen.has("hits")
    for feature in features:
        feature.note_slips(seen)
        is_used = is_used | feature.is_known(seen)
    note_extrapolation(seen, scout.ranges)
    if not is_used.all():
        note(f"Nothing usable in {seen.locate(~is_used)}, so priors alone answer.")
    if scout.knows_chart:
        note_limits(seen, seen.game.type_attacks)
    elif mine or seen.has("hits").any():
        raise PokeclassError("The type chart does not know these types, so attacks tell nothing.")
    else:
        note_no_chart()
    # A wrong hit is an error, which must come before any output.
    blocks = [seen] if seen.has("hits").any() else list(seen.blocks(_ROWS_PER_BLOCK))
    return Predictions(blocks, partial(_predictions, scout, mine))


def _predictions(scout: Scout, mine: MyMoves | None, seen: Dex) -> list[Prediction]:
    types, typings = scout.model.types, scout.typings(seen)
    fields: Fields = {}
    if scout.knows_chart:
        adviser = Adviser(
            seen.game,
            types,
            seen.game.type_attacks + (mine.attacks if mine else ()),
            scout.ability_rates,
        )
        advice = adviser.advise(typings, [_opponent(seen, row) for row in range(len(seen))])
        typings = advice.typings
        fields = attack_fields(advice, seen) | _choices(advice, adviser, mine, seen)
    hashes = zip(name_hashes(seen), seen.has("type1"), strict=True)
    fields["in_training_set"] = [
        h in scout.row_hashes if h and typed else None for h, typed in hashes
    ]
    fields |= first_type_fields(typings.first, types, True) | typing_fields(typings, types)
    return assemble(seen, "scout", fields)


def _opponent(seen: Dex, row: int) -> Opponent:
    place = f"{seen.source}, {seen.where(row)}: " if seen.lines[row] else ""
    try:
        hits = parse_hits(seen["hits"][row], seen.game) if "hits" in seen.columns else ()
    except PokeclassError as error:
        raise PokeclassError(f"{place}{error}") from error
    # A misspelt ability says nothing of which one the Pokémon has.
    abilities = seen["abilities"][row] if "abilities" in seen.columns else ()
    return Opponent(tuple(filter(seen.game.find_ability, abilities)), hits, place)


def _choices(advice: Advice, adviser: Adviser, mine: MyMoves | None, seen: Dex) -> Fields:
    """The next probe, and the player's moves in rank. A known typing ranks them exactly."""
    start = len(seen.game.type_attacks) if mine else 0
    probes, ranked = [], []
    for row, typing in enumerate(seen.typings()):
        multipliers, bits = advice.multiplier[row, start:], advice.bits[row, start:]
        probes.append(_probe(adviser.attacks[start:], bits, multipliers, names_move=bool(mine)))
        if mine and typing:
            ranked.append(exactly_ranked(seen.game, mine, typing, seen["abilities"][row]))
        elif mine:
            ranked.append(mine.ranked(multipliers.tolist(), advice.no_effect[row, start:].tolist()))
    return {"next_probe": probes, "my_moves": ranked or [None] * len(seen)}


def _probe(
    attacks: Sequence[Move], bits: Floats, multipliers: Floats, names_move: bool
) -> Probe | None:
    if bits.max(initial=0) < _FEWEST_BITS:
        return None
    # Of probes that tell as much, the one that also hurts more.
    best = int(np.lexsort((-multipliers, -bits.round(9)))[0])
    return Probe(attacks[best].type, attacks[best].name if names_move else None, float(bits[best]))
