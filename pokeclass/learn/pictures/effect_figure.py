"""Each strong feature gets a panel: a curve over a rug for a number, and bars for the rest."""

from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from pokeclass.core.arrays import Floats, Ints
from pokeclass.core.training_set import NUMBER
from pokeclass.display.marks import Marks, add_legend, header_label, key_label, label
from pokeclass.display.output import printable
from pokeclass.learn.pictures.effects import Bars, Effect, Effects, Line
from pokeclass.learn.pictures.value_axis import mark_values
from pokeclass.learn.pictures.values import MISSING, title_with_unit
from pokeclass.messages import count, some
from pokeclass.table.kinds import Words

_WIDTH, _HEIGHT = 4.4, 3.0
# About so many small letters fit across a panel.
_LETTERS_ACROSS = 46
# So many panels stand in so many columns.
_COLUMNS = {1: 1, 2: 2, 3: 3, 4: 2, 5: 3, 6: 3, 7: 4, 8: 4, 9: 3}
# A panel has room for so many bars, unless there are no more than three panels.
_MOST_BARS, _MOST_BARS_IF_FEW = 10, 24
_BAR_HEIGHT, _MOST_FOR_A_CLASS = 0.22, 0.7
# With more classes, a panel shows only those that its feature moves most.
_FEW_CLASSES = 4
# The rug lies in this share of a panel's height.
_RUG = 0.12
_GREY = "0.4"
_DASHES = "-", "--", ":", "-."


def draw(figure: Figure, effects: Effects) -> None:
    classifier = effects.classifier
    marks = Marks(classifier.types, classifier.words.color)
    # Each class keeps the colour that it has in other pictures, whichever comes first here.
    marks.types = effects.classes
    most = _MOST_BARS if len(effects.strongest) > 3 else _MOST_BARS_IF_FEW
    shown = [each._replace(bars=_telling(each.bars, most)) for each in effects.strongest]
    columns = _COLUMNS[len(shown)]
    rows, most_bars = ceil(len(shown) / columns), max(len(each.bars.names) for each in shown)
    height = max(_HEIGHT + 0.8 * (rows == 1), 1 + _BAR_HEIGHT * most_bars)
    figure.set_size_inches(max(_WIDTH * columns, 7.5), height * rows + 0.9)
    figure.set_layout_engine("constrained", w_pad=0.12)
    grid = figure.add_gridspec(rows, columns)
    unit = "Log-odds" if classifier.model.GIVES_PROBABILITIES else "Score"
    for place, (effect, limits) in enumerate(zip(shown, _limits(shown), strict=True)):
        # In a grid of its own, a panel is not narrowed by the long names of the one below it.
        axes = figure.add_subplot(grid[place].subgridspec(1, 1)[0])
        if effect.line:
            remark = _draw_number(axes, effect, effect.line, marks, limits)
            axes.set_ylabel(unit, fontsize="small", color=_GREY)
        else:
            _draw_bars(axes, effect.bars, marks, limits)
            if effect.feature.COLUMN_KIND != NUMBER:
                _write_counts(axes, effect.bars.rows)
            remark = unit + _about_bars(effect)
        axes.set_xlabel(remark, fontsize="small", color=_GREY)
        title = header_label(title_with_unit(effect.feature))
        axes.set_title(title, fontweight="bold", fontsize="medium")
        axes.tick_params(labelsize="small")
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_axisbelow(True)
    figure.suptitle(_heading(effects, unit), wrap=True)
    if keys := _keys(effects, marks):
        add_legend(figure, keys)


def _heading(effects: Effects, unit: str) -> str:
    classifier, drawn = effects.classifier, len(effects.strongest)
    if len(effects.classes) == 2:
        classes = " against ".join(map(label, effects.classes))
    else:
        classes = f"each {classifier.words.type} against the average {classifier.words.type}"
    header = classifier.settings.source.label or ""
    is_named = header and not header.isdigit() and header != "last"
    features = count(total := len(classifier.encoder.features), "feature")
    lines = [
        f"{unit} of {classes}" + f" ({header_label(header)})" * bool(is_named),
        f"{classifier.settings.model_title} on "
        + (f"{features}, of which these are the strongest" if drawn < total else features),
    ]
    if effects.pairs:
        lines.append(f"Not drawn: how features act in pairs, most of all {some(effects.pairs[:3])}")
    return "\n".join(map(printable, lines))


