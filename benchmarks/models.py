"""Our models beside their peers, in one run of about 40 minutes on an idle machine."""

import warnings
from argparse import ArgumentParser
from pathlib import Path

import accuracy
import peers
import speed
from matplotlib.figure import Figure

import samesense
from samesense.cli.terminal import print_table
from samesense.evaluation.plots import save_picture
from samesense.models.compute import allowed_cores

OURS = {"default": 50_000, "fast": 1_000_000}  # With the pairs on which memory is measured.
BASELINE = "MiniLM"
RATIO = f"  against {BASELINE}"
# The large models are timed once, on this many of the pairs.
SLOW_PAIRS = 250
LATENCY_PAIRS = 500

Column = dict[str, float]


def measured(memory: bool) -> dict[str, Column]:
    quick = {name: samesense.load(name).score_pairs for name in OURS}
    quick |= {BASELINE: peers.sentence_transformer(), "fastembed": peers.fastembed()}
    slow = {
        "accurate": samesense.load("accurate", device="cpu").score_pairs,
        "mpnet": peers.sentence_transformer(peers.MPNET),
        "cross-encoder": peers.cross_encoder(),
    }
    pairs = speed.unrepeated_pairs()
    # Timed first, while no scorer has met any of these texts.
    latencies = {name: speed.latency(quick[name], pairs[:LATENCY_PAIRS]) for name in quick}
    rates = speed.pairs_per_second(list(quick.values()), pairs)
    rates += speed.pairs_per_second(list(slow.values()), pairs[:SLOW_PAIRS], rounds=1)
    rate_of = dict(zip(quick | slow, rates, strict=True))

    columns = {name: accuracy.sts16(score) for name, score in (quick | slow).items()}
    for name in (*OURS, "accurate", BASELINE):
        columns[name] |= accuracy.frozen_part((quick | slow)[name], "held_out")
    columns["default"] |= accuracy.without_int8(samesense.load(), "held_out")
    for name, rate in rate_of.items():
        columns[name] |= {"Pairs per second": rate, RATIO: rate / rate_of[BASELINE]}
        columns[name]["  against fastembed"] = rate / rate_of["fastembed"]
    for name, (median, slowest) in latencies.items():
        columns[name] |= {"One pair, median ms": median, "  99th percentile": slowest}
    for name, seconds in zip((*OURS, BASELINE), speed.cold_starts(list(OURS)), strict=True):
        columns[name]["Cold start, seconds"] = seconds
    for name, count in OURS.items() if memory else ():
        columns[name]["Peak memory, MB"] = speed.peak_megabytes(name, count)
        columns[name]["  on this many pairs"] = count
    return columns


def shown(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.3f}" if value < 1 else f"{value:.3g}" if value < 100 else f"{value:,.0f}"


def plot(columns: dict[str, Column], path: Path) -> None:
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, column in columns.items():
        point = column[RATIO], column[accuracy.STS16]
        is_ours = name in (*OURS, "accurate")
        colour, marker = ("#0b5cad", "o") if is_ours else ("#666666", "s")
        axes.plot(*point, marker, color=colour, markersize=8)
        label = f"samesense {name}" if is_ours else name
        rise = -16 if name == BASELINE else 9
        axes.annotate(
            label, point, (0, rise), textcoords="offset points", ha="center", color=colour
        )
    axes.set(xscale="log", ylabel=accuracy.STS16)
    axes.set_xlabel("Speed on a CPU, against sentence-transformers' MiniLM")
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.margins(0.13)
    axes.grid(alpha=0.3)
    save_picture(figure, path)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, help="where to draw accuracy against speed")
    parser.add_argument("--no-memory", action="store_true", help="skip the longest part")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", samesense.SamesenseWarning)
    columns = measured(not arguments.no_memory)
    print(f"{allowed_cores()} cores")
    print_table(
        ("", *columns),
        [(row, *(shown(c.get(row)) for c in columns.values())) for row in columns["default"]],
    )
    if arguments.plot:
        plot(columns, arguments.plot)


if __name__ == "__main__":
    main()
