"""Each model's boundary gets a panel on the training rows, and another on the test rows."""

from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, ListedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from pokeclass.core.arrays import Floats
from pokeclass.core.model import Generative
from pokeclass.display.marks import Marks, header_label, inches, label
from pokeclass.learn.classifier import Classifier
from pokeclass.learn.pictures.boundaries import Boundaries, Points, heights, response
from pokeclass.learn.pictures.boundary_text import caption, response_title, tick

_RESOLUTION = 400
_BANDS = 10
# In the legend, a mark with its gaps is as wide as so many characters.
_KEY_WIDTH = 7
# A shade has this share of its type's colour at probability 0 and at 1. The rest is white.
_FAINTEST, _DEEPEST = 0.05, 0.7
_FLAT_TINT = 0.25
# Beyond this many types, lines are fewer and thinner.
_FEW_TYPES = 4
_MOST_ROWS_WITH_RESIDUALS = 30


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
            is_long = report.classifier.settings.products
            axes.set_title(title.replace(": ", ":\n") if is_long else title, fontsize="medium")
            axes.locator_params(axis="x", nbins=5)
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
    if is_plane and (shaded := [each for each in classifiers if each.model.GIVES_PROBABILITIES]):
        _draw_scale(figure, list(panels.flat), shaded[0].types, marks)
    width = 7.5 if columns == 1 else max(4 * columns + 1.2, 11)
    longest = max(len(str(key.get_label())) for key in keys)
    per_line = min(len(keys), int(width / inches(longest + _KEY_WIDTH)))
    height = (3.4 if rows > 1 else 4.4) * rows + 0.4 + 0.26 * ceil(len(keys) / per_line)
    figure.set_size_inches(width, height)
    figure.legend(handles=keys, loc="outside lower center", ncols=per_line, frameon=False)


def _draw_plane(
    axes: Axes, boundaries: Boundaries, classifier: Classifier, points: Points, marks: Marks
) -> None:
    across, up = boundaries.axis(0, _RESOLUTION), boundaries.axis(1, _RESOLUTION)
    field = response(classifier, across, up)
    limits = across[0], across[-1], up[0], up[-1]
    image = _shades(field, classifier.types, marks, classifier.model.GIVES_PROBABILITIES)
    axes.imshow(image, extent=limits, origin="lower", aspect="auto")
    winners, top_two = field.argmax(axis=2), np.sort(field, axis=2)[:, :, -2:]
    line = _line_width(marks)
    for k in np.unique(winners)[1:]:
        rival = np.where(winners == k, top_two[:, :, 0], top_two[:, :, 1])
        axes.contour(across, up, field[:, :, k] - rival, [0], colors="black", linewidths=line)
    for name in marks.types:
        axes.plot(*points.x[points.types == name].T, **marks.style(name))
    if points.role == "training" and isinstance(model := classifier.model, Generative):
        for k, name in enumerate(classifier.types):
            _draw_gaussian(axes, model.means[k, :2], model.covariance_of(k)[:2, :2], name, marks)
    axes.set(xlim=limits[:2], ylim=limits[2:])


def _draw_gaussian(axes: Axes, mean: Floats, covariance: Floats, name: str, marks: Marks) -> None:
    variances, directions = np.linalg.eigh(covariance)
    angles = np.linspace(0, 2 * np.pi, 100)
    ellipse = directions * np.sqrt(np.maximum(variances, 0)) @ [np.cos(angles), np.sin(angles)]
    ink, line = marks.ink(name), _line_width(marks)
    for radius in _radii(marks):
        axes.plot(*(mean[:, None] + radius * ellipse), "--", color=ink, lw=line / radius)
    axes.plot(*mean, marker="X", ms=5 + 4 * line, mfc=ink, mec="white", zorder=3)


def _radii(marks: Marks) -> list[int]:
    return [1, 2] if len(marks.types) <= _FEW_TYPES else [1]


def _line_width(marks: Marks) -> float:
    return 2.0 if len(marks.types) <= _FEW_TYPES else 0.8


def _draw_line(
    axes: Axes, boundaries: Boundaries, classifier: Classifier, points: Points, marks: Marks
) -> None:
    along, types = boundaries.axis(0, 4 * _RESOLUTION), classifier.types
    curves, y = response(classifier, along), heights(classifier, points)
    for k, name in enumerate(types[:1] if len(types) == 2 else types):
        axes.plot(along, curves[:, k], color=marks.ink(name), lw=2)
    if len(types) == 2 and len(y) <= _MOST_ROWS_WITH_RESIDUALS:
        fitted = response(classifier, points.x[:, 0])[:, 0]
        axes.vlines(points.x[:, 0], y, fitted, color="0.4", lw=0.8, ls=":")
    for name in marks.types:
        own = points.types == name
        axes.plot(points.x[own, 0], y[own], **marks.style(name, size=8))
    for cut in boundaries.cuts(classifier):
        axes.axvline(cut, color="black", lw=_line_width(marks))
        if len(marks.types) <= _FEW_TYPES:
            axes.text(cut, 0.25, f" {tick(cut, along, 4)}", transform=axes.get_xaxis_transform())
    low, high = axes.get_ylim()
    image = _shades(curves[None], types, marks, graded=False)
    axes.imshow(image, extent=(along[0], along[-1], low, high), aspect="auto")
    axes.set(xlim=(along[0], along[-1]), ylim=(low, high), ylabel=response_title(classifier, label))


def _shades(field: Floats, types: list[str], marks: Marks, graded: bool) -> Floats:
    """Turn (..., k) into the answer's colour (..., 3), which is deeper where it is surer."""
    colors = np.array([marks.colors[name] for name in types])[field.argmax(axis=-1)]
    return _tinted(colors, _depth(field.max(axis=-1), len(types)) if graded else _FLAT_TINT)


def _depth(probability: Floats, classes: int) -> Floats:
    """Depth goes in bands, which the eye can match to the scale. Two types start at a half."""
    least = _BANDS // 2 if classes == 2 else 0
    band = np.clip(np.floor(probability * _BANDS), least, _BANDS - 1)
    return np.expand_dims(np.interp(band + 1, [least, _BANDS], [_FAINTEST, _DEEPEST]), -1)


def _tinted(colors: Floats, depth: Floats | float) -> Floats:
    return np.asarray(1 - depth * (1 - colors))


def _draw_scale(figure: Figure, panels: list[Axes], types: list[str], marks: Marks) -> None:
    middles = (np.arange(_BANDS) + 0.5) / _BANDS
    if len(types) == 2:
        colors = _shades(np.column_stack([middles, 1 - middles]), types, marks, graded=True)
        title = f"P({label(types[0])} | x)"
    else:
        colors = _tinted(np.full(3, 0.3), _depth(middles, len(types)))
        title = "Probability of the answer"
    bands = BoundaryNorm(np.linspace(0, 1, _BANDS + 1), _BANDS)
    scale = ScalarMappable(bands, ListedColormap(colors))
    figure.colorbar(scale, ax=panels, format=PercentFormatter(1), label=title, aspect=30, pad=0.02)
