"""An evaluation's figures as text."""

from typing import Any

from samesense.cli.figures import fixed, interval
from samesense.cli.terminal import print_table, printable

_HEADER = ("set", "pairs", "Pearson", "95% interval", "Spearman", "MAE")
_OVERALL = ("pairs", "weighted_pearson", "weighted_pearson_interval", "weighted_spearman", "mae")
_PER_SET = ("pairs", "pearson", "pearson_interval", "spearman", "mae")


def print_report(figures: dict[str, Any]) -> None:
    _print_system(figures)
    for other in figures["others"]:
        print()
        _print_system(other)
        test = other["against_first"]
        if test["difference"] is not None:
            print(
                f"against {printable(figures['model'])}: {test['difference']:+.5f} "
                f"({interval(test['interval'], 3)}), paired bootstrap p = {test['p_value']:.3f}"
            )


def _print_system(figures: dict[str, Any]) -> None:
    rows = [_row(name, *(row[key] for key in _PER_SET)) for name, row in figures["sets"].items()]
    if len(rows) > 1:
        rows.append(_row("weighted mean", *(figures[key] for key in _OVERALL)))
    print(printable(figures["model"]))
    print_table(_HEADER, rows)
    print(f"signature: {figures['signature']}")


def _row(name: str, *figures: Any) -> list[str]:
    pairs, pearson, ends, spearman, mae = figures
    return [
        name,
        f"{pairs:,}",
        fixed(pearson, 5),
        interval(ends, 3),
        fixed(spearman, 5),
        fixed(mae, 3),
    ]
