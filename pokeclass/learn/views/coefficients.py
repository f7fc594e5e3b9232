"""`explain` prints a linear model's coefficients and its features' importance in these tables."""

import re
from collections.abc import Iterator, Sequence

from rich.console import RenderableType

from pokeclass.display.widgets import PAGE_WIDTH, folded, plain, table
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.coefficients import Coefficient, CoefficientTable
from pokeclass.learn.importance import Importance, leading_columns
from pokeclass.messages import some
from pokeclass.table.kinds import Date

_MOST_TERMS, _MOST_LINES, _MOST_CLASSES = 24, 60, 6
_FEATURES_SHOWN = 10


def coefficient_tables(classifier: Classifier, found: CoefficientTable) -> Iterator[RenderableType]:
    by_class = found.by_class[:_MOST_CLASSES]
    shown = _terms_shown(classifier, found, min(_MOST_TERMS, _MOST_LINES // len(by_class)))
    has_odds = classifier.model.GIVES_PROBABILITIES
    measure = "Log-odds" if has_odds else "Score"
    for coefficients in by_class:
        yield from (
            "",
            plain(f"{measure} of {coefficients[0].type} against {classifier.types[-1]}"),
        )
        yield _table([coefficients[0], *(coefficients[1 + place] for place in shown)], has_odds)
    against = dict.fromkeys(found.references.get(found.columns[place]) for place in shown)
    lines = []
    if references := [label for label in against if label]:
        lines.append(f"Each category is set against its first value: {some(references, 12)}.")
    if dates := [f.title for f in classifier.encoder.features if isinstance(f, Date)]:
        lines.append(f"The unit of {some(dates)} is one day, and a date counts from 1970.")
    if classifier.encoder.made and not classifier.settings.pairs:
        lines.append("A feature's effect is spread over its terms. plot effects draws their sum.")
    if found.deviance is not None:
        lines.append(
            f"Deviance {found.deviance:,.3f}, null deviance {found.null_deviance:,.3f}, "
            f"AIC {found.aic:,.3f}"
        )
    lines += found.remarks
    left_out = [
        f"{total - part:,} of the {total:,} {noun}"
        for part, total, noun in (
            (1 + len(shown), 1 + len(found.columns), "terms"),
            (len(by_class), len(found.by_class), "tables"),
        )
        if part < total
    ]
    if left_out:
        lines.append(f"Not shown: {' and '.join(left_out)}. --json prints them all.")
    yield from ("", *(folded(line, 0) for line in lines)) if lines else ()


def importance_table(classifier: Classifier, ranked: Sequence[Importance]) -> RenderableType:
    measure = "log-odds" if classifier.model.GIVES_PROBABILITIES else "score"
    rows = ([each.feature, f"{each.log_odds:.4f}"] for each in ranked[:_FEATURES_SHOWN])
    return table(["Most important", f"Mean absolute {measure}"], rows)


def _terms_shown(classifier: Classifier, found: CoefficientTable, most: int) -> list[int]:
    """Return places in `found.columns`: all in order, or else the most important first."""
    if len(found.columns) <= most:
        return list(range(len(found.columns)))
    return [found.columns.index(j) for j in leading_columns(classifier, found.columns, most)]


def _table(coefficients: Sequence[Coefficient], has_odds: bool) -> RenderableType:
    """A column that no term has a number for is left out."""
    columns = {
        "Term": [c.term for c in coefficients],
        "Estimate": [_digits(c.estimate, 4) for c in coefficients],
        "Odds ratio": [_bounded(c.odds_ratio, 4) if has_odds else "" for c in coefficients],
        "SE": [_digits(c.standard_error, 4) for c in coefficients],
        "z": ["" if c.z is None else f"{c.z:z.2f}" for c in coefficients],
        "p": ["" if c.p_value is None else _bounded(c.p_value, 3) for c in coefficients],
        "95% interval": [
            " to ".join(_digits(end, 3) for end in c.interval or ()) for c in coefficients
        ],
    }
    kept = {header: cells for header, cells in columns.items() if any(cells)}
    width = sum(max(map(len, [header, *cells])) + 2 for header, cells in kept.items()) - 2
    return table(list(kept), zip(*kept.values(), strict=True), tight=width > PAGE_WIDTH)


def _bounded(value: float | None, digits: int) -> str:
    """Write a positive number, or only a bound if it is extreme. None is one that overflowed."""
    if value is None or value > 1e99:
        return ">1e99"
    return "<1e-99" if value < 1e-99 else _digits(value, digits)


def _digits(value: float | None, digits: int) -> str:
    """Write so many significant digits, with a short exponent so that the table fits a page."""
    if value is None:
        return ""
    spelling = f"#.{digits}g" if abs(value) >= 0.001 else f".{digits - 1}e"
    return re.sub(r"\.$|(?<=e)\+0?|(?<=e-)0", "", format(value, spelling)) if value else "0"
