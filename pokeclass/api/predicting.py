"""Find or describe Pokémon, and ask a classifier about them."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Unpack

from pokeclass.answers.answers import FEW, Answers, note_extrapolation
from pokeclass.answers.batch import Batch, Part
from pokeclass.api.arguments import Data, Stats, Table, is_frame, public, with_files
from pokeclass.battles.advice import advise_on
from pokeclass.battles.answers import Attacks, note_no_chart, warn_of_no_effect
from pokeclass.battles.damage import PLAIN_SITUATION
from pokeclass.battles.known import known_rows, note_limits
from pokeclass.core.posterior import softmax
from pokeclass.game.dex import Dex, respelled
from pokeclass.game.loading import load, typed_stats
from pokeclass.game.lookup import look_up
from pokeclass.game.schema import stored_columns
from pokeclass.learn.classifier import Classifier
from pokeclass.messages import PokeclassError, option, some, some_of
from pokeclass.reporting import collecting_notes, note
from pokeclass.table.features import Number
from pokeclass.table.kinds import with_kinds
from pokeclass.typings.adapting import in_game
from pokeclass.typings.answers import LikeliestTypings


@public()
def predict(
    classifier: Classifier | None,
    *pokemon: "int | str | Iterable[int | str] | Data",
    stats: Stats | None = None,
    file: "Data | None" = None,
    builtin: bool = False,
    **table: Unpack[Table],
) -> Answers:
    """Type probabilities for numbers, names, stats, or the rows of a file or a DataFrame."""
    classifier = in_game(None if builtin else classifier, table.get("game"))
    return answer(classifier, gather(classifier, pokemon, stats, file, table))


def gather(
    classifier: Classifier, pokemon: Any, stats: Stats | None, file: "Data | None", table: Table
) -> list[Dex]:
    """The Pokémon that are looked up, then the stats, then the files' rows."""
    usual = classifier.settings.source
    source, files = with_files(table, usual, *filter(is_frame, pokemon), file)
    queries = [query for query in pokemon if not is_frame(query)]
    features, remembered = classifier.settings.features, usual.columns
    # An ability can stop an attack, whether or not the model reads it.
    wanted = stored_columns([*features, "abilities"] if gives_attacks(classifier) else features)
    parts = []
    if queries:
        # Notes on the data set belong to training, not to the few rows picked from it.
        with collecting_notes():
            dex = load(source, (), wanted, remembered)
        parts.append(look_up(dex, queries, classifier.words.pokemon))
    if stats is not None:
        numbers = (f.name for f in classifier.encoder.features if isinstance(f, Number))
        parts.append(Dex.typed_in(typed_stats(stats, stored_columns(numbers)), source.game))
    parts += [load(file, (), wanted, remembered) for file in files]
    if not parts:
        raise PokeclassError(
            (
                "No row was given. Give "
                if usual.label
                else "No Pokémon was given. Give a number or a name (503, pikachu), "
            )
            + f"{option('stats')} or {option('file')}."
        )
    types, kinds = classifier.typing_types or classifier.types, classifier.encoder.user_kinds
    return [with_kinds(respelled(part, types), kinds) for part in parts]


def gives_attacks(classifier: Classifier) -> bool:
    return bool(classifier.typing_types) and classifier.knows_chart


def answer(classifier: Classifier, parts: Sequence[Dex]) -> Answers:
    spread = classifier.training.spread
    limits = zip(classifier.encoder.columns, spread.lowest, spread.highest, strict=True)
    ranges = {
        c.feature.name: (low, high) for c, low, high in limits if isinstance(c.feature, Number)
    }
    for rows in parts:
        classifier.check_gaps(rows)
        if gaps := classifier.gaps(rows):
            note(f"{gaps} The answer {classifier.WITH_GAPS[0]}.")
        classifier.encoder.note_slips(rows)
        note_extrapolation(rows, ranges)
        _note_foreign_types(classifier, rows)
        if gives_attacks(classifier):
            note_limits(rows, rows.game.type_attacks, PLAIN_SITUATION)
        elif classifier.typing_types:
            note_no_chart()
    blocks = [block for rows in parts for block in classifier.blocks(rows)]
    return Answers.of(blocks, partial(_batch, classifier, sum(map(len, parts)) <= FEW))


def _in_training_set(classifier: Classifier, rows: Dex) -> list[bool | None]:
    recognisable = rows.has("name")
    if not recognisable.all():
        recognisable |= ~classifier.gaps(rows).incomplete
    recognisable &= rows.has("type1")
    # A model that was split at a number knows its rows only with their numbers.
    if isinstance(classifier.settings.split, int):
        recognisable &= rows.has("id")
    seen = iter(classifier.was_trained_on(rows.take(recognisable)).tolist())
    return [next(seen) if can_tell else None for can_tell in recognisable.tolist()]


def _note_foreign_types(classifier: Classifier, rows: Dex) -> None:
    known, names, types = {"", *classifier.types}, rows["name"], rows["type1"]
    if foreign := [row for row, first in enumerate(types) if first not in known]:
        is_real = not classifier.settings.source.label and classifier.game.find_type(
            types[foreign[0]]
        )
        hint = f" {option('builtin', True)} answers with a model of all types." if is_real else ""
        each = (f"{names[row] or rows.where(row)} is {types[row]}" for row in foreign)
        note(
            f"{some_of(each, len(foreign))}, but the model knows only {some(classifier.types)}, "
            f"so its answer cannot be right.{hint}"
        )


def _batch(classifier: Classifier, is_short: bool, rows: Dex) -> Batch:
    scores, typings = classifier.believe(rows)
    are_probabilities = classifier.model.GIVES_PROBABILITIES
    parts: list[Part] = []
    if typings and (types := classifier.typing_types):
        parts.append(LikeliestTypings.of(typings, types))
        if classifier.knows_chart:
            known = known_rows(rows, PLAIN_SITUATION)
            parts.append(Attacks.of(advise_on(typings, types, rows), known, rows.game))
    batch = Batch(
        classifier.settings.model,
        rows.game.name,
        rows.ids(),
        rows["name"].tolist(),
        rows.typings(),
        _in_training_set(classifier, rows),
        classifier.types,
        softmax(scores) if are_probabilities else scores,
        are_probabilities,
        tuple(parts),
    )
    if is_short:
        warn_of_no_effect(batch)
    return batch
