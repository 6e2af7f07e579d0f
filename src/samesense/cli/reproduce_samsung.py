"""`samesense reproduce samsung`: train the Samsung models, and print the paper's tables."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import get_args

from samesense.cli.options import add_json_option, add_seed_option
from samesense.cli.reproduce_report import print_reproduction
from samesense.errors import InputError
from samesense.extras import require_extra
from samesense.papers.samsung.options import MatrixOptions, OutOfContext


def add_arguments(parser: ArgumentParser) -> None:
    add_seed_option(parser, "all sampling")
    parser.add_argument(
        "--vectors",
        type=Path,
        metavar="FILE",
        help="a GloVe or word2vec file, in place of the vectors of spaCy's large model",
    )
    parser.add_argument(
        "--corpus",
        type=Path,
        metavar="FILE",
        help="UTF-8 text for the autoencoder (say, COCA), in place of Brown, Reuters and web text",
    )
    parser.add_argument(
        "--wordnet",
        choices=("propagate", "refine"),
        default="propagate",
        help="how word scores reach phrases: by equation 5 (default), or by equation 6",
    )
    parser.add_argument(
        "--out-of-context",
        choices=get_args(OutOfContext),
        default="physical",
        help="which unpaired words are penalised (default: physical objects)",
    )
    add_json_option(parser)


def run(arguments: Namespace) -> int:
    for option, file in (("--vectors", arguments.vectors), ("--corpus", arguments.corpus)):
        # Checked now, rather than after minutes of downloads.
        if file and not file.is_file():
            raise InputError(f"{option} takes a file, and {file} isn't one.")
    require_extra("papers", "Reproducing the Samsung system")
    from samesense.papers.common.vectors import load_vectors
    from samesense.papers.samsung.data import Data
    from samesense.papers.samsung.experiment import Recipe
    from samesense.papers.samsung.reproduction import reproduce

    if arguments.vectors:
        # Likewise for its content. The converted file is cached, so it is parsed only once.
        load_vectors(arguments.vectors).of_common_words()
    matrix = MatrixOptions(arguments.wordnet, arguments.out_of_context)
    recipe = Recipe(arguments.seed, arguments.vectors, matrix)
    result = reproduce(Data.load(arguments.corpus, arguments.seed), recipe)
    print_reproduction(result, as_json=arguments.json)
    return 0