def _about_bars(effect: Effect) -> str:
    names, left_out = effect.bars.names, effect.bars.left_out
    noun = "words" if isinstance(effect.feature, Words) else "values"
    has_digits = noun == "words" and any(set(name) == {"#"} for name in names)
    chosen = f", {len(names)} of {len(names) + left_out:,} {noun}"
    return chosen * bool(left_out) + "; # is any digit" * has_digits


def _keys(effects: Effects, marks: Marks) -> list[Artist]:
    names = marks.types if len(marks.types) <= _FEW_CLASSES else []
    keys: list[Artist] = [
        Patch(color=_fill(marks, k), label=f"speaks for {label(name)}")
        for k, name in enumerate(names)
    ]
    if any(effect.line and len(effect.line.rug) for effect in effects.strongest):
        keys.append(Line2D([], [], ls="", marker="|", ms=10, color=_GREY, label="training rows"))
    return keys


def _telling(bars: Bars, most: int) -> Bars:
    """Keep the values that are both strong and common, and put them in an order to read."""
    strengths = np.abs(bars.log_odds).max(axis=1) * np.sqrt(bars.rows)
    order = np.argsort(-strengths, kind="stable")
    # One class's values leave room for those of the others.
    speaks_for = np.eye(bars.log_odds.shape[1])[bars.log_odds.argmax(axis=1)[order]]
    is_surplus = (speaks_for.cumsum(axis=0) * speaks_for).sum(axis=1) > _MOST_FOR_A_CLASS * most
    bars = bars.take(order[np.argsort(is_surplus, kind="stable")][:most])
    try:
        ranks = np.array([np.inf if name == MISSING else float(name) for name in bars.names])
    except ValueError:
        classes = bars.log_odds.shape[1]
        ranks = -(bars.log_odds[:, 0] if classes <= _FEW_CLASSES else bars.log_odds.max(axis=1))
    return bars.take(np.argsort(ranks, kind="stable"))


def _limits(effects: list[Effect]) -> list[tuple[float, float]]:
    """Give the panels one scale, so that weak effects look weak. A far stronger one has its own."""
    ends = []
    for effect in effects:
        values = np.vstack([effect.bars.log_odds, *([effect.line.log_odds] if effect.line else [])])
        values = values[:, 0] if values.shape[1] == 2 else values
        ends.append([-values.min(initial=0), values.max(initial=0)])
    usual = np.minimum(np.max(ends, axis=0), max(1.3 * np.median(np.max(ends, axis=1)), 1))
    reaches = np.maximum(ends, np.maximum(usual, 0.05))
    return [(-down - 0.06 * (down + up), up + 0.06 * (down + up)) for down, up in reaches]


def _draw_number(
    axes: Axes, effect: Effect, line: Line, marks: Marks, limits: tuple[float, float]
) -> str:
    """Draw a number's curves, its rug and a bar for its gaps. Return what to write below them."""
    (start, end), (low, high) = line.values[[0, -1]], limits
    span, classes = (end - start) or 1.0, _most_moved(line.log_odds)
    _draw_curves(axes, line, classes, marks)
    _draw_rug(axes, line.rug[(start <= line.rug) & (line.rug <= end)])
    for log_odds in effect.bars.log_odds[:, classes]:
        width = 0.09 * span / len(classes)
        places = end + 0.15 * span + width * (np.arange(len(classes)) + 0.5)
        axes.bar(places, log_odds, width, color=_colors(log_odds, classes, marks))
        foot = axes.get_xaxis_transform()
        axes.text(places.mean(), 0.02, MISSING, ha="center", fontsize="small", transform=foot)
    are_whole = bool(len(line.rug)) and not (line.rug % 1).any()
    mark_values(axes.xaxis, effect.feature, start, end, are_whole)
    axes.set_xlim(start - 0.03 * span, end + (0.35 if effect.bars.names else 0.03) * span)
    room_for_legend = 0.25 * (len(marks.types) > _FEW_CLASSES)
    axes.set_ylim(low - _RUG * (high - low), high + room_for_legend * (high - low))
    axes.axhline(0, color=_GREY, lw=0.8, zorder=1)
    axes.grid(axis="y", alpha=0.25)
    # A blank keeps the panels of a row level with each other.
    return " " if (start, end) == line.ends else "A few rows lie beyond the axis"


