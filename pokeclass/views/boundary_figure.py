"""Decision boundaries as Matplotlib panels."""

from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pokeclass.classifier.selection import in_order
from pokeclass.core.model import Generative
from pokeclass.dex.schema import FIELDS
from pokeclass.experiments.lecture import Boundaries
from pokeclass.experiments.runs import Outcome
from pokeclass.views.boundary_text import caption
from pokeclass.views.figures import label
from pokeclass.views.palette import color, marker, rgb

_RESOLUTION = 300
_PANELS_PER_ROW = 3
_TINT = 0.5


def boundary_figure(boundaries: Boundaries) -> Figure:
    reports = boundaries.reports
    types = list(dict.fromkeys(reports[0].classifier.types + in_order(boundaries.test["type1"])))
    keys = _legend(types, any(isinstance(r.classifier.model, Generative) for r in reports))
    columns, rows = min(len(reports), _PANELS_PER_ROW), ceil(len(reports) / _PANELS_PER_ROW)
    per_line = 3 * columns
    size = max(4.2 * columns, 6), (4.2 if columns > 1 else 5.2) * rows + 0.25 * len(keys) / per_line
    figure = Figure(figsize=size, layout="constrained")
    for place, report in enumerate(reports, 1):
        axes = figure.add_subplot(rows, columns, place)
        _draw_field(axes, boundaries, report)
        _draw_points(axes, boundaries, types)
        _draw_gaussians(axes, report, types)
    figure.legend(handles=keys, loc="outside lower center", ncols=per_line, frameon=False)
    return figure


def _draw_field(axes: Axes, boundaries: Boundaries, report: Outcome) -> None:
    x_limits, y_limits = map(boundaries.limits, boundaries.features)
    across, up = np.linspace(*x_limits, _RESOLUTION), np.linspace(*y_limits, _RESOLUTION)
    field = boundaries.field(report, across, up)
    mixed = field @ [rgb(name) for name in report.classifier.types]
    image = np.clip(1 - _TINT * (1 - mixed), 0, 1)
    axes.imshow(image, extent=(*x_limits, *y_limits), origin="lower", aspect="auto")
    winners, top_two = field.argmax(axis=2), np.sort(field, axis=2)[:, :, -2:]
    for k in np.unique(winners)[1:]:
        rival = np.where(winners == k, top_two[:, :, 0], top_two[:, :, 1])
        axes.contour(across, up, field[:, :, k] - rival, [0], colors="black", linewidths=1.3)
    x_title, y_title = (FIELDS[feature].title for feature in boundaries.features)
    axes.set(xlim=x_limits, ylim=y_limits, xlabel=x_title, ylabel=y_title, title=caption(report))


def _draw_points(axes: Axes, boundaries: Boundaries, types: list[str]) -> None:
    for place, name in enumerate(types):
        for rows, face in ((boundaries.train, color(name)), (boundaries.test, "white")):
            x, y = (rows[feature][rows["type1"] == name] for feature in boundaries.features)
            axes.plot(x, y, ls="", marker=marker(place), ms=5, mew=0.9, mfc=face, mec=_ink(name))


def _draw_gaussians(axes: Axes, report: Outcome, types: list[str]) -> None:
    if not isinstance(model := report.classifier.model, Generative):
        return
    angles = np.linspace(0, 2 * np.pi, 100)
    for k, name in enumerate(report.classifier.types):
        variances, directions = np.linalg.eigh(model.covariance_of(k))
        radii = directions * np.sqrt(np.maximum(variances, 0))
        x, y = model.means[k, :, None] + radii @ [np.cos(angles), np.sin(angles)]
        axes.plot(x, y, "--", color=_ink(name), linewidth=1.6)
        shape = marker(types.index(name))
        axes.plot(*model.means[k], marker=shape, ms=11, mew=1.8, mfc=color(name), mec="black")


def _ink(name: str) -> tuple[float, float, float]:
    red, green, blue = (0.55 * channel for channel in rgb(name))
    return red, green, blue


def _legend(types: list[str], has_gaussians: bool) -> list[Line2D]:
    keys = [
        Line2D([], [], ls="", marker=marker(k), mfc=color(name), mec=_ink(name), label=label(name))
        for k, name in enumerate(types)
    ]
    keys += [
        Line2D([], [], ls="", marker="o", color="grey", label="training: filled"),
        Line2D([], [], ls="", marker="o", mfc="white", mec="grey", label="test: hollow"),
        Line2D([], [], color="black", label="boundary"),
    ]
    if has_gaussians:
        keys.append(Line2D([], [], ls="--", marker="o", ms=9, mec="black", color="grey"))
        keys[-1].set_label("mean, 1σ ellipse")
    return keys
