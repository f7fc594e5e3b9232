"""Which typings do not fit, and why. Each row is judged by a model that never saw its family."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import starmap
from typing import Unpack

import numpy as np

from pokeclass.api.arguments import Table, make_source, public
from pokeclass.core import metrics
from pokeclass.core.folds import assign_folds
from pokeclass.core.posterior import softmax
from pokeclass.game.dex import Dex, place
from pokeclass.game.loading import load
from pokeclass.game.schema import FEATURE_SETS, REST, STATS, DexSource, Words, user_header
from pokeclass.learn.reasons import Reasoner
from pokeclass.learn.report import Score
from pokeclass.learn.selection import drop_unsplittable_rows
from pokeclass.learn.tuning import FOLDS, class_numbers
from pokeclass.messages import PokeclassError, count, some
from pokeclass.problems import Problem
from pokeclass.reporting import collecting_notes, tracked
from pokeclass.results import Result, Row
from pokeclass.reviews.audit import Balance, balance, problems
from pokeclass.table.kinds import choose_columns, with_kinds
from pokeclass.table.rows import feature_names
from pokeclass.table.source import Words as PlainWords
from pokeclass.typings.adapting import adapting_settings
from pokeclass.typings.answers import Typing
from pokeclass.typings.chances import TypingChances, typing_numbers
from pokeclass.typings.classifier import DexClassifier
from pokeclass.typings.fitting import fit
from pokeclass.typings.move_rule import move_rule
from pokeclass.typings.settings import DexSettings

_TYPINGS_KEPT = 3
_FEW_ROWS = 40
_LOW_ACCURACY = 1 / 3
_NO_REASON = "Nothing in it stands out, and {} is the likelier in this table."


@dataclass(frozen=True)
class Verdict:
    id: int | None
    name: str | None
    actual: list[str]
    probability: float  # of `actual`
    typing: list[str]
    typings: list[Typing]
    reasons: list[str]  # for `typing` against `actual` or, if they agree, against the runner-up
    place: str  # in the table, for rows that have no name

    @property
    def is_right(self) -> bool:
        return set(self.typing) == set(self.actual)


@dataclass(frozen=True)
class Review(Result):
    game: str
    data: str
    rows: int
    features: list[str]
    typing_accuracy: float | None
    typing_interval: tuple[float, float] | None
    typing_calibration_error: float | None
    move_rule_accuracy: float | None
    caution: str | None
    pokemon: list[Verdict]  # least probable first
    balance: list[Balance]
    problems: list[Problem]
    top: int = 10  # how many a table shows
    notes: list[str] = field(default_factory=list)
    words: PlainWords = field(default_factory=Words)

    def as_json(self) -> Row:
        lists = {name: list(map(vars, getattr(self, name))) for name in ("balance", "problems")}
        pokemon = [vars(v) | {"typings": list(map(vars, v.typings))} for v in self.pokemon]
        return (
            {k: v for k, v in vars(self).items() if k not in ("top", "words")}
            | {"pokemon": pokemon}
            | lists
        )

    def as_rows(self) -> list[Row]:
        return [
            {
                "id": verdict.id,
                "name": verdict.name,
                "actual": "|".join(verdict.actual),
                "probability": verdict.probability,
                "typing": "|".join(verdict.typing),
                "typing_probability": verdict.typings[0].probability,
                "reasons": "|".join(verdict.reasons),
                "game": self.game,
            }
            for verdict in self.pokemon
        ]

    def _repr_html_(self) -> str:
        from html import escape

        from pandas import DataFrame

        misfits = self.to_frame().head(self.top).drop(columns="game", errors="ignore")
        frames = [
            misfits,
            *(DataFrame(map(asdict, part)) for part in (self.balance, self.problems[: self.top])),
        ]
        tables = (frame.to_html(index=False, na_rep="") for frame in frames if len(frame))
        lines = [*self.trust, *(f"Note: {note}" for note in self.notes)]
        return "".join(tables) + "".join(f"<p>{escape(line)}</p>" for line in lines)

    @property
    def trust(self) -> list[str]:
        """How far to trust it, in words."""
        lines = []
        if self.typing_interval:
            low, high = self.typing_interval
            rule = self.move_rule_accuracy
            lines = [
                f"Held out, {self.typing_accuracy:.0%} of {self.words.typing}s are right "
                f"({low:.0%} to {high:.0%})"
                + ("." if rule is None else f"; counting moves gets {rule:.0%}.")
            ]
        return lines + ([self.caution] if self.caution else [])

    def __repr__(self) -> str:
        return f"<Review: {count(self.rows, 'row')}, {count(len(self.problems), 'problem')}>"


@public()
def review(
    *,
    top: int = 10,
    seed: int = 0,
    strict: bool = False,
    label: str | None = None,
    **table: Unpack[Table],
) -> Review:
    """Misfits with their reasons, how far to trust them, the types' balance, and problems.

    With `strict`, a problem raises PokeclassError.
    """
    source = make_source({**table, "label": label}, DexSource("national", label=label))
    dex, features = _readable(source)
    rows = drop_unsplittable_rows(dex, source)
    settings = replace(adapting_settings(source), features=features, seed=seed)
    if label:
        # Nothing carries over to a table of other things, so its model is tuned on it.
        settings = replace(settings, model="tied", tune=True)
    verdicts = sorted(_verdicts(rows, settings), key=lambda verdict: verdict.probability)
    right = np.array([verdict.is_right for verdict in verdicts], dtype=bool)
    score = Score(len(right), int(right.sum())) if verdicts else None
    sureness = np.array([verdict.typings[0].probability for verdict in verdicts])
    has_chart = rows.game.covers(Counter(rows["type1"]))
    if (faults := problems(dex, has_chart)) and strict:
        raise PokeclassError(some([f"{fault.name}: {fault.problem}" for fault in faults]))
    return Review(
        game=source.game.name,
        data=source.data,
        rows=len(rows),
        features=feature_names(features),
        typing_accuracy=score.accuracy if score else None,
        typing_interval=score.interval if score else None,
        typing_calibration_error=metrics.calibration_error(metrics.reliability(sureness, right))
        if score
        else None,
        move_rule_accuracy=move_rule(rows, None).typing_accuracy if "moves" in features else None,
        caution=_caution(score, features, has_chart),
        pokemon=verdicts,
        balance=balance(dex),
        problems=faults,
        top=top,
        words=source.words,
    )


def _readable(source: DexSource) -> tuple[Dex, tuple[str, ...]]:
    """With the features that the built-in model reads or, if it has none of them, all the rest."""
    known = () if source.label else FEATURE_SETS["full"]
    dex = load(source, ["type1"], ["type1", *known])
    if features := tuple(name for name in known if dex.has(name).any()):
        return dex, features
    dex = load(source, ["type1"], [REST])
    kinds = choose_columns(dex, (), filter(user_header, dex.columns), {}, len(dex))
    return with_kinds(dex, kinds), tuple(kinds)


def _verdicts(rows: Dex, settings: DexSettings) -> Iterator[Verdict]:
    types = rows.game.in_order([*rows["type1"], *rows["type2"]])
    if not (len(rows) and settings.features and (groups := rows.fold_groups()).max()):
        return
    folds = assign_folds(groups, class_numbers(rows["type1"], types), FOLDS, settings.seed)
    for fold in tracked("Reviewing", sorted(set(folds.tolist()))):
        # What a fit would note of the table is among the problems.
        with collecting_notes():
            known = rows.take(folds != fold)
            if not settings.adapts and len(set(known["type1"])) < 2:
                continue
            classifier = fit(known, types, settings)
        for block in classifier.blocks(rows.take(folds == fold)):
            yield from _judged(classifier, block, types, bool(rows.has("type2").any()))


def _judged(
    classifier: DexClassifier, rows: Dex, labels: Sequence[str], is_paired: bool
) -> Iterator[Verdict]:
    types, (scores, typings) = classifier.typing_types or labels, classifier.believe(rows)
    # A table of flowers has no second labels, so no answer may have one.
    if not (typings and (is_paired or classifier.knows_chart)):
        chances = softmax(scores) @ np.equal.outer(classifier.types, types)
        typings = TypingChances(chances[:, None] * np.eye(len(types)))
    numbers, reasoner = typing_numbers(len(types)), Reasoner(classifier, rows)
    facts = zip(rows.numbers(), rows.typings(), typings.named(types, _TYPINGS_KEPT), strict=True)
    for row, (number, actual, likeliest) in enumerate(facts):
        best = likeliest[0][0]
        rival = likeliest[:2][-1][0] if set(best) == set(actual) else actual
        yield Verdict(
            number,
            rows["name"][row] or None,
            list(actual),
            float(typings.chances[row, numbers[types.index(actual[0]), types.index(actual[-1])]]),
            list(best),
            list(starmap(Typing, likeliest)),
            reasoner.reasons(row, best, rival) or [_NO_REASON.format("/".join(best))],
            place(rows.source, rows.lines[row]),
        )


def _caution(score: Score | None, features: tuple[str, ...], has_chart: bool) -> str | None:
    if score is None:
        return "Nothing can be judged: that takes two families, and stats, traits or moves."
    causes = [f"there are only {score.rows} rows"] if score.rows < _FEW_ROWS else []
    if has_chart and not {"moves", "taught_moves"} & set(features):
        causes.append("it has stats alone" if set(features) <= set(STATS) else "it has no moves")
    if score.accuracy < _LOW_ACCURACY:
        causes.append("most of its answers are wrong")
    if not causes:
        return None
    return f"The model knows little here, since {' and '.join(causes)}. Take the misfits as hints."
