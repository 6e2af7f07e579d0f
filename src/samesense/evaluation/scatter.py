"""Predicted against gold scores, a panel per system and set."""

import math
from collections.abc import Sequence

from matplotlib.figure import Figure

from samesense.evaluation.metrics import pearson
from samesense.evaluation.report import System, is_on_sts_scale
from samesense.evaluation.sts import LabelledSet

_PANEL_INCHES = 3.2
_FEW_PAIRS = 100


def scatter_figure(systems: Sequence[System], sets: Sequence[LabelledSet]) -> Figure:
    size = (max(_PANEL_INCHES * len(sets), 4.5), max(_PANEL_INCHES * len(systems), 3.6))
    figure = Figure(figsize=size, layout="constrained")
    panels = figure.subplots(len(systems), len(sets), squeeze=False)
    for system, row in zip(systems, panels, strict=True):
        for each, predicted, panel in zip(sets, system.predictions, row, strict=True):
            opacity = 0.35 if len(predicted) > _FEW_PAIRS else 0.8
            panel.scatter(each.gold, predicted, s=12, alpha=opacity, linewidths=0)
            if is_on_sts_scale(each.gold):
                panel.plot([0, 5], [0, 5], color="grey", linewidth=1, linestyle="--")
            r = pearson(predicted, each.gold)
            agreement = "r is undefined" if math.isnan(r) else f"r = {r:.3f}"
            title = f"{each.name}\n{agreement}, {len(each.gold):,} pairs"
            panel.set_title(title, fontsize=10, parse_math=False)
            panel.set_xlabel("gold")
        row[0].set_ylabel(f"predicted by {system.name[-24:]}", parse_math=False)
    return figure