def _draw_curves(axes: Axes, line: Line, classes: Ints, marks: Marks) -> None:
    if len(marks.types) == 2:
        axes.plot(line.values, y := line.log_odds[:, 0], color="0.15", lw=2)
        for k in (0, 1):
            shade: dict[str, Any] = {"color": _fill(marks, k), "alpha": 0.45, "lw": 0}
            axes.fill_between(
                line.values, y, where=line.log_odds[:, k] > 0, interpolate=True, **shade
            )
        return
    # Among many classes some colours are alike, so the dashes differ too.
    has_many = len(marks.types) > _FEW_CLASSES
    for k, dashes in zip(classes, _DASHES, strict=False):
        style = dashes if has_many else "-"
        axes.plot(line.values, line.log_odds[:, k], color=_fill(marks, k), lw=2, ls=style)
    if has_many:
        names = [key_label(label(marks.types[k], 16)) for k in classes]
        layout: dict[str, Any] = {
            "ncols": 2,
            "loc": "upper center",
            "handlelength": 2,
            "borderpad": 0,
        }
        axes.legend(axes.lines, names, fontsize="small", frameon=False, **layout)


def _draw_rug(axes: Axes, rug: Floats) -> None:
    """A value that many rows share has a taller tick."""
    spots, times = np.unique(rug, return_counts=True)
    crowding = np.sqrt((times - 1) / times.max(initial=len(rug) // 2 + 1))
    heights = _RUG * (0.35 + 0.65 * crowding)
    axes.vlines(spots, 0, heights, color=_GREY, lw=1, transform=axes.get_xaxis_transform())


def _draw_bars(axes: Axes, bars: Bars, marks: Marks, limits: tuple[float, float]) -> None:
    levels, names = np.arange(len(bars.names)), [label(name) for name in bars.names]
    if len(marks.types) > _FEW_CLASSES:
        favoured, lengths = bars.log_odds.argmax(axis=1), bars.log_odds.max(axis=1)
        drawn = axes.barh(levels, lengths, 0.75, color=_colors(lengths, favoured, marks))
        ends = [label(marks.types[k], 14) for k in favoured]
        axes.bar_label(drawn, ends, padding=3, fontsize="small")
        # The values' names narrow the panel, and the classes' names must fit in what is left.
        letters = _LETTERS_ACROSS - max(map(len, names), default=0)
        room = 1 - (np.array([len(end) for end in ends]) + 1) / letters
        limits = 0, max(1.4 * limits[1], (lengths / np.maximum(room, 0.2)).max(initial=0))
    else:
        classes = _most_moved(bars.log_odds)
        thickness = 0.75 / len(classes)
        for k in classes:
            lengths, shift = bars.log_odds[:, k], (k - (len(classes) - 1) / 2) * thickness
            colors = _colors(lengths, np.full(len(levels), k), marks)
            axes.barh(levels + shift, lengths, thickness, color=colors)
    axes.set_yticks(levels, names)
    # A few bars stay about as thick as many.
    spare = max(5 - len(levels), 0) / 2 + 0.6
    axes.set(xlim=limits, ylim=(len(levels) - 1 + spare, -spare))
    axes.axvline(0, color=_GREY, lw=0.8)
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", alpha=0.25)
    axes.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])


def _write_counts(axes: Axes, rows: Ints) -> None:
    """Bars have no rug, so the number of training rows stands beside each."""
    small: dict[str, Any] = {"fontsize": "x-small", "color": _GREY}
    axes.text(1.01, 1, "rows", transform=axes.transAxes, va="bottom", **small)
    for level, each in enumerate(rows.tolist()):
        axes.text(
            1.01, level, f"{each:,}", transform=axes.get_yaxis_transform(), va="center", **small
        )


def _most_moved(log_odds: Floats) -> Ints:
    """Choose the classes to draw. Of two the first is enough, since the other mirrors it."""
    if log_odds.shape[1] == 2:
        return np.array([0])
    return np.sort(np.argsort(-np.ptp(log_odds, axis=0), kind="stable")[:_FEW_CLASSES])


def _colors(log_odds: Floats, classes: Ints, marks: Marks) -> list[Any]:
    """Colour each bar by its class or, of two classes, by the one that it speaks for."""
    classes = (log_odds < 0).astype(int) if len(marks.types) == 2 else classes
    return [_fill(marks, k) for k in classes]


def _fill(marks: Marks, k: int) -> Any:
    return tuple(marks.colors[marks.types[k]])
