"""A trained classifier: features, a fitted model, type names, and a record of its training."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.core.knobs import Knobs
from pokeclass.core.model import Generative, Model
from pokeclass.core.posterior import log_scores
from pokeclass.dex.table import Dex
from pokeclass.features import Encoder, is_known
from pokeclass.messages import PokeclassError, count
from pokeclass.names import key
from pokeclass.settings import Settings


@dataclass(frozen=True)
class Spread:
    """Each column of the training matrix, summarised."""

    lowest: tuple[float, ...]
    highest: tuple[float, ...]
    mean: tuple[float, ...]
    deviation: tuple[float, ...]


@dataclass(frozen=True)
class Record:
    pairs: dict[str, dict[str, int]]  # rows by first type, in the model's order, then by second
    correct: int
    log_likelihood: float | None
    spread: Spread
    means: tuple[tuple[float, ...], ...]  # of each column, by type
    fingerprint: str
    marks: tuple[str, ...]

    @property
    def by_type(self) -> dict[str, int]:
        return {name: sum(seconds.values()) for name, seconds in self.pairs.items()}

    @property
    def rows(self) -> int:
        return sum(self.by_type.values())


@dataclass(frozen=True)
class Classifier:
    settings: Settings
    encoder: Encoder
    knobs: Knobs
    tuned: tuple[str, ...]  # the knobs that cross-validation chose
    training: Record
    model: Model

    @property
    def types(self) -> list[str]:
        return list(self.training.pairs)

    @property
    def tuned_knobs(self) -> dict[str, float]:
        return {name: getattr(self.knobs, name) for name in self.tuned}

    def scores(self, rows: Dex) -> Floats:
        """(n, k): calibrated log scores. Missing features are marginalised out, or refused."""
        if not isinstance(self.model, Generative) and (gaps := self.gaps(rows)):
            raise PokeclassError(
                f"{self.settings.model} needs every feature. {describe_gaps(rows, gaps)} Give the "
                "values, or train tied, separate or naive-bayes, which can do without them."
            )
        with np.errstate(all="ignore"):
            try:
                scores = log_scores(self.model, self.encoder.encode(rows), len(self.types))
                scores /= self.knobs.temperature
                if np.isfinite((scores**2).sum()):
                    return scores
            except np.linalg.LinAlgError:
                pass
        raise PokeclassError("The model's numbers give no answer for these values. Train it again.")

    def gaps(self, rows: Dex) -> dict[str, Mask]:
        return find_gaps(rows, self.settings.features)

    def was_trained_on(self, rows: Dex) -> Mask:
        marks = set(self.training.marks)
        by_name, by_values = name_marks(rows), value_marks(rows, self.settings.features)
        return np.array([a in marks or b in marks for a, b in zip(by_name, by_values, strict=True)])


def find_gaps(rows: Dex, features: Iterable[str]) -> dict[str, Mask]:
    """The features that some rows lack, and which rows those are."""
    lacking = {feature: ~is_known(rows, feature) for feature in features}
    return {feature: mask for feature, mask in lacking.items() if mask.any()}


def any_gap(rows: Dex, gaps: dict[str, Mask]) -> Mask:
    return np.asarray(np.logical_or.reduce([np.zeros(len(rows), bool), *gaps.values()]))


def describe_gaps(rows: Dex, gaps: dict[str, Mask]) -> str:
    together: dict[bytes, list[str]] = {}
    for feature, lacking in gaps.items():
        together.setdefault(lacking.tobytes(), []).append(feature)
    parts = []
    for features in together.values():
        lacking = gaps[features[0]]
        where = f" in {count(lacking.sum(), 'row')}: {rows.locate(lacking)}"
        names = (name.replace("total", "total (computed from the six stats)") for name in features)
        parts.append(", ".join(names) + ("" if lacking.all() else where))
    return f"Missing: {'; '.join(parts)}."


# A row is recognised by its number and first type, with either its name or its features: names
# differ between files, and stats and moves between generations.
def name_marks(rows: Dex) -> list[str]:
    marks = _marks(rows, [[key(name) for name in rows["name"]]])
    return [mark if name else "" for name, mark in zip(rows["name"], marks, strict=True)]


def value_marks(rows: Dex, features: Iterable[str]) -> list[str]:
    columns = (rows[feature] for feature in features)
    return _marks(
        rows,
        [[sorted(map(key, v)) for v in c] if c.dtype == object else c.tolist() for c in columns],
    )


def fingerprint(marks: Iterable[str]) -> str:
    return hashlib.sha256("".join(sorted(marks)).encode()).hexdigest()


def _marks(rows: Dex, columns: Sequence[Sequence[object]]) -> list[str]:
    texts = map(ascii, zip(rows["id"].tolist(), rows["type1"], *columns, strict=True))
    return [hashlib.blake2b(text.encode(), digest_size=6).hexdigest() for text in texts]
