"""`samesense compare`: two texts, their score and what differs."""

from argparse import ArgumentParser, Namespace

from samesense.cli.options import (
    add_json_option,
    add_model_option,
    add_verdict_options,
    chosen_model,
    verdict_options,
)
from samesense.cli.terminal import difference_marks, print_json, printable
from samesense.jobs.inputs import checked_min_score
from samesense.results import report_lines


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Conflicts are marked [[like this]], and details on one side only {like this}."
    parser.add_argument("a", metavar="A", help="the first text")
    parser.add_argument("b", metavar="B", help="the second text")
    parser.add_argument(
        "--same", action="store_true", help='exit with 1 unless the verdict is "same"'
    )
    parser.add_argument(
        "--min-score", type=float, metavar="S", help="exit with 1 if the score (0-5) is below S"
    )
    add_verdict_options(parser)
    add_model_option(parser)
    add_json_option(parser)


def run(arguments: Namespace) -> int:
    min_score = checked_min_score(arguments.min_score, "--min-score")
    options = verdict_options(arguments)
    explanation = chosen_model(arguments).explain_under(options, arguments.a, arguments.b)
    if arguments.json:
        print_json(explanation.to_dict())
    else:
        print("\n".join(report_lines(explanation, printable, difference_marks())))
    too_low = min_score is not None and explanation.score < min_score
    return int(too_low or (arguments.same and explanation.verdict != "same"))
