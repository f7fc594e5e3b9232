"""A trained model, and what every question needs of one."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple, cast

import numpy as np

import pokeclass
from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Generative, Model
from pokeclass.core.posterior import Calibrated, softmax
from pokeclass.game.dex import Dex, as_column
from pokeclass.game.marks import name_hashes, value_hashes
from pokeclass.game.rules import Game
from pokeclass.game.schema import BUNDLED, Words
from pokeclass.game.spellings import translations
from pokeclass.learn.model_file.shapes import require
from pokeclass.learn.settings import Settings
from pokeclass.messages import PokeclassError
from pokeclass.table.encoder import Encoder, Gaps
from pokeclass.typings.chances import TypingChances

# A block of rows takes about this many numbers, however long the table is.
_CELLS_PER_BLOCK = 2**21
# Far beyond what a fit gives: of a column's range, of a variance in such ranges, and of log-odds.
_WIDEST, _MOST_VARIANCE, _HIGHEST_SCORE = 1e17, 100.0, 1e30


@dataclass(frozen=True)
class ColumnSummary:
    """Each column of the training matrix, summarised."""

    lowest: tuple[float, ...]
    highest: tuple[float, ...]
    mean: tuple[float, ...]
    deviation: tuple[float, ...]


@dataclass(frozen=True)
class TrainingSummary:
    pairs: dict[str, dict[str, int]]  # rows by first type, in the model's order, then by second
    correct: int
    log_likelihood: float | None
    spread: ColumnSummary
    means: tuple[tuple[float, ...], ...]  # of each column, by type
    fingerprint: str
    row_hashes: tuple[str, ...]

    @property
    def by_type(self) -> dict[str, int]:
        return {name: sum(seconds.values()) for name, seconds in self.pairs.items()}

    @property
    def rows(self) -> int:
        return sum(self.by_type.values())


class Belief(NamedTuple):
    scores: Floats  # (n, k): calibrated log scores of the first type
    typings: TypingChances | None


@dataclass(frozen=True)
class Contribution:
    feature: str
    value: float
    log_odds: float


@dataclass(frozen=True, repr=False)
class Classifier:
    """A model of the first type. `DualClassifier` answers the same questions of typings."""

    settings: Settings
    encoder: Encoder
    knobs: Knobs
    tuned: tuple[str, ...]  # the knobs that cross-validation chose
    training: TrainingSummary
    model: Model

    # What it does about a missing feature: in an answer, and in a test.
    WITH_GAPS: ClassVar = ("marginalises out what is missing", "marginalised out")
    NEEDS_EVERY_COLUMN: ClassVar = True
    # Programs may ask any classifier for this. Only a `DualClassifier` has one.
    dual = cast(Any, None)

    def predict(self, *pokemon: Any, **options: Any) -> "pokeclass.Answers":
        return pokeclass.predict(self, *pokemon, **options)

    def evaluate(self, **options: Any) -> "pokeclass.Report":
        return pokeclass.evaluate(self, **options)

    def explain(self, pokemon: int | str | None = None, **options: Any) -> "pokeclass.Reasons":
        return pokeclass.explain(self, pokemon, **options)

    def save(self, path: str | os.PathLike[str]) -> None:
        pokeclass.save(self, path)

    def __repr__(self) -> str:
        return f"<Classifier: {self.title}>"

    @property
    def title(self) -> str:
        return f"{self.settings.title}: {self.types_title} ({self.settings.source.title})"

    @property
    def types_title(self) -> str:
        if len(self.types) == 2:
            return " against ".join(self.types)
        return (
            ", ".join(self.types)
            if len(self.types) <= 4
            else f"{len(self.types)} {self.words.types}"
        )

    @property
    def words(self) -> Words:
        return self.settings.source.words

    @property
    def naming(self) -> Game:
        return self.game

    @property
    def game(self) -> Game:
        return self.settings.source.game

    @property
    def types(self) -> list[str]:
        return list(self.training.pairs)

    @property
    def typing_types(self) -> tuple[str, ...] | None:
        """The types of its typings, `types` first. None if it gives no typings."""
        has_pairs = any(second for seconds in self.training.pairs.values() for second in seconds)
        is_whole = (
            self.settings.types is None
            and not self.settings.source.label
            and self.model.GIVES_PROBABILITIES
        )
        return tuple(self.types) if is_whole and (has_pairs or self.knows_chart) else None

    @property
    def knows_chart(self) -> bool:
        return self.game.covers(self.training.by_type)

    @property
    def tuned_knobs(self) -> dict[str, float]:
        return {name: getattr(self.knobs, name) for name in self.tuned}

    @property
    def calibrated(self) -> Calibrated[Model]:
        return Calibrated(self.model, self.knobs.temperature)

    def blocks(self, rows: Dex) -> Iterator[Dex]:
        width = self.model.shape[1] + 3 * len(self.typing_types or ()) ** 2
        return rows.blocks(max(_CELLS_PER_BLOCK // width, 1))

    def scores(self, rows: Dex) -> Floats:
        """(n, k): calibrated log scores. Missing features are marginalised out, or refused."""
        self.check_gaps(rows)
        return np.vstack(
            [self.believe(block, with_typings=False).scores for block in self.blocks(rows)]
        )

    def believe(self, block: Dex, with_typings: bool = True) -> Belief:
        with np.errstate(all="ignore"):
            try:
                belief = self._belief(block, with_typings)
                if np.isfinite((belief.scores**2).sum()):
                    return belief
            except np.linalg.LinAlgError:
                pass
        raise PokeclassError("The model's numbers give no answer for these values. Train it again.")

    def check(self) -> None:
        """Raise ValueError if the numbers cannot have come from the rows that they summarise."""
        spread, model = self.training.spread, self.model
        # A smoothed share lies between 0 and 1, even if no row has the value.
        low, high = np.minimum(spread.lowest, 0), np.maximum(spread.highest, 1)
        means = np.vstack([spread.mean, *self.training.means, *getattr(model, "means", ())])
        slack = 1e-6 * (high - low)
        require(
            (high - low).max() < _WIDEST
            and ((low - slack <= means) & (means <= high + slack)).all(),
            "a mean is absurd",
        )
        if isinstance(model, Generative):
            widest = max(
                np.abs(model.covariance_of(k) / np.outer(high - low, high - low)).max()
                for k in range(len(model.priors))
            )
            require(widest < _MOST_VARIANCE, "a variance is absurd")
        model.check()
        require(
            np.ptp(self.calibrated.log_scores(means), axis=1).max() < _HIGHEST_SCORE,
            "a weight is absurd",
        )

    def check_gaps(self, rows: Dex) -> None:
        if not isinstance(self.model, Generative) and (gaps := self.gaps(rows)):
            raise PokeclassError(
                f"{self.settings.model} needs every feature. {gaps} Give the "
                "values, or train tied, separate or naive-bayes, which can do without them."
            )

    def gaps(self, rows: Dex) -> Gaps:
        """No row lacks what the game itself has none of, as the first two have no abilities."""
        never = {"abilities": not self.game.abilities, "egg_groups": self.game.generation == 1}
        return Gaps.of(rows, (name for name in self.settings.features if not never.get(name)))

    def was_trained_on(self, rows: Dex) -> Mask:
        """By a row's name, then by its values, then by its name in another language."""
        known, source = set(self.training.row_hashes), self.settings.source
        found = np.zeros(len(rows), dtype=bool)
        may_be = rows["id"] < source.split if isinstance(source.split, int) else ~found
        for hashes_of in (name_hashes, partial(value_hashes, features=self.settings.features)):
            left = may_be & ~found
            found[left] = [each in known for each in hashes_of(rows.take(left))]
        if rows.source not in (*BUNDLED, self.game.dex) or not source.is_bundled:
            names = rows["name"]
            spellings = [
                (r, name)
                for r in np.flatnonzero(may_be & ~found).tolist()
                for name in translations(names[r])
            ]
            places = np.array([row for row, _ in spellings], dtype=np.intp)
            renamed = rows.take(places).with_columns(
                name=as_column("name", [n for _, n in spellings])
            )
            found[places[[each in known for each in name_hashes(renamed)]]] = True
        return found

    def answers_typing(self, row: Dex) -> bool:
        """Whether this row's answer is reasoned as a whole typing, and not as a first type."""
        return False

    def weigh(
        self, row: Dex, answer: Sequence[str], rival: Sequence[str]
    ) -> tuple[float, list[Contribution] | None]:
        """The log-odds of one answer against another, and its parts if it is a sum of them."""
        top, second = self.types.index(answer[0]), self.types.index(rival[0])
        scores, x = self.believe(row).scores[0], self.encoder.encode(row)[0]
        log_odds, seen = float(scores[top] - scores[second]), ~np.isnan(x)
        if (terms := self._terms(x)) is None:
            return log_odds, None
        columns = self.encoder.columns
        shares = terms[top] - terms[second]
        return log_odds, [
            Contribution(columns[j].label, columns[j].feature.as_shown(float(x[j])), share)
            for j, share in zip(np.flatnonzero(seen), shares.tolist(), strict=True)
        ]

    def evidence(self, rows: Dex) -> Floats:
        """(n, types, features): each feature's part in each type's score. NaN if it has none."""
        features, x = self.encoder.features, self.encoder.encode(rows)
        owners = np.repeat(range(len(features)), [len(feature.labels) for feature in features])
        parts = np.full((len(rows), len(self.typing_types or self.types), len(features)), np.nan)
        for row, seen in enumerate(~np.isnan(x)):
            if (terms := self._terms(x[row])) is not None:
                summed = (terms - terms.mean(axis=0)) @ np.eye(len(features))[owners[seen]]
                is_seen = np.isin(range(len(features)), owners[seen])
                parts[row, : len(terms)] = np.where(is_seen, summed, np.nan)
        return parts

    def count_parameters(self) -> int:
        return self.model.count_parameters()

    def shared_weights(self) -> dict[str, float] | None:
        return None

    def typing_document(self) -> dict[str, Any] | None:
        return None

    def _terms(self, x: Floats) -> Floats | None:
        """For one row, of the columns that are not missing."""
        seen, model = ~np.isnan(x), self.model
        model = model.marginal(seen) if isinstance(model, Generative) and not seen.all() else model
        terms = model.terms(x[seen], np.array(self.training.spread.mean)[seen])
        return None if terms is None else self.calibrated.apply_temperature(terms)

    def _belief(self, rows: Dex, with_typings: bool) -> Belief:
        scores = self.calibrated.log_scores(self.encoder.encode(rows))
        typings = self._by_counts(scores) if with_typings and self.typing_types else None
        return Belief(scores, typings)

    def _by_counts(self, scores: Floats) -> TypingChances:
        types, pairs = self.typing_types or (), self.training.pairs
        counts = [[pairs.get(a, {}).get("" if a == b else b, 0) for b in types] for a in types]
        probabilities = np.pad(softmax(scores), [(0, 0), (0, len(types) - len(self.types))])
        return TypingChances.of_first_types(probabilities, np.array(counts, dtype=float))
