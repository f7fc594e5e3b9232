"""A classifier's real contributions are put into plain sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan

import numpy as np

from pokeclass.core.arrays import Floats, Mask
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.findings import Places
from pokeclass.learn.row_values import own_value, spelt
from pokeclass.messages import quote
from pokeclass.table.encoder import GapFlag
from pokeclass.table.kinds import Date, Feature, Flag, Number, Presence, Valued, Words
from pokeclass.table.rows import Table, user_header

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
        told: set[Places] = set()
        features = self.classifier.encoder.features
        for strength, places, name, is_for in sorted(
            self._claims(row, answer, rival), key=lambda c: -c[0]
        ):
            if len(said) == _MOST or strength < max(
                _FAINT, _FAINT_SHARE * max(said.values(), default=0)
            ):
                break
            # A value that speaks for one type need not be told against another.
            is_new = features[places[0]].IS_SORTED_BY_CLASS or places not in told
            if is_new and (sentence := self._sentence(row, places, name, is_for, answer, rival)):
                said.setdefault(sentence, strength)
                told.add(places)
        return list(said)

    @cached_property
    def _terms(self) -> dict[Places, list[int]]:
        """Each feature, and each pair, has these places in `Encoder.terms`."""
        encoder, column = self.classifier.encoder, 0
        terms: dict[Places, list[int]] = {}
        for place, term in enumerate(encoder.terms):
            if width := len(term.labels):
                terms.setdefault(encoder.sources[column], []).append(place)
            elif term in encoder.features:
                terms.setdefault((place,), []).append(place)
            column += width
        return terms

    @cached_property
    def _by_term(self) -> Floats:
        return self.classifier.evidence(self.rows)

    @cached_property
    def _evidence(self) -> Floats:
        """Each feature's or pair's part in each class's score, (n, classes, parts), or NaN."""
        parts = [self._by_term[:, :, terms] for terms in self._terms.values()]
        return np.stack(
            [np.where(np.isnan(p).all(axis=2), np.nan, np.nansum(p, axis=2)) for p in parts], axis=2
        )

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.classifier.answer_types)}

    @cached_property
    def _lists(self) -> set[Places]:
        """The values of these features speak for or against one type at a time."""
        return {
            (place,)
            for place, f in enumerate(self.classifier.encoder.features)
            if f.IS_SORTED_BY_CLASS or (isinstance(f, Valued) and not user_header(f.name))
        }

    @cached_property
    def _gaps(self) -> dict[str, Mask]:
        return {f.name: ~f.is_known(self.rows) for f in self.classifier.encoder.features}

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {column.label: place for place, column in enumerate(self.classifier.encoder.columns)}

    def _claims(
        self, row: int, answer: Sequence[str], rival: Sequence[str]
    ) -> Iterator[tuple[float, Places, str, bool]]:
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
        for term, places in enumerate(self._terms):
            if isnan(net := ups[term] - downs[term]):
                continue
            if places not in self._lists:
                yield net, places, "", True
                continue
            yardstick = usual[term] / len(gained or answer)
            least = downs[term] / len(lost) if lost else 0.0
            for name in lost:
                yield yardstick - of[name][term], places, name, False
            for name in gained:
                yield of[name][term] - max(least, 0.0), places, name, True

    def _totals(self, of: dict[str, list[float]], names: Sequence[str]) -> list[float]:
        """Return each term's evidence, summed over these types."""
        if len(names) == 1:
            return of[names[0]]
        return [sum(of[name][term] for name in names) for term in range(len(self._terms))]

    def _sentence(
        self,
        row: int,
        places: Places,
        name: str,
        is_for: bool,
        answer: Sequence[str],
        rival: Sequence[str],
    ) -> str | None:
        encoder, rows = self.classifier.encoder, self.rows
        feature, *others = (encoder.features[place] for place in places)
        contest = f"{'/'.join(answer)} better than {'/'.join(rival)}"
        if others:
            first, second = (self._with_value(each, row) for each in (feature, *others))
            return f"Its {first}, together with its {second}, suits {contest}."
        if feature.name in encoder.fillings:
            is_gap = self._gaps[feature.name][row]
            if is_gap or self._gap_flag_leads(row, places, answer[0], rival[0]):
                state = "missing" if is_gap else "known"
                return f"That its {feature.short_name} is {state} suits {contest}."
        if feature.IS_SORTED_BY_CLASS:
            return feature.reason(rows, row, name, is_for)
        if isinstance(feature, Valued) and places in self._lists:
            return self._of_list(feature, feature.values_in(rows, row), name, is_for)
        if isinstance(feature, Words):
            return self._of_words(row, feature, answer[0], rival[0], contest)
        if isinstance(feature, Presence):
            state = spelt(own_value(feature, rows, row))
            return f"That its {feature.title} is {state} suits {contest}."
        if (value := own_value(feature, rows, row)) is None:
            return None
        if isinstance(feature, Flag):
            word = value if isinstance(value, str) else "yes" if value else "no"
            return f"That {feature.title} is {word} suits {contest}."
        # An effect that bends may be strongest in the middle, which is neither high nor low.
        is_bent = len(self._terms[places]) > 1 + (feature.name in encoder.fillings)
        if is_bent or not isinstance(feature, Number):
            return f"Its {self._with_value(feature, row)} suits {contest}."
        mean = self.classifier.training.spread.mean[self._columns[feature.title]]
        levels = ("early", "late") if isinstance(feature, Date) else ("low", "high")
        level = levels[bool(rows[feature.name][row] > mean)]
        return f"Its {level} {self._with_value(feature, row)} suits {contest}."

    def _gap_flag_leads(self, row: int, places: Places, answer: str, rival: str) -> bool:
        """Tell whether it counts for more that a number is known than what it is."""
        encoder, terms = self.classifier.encoder, self._terms[places]
        if isinstance(encoder.features[places[0]], Valued):
            return False
        gains = self._by_term[row, self._places[answer]] - self._by_term[row, self._places[rival]]
        flag = sum(gains[term] for term in terms if isinstance(encoder.terms[term], GapFlag))
        return bool(flag > max(gains[terms].sum() - flag, 0))

    def _with_value(self, feature: Feature, row: int) -> str:
        return f"{feature.title} ({spelt(own_value(feature, self.rows, row))})"

    def _of_words(self, row: int, feature: Feature, answer: str, rival: str, contest: str) -> str:
        """Name the row's words that add most to the log-odds."""
        classifier, centre = self.classifier, np.array(self.classifier.training.spread.mean)
        x = classifier.encode(self.rows.take(np.array([row])))[0]
        terms = classifier.model.terms(x, centre)
        assert terms is not None
        start = self._columns[feature.labels[0]]
        own = slice(start, start + len(feature.labels))
        gains = (terms[self._places[answer]] - terms[self._places[rival]])[own] * (x[own] >= 1)
        strongest = [j for j in np.argsort(-gains)[:_MOST] if gains[j] > 0]
        if not (words := [quote((feature.vocabulary or ())[j]) for j in strongest]):
            return f"The words that the column {feature.title} lacks suit {contest}."
        return f"Having {', '.join(words)} in the column {feature.title} suits {contest}."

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
