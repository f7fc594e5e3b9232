"""A decision boundary is drawn here with characters, for the terminal."""

from collections.abc import Callable, Iterator
from string import ascii_uppercase

import numpy as np
from rich.console import RenderableType
from rich.text import Text

from pokeclass.core.arrays import Floats, Ints
from pokeclass.display.output import percent
from pokeclass.display.palette import rgbs
from pokeclass.display.widgets import plain
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.pictures.boundaries import Boundaries, Points, heights, response, score_on
from pokeclass.learn.pictures.captions import with_threshold
from pokeclass.learn.pictures.values import tick
from pokeclass.learn.report import Report

_WIDTH, _GUTTER = 68, 9
_PLANE_HEIGHT, _LINE_HEIGHT = 22, 13


def caption(report: Report, points: Points) -> str:
    score, classifier = score_on(report, points), report.classifier
    model = with_threshold(classifier.settings.model_title, classifier)
    return f"{model}: {points.role} {score.correct} of {score.rows} ({percent(score.accuracy)})"


def response_title(classifier: Classifier, shown: Callable[[str], str] = str) -> str:
    subject = shown(classifier.types[0]) if len(classifier.types) == 2 else classifier.words.type
    return f"P({subject} | x)" if classifier.model.GIVES_PROBABILITIES else f"Score of {subject}"


def boundary_drawing(boundaries: Boundaries) -> Iterator[RenderableType]:
    letters = letters_for(boundaries.types)
    for report in boundaries.reports:
        yield plain(caption(report, boundaries.points[-1]), "bold")
        yield from _panel(boundaries, report.classifier, letters)
        yield ""
    legend = ", ".join(f"{letter} {name}" for name, letter in letters.items())
    yield plain(f"{legend}. Capitals are training rows and small letters are test rows.")
    noun = boundaries.reports[0].classifier.words.type
    other = (
        f"@ is the mean of a {noun}" if len(boundaries.titles) == 2 else "The dots are the model"
    )
    yield f"{other} and * is the boundary."


def letters_for(types: list[str]) -> dict[str, str]:
    """Give each name a capital letter of its own, if possible one that it contains."""
    letters: dict[str, str] = {}
    for name in types:
        free = [c for c in ascii_uppercase if c not in letters.values()]
        letters[name] = next((c for c in name.upper() + ascii_uppercase if c in free), "?")
    return letters


def _panel(
    boundaries: Boundaries, classifier: Classifier, letters: dict[str, str]
) -> Iterator[Text]:
    across, types = boundaries.axis(0, _WIDTH), classifier.types
    if is_plane := len(boundaries.titles) == 2:
        up = boundaries.axis(1, _PLANE_HEIGHT)
        _, field, winners = response(classifier, across, up)
        places = [points.x for points in boundaries.points]
    else:
        _, field, winners = response(classifier, across)
        field, winners = np.tile(field, (_LINE_HEIGHT, 1, 1)), np.tile(winners, (_LINE_HEIGHT, 1))
        places = [np.column_stack([p.x, heights(classifier, p)]) for p in boundaries.points]
        curves = field[0, :, : 1 if len(types) == 2 else None]
        reach = np.append(curves, np.vstack(places)[:, 1])
        up = np.linspace(reach.min(), reach.max(), _LINE_HEIGHT)
    is_graded = classifier.model.GIVES_PROBABILITIES and not classifier.threshold
    shares = field if is_graded else np.eye(len(types))[winners]
    shades = (0.6 * 255 * shares @ rgbs(types, classifier.words.color)).astype(int)
    marks = np.full(winners.shape, " ")

    def put(x: Floats, y: Floats, mark: str) -> None:
        marks[nearest_step(y, up), nearest_step(x, across)] = mark

    if not is_plane:
        for curve in curves.T:
            put(across, curve, ".")
    is_edge = np.zeros(winners.shape, dtype=bool)
    is_edge[:, 1:] |= np.diff(winners, axis=1) != 0
    is_edge[1:] |= np.diff(winners, axis=0) != 0
    marks[is_edge] = "*"
    for name in boundaries.commonest_first:
        for points, place in zip(boundaries.points, places, strict=True):
            letter = letters[name] if points.role == "training" else letters[name].lower()
            x, y = place[points.types == name].T
            put(x, y, letter)
    # Rows may bury the whole boundary in a long table, so there it goes over the commonest type.
    if len(places[0]) > marks.size:
        marks[is_edge & (np.char.upper(marks) == letters[boundaries.commonest_first[0]])] = "*"
    if is_plane:
        x, y = np.array(classifier.training.means)[:, :2].T
        put(x, y, "@")

    sideways, upright = boundaries.features[0], boundaries.features[1] if is_plane else None
    levels = [tick(value, up, feature=upright) for value in up]
    gutter = max(_GUTTER, *map(len, levels))
    yield plain((boundaries.titles[1] if is_plane else response_title(classifier)).rjust(gutter))
    for row in reversed(range(len(up))):
        line = Text((levels[row] if row % 3 == 0 else "").rjust(gutter) + "|")
        for mark, shade in zip(marks[row], shades[row], strict=True):
            line.append(str(mark), "bright_white on rgb({},{},{})".format(*shade))
        yield line
    yield Text(" " * gutter + "+" + "-" * _WIDTH)
    ticks = "".join(tick(value, across, 3, sideways).ljust(12) for value in across[:-12:12])
    title, edge = boundaries.titles[0], gutter + 1 + _WIDTH
    ticks = " " * (gutter + 1) + ticks
    is_beside = len(ticks + title) <= edge
    yield from map(plain, [ticks + title] if is_beside else [ticks.rstrip(), title.rjust(edge)])
    if not is_plane and (cuts := boundaries.cuts(classifier)):
        changes = ", ".join(tick(cut, across, 4, sideways) for cut in cuts)
        yield Text(f"The answer changes at {changes}.")


def nearest_step(values: Floats, axis: Floats) -> Ints:
    """Return the place of each value on an axis that rises."""
    return np.searchsorted((axis[1:] + axis[:-1]) / 2, values)
