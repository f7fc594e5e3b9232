"""Pokémon are found or described, and their answers get typings and attacks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pokeclass.answers.answering import Answerer
from pokeclass.answers.answers import FEW, Answers
from pokeclass.answers.batch import Part
from pokeclass.arguments import Stats
from pokeclass.battles.advice import advise_on
from pokeclass.battles.answers import Attacks, note_no_chart, warn_of_no_effect
from pokeclass.battles.damage import PLAIN_SITUATION
from pokeclass.battles.known import known_rows, note_limits
from pokeclass.battles.prediction import DexBatch
from pokeclass.core.arrays import Floats, Mask
from pokeclass.game.arguments import with_files, with_open_game
from pokeclass.game.dex import Dex, respelled
from pokeclass.game.loading import load, typed_stats
from pokeclass.game.lookup import look_up
from pokeclass.game.schema import MEASURES, stored_columns
from pokeclass.learn.classifier import Classifier
from pokeclass.messages import PokeclassError, option
from pokeclass.pokedex.classifiers import classifier_in_game
from pokeclass.reporting import collecting_notes
from pokeclass.table.rows import Table
from pokeclass.typings.answers import LikeliestTypings
from pokeclass.typings.classifier import DexClassifier
from pokeclass.typings.settings import DexSettings


class DexAnswerer(Answerer[DexClassifier]):
    BATCH = DexBatch

    @property
    def gives_attacks(self) -> bool:
        return bool(self.classifier.typing_types) and self.classifier.knows_chart

    def answer(self, tables: Sequence[Table]) -> Answers:
        answers = super().answer(tables)
        for batch in answers.batches if answers.size <= FEW else ():
            warn_of_no_effect(batch)
        are_numbered = all(rows.has("id").all() for rows in tables)
        return replace(answers, id_header="id" if are_numbered else None)

    def remark_on(self, rows: Table) -> None:
        assert isinstance(rows, Dex)
        super().remark_on(rows)
        if self.gives_attacks:
            note_limits(rows, rows.game.type_attacks, PLAIN_SITUATION)
        elif self.classifier.typing_types:
            note_no_chart()

    def remedy_for(self, unknown_label: str) -> str:
        classifier = self.classifier
        is_type = not classifier.settings.source.label and classifier.game.find_type(unknown_label)
        return f" {option('builtin', True)} answers with a model of all types." if is_type else ""

    def believe(self, rows: Table) -> tuple[Floats, tuple[Part, ...]]:
        assert isinstance(rows, Dex)
        (scores, typings), types = self.classifier.believe(rows), self.classifier.typing_types
        if not (typings and types):
            return scores, ()
        likeliest = LikeliestTypings.of(typings, types)
        if not self.classifier.knows_chart:
            return scores, (likeliest,)
        advice, known = advise_on(typings, types, rows), known_rows(rows, PLAIN_SITUATION)
        return scores, (likeliest, Attacks.of(advice, known, rows.game))

    def recognisable(self, rows: Table) -> Mask:
        recognisable = rows.has("name")
        if not recognisable.all():
            recognisable |= ~self.classifier.gaps(rows).incomplete
        # A model that was split at a number knows its rows only with their numbers.
        if isinstance(self.classifier.settings.split, int):
            recognisable &= rows.has("id")
        return recognisable & rows.has("type1")


def ask(
    classifier: Classifier | None,
    queries: Sequence[str],
    stats: Stats | None,
    files: Sequence[object],
    table: Mapping[str, Any],
) -> tuple[DexAnswerer, list[Table]]:
    """Return who answers, and the rows: those looked up, then the stats, then those of files."""
    table = with_open_game(table)
    if classifier is None and (game := table["game"]) and not game.is_shipped:
        # Imported here, since an answer in an official game needs nothing of training.
        from pokeclass.typings.held_out import GameFolds

        settings = (folds := GameFolds(game)).settings
        numbers = [name for name in settings.features if name in MEASURES]
        parts = _gather(settings, ["abilities", "family"], numbers, queries, stats, files, table)
        chosen = folds.classifier_for(parts)
    else:
        chosen, table = classifier_in_game(classifier, table)
        numbers = [feature.name for feature in chosen.encoder.numbers]
        # An ability can stop an attack, whether or not the model reads it.
        extra = ["abilities"] if DexAnswerer(chosen).gives_attacks else []
        parts = _gather(chosen.settings, extra, numbers, queries, stats, files, table)
    return DexAnswerer(chosen), [chosen.parse(respelled(p, chosen.answer_types)) for p in parts]


def _gather(
    settings: DexSettings,
    extra_columns: Sequence[str],
    numbers: Sequence[str],
    queries: Sequence[str],
    stats: Stats | None,
    given: Sequence[object],
    table: Mapping[str, Any],
) -> list[Dex]:
    usual, noun = settings.source, settings.source.words.row
    source, files = with_files(table, usual, *given)
    wanted, parts = stored_columns([*settings.features, *extra_columns]), []
    if queries:
        # Notes on the data set belong to training, not to the few rows picked from it.
        with collecting_notes():
            dex = load(source, (), wanted, usual.columns)
        # Other data would find a later Pokémon too, but the saved model may not have its type.
        offers_builtin = table.get("data") is None and not usual.label
        parts.append(look_up(dex, queries, noun, offers_builtin))
    if stats is not None:
        parts.append(Dex.typed_in(typed_stats(stats, stored_columns(numbers)), source.game))
    parts += [load(file, (), wanted, usual.columns) for file in files]
    if not parts:
        raise PokeclassError(
            f"No {noun} was given. Give a number or a name (503, pikachu), "
            f"{option('stats')} or {option('file')}."
        )
    return parts
