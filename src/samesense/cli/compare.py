"""`samesense compare`: two texts, their score and what differs."""

from argparse import ArgumentParser, Namespace

import samesense
from samesense.cli.options import add_json_option, add_model_option
from samesense.cli.terminal import note, print_json
from samesense.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("a", metavar="A", help="the first text")
    parser.add_argument("b", metavar="B", help="the second text")
    parser.add_argument(
        "--min-score", type=float, metavar="S", help="exit with 1 if the score (0-5) is below S"
    )
    add_model_option(parser)
    add_json_option(parser)


def run(arguments: Namespace) -> int:
    if arguments.min_score is not None:
        _check_threshold(arguments.min_score)
    model = samesense.load(arguments.model)
    score = model.score(arguments.a, arguments.b)
    if arguments.json:
        print_json({"score": score, "fingerprint": model.fingerprint})
    else:
        print(f"{score:.2f}")
    return int(arguments.min_score is not None and score < arguments.min_score)


def _check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 5:
        raise InputError(f"--min-score is {threshold:g}, but scores run from 0 to 5. Try 4.")
    if 0 < threshold <= 1:
        note(f"note: scores run from 0 to 5, so nearly any two texts reach {threshold:g}.")
