"""A review holds a verdict on each row, how far to trust them, the balance, and the problems."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Literal, NamedTuple

from pokeclass.answers.prediction import Typing
from pokeclass.messages import count
from pokeclass.problems import Problem
from pokeclass.results import Result, Row
from pokeclass.table.source import Words

Own = Literal["new", "retyped"]
# These fields only shape what is shown.
_NOT_IN_JSON = ("top", "all", "own_rows", "is_all_stock", "is_by_name", "words")
_NOT_IN_VERDICT_JSON = ("total_rank", "look_alikes")


class TotalRank(NamedTuple):
    """This says where a total of base stats stands among those of similar species."""

    total: float
    percentile: float  # from 0 to 100. Equal totals count as half below and half above.
    among: str  # such as "78 first-stage species"


@dataclass(frozen=True)
class Verdict:
    id: int | str | None
    name: str | None
    actual: list[str]
    probability: float  # of `actual`
    typing: list[str]
    typings: list[Typing]
    reasons: list[str]  # for `typing` against `actual` or, if they agree, against the runner-up
    place: str  # in the table, for rows that have no name
    own: Own | None = None  # None for an official row, and in a table of other things
    total_rank: TotalRank | None = None
    # Forms that differ at most in their looks share this number.
    look_alikes: int | None = None

    @property
    def total_percentile(self) -> float | None:
        return self.total_rank.percentile if self.total_rank else None

    def as_json(self) -> Row:
        shown = {name: v for name, v in vars(self).items() if name not in _NOT_IN_VERDICT_JSON}
        typings = list(map(vars, self.typings))
        return shown | {"typings": typings, "total_percentile": self.total_percentile}

    @property
    def is_right(self) -> bool:
        return set(self.typing) == set(self.actual)


@dataclass(frozen=True)
class Balance:
    """A balance sums up one type. What the table or the chart cannot say is None."""

    type: str
    species: int
    mean_total: float | None = None
    weak_to_it: int | None = None
    resist_it: int | None = None
    attacks: int | None = None  # among the game's moves


@dataclass(frozen=True, repr=False)
class Review(Result):
    game: str | None
    data: str
    rows: int
    features: list[str]
    typing_accuracy: float | None
    typing_interval: tuple[float, float] | None
    typing_calibration_error: float | None
    move_rule_accuracy: float | None
    caution: str | None
    pokemon: list[Verdict]  # least probable first, or in the order in which they were named
    balance: list[Balance]
    problems: list[Problem]
    top: int = 10  # how many misfits a table shows
    all: bool = False  # whether it shows official misfits beside the designer's own
    own_rows: Mapping[Own, int] = field(default_factory=dict)
    is_all_stock: bool = False  # the user's files hold official Pokémon alone
    is_by_name: bool = False  # `pokemon` and `problems` are only those of the rows asked for
    notes: list[str] = field(default_factory=list)
    words: Words = field(default_factory=Words)

    @property
    def lists_only_own(self) -> bool:
        return not (self.all or self.is_by_name) and 0 < sum(self.own_rows.values()) < self.rows

    @property
    def listed(self) -> list[Verdict]:
        """A table looks for misfits among these verdicts."""
        return [v for v in self.pokemon if v.own] if self.lists_only_own else self.pokemon

    @property
    def misfits(self) -> list[list[Verdict]]:
        """Group the listed rows that read as another typing, so that look-alikes share a line."""
        groups: dict[object, list[Verdict]] = {}
        for verdict in self.listed:
            if not verdict.is_right:
                same = verdict.look_alikes
                groups.setdefault(id(verdict) if same is None else (same,), []).append(verdict)
        return list(groups.values())

    @property
    def summary(self) -> list[str]:
        """These sentences say which rows are the designer's, and how far to trust the review."""
        lines = []
        if self.is_all_stock:
            lines.append("No row is yours: all are official Pokémon, with their official typings.")
        elif self.own_rows:
            kinds = ", ".join(f"{rows:,} {own}" for own, rows in sorted(self.own_rows.items()))
            lines.append(
                f"{sum(self.own_rows.values()):,} of {self.rows:,} rows are yours: {kinds}"
            )
        if self.typing_interval:
            low, high = self.typing_interval
            rule = self.move_rule_accuracy
            lines.append(
                f"Held out, {self.typing_accuracy:.0%} of {self.words.typing}s are right "
                f"({low:.0%} to {high:.0%})"
                + ("." if rule is None else f"; counting moves gets {rule:.0%}.")
            )
        return lines + ([self.caution] if self.caution else [])

    def as_json(self) -> Row:
        lists = {name: list(map(vars, getattr(self, name))) for name in ("balance", "problems")}
        pokemon = [verdict.as_json() for verdict in self.pokemon]
        shown = {name: value for name, value in vars(self).items() if name not in _NOT_IN_JSON}
        return shown | {"pokemon": pokemon} | lists

    def as_rows(self) -> list[Row]:
        return list(map(self._row_of, self.pokemon))

    def _row_of(self, verdict: Verdict) -> Row:
        percentile = {"total_percentile": verdict.total_percentile} if self.game else {}
        return {
            "id": verdict.id,
            "name": verdict.name,
            "actual": "|".join(verdict.actual),
            "probability": verdict.probability,
            "typing": "|".join(verdict.typing),
            "typing_probability": verdict.typings[0].probability,
            "reasons": "|".join(verdict.reasons),
            "game": self.game,
            "own": verdict.own,
            **percentile,
        }

    def _repr_html_(self) -> str:
        from html import escape

        from pandas import DataFrame

        misfits = DataFrame(map(self._row_of, self.listed[: self.top]))
        frames = [
            misfits.drop(columns="game", errors="ignore").dropna(axis="columns", how="all"),
            *(DataFrame(map(asdict, part)) for part in (self.balance, self.problems[: self.top])),
        ]
        tables = (frame.to_html(index=False, na_rep="") for frame in frames if len(frame))
        lines = [*self.summary, *(f"Note: {note}" for note in self.notes)]
        return "".join(tables) + "".join(f"<p>{escape(line)}</p>" for line in lines)

    def __repr__(self) -> str:
        return f"<Review: {count(self.rows, 'row')}, {count(len(self.problems), 'problem')}>"
