"""An evaluation's figures as text."""

from typing import Any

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
                f"({_interval(test['interval'])}), paired bootstrap p = {test['p_value']:.3f}"
            )


def _print_system(figures: dict[str, Any]) -> None:
    rows = [_row(name, *(row[key] for key in _PER_SET)) for name, row in figures["sets"].items()]
    if len(rows) > 1:
        rows.append(_row("weighted mean", *(figures[key] for key in _OVERALL)))
    print(printable(figures["model"]))
    print_table(_HEADER, rows)
    print(f"signature: {figures['signature']}")


def _row(name: str, *figures: Any) -> list[str]:
    pairs, pearson, interval, spearman, mae = figures
    return [
        name,
        f"{pairs:,}",
        _fixed(pearson, 5),
        _interval(interval),
        _fixed(spearman, 5),
        _fixed(mae, 3),
    ]


def _fixed(value: float | None, places: int) -> str:
    return "-" if value is None else f"{value:.{places}f}"


def _interval(ends: list[float] | None) -> str:
    return "-" if ends is None else f"{ends[0]:.3f} to {ends[1]:.3f}"
