"""The scout answers from the little that was seen, and from the hits so far."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from pokeclass.answers.answers import FEW, Answers
from pokeclass.answers.batch import Batch, Part
from pokeclass.arguments import Data, SplitKeywords, Stats, public
from pokeclass.battles.advice import Adviser, Opponent
from pokeclass.battles.answers import (
    Attacks,
    Choices,
    best_probe,
    note_no_chart,
    ranked_moves,
    warn_of_no_effect,
)
from pokeclass.battles.attacks import (
    MyMoves,
    note_unmodelled,
    parse_hits,
    parse_situation,
    split_moves,
)
from pokeclass.battles.damage import PLAIN_SITUATION, Situation
from pokeclass.battles.known import (
    known_rows,
    note_limits,
    note_unknown_items,
    with_proven_abilities,
)
from pokeclass.battles.prediction import DexBatch
from pokeclass.battles.scout import OBSERVABLE, Scout
from pokeclass.game.arguments import with_files
from pokeclass.game.dex import Dex, as_column, respelled
from pokeclass.game.loading import load, typed_measure, typed_stats
from pokeclass.game.marks import name_hashes
from pokeclass.game.reading.cells import current_names
from pokeclass.game.schema import DexSource
from pokeclass.learn.extrapolation import note_extrapolation
from pokeclass.messages import PokeclassError, option
from pokeclass.names import Names, split_names
from pokeclass.reporting import note
from pokeclass.typings.answers import LikeliestTypings
from pokeclass.typings.chances import TypingChances

_ROWS_PER_BLOCK = 1000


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
    item: str | None = None,
    my_ability: str | None = None,
    file: "Data | None" = None,
    **table: Unpack[SplitKeywords],
) -> Answers:
    """Give likely typings and the best attacks, from what was seen, a file of rows, or both."""
    source, files = with_files(table, DexSource("national"), file)
    game = source.game
    lists = {"abilities": ability, "color": color, "egg_groups": egg_groups}
    named = {name: split_names(names or ()) for name, names in lists.items()}
    named["moves"] = split_moves(moves or (), game)
    measures = {"height": height, "weight": weight}
    seen: dict[str, Any] = {
        **{name: items for name in named if (items := current_names(name, named[name], game))},
        **{name: typed_measure(v, name) for name, v in measures.items() if v is not None},
        **({} if stats is None else typed_stats(stats)),
        **({"hits": hits} if hits else {}),
    }
    mine, situation = MyMoves.named(my_moves or (), game), parse_situation(game, item, my_ability)
    if not (seen or mine or files or any(situation)):
        example = f"{option('moves', 'surf')} or {option('hits', {'fire': 'super'})}"
        raise PokeclassError(f"Give what was seen (such as {example}) or {option('file')}.")
    rows = Dex.typed_in(seen, game)
    if files:
        wanted = (*OBSERVABLE, "hits", "item", *(["name"] if seen else []))
        rows = _with_evidence(load(files[0], wanted=wanted), seen)
    trained = Scout.of(source, files[0].columns if files else ())
    return scouted(trained, rows, mine, situation)


def _with_evidence(rows: Dex, seen: Mapping[str, Any]) -> Dex:
    """Moves and hits add to each row's own. Anything else takes the place of the row's."""
    columns = {}
    for name, value in seen.items():
        if name == "moves":
            cells: list[Any] = [tuple(dict.fromkeys(own + value)) for own in rows[name]]
        elif name == "hits":
            cells = [f"{own}|{value}" for own in rows[name]]
        else:
            cells = [value] * len(rows)
            if rows.has(name).any():
                note(f"The given {name} counts for every row, in place of the file's.")
        columns[name] = as_column(name, cells)
    return rows.with_columns(**columns)


def scouted(
    scout: Scout, seen: Dex, mine: MyMoves | None, situation: Situation = PLAIN_SITUATION
) -> Answers:
    seen, game = respelled(seen, scout.types), seen.game
    features = [clue.feature for clue in scout.model.clues]
    given = [name for name in OBSERVABLE if seen.has(name).any()]
    if unusable := [name for name in given if name not in (f.name for f in features)]:
        note(f"Ignored, since the scout's data lacks them: {', '.join(unusable)}.")
    is_used = seen.has("hits")
    for feature in features:
        feature.warn_unknown_values(seen)
        is_used = is_used | feature.is_known(seen)
    note_extrapolation(seen, scout.ranges)
    note_unknown_items(seen)
    if not is_used.all():
        note(f"Nothing usable in {seen.locate(~is_used)}, so priors alone answer.")
    if scout.knows_chart:
        note_limits(seen, game.type_attacks, situation)
    elif mine or seen.has("hits").any() or any(situation):
        raise PokeclassError("The type chart does not know these types, so attacks tell nothing.")
    else:
        note_no_chart()

    def predict(rows: Dex) -> Batch:
        typings, opponents = scout.typings(rows), _opponents(rows, situation)
        rows = with_proven_abilities(rows, [opponent.hits for opponent in opponents])
        batch = _advised(scout, rows, typings, opponents, mine, situation)
        if len(seen) <= FEW:
            warn_of_no_effect(batch)
        return batch

    # A wrong hit is an error, which must come before any output.
    blocks = [seen] if seen.has("hits").any() else list(seen.blocks(_ROWS_PER_BLOCK))
    return Answers.of([blocks], predict)


def _opponents(seen: Dex, given: Situation) -> list[Opponent]:
    game, opponents = seen.game, []
    facts = zip(seen["hits"], seen["abilities"], seen["item"], strict=True)
    for row, (hits, abilities, item) in enumerate(facts):
        place = f"{seen.source}, {seen.where(row)}: " if seen.lines[row] else ""
        situation = given._replace(item=given.item or game.find_item(item))
        try:
            parsed = parse_hits(hits, game, situation)
        except PokeclassError as error:
            raise PokeclassError(f"{place}{error}") from error
        # A misspelt ability says nothing of which one the Pokémon has.
        held = tuple(filter(game.find_ability, abilities))
        opponents.append(Opponent(held, parsed, situation, place))
    return opponents


def _advised(
    scout: Scout,
    seen: Dex,
    typings: TypingChances,
    opponents: Sequence[Opponent],
    mine: MyMoves | None,
    situation: Situation,
) -> Batch:
    """`typings` is the belief before any hit is counted."""
    if not scout.knows_chart:
        return scout_batch(scout, seen, typings, (Choices([None] * len(seen)),))
    game, known = seen.game, known_rows(seen, situation)
    attacks = game.type_attacks + (mine.attacks if mine else ())
    advice = Adviser(game, scout.types, attacks, scout.ability_rates).advise(typings, opponents)
    for abilities, hits, its in dict.fromkeys(opponent[:3] for opponent in opponents):
        ability = game.find_ability(abilities[0]) if len(abilities) == 1 else None
        used = (*attacks, *(hit.attack for hit in hits))
        note_unmodelled(game, used, its._replace(ability=ability))
    rows, start = range(len(seen)), len(game.types) if mine else 0
    choices = Choices(
        [best_probe(advice, row, attacks, start) for row in rows],
        [ranked_moves(game, mine, advice, r, known[r], opponents[r].situation) for r in rows]
        if mine
        else None,
    )
    return scout_batch(scout, seen, advice.typings, (Attacks.of(advice, known, game), choices))


def scout_batch(scout: Scout, seen: Dex, typings: TypingChances, parts: Sequence[Part]) -> Batch:
    hashes = zip(name_hashes(seen), seen.has("type1"), strict=True)
    return DexBatch(
        "scout",
        seen.game.name,
        seen,
        scout.types,
        typings.first,
        typings.first.argmax(axis=1),
        in_training_set=[h in scout.row_hashes if h and typed else None for h, typed in hashes],
        parts=(LikeliestTypings.of(typings, scout.types), *parts),
    )
