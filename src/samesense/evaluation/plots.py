"""Predicted against gold scores, and their differences as in the SOPA paper's two figures."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from samesense.atomic import atomic_file
from samesense.evaluation.metrics import pearson
from samesense.evaluation.report import System, is_on_sts_scale
from samesense.evaluation.sts import LabelledSet

_PANEL_INCHES = 3.2
# Points are fainter where there are enough to hide each other.
_FEW_PAIRS, _OPACITY_OF_FEW, _OPACITY_OF_MANY = 100, 0.8, 0.35
_GUIDE_LINE: dict[str, Any] = {"color": "grey", "linewidth": 1, "linestyle": "--"}
# A set's violins fill this share of its slot, and each this share of its own part.
_VIOLINS_WIDTH, _VIOLIN_FILL = 0.6, 0.9
_BIN_EDGES = np.linspace(-5, 5, 41).tolist()
_DIFFERENCE = "predicted − gold"
_LONGEST_NAME = 32


def save_picture(figure: Figure, path: Path) -> None:
    with atomic_file(path) as stream:
        figure.savefig(stream, format=path.suffix[1:].lower(), dpi=120)


def scatter_figure(systems: Sequence[System], sets: Sequence[LabelledSet]) -> Figure:
    size = (max(_PANEL_INCHES * len(sets), 4.5), max(_PANEL_INCHES * len(systems), 3.6))
    figure = Figure(figsize=size, layout="constrained")
    panels = figure.subplots(len(systems), len(sets), squeeze=False)
    for system, row in zip(systems, panels, strict=True):
        for each, predicted, panel in zip(sets, system.predictions, row, strict=True):
            opacity = _OPACITY_OF_MANY if len(predicted) > _FEW_PAIRS else _OPACITY_OF_FEW
            panel.scatter(each.gold, predicted, s=12, alpha=opacity, linewidths=0)
            if is_on_sts_scale(each.gold):
                panel.plot([0, 5], [0, 5], **_GUIDE_LINE)
            r = pearson(predicted, each.gold)
            agreement = "r is undefined" if math.isnan(r) else f"r = {r:.3f}"
            title = f"{each.name}\n{agreement}, {len(each.gold):,} pairs"
            panel.set_title(title, fontsize=10, parse_math=False)
            panel.set_xlabel("gold")
        row[0].set_ylabel(f"predicted by {system.name[-24:]}", parse_math=False)
    return figure


def histogram_figure(systems: Sequence[System], sets: Sequence[LabelledSet], shown: str) -> Figure:
    """The differences on the set named `shown`."""
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    place = [each.name for each in sets].index(shown)
    _draw_histogram(figure.subplots(), systems, sets, place)
    return _with_legend(figure, systems)


def spread_figure(systems: Sequence[System], sets: Sequence[LabelledSet]) -> Figure:
    figure = Figure(figsize=(max(2.0 * len(sets), 6.4), 4.2), layout="constrained")
    _draw_spread(figure.subplots(), systems, sets)
    return _with_legend(figure, systems)


def error_figure(systems: Sequence[System], sets: Sequence[LabelledSet]) -> Figure:
    """The spread, above a histogram for each set."""
    figure = Figure(figsize=(max(_PANEL_INCHES * len(sets), 6.4), 7.2), layout="constrained")
    grid = figure.add_gridspec(2, len(sets))
    _draw_spread(figure.add_subplot(grid[0, :]), systems, sets)
    for place in range(len(sets)):
        _draw_histogram(figure.add_subplot(grid[1, place]), systems, sets, place)
    return _with_legend(figure, systems)


def _draw_histogram(
    panel: Axes, systems: Sequence[System], sets: Sequence[LabelledSet], place: int
) -> None:
    for number, system in enumerate(systems):
        differences = system.predictions[place] - sets[place].gold
        # Stored predictions may lie off the scale; the outer bars count those too.
        clipped = np.clip(differences, _BIN_EDGES[0], _BIN_EDGES[-1])
        panel.hist(clipped, _BIN_EDGES, histtype="step", linewidth=1.5, color=f"C{number}")
    panel.axvline(0, **_GUIDE_LINE)
    panel.set_title(sets[place].name, fontsize=10, parse_math=False)
    panel.set(xlabel=_DIFFERENCE, ylabel="pairs")


def _draw_spread(panel: Axes, systems: Sequence[System], sets: Sequence[LabelledSet]) -> None:
    width = _VIOLINS_WIDTH / len(systems)
    for number, system in enumerate(systems):
        differences = [p - each.gold for p, each in zip(system.predictions, sets, strict=True)]
        places = np.arange(len(sets)) + width * (number - (len(systems) - 1) / 2)
        shapes = panel.violinplot(
            differences, places, widths=width * _VIOLIN_FILL, showextrema=False
        )
        for body in shapes["bodies"]:  # type: ignore[attr-defined]
            body.set_color(f"C{number}")
        means, deviations = [d.mean() for d in differences], [d.std() for d in differences]
        panel.errorbar(places, means, deviations, fmt="o", capsize=3, color=f"C{number}")
    panel.axhline(0, **_GUIDE_LINE)
    panel.set_xticks(range(len(sets)), [each.name for each in sets], parse_math=False)
    panel.set_title("Distribution, with its mean and standard deviation", fontsize=10)
    panel.set(ylabel=_DIFFERENCE, xlim=(-0.5, len(sets) - 0.5))


def _with_legend(figure: Figure, systems: Sequence[System]) -> Figure:
    handles = [Line2D([], [], color=f"C{number}") for number in range(len(systems))]
    names = [system.name[-_LONGEST_NAME:] for system in systems]
    legend = figure.legend(handles, names, loc="outside upper center", ncols=min(len(names), 3))
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure
