"""A classifier's real contributions are put into plain sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan

from pokeclass.core.arrays import Floats, Mask
from pokeclass.learn.classifier import Classifier
from pokeclass.table.encoder import GapFlag, Product
from pokeclass.table.features import Feature, Flag, Valued
from pokeclass.table.rows import Table

_MOST = 3
# A reason with fewer log-odds than this, or than this share of the first, is left out.
_FAINT, _FAINT_SHARE = 0.02, 0.02


@dataclass(frozen=True)
class Reasoner:
    classifier: Classifier
    rows: Table

    def reasons(self, row: int, answer: Sequence[str], rival: Sequence[str]) -> list[str]:
        """Say why the row reads as the answer and not as the rival, strongest first."""
        said: dict[str, float] = {}
        told: list[Feature] = []
        for strength, feature, name, is_for in sorted(
            self._claims(row, answer, rival), key=lambda c: -c[0]
        ):
            if len(said) == _MOST or strength < max(
                _FAINT, _FAINT_SHARE * max(said.values(), default=0)
            ):
                break
            # A value that speaks for one type need not be told against another.
            is_new = feature.IS_SORTED_BY_CLASS or feature not in told
            if is_new and (sentence := self._sentence(row, feature, name, is_for, answer, rival)):
                said.setdefault(sentence, strength)
                told.append(feature)
        return list(said)

    @cached_property
    def _evidence(self) -> Floats:
        return self.classifier.evidence(self.rows)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.classifier.answer_types)}

    @cached_property
    def _terms(self) -> list[tuple[Feature, bool]]:
        """Each term comes with whether its values speak for or against one type at a time."""
        terms = self.classifier.encoder.terms
        return [(term, isinstance(term, Valued) or term.IS_SORTED_BY_CLASS) for term in terms]

    @cached_property
    def _gaps(self) -> dict[str, Mask]:
        return {f.name: ~f.is_known(self.rows) for f in self.classifier.encoder.features}

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {column.label: place for place, column in enumerate(self.classifier.encoder.columns)}

    def _claims(
        self, row: int, answer: Sequence[str], rival: Sequence[str]
    ) -> Iterator[tuple[float, Feature, str, bool]]:
        """Yield the log-odds that a feature gives a type of the answer, or denies one of the rival.

        A type is set against those that could take its place, since a score that merely fails to
        rise is the commonest reason of all: no move of that type.
        """
        gained, lost = [t for t in answer if t not in rival], [t for t in rival if t not in answer]
        if not all(name in self._places for name in lost):
            return
        of = {name: self._evidence[row, self._places[name]].tolist() for name in (*answer, *lost)}
        ups, downs = self._totals(of, gained), self._totals(of, lost)
        usual = ups if gained else self._totals(of, answer)
        for term, (feature, is_list) in enumerate(self._terms):
            if isnan(net := ups[term] - downs[term]):
                continue
            if not is_list:
                yield net, feature, "", True
                continue
            yardstick = usual[term] / len(gained or answer)
            least = downs[term] / len(lost) if lost else 0.0
            for name in lost:
                yield yardstick - of[name][term], feature, name, False
            for name in gained:
                yield of[name][term] - max(least, 0.0), feature, name, True

    def _totals(self, of: dict[str, list[float]], names: Sequence[str]) -> list[float]:
        """Return each term's evidence, summed over these types."""
        if len(names) == 1:
            return of[names[0]]
        return [sum(of[name][term] for name in names) for term in range(len(self._terms))]

    def _sentence(
        self,
        row: int,
        feature: Feature,
        name: str,
        is_for: bool,
        answer: Sequence[str],
        rival: Sequence[str],
    ) -> str | None:
        if feature.IS_SORTED_BY_CLASS:
            return feature.reason(self.rows, row, name, is_for)
        if isinstance(feature, Valued):
            return self._of_list(feature, feature.values_in(self.rows, row), name, is_for)
        contest = f"suits {'/'.join(answer)} better than {'/'.join(rival)}"
        if isinstance(feature, Product):
            return f"Its {feature.title} {contest}."
        if isinstance(feature, GapFlag):
            state = "missing" if self._gaps[feature.name][row] else "known"
            return f"That its {feature.short_name} is {state} {contest}."
        if self._gaps[feature.name][row]:
            return None
        value, column = self.rows[feature.name][row], self._columns[feature.title]
        if isinstance(feature, Flag):
            return f"That {feature.title} is {'yes' if value else 'no'} {contest}."
        level = "high" if value > self.classifier.training.spread.mean[column] else "low"
        return f"Its {level} {feature.title} ({value:g}) {contest}."

    def _of_list(
        self, feature: Valued, values: Sequence[str], name: str, is_for: bool
    ) -> str | None:
        """Name the value whose share among training rows of the type stands out most."""
        training, types = self.classifier.training, self.classifier.types
        places = {v: self._columns.get(f"{feature.title}: {v}") for v in values}
        if name not in types or not (known := {v: j for v, j in places.items() if j is not None}):
            return None
        means, overall = training.means[types.index(name)], training.spread.mean
        lifts = {v: (means[j] - overall[j]) * (1 if is_for else -1) for v, j in known.items()}
        if lifts[best := max(lifts, key=lifts.__getitem__)] <= 0:
            return None
        return f"Its {feature.title} {best} is {'typical of' if is_for else 'unusual for'} {name}."
