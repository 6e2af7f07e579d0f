"""Options that several commands share."""

from argparse import ArgumentParser


def add_model_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="default",
        help="a name from `samesense models`, or a saved model's folder",
    )


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")
