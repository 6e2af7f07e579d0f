"""`samesense calibrate`: the threshold for "same", or a teacher's standard, from their labels."""

import math
from argparse import ArgumentParser, Namespace
from typing import Any

from samesense.adapt import DEFAULT_PRECISION
from samesense.cli.checks import CaseColumns, add_case_columns
from samesense.cli.label_options import (
    add_label_options,
    labelled_file,
    output_folder,
    save_and_report,
)
from samesense.cli.options import add_verdict_options, chosen_model, verdict_options
from samesense.cli.table_options import table_options
from samesense.cli.terminal import fixed, interval, note, print_table, printable
from samesense.errors import InputError
from samesense.evaluation.gold import gold_column
from samesense.evaluation.user_files import gold_of
from samesense.io.tables.reading import open_table
from samesense.jobs.oneway import GRADE_NAMES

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
    marks = (
        "Name any of these columns to learn a teacher's standard for grade, from about 20 marks."
    )
    add_case_columns(parser.add_argument_group("marks", marks), GRADE_NAMES)


def run(arguments: Namespace) -> int:
    from samesense.adapt.threshold import calibrated, check_precision

    if arguments.answer or arguments.reference or arguments.question:
        return _learn_marks(arguments)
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


def _learn_marks(arguments: Namespace) -> int:
    from samesense.adapt.marks import calibrated_on_marks

    if arguments.a or arguments.b or arguments.precision != DEFAULT_PRECISION:
        raise InputError('--a, --b and --precision are for "same". Leave them out for marks.')
    folder, policy = output_folder(arguments, _ENDING), verdict_options(arguments)
    columns = CaseColumns(GRADE_NAMES, arguments)
    with open_table(arguments.file, table_options(arguments, *columns.wanted)) as table:
        answer, references, _ = columns.places(table)
        column = gold_column(table, (answer, references[0]), arguments.gold)
        case_of = columns.reader(table)
        note(f"Marks from {table.label(column)}.")
        rows = [(case_of(row), gold_of(table, row, column)) for row in table.rows()]
    result = calibrated_on_marks(
        [case for case, _ in rows],
        [mark for _, mark in rows],
        chosen_model(arguments),
        policy,
        scale=arguments.scale,
        same_from=arguments.same_from,
    )
    save_and_report(result, folder, _print_marks_report, as_json=arguments.json)
    return 0


def _print_marks_report(report: dict[str, Any]) -> None:
    counts = f"{report['answers']:,} answers, {report['correct_answers']:,}"
    print(printable(f"{report['model']}, on {counts} of them marked correct"))
    labels = {"agreement": "agrees on correct or not", "credit_error": "mean error of credit"}
    rows = [
        [label, *(fixed(report[when][name], 2) for when in ("before", "after"))]
        for name, label in labels.items()
    ]
    print_table(("", "before", "after"), rows)
    print('For "after", each answer was graded by a standard learned from the others.')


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
