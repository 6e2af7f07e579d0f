"""`samesense calibrate`: choose the threshold for "same" from the user's own labels."""

import math
from argparse import ArgumentParser, Namespace
from typing import Any

from samesense.adapt import DEFAULT_PRECISION
from samesense.cli.label_options import (
    add_label_options,
    labelled_file,
    output_folder,
    save_and_report,
)
from samesense.cli.options import add_verdict_options, chosen_model, verdict_options
from samesense.cli.terminal import fixed, interval, print_table, printable

_ENDING = "calibrated"
_PLACES = 4


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--precision",
        type=float,
        default=DEFAULT_PRECISION,
        metavar="P",
        help='the least share of "same" verdicts that must be right (default: %(default)s)',
    )
    add_label_options(parser, _ENDING)
    add_verdict_options(parser)


def run(arguments: Namespace) -> int:
    from samesense.adapt.threshold import calibrated, check_precision

    check_precision(arguments.precision)
    folder, options = output_folder(arguments, _ENDING), verdict_options(arguments)
    model = chosen_model(arguments)
    labelled = labelled_file(arguments, model)
    result = calibrated(
        labelled.pairs,
        labelled.gold,
        model,
        options,
        precision=arguments.precision,
        scale=arguments.scale,
        same_from=arguments.same_from,
    )
    advice = ", and the same --ignore and --alias" if options.ignore or options.aliases else ""
    save_and_report(result, folder, _print_report, as_json=arguments.json, advice=advice)
    return 0


def _print_report(report: dict[str, Any]) -> None:
    before, counts = report["before"], f"{report['pairs']:,} pairs, {report['same_pairs']:,}"
    print(printable(f"{report['model']}, on {counts} of them labelled the same"))
    rows = [
        ["threshold", f"{before['threshold']:.6g}", f"{report['threshold']:.6g}", ""],
        ["called same", f"{before['called_same']:,}", f"{report['called_same']:,}", ""],
        *(
            [
                name,
                fixed(before[name], _PLACES),
                fixed(report[name], _PLACES),
                _outward_interval(*report[f"{name}_interval"]),
            ]
            for name in ("precision", "recall")
        ),
    ]
    print_table(("", "before", "after", "95% interval"), rows)
    print(
        f'On pairs drawn as these were, at least {100 * report["target_precision"]:g}% of "same" '
        "verdicts are right, with 95% confidence."
    )
    if report["threshold"] < before["threshold"]:
        print('"same" is now looser than it was. To tighten it, ask for a higher --precision.')


def _outward_interval(low: float, high: float) -> str:
    # Rounded outwards, so that the printed interval promises no more than the true one.
    unit = 10**_PLACES
    return interval([math.floor(low * unit) / unit, math.ceil(high * unit) / unit], _PLACES)
