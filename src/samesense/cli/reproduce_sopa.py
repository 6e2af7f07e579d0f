"""`samesense reproduce sopa`: train the SOPA models, and print the paper's tables."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from samesense.cli.options import add_json_option, add_seed_option
from samesense.cli.reproduce_report import print_reproduction
from samesense.extras import require_extra
from samesense.resources.locations import home

_CORPUS = "UTF-8 text: a file with a document on each line, or a folder with one in each file"


def add_arguments(parser: ArgumentParser) -> None:
    add_seed_option(parser, "the forests")
    parser.add_argument(
        "--vectors",
        type=Path,
        metavar="FILE",
        help="a word2vec or GloVe file, in place of NLTK's sample of Google News word2vec",
    )
    parser.add_argument(
        "--news-corpus", type=Path, metavar="PATH", help=f"in place of Reuters; {_CORPUS}"
    )
    parser.add_argument(
        "--web-corpus", type=Path, metavar="PATH", help="in place of Brown and web text; likewise"
    )
    parser.add_argument(
        "--entity-labels",
        type=Path,
        metavar="FILE",
        help="DBpedia's labels (N-Triples), in place of WordNet's and GeoNames' names",
    )
    parser.add_argument(
        "--conceptual",
        choices=("wu-palmer", "proxigenea"),
        default="wu-palmer",
        help="measure 2's formula: the paper's (default), or that of the authors' program",
    )
    parser.add_argument(
        "--figures",
        type=Path,
        metavar="DIR",
        help="where to draw the two figures (default: figures/ under SAMESENSE_HOME)",
    )
    add_json_option(parser)


def run(arguments: Namespace) -> int:
    require_extra("papers", "Reproducing SOPA")
    from samesense.papers.sopa.build_knowledge import Sources
    from samesense.papers.sopa.reproduction import reproduce

    sources = Sources(
        news_corpus=arguments.news_corpus,
        web_corpus=arguments.web_corpus,
        entity_labels=arguments.entity_labels,
        vectors=arguments.vectors,
        conceptual=arguments.conceptual,
    )
    folder = arguments.figures or home() / "figures"
    result = reproduce(sources, seed=arguments.seed, figures_folder=folder)
    print_reproduction(result, as_json=arguments.json)
    return 0
