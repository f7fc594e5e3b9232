"""`--min` and `--max` put bounds on a report's measures, and a script's exit code follows them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from math import inf, isclose

from pokeclass.cli import terminal
from pokeclass.learn.evaluation import Evaluation
from pokeclass.learn.report import Comparison, Report
from pokeclass.learn.runs import AnySelection, before_fitting
from pokeclass.learn.subject import AnySubject
from pokeclass.messages import PokeclassError, quote
from pokeclass.names import choose
from pokeclass.table.labels import Naming

_BASELINE = "baseline"
# Each of these measures has a baseline, and is better when it is higher or else when it is lower.
_BASELINES = {"accuracy": ("baseline", True), "log_loss": ("baseline_log_loss", False)}
# Every other measure is a share.
_COUNTS, _LOSSES = ("rows", "correct", "by_type"), ("log_loss", "baseline_log_loss")
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False, repr=False)
class _Gate:
    measure: str
    label: str | None  # the class, if the measure has one
    bound: float | None  # None for the baseline
    is_least: bool

    def shortfall(self, scored: Evaluation) -> str | None:
        """Say how the measure misses its bound, if it does."""
        name = self.measure if self.label is None else f"{self.measure}:{self.label}"
        value = getattr(scored, self.measure)
        value = value if self.label is None else value.get(self.label)
        bound, is_least = self.bound, self.is_least
        if bound is None:
            rival, is_least = _BASELINES[self.measure]
            bound = getattr(scored, rival)
        if value is None or bound is None:
            wanted = "the baseline" if self.bound is None else self._written(self.bound)
            return f"{name} cannot be computed, so it does not meet {wanted}."
        is_equal = isclose(value, bound, abs_tol=_ROUNDING)
        if (self.bound is not None) if is_equal else (value > bound) == is_least:
            return None
        digits = next(
            n
            for n in range(2, 16)
            if is_equal or self._written(value, n) != self._written(bound, n)
        )
        side = "below" if is_least else "above"
        side = "no better than the baseline's" if self.bound is None else side
        return f"{name} is {self._written(value, digits)}, {side} {self._written(bound, digits)}."

    def _written(self, value: float, digits: int = 2) -> str:
        if self.measure in _COUNTS:
            return f"{value:,.15g}"
        is_percent = self.measure not in (*_LOSSES, "auc") and "error" not in self.measure
        return f"{value:.{digits}%}" if is_percent else f"{value:.{digits + 1}f}"


@dataclass(frozen=True, eq=False, repr=False)
class Gates:
    """These are the bounds as they were typed, each after its flag."""

    typed: Sequence[tuple[str, str]]

    def checked_before_fitting(self) -> AbstractContextManager[None]:
        """Inside this, a wrong gate is refused as soon as the rows' classes are known."""

        def check(subject: AnySubject, selection: AnySelection) -> None:
            if self.typed:
                classes = dict.fromkeys([*selection.types, *selection.test.label_counts()])
                self._parsed(subject.REPORT.EVALUATION, classes, selection.train.naming)

        return before_fitting(check)

    def shortfalls(self, reports: Sequence[Report]) -> list[str]:
        """Say which bounds are missed. Among several reports, each sentence names its model."""
        return [
            f"{report.model_title} on {report.variant_title}: " * (len(reports) > 1) + sentence
            for report in reports
            for sentence in self._missed(report)
        ]

    def tell_doubts(self, reports: Sequence[Report], are_warnings_shown: bool) -> None:
        """Say what the gates that were met do not prove."""
        if not self.typed:
            return
        if not are_warnings_shown:
            terminal.tell_notes(Comparison(reports).each_once([r.warnings for r in reports]))
        for report in reports:
            if report.test and report.doubt:
                met = f"Accuracy is {report.test.accuracy:.2%}"
                terminal.tell("Met", f"{met}, but {report.doubt}.")
                return

    def _missed(self, report: Report) -> Iterator[str]:
        if not self.typed:
            return
        role, scored = ("Test", report.test) if report.test else ("Cross-validated", report.cv)
        types = scored.types if scored else report.classifier.types
        gates = self._parsed(report.EVALUATION, types, report.classifier.naming)
        if scored is None:
            raise PokeclassError(
                f"{self.typed[0][0]} needs test rows, and there are none. "
                "Change --split, or train with --cv."
            )
        yield from (f"{role} {missed}" for gate in gates if (missed := gate.shortfall(scored)))

    def _parsed(
        self, kind: type[Evaluation], classes: Collection[str], naming: Naming
    ) -> list[_Gate]:
        return [_parse(flag, text, kind, classes, naming) for flag, text in self.typed]


def gates_of(least: Iterable[str], most: Iterable[str], accuracy: str | None) -> Gates:
    typed = [] if accuracy is None else [("--min-accuracy", accuracy)]
    return Gates(typed + [("--min", each) for each in least] + [("--max", each) for each in most])


def _parse(
    flag: str, text: str, kind: type[Evaluation], classes: Collection[str], naming: Naming
) -> _Gate:
    """Read MEASURE=X or MEASURE:CLASS=X. A class may itself hold a colon or an equals sign."""
    given = f"{flag} is {quote(text)}."
    subject, _, bound = text.rpartition("=")
    if flag == "--min-accuracy":
        subject, bound = "accuracy", text
    name, has_class, label = (part.strip() for part in subject.partition(":"))
    if not name:
        raise PokeclassError(f"{given} Write MEASURE=X, such as auc=0.9 or recall:Yes=50%.")
    if not has_class and name.endswith(">" if flag == "--max" else "<"):
        other = "--min" if flag == "--max" else "--max"
        raise PokeclassError(f"{given} That is a bound for {other}.")
    measures = (*kind.MEASURES, *kind.CLASS_MEASURES)
    measure = choose(name, {each: each for each in measures}, "measure")
    if measure in kind.CLASS_MEASURES and not label:
        example = f"{measure}:{next(iter(classes))}={bound}"
        raise PokeclassError(f"{given} Name a class after a colon, such as {example}.")
    if measure not in kind.CLASS_MEASURES and has_class:
        raise PokeclassError(f"{given} {measure} has no class. Write {measure}={bound}.")
    found = naming.choose_type(label, classes) if label else None
    return _Gate(measure, found, _bound(measure, bound.strip(), given), flag != "--max")


def _bound(measure: str, text: str, given: str) -> float | None:
    if text.lower() == _BASELINE and measure in _BASELINES:
        return None
    is_share = measure not in (*_COUNTS, *_LOSSES)
    with suppress(ValueError):
        bound = float(f"{text[:-1].rstrip()}e-2" if is_share and text.endswith("%") else text)
        if 0 <= bound < inf and (bound <= 1 or not is_share):
            return bound
    wanted = "0.75 or 75%" if is_share else "100" if measure in _COUNTS else "0.4"
    raise PokeclassError(
        f"{given} Write it like {wanted}{', or baseline' * (measure in _BASELINES)}."
    )
