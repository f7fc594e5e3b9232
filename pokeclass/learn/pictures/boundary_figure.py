"""Each model's boundary gets a panel on the training rows, and another on the test rows."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from pokeclass.core.arrays import Floats
from pokeclass.core.model import Generative
from pokeclass.display.marks import Marks, add_legend, header_label, label
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.pictures.boundaries import (
    Boundaries,
    Points,
    Response,
    heights,
    response,
    threshold_of,
)
from pokeclass.learn.pictures.boundary_text import caption, response_title
from pokeclass.learn.pictures.captions import short_percent
from pokeclass.learn.pictures.value_axis import mark_values
from pokeclass.learn.pictures.values import tick
from pokeclass.table.kinds import Date

_RESOLUTION = 400
_BANDS = 10
# A shade has this share of its type's colour at probability 0 and at 1. The rest is white.
_FAINTEST, _DEEPEST = 0.05, 0.7
_FLAT_TINT = 0.25
# Beyond this many types, lines are fewer and thinner.
_FEW_TYPES = 4
_MOST_ROWS_WITH_RESIDUALS = 30
# Beyond this many rows, marks are smaller.
_FEW_ROWS = 1500
# Lines lie above all rows, which could otherwise bury them.
_ROWS, _LINES = 2, 3


def draw(figure: Figure, boundaries: Boundaries) -> None:
    reports, marks = boundaries.reports, Marks(boundaries.types, boundaries.words.color)
    is_plane = len(boundaries.titles) == 2
    draw_panel = _draw_plane if is_plane else _draw_line
    grid = (len(boundaries.points), len(reports))
    rows, columns = grid if len(reports) > 1 else grid[::-1]
    panels = figure.subplots(rows, columns, sharex=True, sharey=is_plane, squeeze=False)
    for report, own_panels in zip(reports, panels.reshape(grid).T, strict=True):
        for points, axes in zip(boundaries.points, own_panels, strict=True):
            draw_panel(axes, boundaries, report.classifier, points, marks)
            title = caption(report, points)
            is_long = report.classifier.settings.added_columns or report.classifier.threshold
            axes.set_title(title.replace(": ", ":\n") if is_long else title, fontsize="medium")
            axes.locator_params(axis="x", nbins=5)
    for column, feature in enumerate(boundaries.features):
        if isinstance(feature, Date):
            low, high = boundaries.axis(column, 2)
            mark_values((axes.xaxis, axes.yaxis)[column], feature, low, high)
    for axes in panels[-1]:
        axes.set_xlabel(header_label(boundaries.titles[0]))
    for axes in panels[:, 0] if is_plane else ():
        axes.set_ylabel(header_label(boundaries.titles[1]))

    classifiers = [report.classifier for report in reports]
    keys = [*marks.keys(), Line2D([], [], color="black", lw=2, label="boundary")]
    if is_plane and any(isinstance(each.model, Generative) for each in classifiers):
        contours = " and ".join(f"{radius}σ" for radius in _radii(marks))
        keys.append(Line2D([], [], ls="--", marker="X", ms=10, color="0.25", mec="white"))
        keys[-1].set_label(f"mean, {contours}")
    shaded = [each for each in classifiers if is_plane and each.model.GIVES_PROBABILITIES]
    if len({each.threshold for each in shaded}) == 1:
        _draw_scale(figure, list(panels.flat), shaded[0], marks)
    else:
        # Each model chose its own threshold, so each has its own scale.
        for classifier, own_panels in zip(classifiers, panels.reshape(grid).T, strict=True):
            if any(classifier is each for each in shaded):
                _draw_scale(figure, list(own_panels), classifier, marks)
    width = 7.5 if columns == 1 else max(4 * columns + 1.2, 11)
    figure.set_size_inches(width, (3.4 if rows > 1 else 4.4) * rows + 0.4)
    add_legend(figure, keys)


def _draw_plane(
    axes: Axes, boundaries: Boundaries, classifier: Classifier, points: Points, marks: Marks
) -> None:
    across, up = boundaries.axis(0, _RESOLUTION), boundaries.axis(1, _RESOLUTION)
    found = response(classifier, across, up)
    limits = across[0], across[-1], up[0], up[-1]
    image = _shades(found, classifier, marks, classifier.model.GIVES_PROBABILITIES)
    axes.imshow(image, extent=limits, origin="lower", aspect="auto")
    line = _line_width(marks)
    for lead in _leads(found, classifier):
        axes.contour(across, up, lead, [0], colors="black", linewidths=line, zorder=_LINES)
    _draw_rows(axes, boundaries, points, points.x, marks, size=6)
    if points.role == "training" and isinstance(model := classifier.model, Generative):
        for k, name in enumerate(classifier.types):
            _draw_gaussian(axes, model.means[k, :2], model.covariance_of(k)[:2, :2], name, marks)
    axes.set(xlim=limits[:2], ylim=limits[2:])


def _leads(found: Response, classifier: Classifier) -> Iterator[Floats]:
    """Yield surfaces that cross 0 where the answer changes, from which smooth lines are traced."""
    scores, answers = found.scores, np.unique(found.answers)[1:]
    if len(classifier.types) == 2 and len(answers):
        least = threshold_of(classifier, classifier.types[0]).log_odds
        yield scores[..., 0] - scores[..., 1] - least
        return
    top_two = np.sort(scores, axis=2)[:, :, -2:]
    for k in answers:
        yield scores[..., k] - np.where(found.answers == k, top_two[..., 0], top_two[..., 1])


def _draw_rows(
    axes: Axes, boundaries: Boundaries, points: Points, places: Floats, marks: Marks, size: float
) -> None:
    """Mark each row at its place (n, 2). The rarer a type is, the higher it lies."""
    is_crowded = len(boundaries.points[0].x) > _FEW_ROWS
    for name in marks.types:
        rank = boundaries.commonest_first.index(name) / len(marks.types)
        style = marks.style(name, size * (0.6 if is_crowded else 1))
        axes.plot(*places[points.types == name].T, zorder=_ROWS + rank, **style)


def _draw_gaussian(axes: Axes, mean: Floats, covariance: Floats, name: str, marks: Marks) -> None:
    variances, directions = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 100)
    ellipse = directions * np.sqrt(np.maximum(variances, 0)) @ [np.cos(angles), np.sin(angles)]
    ink, line = marks.ink(name), _line_width(marks)
    for radius in _radii(marks):
        axes.plot(
            *(mean[:, None] + radius * ellipse), "--", color=ink, lw=line / radius, zorder=_LINES
        )
    axes.plot(*mean, marker="X", ms=5 + 4 * line, mfc=ink, mec="white", zorder=_LINES)


def _radii(marks: Marks) -> list[int]:
    return [1, 2] if len(marks.types) <= _FEW_TYPES else [1]


def _line_width(marks: Marks) -> float:
    return 2.0 if len(marks.types) <= _FEW_TYPES else 0.8


def _draw_line(
    axes: Axes, boundaries: Boundaries, classifier: Classifier, points: Points, marks: Marks
) -> None:
    along, types = boundaries.axis(0, 4 * _RESOLUTION), classifier.types
    found, y = response(classifier, along), heights(classifier, points)
    for k, name in enumerate(types[:1] if len(types) == 2 else types):
        axes.plot(along, found.values[:, k], color=marks.ink(name), lw=2)
    if len(types) == 2 and len(y) <= _MOST_ROWS_WITH_RESIDUALS:
        fitted = response(classifier, points.x[:, 0]).values[:, 0]
        axes.vlines(points.x[:, 0], y, fitted, color="0.4", lw=0.8, ls=":")
    _draw_rows(axes, boundaries, points, np.column_stack([points.x, y]), marks, size=8)
    for cut in boundaries.cuts(classifier):
        axes.axvline(cut, color="black", lw=_line_width(marks), zorder=_LINES)
        if len(marks.types) <= _FEW_TYPES:
            axes.text(
                cut,
                0.25,
                f" {tick(cut, along, 4, boundaries.features[0])}",
                transform=axes.get_xaxis_transform(),
            )
    low, high = axes.get_ylim()
    image = _shades(found, classifier, marks, graded=False)[None]
    axes.imshow(image, extent=(along[0], along[-1], low, high), aspect="auto")
    axes.set(xlim=(along[0], along[-1]), ylim=(low, high), ylabel=response_title(classifier, label))


def _shades(found: Response, classifier: Classifier, marks: Marks, graded: bool) -> Floats:
    """Return the colour (..., 3) of each answer. If graded, it is deeper where that is surer."""
    colors = np.array([marks.colors[name] for name in classifier.types])[found.answers]
    if not graded:
        return _tinted(colors, _FLAT_TINT)
    edges, depths = _bands(classifier)
    shown = found.values[..., 0] if len(classifier.types) == 2 else found.values.max(axis=-1)
    return _tinted(colors, depths[np.digitize(shown, edges[1:-1])])


def _bands(classifier: Classifier) -> tuple[Floats, Floats]:
    """Return the edges of the bands of probability, and each band's depth of colour (bands, 1).

    The eye can match bands to a scale. With two types, half lie on each side of the threshold.
    """
    if len(classifier.types) != 2:
        depths = np.linspace(_FAINTEST, _DEEPEST, _BANDS + 1)[1:]
        return np.linspace(0, 1, _BANDS + 1), depths[:, None]
    middle = threshold_of(classifier, classifier.types[0]).probability
    depths = np.linspace(_FAINTEST, _DEEPEST, _BANDS // 2 + 1)[1:]
    edges = np.interp(np.linspace(0, 2, _BANDS + 1), [0, 1, 2], [0, middle, 1])
    return edges, np.append(depths[::-1], depths)[:, None]


def _tinted(colors: Floats, depth: Floats | float) -> Floats:
    return np.asarray(1 - depth * (1 - colors))


def _draw_scale(figure: Figure, panels: list[Axes], classifier: Classifier, marks: Marks) -> None:
    (edges, depths), types = _bands(classifier), classifier.types
    if len(types) == 2:
        colors = np.repeat([marks.colors[name] for name in types[::-1]], _BANDS // 2, axis=0)
        title, ticks = f"P({label(types[0])} | x)", edges
    else:
        colors, title, ticks = np.full(3, 0.3), "Probability of the answer", edges[::2]
    scale = ScalarMappable(BoundaryNorm(edges, _BANDS), ListedColormap(_tinted(colors, depths)))
    shown = FuncFormatter(lambda share, _: short_percent(share))
    figure.colorbar(scale, ax=panels, ticks=ticks, format=shown, label=title, aspect=30, pad=0.02)
