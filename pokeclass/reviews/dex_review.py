"""A dex is reviewed for misfit typings, for the balance of its types, and for problems."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import starmap

import numpy as np

from pokeclass.answers.prediction import Typing
from pokeclass.defaults import FEATURE_SETS, REST, STATS
from pokeclass.game.dex import Dex
from pokeclass.game.loading import load
from pokeclass.game.lookup import Index, look_up
from pokeclass.game.schema import DexSource
from pokeclass.learn.selection import drop_unsplittable_rows
from pokeclass.reviews import judging
from pokeclass.reviews.audit import file_problems, problems, with_unknown_moves
from pokeclass.reviews.balance import balance
from pokeclass.reviews.judging import Belief
from pokeclass.reviews.result import Review, Verdict
from pokeclass.reviews.stock import standings
from pokeclass.reviews.totals import total_ranks
from pokeclass.table.describing import choose_columns, parsed
from pokeclass.table.rows import user_header
from pokeclass.typings.adapting import adapting_settings
from pokeclass.typings.chances import typing_numbers
from pokeclass.typings.classifier import DexClassifier
from pokeclass.typings.fitting import fit
from pokeclass.typings.move_rule import typing_accuracy
from pokeclass.typings.settings import DexSettings

_UNKNOWN_MOVES = "Some of its moves are not known, and count for no type."


def review_dex(source: DexSource, seed: int, names: Sequence[str] = ()) -> Review:
    """With `names`, every row is still judged, but only those rows are reported."""
    dex, features = _readable(source)
    # A wrong name is refused before the models are fitted.
    asked = look_up(dex, names, source.words.row) if names else None
    rows = drop_unsplittable_rows(dex, source)
    settings = replace(adapting_settings(source), features=features, seed=seed)
    found = _review_label(rows, settings) if source.label else _review_types(dex, rows, settings)
    if asked is None:
        return found
    index, lines = Index(dex), set(asked.lines.tolist())
    matches = ((each, index.find(each.name)) for each in found.problems)
    its_own = [each for each, match in matches if match and dex.lines[match.row] in lines]
    return replace(judging.only(found, asked), problems=its_own)


def _review_types(dex: Dex, rows: Dex, settings: DexSettings) -> Review:
    """`rows` are those of the dex that have a type."""
    features, has_chart = settings.features, rows.game.covers(Counter(rows["type1"]))
    every = standings(dex)
    owns = [each.own for each, is_typed in zip(every, dex.has("type1"), strict=True) if is_typed]
    is_vague, ranks, alike = with_unknown_moves(rows), total_ranks(rows), _look_alikes(rows)
    verdicts = (
        replace(
            _without_claims(verdict) if is_vague[row] else verdict,
            own=owns[row],
            total_rank=ranks[row],
            look_alikes=alike[row],
        )
        for row, verdict in _verdicts(rows, settings)
    )
    handicaps = _handicaps(features, sum(is_vague) / max(len(rows), 1)) if has_chart else []
    is_bundled = rows.game.is_shipped and settings.source.is_bundled
    return replace(
        judging.review_of(rows, settings, verdicts, handicaps),
        move_rule_accuracy=typing_accuracy(rows) if "moves" in features else None,
        balance=balance(dex),
        problems=problems(dex, every, has_chart),
        own_rows=dict(Counter(own for own in owns if own)),
        is_all_stock=not (is_bundled or any(owns)) and any(each.twins for each in every),
    )


def _look_alikes(rows: Dex) -> list[int]:
    """Return, for each row, the first form of its species that differs from it only in looks."""
    stats = np.nan_to_num(np.column_stack([rows[stat] for stat in STATS])).tolist()
    lists = (map(frozenset, rows[column]) for column in ("abilities", "moves", "taught_moves"))
    facts = zip(rows.numbers(), rows.whole_typings(), map(tuple, stats), *lists, strict=True)
    # Without a number and stats, nothing shows that two rows are one species.
    is_known, first = rows.has("id") & ~np.isnan(rows["total"]), dict[object, int]()
    return [first.setdefault(its, row) if is_known[row] else row for row, its in enumerate(facts)]


def _review_label(rows: Dex, settings: DexSettings) -> Review:
    """A label is no type, so the built-in model, the chart and the moves say nothing of it."""
    settings = replace(settings, model="tied", tune=True)
    found = judging.review_of(rows, settings, (v for _, v in _verdicts(rows, settings)))
    return replace(found, problems=file_problems(rows))


def _readable(source: DexSource) -> tuple[Dex, tuple[str, ...]]:
    """Return the rows with the features that the built-in model reads, or else with the rest."""
    known = () if source.label else FEATURE_SETS["full"]
    dex = load(source, ["type1"], ["type1", *known])
    if features := tuple(name for name in known if dex.has(name).any()):
        return dex, features
    dex = load(source, ["type1"], [REST])
    kinds = choose_columns(dex, (), filter(user_header, dex.columns))
    return parsed(dex, kinds.values()), tuple(kinds)


def _verdicts(rows: Dex, settings: DexSettings) -> Iterator[tuple[int, Verdict]]:
    """Yield each verdict after the place of its row."""
    if not settings.features:
        return
    types = rows.game.in_order([*rows["type1"], *rows["type2"]])
    is_paired = bool(rows.has("type2").any())
    for classifier, places, block in judging.held_out_blocks(
        rows, types, settings.seed, lambda s: fit(s, types, settings), 1 if settings.adapts else 2
    ):
        beliefs = _beliefs(classifier, block, types, is_paired)
        yield from zip(
            places.tolist(), judging.verdicts_on(block, classifier, beliefs), strict=True
        )


def _beliefs(
    classifier: DexClassifier, rows: Dex, labels: Sequence[str], is_paired: bool
) -> Iterator[Belief]:
    types, (scores, typings) = classifier.typing_types or labels, classifier.believe(rows)
    # A table of flowers has no second labels, so no answer may have one.
    if not (typings and (is_paired or classifier.knows_chart)):
        yield from judging.single_label_beliefs(scores, classifier.types, types, rows)
        return
    numbers, named = typing_numbers(len(types)), typings.named(types, judging.TYPINGS_KEPT)
    for chances, actual, likeliest in zip(typings.chances, rows.typings(), named, strict=True):
        number = numbers[types.index(actual[0]), types.index(actual[-1])]
        yield Belief(list(starmap(Typing, likeliest)), float(chances[number]))


def _without_claims(verdict: Verdict) -> Verdict:
    """A move that is not known may be the very attack that the row seems to lack."""
    lacks = tuple(f" no {name} attack." for each in verdict.typings for name in each.types)
    lacks += tuple(f" no {name} attack." for name in verdict.actual)
    kept = [reason for reason in verdict.reasons if not reason.endswith(lacks)]
    return replace(verdict, reasons=[*kept[:1], _UNKNOWN_MOVES, *kept[1:2]])


def _handicaps(features: Sequence[str], share_with_unknown_moves: float) -> list[str]:
    if not {"moves", "taught_moves"} & set(features):
        return ["it has stats alone" if set(features) <= set(STATS) else "it has no moves"]
    return ["most rows have moves that are not known"] if share_with_unknown_moves > 0.5 else []
