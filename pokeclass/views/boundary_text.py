"""A decision boundary drawn with characters."""

from collections.abc import Iterator
from string import ascii_uppercase

import numpy as np
from rich.console import RenderableType
from rich.text import Text

from pokeclass.core.arrays import Floats
from pokeclass.dex.schema import FIELDS
from pokeclass.experiments.lecture import Boundaries
from pokeclass.experiments.runs import Outcome
from pokeclass.views.palette import rgb
from pokeclass.views.text import percent
from pokeclass.views.widgets import plain

_WIDTH, _HEIGHT, _GUTTER = 68, 22, 9


def caption(report: Outcome) -> str:
    role, score = ("test", report.test) if report.test else ("training", report.train)
    model = report.classifier.settings.model
    return f"{model}: {role} {score.correct} of {score.rows} ({percent(score.accuracy)})"


def boundary_drawing(boundaries: Boundaries) -> Iterator[RenderableType]:
    letters = _letters(boundaries.reports[0].classifier.types)
    for report in boundaries.reports:
        yield plain(caption(report), "bold")
        yield from _panel(boundaries, report, letters)
        yield ""
    legend = ", ".join(f"{letter} {name}" for name, letter in letters.items())
    yield plain(f"{legend}. Capitals are training rows and small letters are test rows.")
    yield "@ is a type's mean and * is the boundary."


def _letters(types: list[str]) -> dict[str, str]:
    letters: dict[str, str] = {}
    for name in types:
        free = [c for c in ascii_uppercase if c not in letters.values()]
        letters[name] = next((c for c in name.upper() + ascii_uppercase if c in free), "?")
    return letters


def _panel(boundaries: Boundaries, report: Outcome, letters: dict[str, str]) -> Iterator[Text]:
    x_name, y_name = boundaries.features
    across = np.linspace(*boundaries.limits(x_name), _WIDTH)
    up = np.linspace(*boundaries.limits(y_name), _HEIGHT)
    field = boundaries.field(report, across, up)
    shades = (0.6 * 255 * field @ [rgb(name) for name in report.classifier.types]).astype(int)
    winners = field.argmax(axis=2)
    marks = np.full(winners.shape, " ")
    marks[:, 1:][np.diff(winners, axis=1) != 0] = "*"
    marks[1:][np.diff(winners, axis=0) != 0] = "*"

    def put(x: float, y: float, mark: str) -> None:
        marks[np.abs(up - y).argmin(), np.abs(across - x).argmin()] = mark

    for rows, case in ((boundaries.train, str.upper), (boundaries.test, str.lower)):
        for x, y, name in zip(rows[x_name], rows[y_name], rows["type1"], strict=True):
            put(x, y, case(letters.get(name, "?")))
    for x, y in report.classifier.training.means:
        put(x, y, "@")

    yield Text(FIELDS[y_name].title.rjust(_GUTTER))
    for row in reversed(range(_HEIGHT)):
        line = Text((_tick(up[row], up) if row % 3 == 0 else "").rjust(_GUTTER) + "|")
        for mark, shade in zip(marks[row], shades[row], strict=True):
            line.append(str(mark), "bright_white on rgb({},{},{})".format(*shade))
        yield line
    yield Text(" " * _GUTTER + "+" + "-" * _WIDTH)
    ticks = "".join(_tick(value, across).ljust(12) for value in across[:-12:12])
    yield Text(" " * (_GUTTER + 1) + ticks + FIELDS[x_name].title)


def _tick(value: float, axis: Floats) -> str:
    return f"{value:.0f}" if 20 < np.ptp(axis) < 1e6 else f"{value:.3g}"
