"""Differences from gold, as in the SOPA paper's two figures: their histogram and their spread."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from samesense.evaluation.report import System
from samesense.evaluation.sts import LabelledSet

_BIN_EDGES = np.linspace(-5, 5, 41).tolist()
_DIFFERENCE = "predicted − gold"
_PANEL_INCHES = 3.2
_LONGEST_NAME = 32


def histogram_figure(systems: Sequence[System], sets: Sequence[LabelledSet], shown: str) -> Figure:
    """The differences on the set named `shown`."""
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    place = [each.name for each in sets].index(shown)
    _draw_histogram(figure.subplots(), systems, sets, place)
    _add_legend(figure, systems)
    return figure


def spread_figure(systems: Sequence[System], sets: Sequence[LabelledSet]) -> Figure:
    figure = Figure(figsize=(max(2.0 * len(sets), 6.4), 4.2), layout="constrained")
    _draw_spread(figure.subplots(), systems, sets)
    _add_legend(figure, systems)
    return figure


def error_figure(systems: Sequence[System], sets: Sequence[LabelledSet]) -> Figure:
    """The spread, above a histogram for each set."""
    figure = Figure(figsize=(max(_PANEL_INCHES * len(sets), 6.4), 7.2), layout="constrained")
    grid = figure.add_gridspec(2, len(sets))
    _draw_spread(figure.add_subplot(grid[0, :]), systems, sets)
    for place in range(len(sets)):
        _draw_histogram(figure.add_subplot(grid[1, place]), systems, sets, place)
    _add_legend(figure, systems)
    return figure


def _draw_histogram(
    panel: Axes, systems: Sequence[System], sets: Sequence[LabelledSet], place: int
) -> None:
    for number, system in enumerate(systems):
        differences = system.predictions[place] - sets[place].gold
        # Stored predictions may lie off the scale; the outer bars count those too.
        clipped = np.clip(differences, _BIN_EDGES[0], _BIN_EDGES[-1])
        panel.hist(clipped, _BIN_EDGES, histtype="step", linewidth=1.5, color=f"C{number}")
    panel.axvline(0, color="grey", linewidth=1, linestyle="--")
    panel.set_title(sets[place].name, fontsize=10, parse_math=False)
    panel.set(xlabel=_DIFFERENCE, ylabel="pairs")


def _draw_spread(panel: Axes, systems: Sequence[System], sets: Sequence[LabelledSet]) -> None:
    width = 0.6 / len(systems)
    for number, system in enumerate(systems):
        differences = [p - each.gold for p, each in zip(system.predictions, sets, strict=True)]
        places = np.arange(len(sets)) + width * (number - (len(systems) - 1) / 2)
        shapes = panel.violinplot(differences, places, widths=width * 0.9, showextrema=False)
        for body in shapes["bodies"]:  # type: ignore[attr-defined]
            body.set_color(f"C{number}")
        means, deviations = [d.mean() for d in differences], [d.std() for d in differences]
        panel.errorbar(places, means, deviations, fmt="o", capsize=3, color=f"C{number}")
    panel.axhline(0, color="grey", linewidth=1, linestyle="--")
    panel.set_xticks(range(len(sets)), [each.name for each in sets], parse_math=False)
    panel.set_title("Distribution, with its mean and standard deviation", fontsize=10)
    panel.set(ylabel=_DIFFERENCE, xlim=(-0.5, len(sets) - 0.5))


def _add_legend(figure: Figure, systems: Sequence[System]) -> None:
    handles = [Line2D([], [], color=f"C{number}") for number in range(len(systems))]
    names = [system.name[-_LONGEST_NAME:] for system in systems]
    legend = figure.legend(handles, names, loc="outside upper center", ncols=min(len(names), 3))
    for text in legend.get_texts():
        text.set_parse_math(False)
